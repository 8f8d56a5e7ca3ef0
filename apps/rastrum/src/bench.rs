//! `rastrum bench`.

use std::path::{Path, PathBuf};
use std::time::Instant;

use clap::value_parser;
use rastrum_gallery::Demo;
use rastrum_io::Aim;
use rastrum_math::Camera;
use rastrum_scene::{Canvas, Format, Renderer};

use crate::loading::Loading;
use crate::shot::{Aiming, MOST_FRAMES, Shot};
use crate::{Outcome, terminal};

/// A demo's clock runs as it would on a display of this rate.
const DEMO_FRAMES_PER_SECOND: f64 = 60.0;

/// Time the frames of a model or a demo
#[derive(clap::Args)]
pub struct Bench {
    /// The model to read. Frames take its cameras in turn; without any, or with a camera option, they circle it
    #[arg(id = "FILE", required_unless_present = "demo", conflicts_with = "demo")]
    file: Option<PathBuf>,
    /// How many frames to draw
    #[arg(long, value_name = "N", default_value_t = 60, value_parser = value_parser!(u32).range(1..=MOST_FRAMES))]
    frames: u32,
    /// Print each frame's time as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    loading: Loading,
    #[command(flatten)]
    shot: Shot,
}

impl Bench {
    pub fn run(self) -> Outcome {
        let mut canvas = Canvas::new(self.shot.size, Format::Rgba8Srgb)?;
        let mut times = match (self.shot.open_demo(true)?, &self.file) {
            (Some((_, demo)), _) => self.time_demo(demo, &mut canvas)?,
            (None, Some(file)) => self.time_model(file, &mut canvas)?,
            (None, None) => return Err("give a model or --demo".into()),
        };
        if self.json {
            return terminal::line(serde_json::json!({ "frame_ms": times }));
        }
        times.sort_by(f64::total_cmp);
        let (count, size) = (times.len(), self.shot.size);
        let (best, median, worst) = (times[0], times[count / 2], times[count - 1]);
        terminal::line(format_args!(
            "{median:.3} ms a frame at {}x{}: the median of {count}, from {best:.3} to {worst:.3}",
            size.x, size.y
        ))
    }

    /// The milliseconds that `draw` takes for each frame's number.
    fn time(&self, mut draw: impl FnMut(usize) -> Outcome) -> Outcome<Vec<f64>> {
        let timed = |frame| {
            let start = Instant::now();
            draw(frame).map(|()| start.elapsed().as_secs_f64() * 1000.0)
        };
        (0..self.frames as usize).map(timed).collect()
    }

    fn time_model(&self, file: &Path, canvas: &mut Canvas) -> Outcome<Vec<f64>> {
        let (mut job, mut scene) = (self.shot.job(), self.loading.load(file)?.scene);
        job.pose(&mut scene).map_err(|cause| cause.in_file(file))?;
        terminal::warnings(file, scene.prepare(&job.settings));
        let mut cameras: Vec<Camera> = scene.cameras.iter().map(|own| own.camera).collect();
        if cameras.is_empty() || self.shot.aiming != Aiming::default() {
            if let Aim::Around(viewpoints) = &mut job.aim {
                *viewpoints = self.shot.aiming.viewpoint().turntable(self.frames as usize);
            }
            let views = job.aim.views(&scene, &job.framing, job.size).map_err(|cause| cause.in_file(file))?;
            cameras = views.iter().map(|view| view.camera).collect();
        }
        let mut renderer = Renderer::new();
        self.time(|frame| {
            let drawn =
                renderer.render(&scene, &cameras[frame % cameras.len()], &job.settings, canvas.target());
            drawn.map_err(|error| format!("{}: {error}", file.display()).into())
        })
    }

    /// A demo's frame includes its update.
    fn time_demo(&self, mut demo: Box<dyn Demo>, canvas: &mut Canvas) -> Outcome<Vec<f64>> {
        let staged = demo.stage().map(|stage| {
            let job = self.shot.job_on(stage);
            let mut scene = stage.scene.clone();
            job.pose(&mut scene)?;
            job.aim.views(&scene, &job.framing, job.size).map(|views| (views[0].camera, job.settings))
        });
        let (staged, mut renderer) = (staged.transpose()?, Renderer::new());
        self.time(|frame| {
            demo.update(self.shot.time.unwrap_or_default() + frame as f64 / DEMO_FRAMES_PER_SECOND)?;
            match (demo.stage(), &staged) {
                (Some(stage), Some((camera, settings))) => Ok(renderer.render(
                    &stage.scene,
                    &stage.scene.fit_depth(*camera),
                    settings,
                    canvas.target(),
                )?),
                _ => Ok(demo.draw(canvas.target())?),
            }
        })
    }
}
