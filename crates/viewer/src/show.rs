//! One subject as the user sees it: its clock, its camera and what is picked in it.

use std::sync::Arc;

use rastrum_capture::RenderJob;
use rastrum_math::{DVec2, UVec2, Vec4, vec4};
use rastrum_scene::{Ground, Highlight, Hit, Scene, Settings, Up};
use rastrum_window::{Anchor, Button, Event, Frame};

use crate::easel::{Easel, Pose};
use crate::governor::Effort;
use crate::guides::Guides;
use crate::inspection::{Inspect, Inspection};
use crate::keys::Action;
use crate::navigation::{Navigation, Vantage};
use crate::ruler::Ruler;
use crate::style::{Style, Switch};
use crate::subject::Subject;
use crate::{Outcome, hover, overlay, snapshot};

const SELECTED: Vec4 = vec4(1.0, 0.35, 0.02, 0.4);
/// How far a key turns the camera, as in Blender.
const TURN_STEP: f64 = 15_f64.to_radians();

pub struct Show {
    pub subject: Subject,
    /// What was last clicked, while that is selected.
    pub selection: Option<Hit>,
    pub inspection: Inspection,
    /// While clicks measure.
    pub ruler: Option<Ruler>,
    navigation: Navigation,
    /// Made when first needed.
    guides: Option<Guides>,
    /// Likewise, so that the ground stays where it is while the model moves.
    lowest: Option<f64>,
    /// The id of the object under the pointer.
    hovered: Option<u32>,
    is_playing: bool,
    seconds: f64,
    /// The window's time at the last frame, if the clock has run since.
    last_tick: Option<f64>,
    /// Whether the subject has changed since it was last moved to `seconds`.
    is_stale: bool,
}

impl Show {
    /// `job` says how a model starts.
    pub fn new(subject: Subject, job: &RenderJob) -> Self {
        let (mut navigation, mut inspection, mut time) = Default::default();
        if let Subject::Model(scene) = &subject {
            (navigation, inspection, time) =
                (Navigation::new(job), Inspection::new(scene, job.section), job.time);
            navigation.find_own_camera(scene);
        }
        Self {
            subject,
            selection: None,
            inspection,
            ruler: None,
            navigation,
            guides: None,
            lowest: None,
            hovered: None,
            is_playing: time.is_none(),
            seconds: time.unwrap_or(0.0),
            last_tick: None,
            is_stale: true,
        }
    }

    /// Shows a new version of the same model, from the same place and at the same time.
    pub fn replace(&mut self, mut scene: Scene) {
        scene.up = self.subject.scene().map_or(scene.up, |old| old.up);
        scene.select_variant(self.subject.scene().and_then(Scene::selected_variant));
        self.inspection = Inspection::new(&scene, self.inspection.section);
        (self.subject, self.is_stale) = (Subject::Model(scene.into()), true);
        (self.selection, self.hovered, self.guides, self.lowest) = (None, None, None, None);
    }

    /// What is drawn: the subject's scene, or what a section leaves of it.
    pub fn scene(&self) -> Option<&Scene> {
        self.inspection.cut.as_deref().or(self.subject.scene())
    }

    /// The job that draws the last frame.
    pub fn snapshot(&self, easel: &Easel) -> Option<RenderJob> {
        let scene = self.subject.scene()?;
        Some(RenderJob {
            section: self.inspection.section,
            time: self.subject.can_move().then(|| self.subject.time_at(self.seconds)),
            animation: only_clip(scene).filter(|_| scene.rig.clips.len() > 1).map(|clip| clip.to_string()),
            ..snapshot::of(scene, easel.pose()?, self.navigation.own_camera())
        })
    }

    pub fn is_moving(&self) -> bool {
        self.is_playing && self.subject.can_move()
    }

