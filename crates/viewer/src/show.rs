//! One subject as the user sees it: its clock, its camera and what is picked in it.

use rastrum_math::{Camera, DVec2, UVec2, Vec4, vec4};
use rastrum_scene::{DrawList, Highlight, Hit, Renderer, Samples, Scene, Settings, Up};
use rastrum_window::{Anchor, Button, Event, Frame};

use crate::Outcome;
use crate::guides::Guides;
use crate::keys::Action;
use crate::navigation::{Navigation, Vantage};
use crate::style::{Style, Switch};
use crate::subject::Subject;

const SELECTED: Vec4 = vec4(1.0, 0.35, 0.02, 0.4);
const HOVERED: Vec4 = vec4(1.0, 0.75, 0.3, 0.15);
/// How far a key turns the camera, as in Blender.
const TURN_STEP: f64 = 15_f64.to_radians();

pub struct Show {
    pub subject: Subject,
    pub selection: Option<Hit>,
    navigation: Navigation,
    /// Made when first needed.
    guides: Option<Guides>,
    /// The camera and size of the last frame: the user points at what that showed.
    shown: Option<(Camera, UVec2)>,
    hovered: Option<usize>,
    is_playing: bool,
    seconds: f64,
    /// The window's time at the last frame, if the clock has run since.
    last_tick: Option<f64>,
    /// Whether the subject has changed since it was last moved to `seconds`.
    is_stale: bool,
}

impl Show {
    pub fn new(subject: Subject) -> Self {
        Self {
            subject,
            selection: None,
            navigation: Navigation::default(),
            guides: None,
            shown: None,
            hovered: None,
            is_playing: true,
            seconds: 0.0,
            last_tick: None,
            is_stale: true,
        }
    }

    /// Shows a new version of the same model, from the same place and at the same time.
    pub fn replace(&mut self, mut scene: Box<Scene>) {
        scene.up = self.subject.scene().map_or(scene.up, |old| old.up);
        (self.subject, self.is_stale) = (Subject::Model(scene), true);
        (self.selection, self.hovered, self.guides) = (None, None, None);
    }

    pub fn is_moving(&self) -> bool {
        self.is_playing && self.subject.can_move()
    }

    /// Draws the subject, with the object under `pointer` lit up, and without anti-aliasing if it `is_degraded`.
    pub fn draw(
        &mut self,
        frame: &mut Frame<'_>,
        renderer: &mut Renderer,
        style: &Style,
        pointer: Option<DVec2>,
        is_degraded: bool,
    ) -> Outcome {
        let last_tick = std::mem::replace(&mut self.last_tick, self.is_playing.then_some(frame.time()));
        self.seconds += last_tick.filter(|_| self.is_playing).map_or(0.0, |last| frame.time() - last);
        if std::mem::take(&mut self.is_stale) || self.is_moving() {
            self.subject.move_to(self.seconds)?;
        }
        let orbit = self.navigation.orbit(&self.subject, frame.size());
        let (Some(orbit), Some(scene)) = (orbit, self.subject.scene()) else {
            if let Subject::Demo(demo) = &mut self.subject {
                demo.draw(frame.target())?;
            }
            return Ok(());
        };
        let guides = self.guides.get_or_insert_with(|| Guides::new(scene, style.has_grid, style.has_axes));
        let camera = orbit.camera(&scene.rough_bounds().union(guides.lines.rough_bounds()));
        self.shown = Some((camera, frame.size()));
        self.hovered = pointer.and_then(|at| scene.pick(&camera.ray(at, frame.size()))).map(|hit| hit.object);

        let marks = [(self.selection.map(|hit| hit.object), SELECTED), (self.hovered, HOVERED)];
        let settings = style.applied_to(self.subject.settings());
        let settings = Settings {
            highlights: marks
                .iter()
                .filter_map(|&(object, color)| Some(Highlight { object: object?, color }))
                .collect(),
            point_size: match self.subject {
                Subject::Model(_) => scene.point_size(frame.size()),
                Subject::Demo(_) => settings.point_size * frame.scale() as f32,
            },
            samples: if is_degraded { Samples::One } else { settings.samples },
            line_width: settings.line_width * frame.scale() as f32,
            ..settings
        };
        let mut list = DrawList::new(scene, &camera, &settings, frame.size())?;
        list.add_guides(&guides.lines)?;
        renderer.draw(&list, frame.target())?;
        for &(tip, name, color) in &guides.tips {
            if let Some(seen) = camera.project(tip, frame.size()) {
                frame.label(Anchor::At(seen.truncate()), color, name);
            }
        }
        Ok(())
    }

    /// Follows the mouse in a window of `size`, and says whether the picture changes.
    pub fn follow(&mut self, event: &Event, size: UVec2) -> bool {
        match *event {
            Event::Hover(at) => at.and_then(|at| self.pick(at)).map(|hit| hit.object) != self.hovered,
            Event::Click { button: Button::Left, position } => {
                self.selection = self.pick(position);
                true
            }
            Event::Click { button: Button::Middle, position } => self.pick(position).is_some_and(|hit| {
                self.navigation.steer(&self.subject, size, |orbit| {
                    orbit.center_on(hit.point);
                    true
                })
            }),
            _ => self.navigation.steer(&self.subject, size, |orbit| orbit.follow(event, size)),
        }
    }

