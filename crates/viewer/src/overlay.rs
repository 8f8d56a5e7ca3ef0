//! The words over the picture.

use std::time::Duration;

use crate::keys::{BINDINGS, Binding, MOUSE_HELP};
use crate::show::Show;
use crate::style::Style;
use crate::subject::Subject;
use rastrum_io::printable;

pub const PLAIN: [u8; 3] = [235, 238, 242];
pub const WARNING: [u8; 3] = [255, 214, 102];
pub const ERROR: [u8; 3] = [255, 110, 110];

/// How many of a model's warnings the window shows. The terminal has them all.
const MOST_WARNINGS: usize = 3;
/// About how many seconds the frame time is averaged over.
const AVERAGED: f64 = 0.5;

/// How long frames take to draw, steady enough to read.
#[derive(Default)]
pub struct FrameTime {
    milliseconds: f64,
    last: Option<f64>,
}

impl FrameTime {
    pub fn add(&mut self, taken: Duration, now: f64, is_moving: bool) {
        let weight = self
            .last
            .replace(now)
            .filter(|_| is_moving)
            .map_or(1.0, |last| ((now - last) / AVERAGED).min(1.0));
        self.milliseconds += (taken.as_secs_f64() * 1000.0 - self.milliseconds) * weight;
    }
}

pub fn figures(subject: &Subject, time: &FrameTime, is_refining: bool) -> String {
    let (count, noun) = subject.census();
    let mut digits = count.to_string();
    for at in (1..digits.len()).rev().skip(2).step_by(3) {
        digits.insert(at, ',');
    }
    let (plural, state) = (if count == 1 { "" } else { "s" }, if is_refining { ", refining" } else { "" });
    format!("{digits} {noun}{plural}, {:.1} ms{state}", time.milliseconds)
}

/// The name, triangle and point of what is selected, in lines that are safe for a terminal.
pub fn selection(show: &Show) -> Option<[String; 3]> {
    let hit = show.selection?;
    let scene = show.subject.scene()?;
    let object = scene.objects.get(hit.object)?;
    let name =
        if object.name.is_empty() { format!("object {}", hit.object) } else { printable(&object.name) };
    let part = if object.parts.len() > 1 { format!(" of part {}", hit.part) } else { String::new() };
    // Five digits of the scene's size, however far it lies from the origin.
    let decimals = (4.0 - scene.rough_bounds().radius().log10().floor()).clamp(0.0, 15.0) as usize;
    let [x, y, z] = hit.point.to_array().map(|value| format!("{value:.decimals$}"));
    Some([name, format!("triangle {}{part}", hit.triangle), format!("at {x} {y} {z}")])
}

pub fn warnings(warnings: &[String]) -> String {
    let rest = warnings.len().saturating_sub(MOST_WARNINGS);
    let more = (rest > 0).then(|| format!("and {rest} more: see the terminal"));
    warnings.iter().take(MOST_WARNINGS).map(printable).chain(more).collect::<Vec<_>>().join("\n")
}

/// What `binding` does, and how that is set now.
pub fn setting(binding: &Binding, show: &Show, style: &Style) -> Option<String> {
    show.describe(binding.action, style).map(|value| format!("{}: {}", binding.help, printable(value)))
}

/// A demo's own keys.
pub fn demo_keys(subject: &Subject) -> Vec<String> {
    let Subject::Demo(demo) = subject else { return Vec::new() };
    demo.keys().iter().map(|key| format!("{:5} {}", key.keys, key.help)).collect()
}

/// The keys that mean something now.
pub fn help(show: &Show, style: &Style) -> String {
    let line = |keys: &str, help: &str| format!("{keys:13}{help}");
    let mouse =
        MOUSE_HELP.iter().filter(|_| show.subject.scene().is_some()).map(|(keys, help)| line(keys, help));
    let keys = BINDINGS.chunk_by(|a, b| a.help == b.help).filter_map(|group| {
        let (first, names) = (&group[0], group.iter().map(Binding::key_name).collect::<Vec<_>>());
        let help = setting(first, show, style).unwrap_or_else(|| first.help.into());
        show.allows(first.action).then(|| line(&names.join(" "), &help))
    });
    mouse.chain(keys).collect::<Vec<_>>().join("\n")
}
