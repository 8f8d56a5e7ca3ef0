//! The words over the picture.

use std::time::Duration;

use rastrum_io::printable;
use rastrum_scene::Scene;

use crate::inspection::Inspection;
use crate::keys::{BINDINGS, Binding};
use crate::show::Show;
use crate::style::Style;
use crate::subject::Subject;
use crate::tree::name_of;

pub const PLAIN: [u8; 3] = [235, 238, 242];
pub const WARNING: [u8; 3] = [255, 214, 102];
pub const ERROR: [u8; 3] = [255, 110, 110];

/// How many of a model's warnings the window shows. The terminal has them all.
const MOST_WARNINGS: usize = 3;
/// How many rows of the tree of objects it shows.
const MOST_ROWS: usize = 12;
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
    let scene = show.scene()?;
    let part = if scene.objects.get(hit.object)?.parts.len() > 1 {
        format!(" of part {}", hit.part)
    } else {
        String::new()
    };
    let [x, y, z] = hit.point.to_array().map(|value| length(value, scene));
    Some([
        printable(name_of(scene, hit.object)),
        format!("triangle {}{part}", hit.triangle),
        format!("at {x} {y} {z}"),
    ])
}

/// With five digits of the scene's size, however far it lies from the origin.
fn length(value: f64, scene: &Scene) -> String {
    format!("{value:.*}", (4.0 - scene.rough_bounds().radius().log10().floor()).clamp(0.0, 15.0) as usize)
}

/// Without zeros at the end.
fn short_length(value: f64, scene: &Scene) -> f64 {
    length(value, scene).parse().unwrap_or(value) + 0.0
}

fn unit(scene: &Scene) -> String {
    scene.unit.map(|unit| format!(" {}", unit.symbol())).unwrap_or_default()
}

pub fn size(show: &Show) -> Option<String> {
    let Subject::Model(scene) = &show.subject else { return None };
    let [x, y, z] = show.inspection.size.to_array().map(|side| short_length(side, scene));
    Some(format!("{x} x {y} x {z}{}", unit(scene)))
}

pub fn measurement(show: &Show) -> Option<String> {
    let (span, scene) = (show.ruler.as_ref()?.span()?, show.subject.scene()?);
    let [distance, x, y, z] =
        [span.length(), span.x, span.y, span.z].map(|side| short_length(side.abs(), scene));
    Some(format!("distance {distance}{} (x {x}, y {y}, z {z})", unit(scene)))
}

pub fn section(inspection: &Inspection, scene: &Scene) -> String {
    inspection.section.map_or("off".into(), |section| {
        format!("{}={}", section.axis.name(), short_length(section.position_in(scene), scene))
    })
}

/// The rows of the tree that are nearest the selected one.
pub fn tree(show: &Show) -> Vec<String> {
    let (Inspection { tree, selected, shows_tree: true, .. }, Some(scene)) =
        (&show.inspection, show.subject.scene())
    else {
        return Vec::new();
    };
    let first =
        selected.unwrap_or(0).saturating_sub(MOST_ROWS / 2).min(tree.0.len().saturating_sub(MOST_ROWS));
    let rows = tree.0.iter().enumerate().skip(first).take(MOST_ROWS).map(|(nth, row)| {
        let (mark, indent) = (if *selected == Some(nth) { '>' } else { ' ' }, 2 * row.depth.min(8));
        let state =
            if tree.objects(nth).all(|object| scene.objects[object].hidden) { " (hidden)" } else { "" };
        format!("{mark} {:indent$}{:.32}{state}", "", printable(&row.name))
    });
    let rest = tree.0.len().saturating_sub(MOST_ROWS);
    rows.chain((rest > 0).then(|| format!("  and {rest} more"))).collect()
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
    let keys = BINDINGS.chunk_by(|a, b| a.help == b.help).filter_map(|group| {
        let (first, names) = (&group[0], group.iter().map(Binding::key_name).collect::<Vec<_>>());
        let help = setting(first, show, style).unwrap_or_else(|| first.help.into());
        show.allows(first.action).then(|| format!("{:11}{help}", names.join(" ")))
    });
    keys.collect::<Vec<_>>().join("\n")
}