    /// Draws the subject with at least the `least` effort, and outlines the object under `pointer`.
    pub fn draw(
        &mut self,
        frame: &mut Frame<'_>,
        easel: &mut Easel,
        style: &Style,
        pointer: Option<DVec2>,
        least: Effort,
    ) -> Outcome {
        let last_tick = std::mem::replace(&mut self.last_tick, self.is_playing.then_some(frame.time()));
        self.seconds += last_tick.filter(|_| self.is_playing).map_or(0.0, |last| frame.time() - last);
        if std::mem::take(&mut self.is_stale) || self.is_moving() {
            easel.clear();
            self.subject.move_to(self.seconds)?;
            self.subject.scene().map_or(Ok(()), |scene| self.inspection.cut_again(scene))?;
        }
        let settings = style.applied_to(&self.subject);
        self.navigation.set_ground(settings.ground.is_some());
        let own_camera = self.navigation.own_camera();
        let orbit = self.navigation.orbit(&self.subject, frame.size());
        let (Some(orbit), Some(scene)) = (orbit, self.subject.scene()) else {
            if let Subject::Demo(demo) = &mut self.subject {
                let start = std::time::Instant::now();
                demo.draw(frame.target())?;
                easel.taken = start.elapsed();
            }
            return Ok(());
        };
        let guides = self.guides.get_or_insert_with(|| Guides::new(scene, style.has_grid, style.has_axes));
        let scene = self.inspection.cut.as_deref().unwrap_or(scene);
        let camera = match own_camera.and_then(|index| scene.cameras.get(index)) {
            Some(own) => own.for_size(frame.size()),
            None => orbit.camera(&scene.rough_bounds().union(guides.lines.rough_bounds())),
        };
        let selected = self.selection.iter().map(|hit| hit.object).chain(self.inspection.selected_objects());
        let settings = Settings {
            highlights: selected.map(|object| Highlight { object, color: SELECTED }).collect(),
            point_size: match self.subject {
                Subject::Model(_) if settings.point_size == 1.0 => scene.point_size(frame.size()),
                _ => settings.point_size * frame.scale() as f32,
            },
            line_width: settings.line_width * frame.scale() as f32,
            ground: settings.ground.map(|ground| match ground {
                Ground::Beneath => Ground::At(*self.lowest.get_or_insert_with(|| scene.lowest())),
                fixed => fixed,
            }),
            ..settings
        };
        let (pose, share) =
            (Pose { camera, size: frame.size(), settings, guides: guides.lines.clone() }, || {
                self.inspection.cut.clone().unwrap_or_else(|| self.subject.shared())
            });
        let is_moving = self.is_playing && self.subject.can_move();
        easel.draw(frame, scene, pose, least, (!is_moving).then_some(&share))?;
        self.hovered = None;
        if let Some((at, ids)) = pointer.and_then(|at| Some((at, easel.ids(scene)?))) {
            self.hovered = hover::id_at(ids, at);
            let width = (2.0 * frame.scale()) as usize;
            self.hovered.into_iter().for_each(|id| hover::outline(frame.pixels(), ids, id, width));
        }
        self.ruler.iter().for_each(|ruler| ruler.draw(frame, &camera));
        for &(tip, name, color) in &guides.tips {
            if let Some(seen) = camera.project(tip, frame.size()) {
                frame.label(Anchor::At(seen.truncate()), color, name);
            }
        }
        Ok(())
    }

    /// Follows the mouse in a window of `size`, and says whether the picture changes.
    pub fn follow(&mut self, event: &Event, easel: &mut Easel, size: UVec2) -> bool {
        let Some(scene) = self.inspection.cut.as_deref().or(self.subject.scene()) else { return false };
        match *event {
            Event::Hover(at) => at.and_then(|at| hover::id_at(easel.ids(scene)?, at)) != self.hovered,
            Event::Click { button: Button::Left, position } => {
                match (easel.pick(scene, position), &mut self.ruler, easel.pose()) {
                    (Some(hit), Some(ruler), Some(pose)) => ruler.mark(&hit, scene, &pose.camera, pose.size),
                    (_, Some(_), _) => {}
                    (hit, None, _) => {
                        self.selection = hit;
                        self.inspection.select(hit.map(|hit| hit.object));
                    }
                }
                true
            }
            Event::Click { button: Button::Middle, position } => {
                easel.pick(scene, position).is_some_and(|hit| {
                    self.navigation.steer(&self.subject, size, |orbit| {
                        orbit.center_on(hit.point);
                        true
                    })
                })
            }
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
            Action::NextCamera => model.is_some_and(|scene| !scene.cameras.is_empty()),
            Action::NextClip => model.is_some_and(|scene| scene.rig.clips.len() > 1),
            Action::NextVariant => model.is_some_and(|scene| !scene.variants.is_empty()),
            Action::UpAxis
            | Action::Reload
            | Action::Inspect(_)
            | Action::Measure
            | Action::Snapshot
            | Action::Switch(Switch::Outline) => model.is_some(),
            Action::Switch(_)
            | Action::Projection
            | Action::ViewFrom(_)
            | Action::Turn(..)
            | Action::ResetCamera => self.subject.scene().is_some(),
            Action::Play => self.subject.can_move(),
            _ => true,
        }
    }

