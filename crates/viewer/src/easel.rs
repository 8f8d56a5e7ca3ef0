//! Keeps the picture of a view that rests, and has it drawn better away from the window's thread.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use rastrum_math::{Camera, Cancel, UVec2};
use rastrum_scene::{Canvas, Channel, DrawList, Format, Hit, Renderer, Scene, Settings, Target};
use rastrum_window::Frame;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::Outcome;
use crate::governor::{Effort, Governor};

/// How long a view must rest before it is drawn better.
const REST: Duration = Duration::from_millis(150);

/// All of a picture but its scene.
#[derive(Clone)]
pub struct Pose {
    pub camera: Camera,
    pub size: UVec2,
    pub settings: Settings,
    pub guides: Arc<Scene>,
}

impl Pose {
    fn draw(
        &self,
        renderer: &mut Renderer,
        scene: &Scene,
        effort: Effort,
        target: Target,
    ) -> Outcome<Duration> {
        let (start, settings) = (Instant::now(), effort.applied_to(&self.settings));
        let mut list = DrawList::new(scene, &self.camera, &settings, self.size)?;
        list.add_guides(&self.guides)?;
        renderer.draw(&list, target)?;
        Ok(start.elapsed())
    }

    fn is(&self, other: &Self) -> bool {
        (self.camera, self.size, &self.settings) == (other.camera, other.size, &other.settings)
            && Arc::ptr_eq(&self.guides, &other.guides)
    }
}

type Painting = (Effort, Duration, Canvas);

/// What is known of the view that was last shown.
struct Sitting {
    pose: Pose,
    /// Empty if the scene moves.
    pixels: Vec<u32>,
    effort: Effort,
    ids: Option<Canvas>,
    better: Receiver<Painting>,
    cancel: Cancel,
}

impl Drop for Sitting {
    fn drop(&mut self) {
        self.cancel.cancel();
    }
}

pub struct Easel {
    pub governor: Governor,
    /// How long the picture that is shown took to draw.
    pub taken: Duration,
    renderer: Renderer,
    sitting: Option<Sitting>,
    /// On the window's own pool, a frame would wait for these long tasks.
    pool: Arc<ThreadPool>,
    wake: Arc<dyn Fn() + Send + Sync>,
}

impl Easel {
    /// `wake` is called when there is a better picture to show.
    pub fn new(wake: impl Fn() + Send + Sync + 'static) -> Outcome<Self> {
        let (governor, taken, renderer, sitting) = Default::default();
        Ok(Self {
            governor,
            taken,
            renderer,
            sitting,
            pool: ThreadPoolBuilder::new().build()?.into(),
            wake: Arc::new(wake),
        })
    }

    /// Call it when the scene changes.
    pub fn clear(&mut self) {
        self.sitting = None;
    }

    /// Whether a better picture is on its way.
    pub fn is_refining(&self) -> bool {
        self.sitting.as_ref().is_some_and(|sitting| {
            !sitting.pixels.is_empty() && sitting.effort < Effort::of(&sitting.pose.settings)
        })
    }

    /// Fills `frame` with at least the `least` effort. If the scene is at rest, `share` lends it to another thread.
    pub fn draw(
        &mut self,
        frame: &mut Frame,
        scene: &Scene,
        pose: Pose,
        least: Effort,
        share: Option<&dyn Fn() -> Arc<Scene>>,
    ) -> Outcome {
        let (wanted, quick) = (Effort::of(&pose.settings), self.governor.choose(Effort::of(&pose.settings)));
        if let Some(sitting) =
            self.sitting.as_mut().filter(|sitting| sitting.pose.is(&pose) && !sitting.pixels.is_empty())
        {
            for (effort, taken, canvas) in sitting.better.try_iter() {
                self.governor.record(effort, taken);
                (sitting.effort, sitting.pixels, self.taken) = (effort, canvas.words().to_vec(), taken);
            }
            if sitting.effort >= least.min(wanted) {
                frame.pixels().copy_from_slice(&sitting.pixels);
                return Ok(());
            }
        }
        self.clear();
        let (effort, cancel, (outbox, better)) =
            (quick.max(least.min(wanted)), Cancel::new(), mpsc::channel());
        self.taken = pose.draw(&mut self.renderer, scene, effort, frame.target())?;
        self.governor.record(effort, self.taken);
        if let Some(share) = share.filter(|_| effort < wanted) {
            self.refine(share(), &pose, effort, &cancel, outbox)?;
        }
        let pixels = if share.is_some() { frame.pixels().to_vec() } else { Vec::new() };
        self.sitting = Some(Sitting { pose, pixels, effort, ids: None, better, cancel });
        Ok(())
    }

    fn refine(
        &self,
        scene: Arc<Scene>,
        pose: &Pose,
        from: Effort,
        cancel: &Cancel,
        outbox: Sender<Painting>,
    ) -> Outcome {
        let (pose, cancel, pool, wake) = (pose.clone(), cancel.clone(), self.pool.clone(), self.wake.clone());
        let work = move || -> Outcome {
            std::thread::sleep(REST);
            let (mut renderer, wanted) = (Renderer::new(), Effort::of(&pose.settings));
            renderer.set_cancel(cancel.clone());
            let first = wanted.min(Effort::Standard);
            for effort in [first, Effort::High]
                .into_iter()
                .filter(|effort| from < *effort && *effort <= wanted && !cancel.is_cancelled())
            {
                let mut canvas = Canvas::new(pose.size, Format::Xrgb8Srgb)?;
                let taken = pool.install(|| pose.draw(&mut renderer, &scene, effort, canvas.target()))?;
                outbox.send((effort, taken, canvas))?;
                wake();
            }
            Ok(())
        };
        // Never joined. If it fails, the picture stays as it is.
        Ok(std::thread::Builder::new().spawn(work).map(drop)?)
    }

    /// That of the last frame.
    pub fn pose(&self) -> Option<&Pose> {
        self.sitting.as_ref().map(|sitting| &sitting.pose)
    }

    /// What the last frame showed at `position`.
    pub fn pick(&mut self, scene: &Scene, position: rastrum_math::DVec2) -> Option<Hit> {
        let Pose { camera, size, settings, .. } = &self.sitting.as_ref()?.pose;
        self.renderer.pick(scene, camera, settings, *size, position).ok()?
    }

    /// Each pixel's object in the last frame, as [`Channel::Ids`] has it.
    pub fn ids(&mut self, scene: &Scene) -> Option<&Canvas> {
        let Sitting { pose, ids, .. } = self.sitting.as_mut()?;
        if ids.is_none() {
            *ids = self.renderer.measure(scene, &pose.camera, &pose.settings, pose.size, Channel::Ids).ok();
        }
        ids.as_ref()
    }
}
