//! `rastrum bench`.

use std::path::{Path, PathBuf};

use clap::value_parser;
use rastrum_capture::{Aim, Timings};
use rastrum_gallery::{Demo, Stage};
use rastrum_io::{LoadOptions, Loaded};
use rastrum_scene::{Canvas, Format};

use crate::loading::Loading;
use crate::shot::{Aiming, MOST_FRAMES, Shot};
use crate::{Outcome, terminal};

/// A demo's clock runs as it would on a display of this rate.
const DEMO_FRAMES_PER_SECOND: f64 = 60.0;

/// Time the frames of a model or a demo, and count their work
#[derive(clap::Args)]
pub struct Bench {
    /// The model to read. Frames take its cameras in turn; without any, or with a camera option, they circle it
    #[arg(id = "FILE", required_unless_present = "demo", conflicts_with = "demo")]
    file: Option<PathBuf>,
    /// How many frames to draw
    #[arg(long, value_name = "N", default_value_t = 60, value_parser = value_parser!(u32).range(1..=MOST_FRAMES))]
    frames: u32,
    /// Print each frame's time, and the counters, as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    shot: Shot,
    #[command(flatten)]
    loading: Loading,
}

impl Bench {
    pub fn run(self) -> Outcome {
        let timings = match (self.shot.open_demo(true)?, &self.file) {
            (Some((_, demo)), _) => self.time_demo(demo)?,
            (None, Some(file)) => self.time_model(file)?,
            (None, None) => return Err("give a model or --demo".into()),
        };
        let text = if self.json { serde_json::to_string(&timings)? } else { timings.to_string() };
        text.lines().try_for_each(terminal::line)
    }

    fn time_model(&self, file: &Path) -> Outcome<Timings> {
        let (mut job, frames) = (self.shot.job(&self.loading.limits())?, self.frames as usize);
        let options = LoadOptions { color: self.shot.appearance.color, ..self.loading.options(&self.file)? };
        let Loaded { mut scene, warnings, .. } = rastrum_io::load(file, &options)?;
        terminal::warnings(file, warnings);
        job.pose(&mut scene).map_err(|cause| cause.in_file(file))?;
        terminal::warnings(file, scene.prepare(&job.settings));
        if let Aim::Best | Aim::Around(_) = job.aim {
            job.aim = Aim::Around(self.shot.aiming.viewpoint().turntable(frames));
        }
        let own = scene
            .cameras
            .iter()
            .map(|own| own.for_size(job.size))
            .filter(|_| self.shot.aiming == Aiming::default());
        Ok(job
            .bench(&scene, &own.collect::<Vec<_>>(), frames)
            .map_err(|error| format!("{}: {error}", file.display()))?)
    }

    /// A demo's frame includes its update.
    fn time_demo(&self, mut demo: Box<dyn Demo>) -> Outcome<Timings> {
        if self.shot.takes_apart() {
            terminal::usage_error("a demo is timed whole: --section, --hide and --only are for models");
        }
        let staged = demo.stage().map(|stage| {
            let job = self.shot.job_on(stage)?;
            let mut scene = stage.scene.clone();
            job.pose(&mut scene)?;
            Outcome::Ok((job.aim.views(&scene, &job.framing, job.size)?[0].camera, job.settings))
        });
        let (staged, mut canvas) = (staged.transpose()?, Canvas::new(self.shot.size(), Format::Rgba8Srgb)?);
        Timings::of(self.frames as usize, |renderer, frame| {
            demo.update(self.shot.posing.time.unwrap_or_default() + frame as f64 / DEMO_FRAMES_PER_SECOND)?;
            match (demo.stage(), &staged) {
                (Some(Stage { scene, .. }), Some((camera, settings))) => {
                    Ok(renderer.render(scene, &scene.fit_depth(*camera), settings, canvas.target())?)
                }
                _ => Ok(demo.draw(canvas.target())?),
            }
        })
    }
}
