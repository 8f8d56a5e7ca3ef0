//! The keys, and the help that lists them.

use rastrum_scene::Viewpoint;
use rastrum_window::{Key, Modifiers};

use crate::inspection::Inspect;
use crate::style::Switch;

#[derive(Clone, Copy, PartialEq)]
pub enum Action {
    Switch(Switch),
    Projection,
    /// Frames the scene from there, or with Control from the opposite side.
    ViewFrom(Viewpoint),
    /// Turns the camera right and upwards, by this many steps.
    Turn(f64, f64),
    ResetCamera,
    NextCamera,
    UpAxis,
    Play,
    NextClip,
    NextVariant,
    Inspect(Inspect),
    Measure,
    /// Says how to render the view.
    Snapshot,
    Step(isize),
    Reload,
    Screenshot,
    Overlay,
    Help,
    Deselect,
    Quit,
}

pub struct Binding {
    pub key: Key,
    pub action: Action,
    pub help: &'static str,
}

const fn bind(key: Key, action: Action, help: &'static str) -> Binding {
    Binding { key, action, help }
}

const fn switch(letter: char, switch: Switch, help: &'static str) -> Binding {
    bind(Key::Char(letter), Action::Switch(switch), help)
}

const fn inspect(character: char, inspect: Inspect, help: &'static str) -> Binding {
    bind(Key::Char(character), Action::Inspect(inspect), help)
}

const fn view_from(digit: char, azimuth: f64, elevation: f64, help: &'static str) -> Binding {
    bind(Key::Char(digit), Action::ViewFrom(Viewpoint::from_degrees(azimuth, elevation)), help)
}

/// In the order of the help. Neighbours with the same help share a line.
pub const BINDINGS: &[Binding] = &[
    switch('e', Switch::Edges, "edges"),
    switch('o', Switch::Outline, "outline"),
    switch('g', Switch::Grid, "grid"),
    switch('x', Switch::Axes, "axes"),
    switch('a', Switch::AntiAliasing, "anti-aliasing"),
    switch('l', Switch::Shading, "shading"),
    switch('n', Switch::Normals, "normals"),
    switch('b', Switch::Culling, "culling"),
    switch('f', Switch::TextureFilter, "texture filter"),
    switch('k', Switch::Quality, "quality"),
    switch('s', Switch::Ground, "shadow on the ground"),
    switch('m', Switch::Backdrop, "environment as background"),
    switch('y', Switch::Rotation, "turn the environment"),
    switch('d', Switch::SceneLights, "the model's lights"),
    switch('t', Switch::ToneMap, "tone map"),
    bind(Key::Char('5'), Action::Projection, "projection"),
    view_from('1', 0.0, 0.0, SIDES),
    view_from('3', 90.0, 0.0, SIDES),
    view_from('7', 0.0, 90.0, SIDES),
    bind(Key::Char('4'), Action::Turn(-1.0, 0.0), TURN),
    bind(Key::Char('6'), Action::Turn(1.0, 0.0), TURN),
    bind(Key::Char('8'), Action::Turn(0.0, 1.0), TURN),
    bind(Key::Char('2'), Action::Turn(0.0, -1.0), TURN),
    bind(Key::Enter, Action::ResetCamera, "reset the camera"),
    bind(Key::Char('c'), Action::NextCamera, "camera"),
    bind(Key::Char('u'), Action::UpAxis, "up"),
    bind(Key::Char(' '), Action::Play, "motion"),
    bind(Key::Char('w'), Action::NextClip, "animation"),
    bind(Key::Char('v'), Action::NextVariant, "variant"),
    inspect('0', Inspect::Tree, "tree of objects"),
    inspect(',', Inspect::Select(-1), "select the previous, next"),
    inspect('.', Inspect::Select(1), "select the previous, next"),
    inspect('j', Inspect::Hide, "hide the selection, or show all"),
    inspect('i', Inspect::Isolate, "isolate the selection, or show all"),
    inspect('9', Inspect::SectionAxis, "section"),
    inspect('[', Inspect::Slide(-1.0), "slide the section"),
    inspect(']', Inspect::Slide(1.0), "slide the section"),
    bind(Key::Char('r'), Action::Measure, "measure between clicks"),
    bind(Key::Char('p'), Action::Snapshot, "print the render command"),
    bind(Key::Left, Action::Step(-1), "previous, next"),
    bind(Key::Right, Action::Step(1), "previous, next"),
    bind(Key::Up, Action::Reload, "reload"),
    bind(Key::Function(12), Action::Screenshot, "screenshot"),
    bind(Key::Char('z'), Action::Overlay, "show or hide the overlay"),
    bind(Key::Char('h'), Action::Help, "help"),
    bind(Key::Function(1), Action::Help, "help"),
    bind(Key::Escape, Action::Deselect, "close the help, deselect"),
    bind(Key::Char('q'), Action::Quit, "quit"),
];

const SIDES: &str = "front, right, top (Ctrl: opposite)";
const TURN: &str = "orbit left, right, up, down";

pub const MOUSE_HELP: &str = "\
Drag         orbit
Right drag   pan
Wheel        zoom
Click        select
Middle click orbit that point";

impl Binding {
    /// What `key` is bound to. Capitals do what small letters do.
    pub fn find(key: Key) -> Option<&'static Self> {
        let key = if let Key::Char(letter) = key { Key::Char(letter.to_ascii_lowercase()) } else { key };
        BINDINGS.iter().find(|binding| binding.key == key)
    }

    /// What the key does with `modifiers`. Most such chords belong to the desktop, and do nothing here.
    pub fn action_with(&self, modifiers: Modifiers) -> Option<Action> {
        match self.action {
            _ if modifiers.alt => None,
            Action::ViewFrom(Viewpoint { azimuth, elevation }) if modifiers.control => {
                let half_turn = if elevation == 0.0 { std::f64::consts::PI } else { 0.0 };
                Some(Action::ViewFrom(Viewpoint { azimuth: azimuth + half_turn, elevation: -elevation }))
            }
            Action::Quit => Some(Action::Quit),
            action => (!modifiers.control).then_some(action),
        }
    }

    pub fn key_name(&self) -> String {
        match self.key {
            Key::Char(' ') => "Space".into(),
            Key::Char(letter) => letter.into(),
            Key::Function(number) => format!("F{number}"),
            named => format!("{named:?}"),
        }
    }
}

impl Action {
    /// Whether holding its key does it again and again.
    pub fn repeats(self) -> bool {
        matches!(
            self,
            Self::Turn(..)
                | Self::Step(_)
                | Self::Switch(Switch::Rotation)
                | Self::Inspect(Inspect::Select(_) | Inspect::Slide(_))
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::show::Show;
    use crate::subject::Subject;

    #[test]
    fn no_demo_takes_a_key_that_the_help_promises() {
        for entry in rastrum_gallery::DEMOS {
            let mut show = Show::new(Subject::Demo(entry.open().unwrap()), &Default::default());
            for binding in BINDINGS {
                if let (Key::Char(character), true) = (binding.key, show.allows(binding.action)) {
                    assert!(!show.press(character), "{} takes {character:?}", entry.name);
                }
            }
        }
    }
}