    /// Offers a typed character to a demo, and says whether it took it.
    pub fn press(&mut self, character: char) -> bool {
        let Subject::Demo(demo) = &mut self.subject else { return false };
        let is_taken = demo.press(character);
        self.is_stale |= is_taken;
        is_taken
    }

    /// Whether `action` means anything for this subject.
    pub fn allows(&self, action: Action) -> bool {
        let model = if let Subject::Model(scene) = &self.subject { Some(scene) } else { None };
        match action {
            Action::Switch(_)
            | Action::Projection
            | Action::ViewFrom(_)
            | Action::Turn(..)
            | Action::ResetCamera => self.subject.scene().is_some(),
            Action::NextCamera => model.is_some_and(|scene| !scene.cameras.is_empty()),
            Action::NextClip => model.is_some_and(|scene| scene.rig.clips.len() > 1),
            Action::UpAxis | Action::Reload => model.is_some(),
            Action::Play => self.subject.can_move(),
            _ => true,
        }
    }

    /// Does those actions that concern the subject, its camera or its look.
    pub fn act(&mut self, action: Action, style: &mut Style, size: UVec2) {
        match (action, &mut self.subject) {
            (Action::Switch(switch), subject) => {
                style.advance(switch, subject.settings());
                self.guides.take_if(|_| matches!(switch, Switch::Grid | Switch::Axes));
            }
            (Action::Projection, _) => self.navigation.switch_projection(),
            (Action::ViewFrom(viewpoint), _) => self.navigation.go_to(Vantage::Around(viewpoint)),
            (Action::ResetCamera, _) => self.navigation.go_to(Vantage::Home),
            (Action::Turn(right, upwards), subject) => {
                self.navigation.steer(subject, size, |orbit| {
                    orbit.turn(right * TURN_STEP, upwards * TURN_STEP);
                    true
                });
            }
            (Action::NextCamera, Subject::Model(scene)) => {
                let next = if let Vantage::Own(index) = self.navigation.vantage() { index + 1 } else { 0 };
                self.navigation.go_to(if next < scene.cameras.len() {
                    Vantage::Own(next)
                } else {
                    Vantage::Home
                });
            }
            (Action::UpAxis, Subject::Model(scene)) => {
                scene.up = if scene.up == Up::Y { Up::Z } else { Up::Y };
                self.navigation.go_to(Vantage::Home);
                self.guides = None;
            }
            (Action::NextClip, Subject::Model(scene)) => {
                let next = only_clip(scene).map_or(0, |index| index + 1);
                scene.rig.play_together();
                // The round ends with all clips together, where the model has that.
                if next < scene.rig.clips.len() || only_clip(scene).is_some() {
                    scene.rig.play_only(next % scene.rig.clips.len());
                }
                scene.pose(0.0);
                self.seconds = 0.0;
            }
            (Action::Play, _) => self.is_playing ^= true,
            (Action::Deselect, _) => self.selection = None,
            _ => {}
        }
    }

    /// How the thing that `action` changes is set, in words.
    pub fn describe(&self, action: Action, style: &Style) -> Option<String> {
        let numbered = |index: usize, count: usize, name: &str| format!("{}/{count} {name}", index + 1);
        Some(match (action, self.subject.scene()) {
            (Action::Switch(Switch::Grid), _) if style.has_grid => {
                format!("squares of {}", self.guides.as_ref()?.spacing as f32)
            }
            (Action::Switch(switch), _) => style.describe(switch, self.subject.settings()).into(),
            (Action::Projection, _) => {
                if self.navigation.is_parallel() { "orthographic" } else { "perspective" }.into()
            }
            (Action::Play, _) => if self.is_playing { "playing" } else { "paused" }.into(),
            (Action::UpAxis, Some(scene)) => format!("{:?}", scene.up),
            (Action::NextCamera, Some(scene)) => match self.navigation.vantage() {
                Vantage::Own(index) => numbered(index, scene.cameras.len(), &scene.cameras.get(index)?.name),
                _ => "free".into(),
            },
            (Action::NextClip, Some(scene)) => only_clip(scene).map_or_else(
                || "together".into(),
                |index| numbered(index, scene.rig.clips.len(), &scene.rig.clips[index].name),
            ),
            _ => return None,
        })
    }

    fn pick(&self, position: DVec2) -> Option<Hit> {
        let (camera, size) = self.shown?;
        self.subject.scene()?.pick(&camera.ray(position, size))
    }
}

/// The clip that plays, if just one does.
fn only_clip(scene: &Scene) -> Option<usize> {
    let mut playing = (0..scene.rig.clips.len()).filter(|&index| scene.rig.clips[index].playing);
    playing.next().filter(|_| playing.next().is_none())
}