    /// Does those actions that concern the subject, its camera or its look.
    pub fn act(&mut self, action: Action, style: &mut Style, size: UVec2) {
        match (action, &mut self.subject) {
            (Action::Switch(switch), subject) => {
                style.advance(switch, subject);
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
                Arc::make_mut(scene).up = if scene.up == Up::Y { Up::Z } else { Up::Y };
                self.navigation.go_to(Vantage::Home);
                (self.guides, self.lowest, self.is_stale) = (None, None, true);
            }
            (Action::Inspect(inspect), Subject::Model(scene)) => {
                if self.inspection.act(inspect, scene) {
                    // A fit to what is left would make the view jump.
                    self.navigation.steer(&self.subject, size, |_| true);
                    (self.lowest, self.is_stale) = (None, true);
                }
                self.selection.take_if(|_| inspect != Inspect::Tree);
            }
            (Action::Measure, _) => self.ruler = self.ruler.is_none().then(Ruler::default),
            (Action::NextVariant, Subject::Model(scene)) => {
                let next = scene.selected_variant().map_or(0, |index| index + 1);
                Arc::make_mut(scene).select_variant(Some(next));
                self.is_stale = true;
            }
            (Action::NextClip, Subject::Model(scene)) => {
                let scene = Arc::make_mut(scene);
                let next = only_clip(scene).map_or(0, |index| index + 1);
                scene.rig.play_together();
                // The round ends with all clips together, where the model has that.
                if next < scene.rig.clips.len() || only_clip(scene).is_some() {
                    scene.rig.play_only(next % scene.rig.clips.len());
                }
                scene.pose(0.0);
                (self.seconds, self.is_stale) = (0.0, true);
            }
            (Action::Play, _) => self.is_playing ^= true,
            (Action::Deselect, _) => {
                (self.selection, self.inspection.selected, self.ruler) = (None, None, None)
            }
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
            (Action::Switch(switch), _) => style.describe(switch, &self.subject),
            (Action::Projection, _) => {
                if self.navigation.is_parallel() { "orthographic" } else { "perspective" }.into()
            }
            (Action::Measure, _) => if self.ruler.is_some() { "on" } else { "off" }.into(),
            (Action::Inspect(Inspect::SectionAxis | Inspect::Slide(_)), Some(scene)) => {
                overlay::section(&self.inspection, scene)
            }
            (Action::Play, _) => if self.is_playing { "playing" } else { "paused" }.into(),
            (Action::UpAxis, Some(scene)) => format!("{:?}", scene.up),
            (Action::NextCamera, Some(scene)) => match self.navigation.vantage() {
                Vantage::Own(index) => numbered(index, scene.cameras.len(), &scene.cameras.get(index)?.name),
                _ => "free".into(),
            },
            (Action::NextVariant, Some(scene)) => scene.selected_variant().map_or_else(
                || "none".into(),
                |index| numbered(index, scene.variants.len(), &scene.variants[index].name),
            ),
            (Action::NextClip, Some(scene)) => only_clip(scene).map_or_else(
                || "together".into(),
                |index| numbered(index, scene.rig.clips.len(), &scene.rig.clips[index].name),
            ),
            _ => return None,
        })
    }
}

/// The clip that plays, if just one does.
fn only_clip(scene: &Scene) -> Option<usize> {
    let mut playing = (0..scene.rig.clips.len()).filter(|&index| scene.rig.clips[index].playing);
    playing.next().filter(|_| playing.next().is_none())
}
