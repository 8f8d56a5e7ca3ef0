//! Where the camera is.

use rastrum_capture::{Aim, RenderJob};
use rastrum_math::UVec2;
use rastrum_scene::{Framing, Scene, Viewpoint};
use rastrum_window::Orbit;

use crate::subject::Subject;

/// Where the camera starts from.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Vantage {
    /// A demo's own camera, or the job's view of a model.
    #[default]
    Home,
    /// All of the scene, from there.
    Around(Viewpoint),
    /// One of the file's cameras.
    Own(usize),
}

/// Until the user moves the camera, it keeps to its vantage as the window and the scene change.
#[derive(Default)]
pub struct Navigation {
    job: RenderJob,
    vantage: Vantage,
    orbit: Option<Orbit>,
    /// The size that a vantage was last fitted to, which takes a look at every vertex.
    fitted: Option<UVec2>,
    is_moved: bool,
    /// The projection, once the user has chosen one.
    is_parallel: Option<bool>,
    /// Whether a fit leaves room for a shadow on the ground.
    has_ground: bool,
}

impl Navigation {
    pub fn new(job: &RenderJob) -> Self {
        Self { job: RenderJob { fit_size: false, ..job.clone() }, ..Self::default() }
    }

    pub fn vantage(&self) -> Vantage {
        self.vantage
    }

    pub fn go_to(&mut self, vantage: Vantage) {
        let is_parallel = self.is_parallel.filter(|_| matches!(vantage, Vantage::Around(_)));
        *self = Self {
            job: std::mem::take(&mut self.job),
            vantage,
            is_parallel,
            has_ground: self.has_ground,
            ..Self::default()
        };
    }

    pub fn set_ground(&mut self, has_ground: bool) {
        self.fitted.take_if(|_| has_ground != self.has_ground);
        self.has_ground = has_ground;
    }

    /// The file's camera, with its own near and far planes, until the user changes it.
    pub fn own_camera(&self) -> Option<usize> {
        let Vantage::Own(index) = self.vantage else { return None };
        (!self.is_moved && self.is_parallel.is_none()).then_some(index)
    }

    pub fn is_parallel(&self) -> bool {
        self.is_parallel.or(self.orbit.map(|orbit| orbit.is_parallel)).unwrap_or(false)
    }

    pub fn switch_projection(&mut self) {
        self.is_parallel = Some(!self.is_parallel());
    }

    /// Starts at the file's camera that the job names, if it does.
    pub fn find_own_camera(&mut self, scene: &Scene) {
        if let Aim::Own(wanted) = &self.job.aim
            && let Ok(index) = Aim::camera_number(scene, wanted)
        {
            self.vantage = Vantage::Own(index);
        }
    }

    /// The camera's control, in a window of `size`, if the subject has a camera to move.
    pub fn orbit(&mut self, subject: &Subject, size: UVec2) -> Option<&mut Orbit> {
        let scene = subject.scene()?;
        if !self.is_moved && self.fitted != Some(size) {
            self.orbit = Some(self.start(subject, scene, size));
        }
        let is_parallel = self.is_parallel();
        let orbit = self.orbit.as_mut()?;
        orbit.is_parallel = is_parallel;
        Some(orbit)
    }

    /// Lets `steer` change the camera. Both say whether it did.
    pub fn steer(&mut self, subject: &Subject, size: UVec2, steer: impl FnOnce(&mut Orbit) -> bool) -> bool {
        let has_moved = self.orbit(subject, size).is_some_and(steer);
        self.is_moved |= has_moved;
        has_moved
    }

    fn start(&mut self, subject: &Subject, scene: &Scene, size: UVec2) -> Orbit {
        let (camera, target) = match (self.vantage, subject.stage()) {
            (Vantage::Home, Some(stage)) => (stage.camera(size), stage.pivot),
            (Vantage::Own(index), _) if index < scene.cameras.len() => {
                (scene.cameras[index].for_size(size), scene.rough_bounds().center())
            }
            (vantage, _) => {
                let mut job = RenderJob { size, ..self.job.clone() };
                job.framing.orthographic = self.is_parallel.unwrap_or(job.framing.orthographic);
                if [Framing::GROUND_MARGIN, Framing::default().margin].contains(&job.framing.margin) {
                    job.framing.margin =
                        if self.has_ground { Framing::GROUND_MARGIN } else { Framing::default().margin };
                }
                if let Vantage::Around(viewpoint) = vantage {
                    job.aim = Aim::Around(vec![viewpoint]);
                }
                self.fitted = Some(size);
                let camera = job.views(scene).ok().and_then(|views| Some(views.first()?.camera));
                let target = match job.aim {
                    Aim::From { target: Some(target), .. } => target,
                    _ => scene.fit(&[], &job.framing, size).target,
                };
                (camera.unwrap_or_else(|| scene.frame(scene.best_viewpoint(), &job.framing, size)), target)
            }
        };
        Orbit::new(&camera, target, scene.up.vector(), size)
    }
}
