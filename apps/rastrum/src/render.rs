//! `rastrum render`.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::value_parser;
use rastrum_capture::{Aim, Channels, Event, OutputPattern, Product, RenderJob, read_cameras};
use rastrum_gallery::Demo;
use rastrum_io::{AnimationFormat, Inputs, Picture, PictureFormat};
use rastrum_scene::{Canvas, Format};

use crate::bar::Bar;
use crate::loading::Loading;
use crate::shot::{MOST_FRAMES, Shot};
use crate::values::seconds;
use crate::{Outcome, terminal};

/// Write pictures, turntables or data sets of models
#[derive(clap::Args)]
pub struct Render {
    /// The models to read: .gltf, .glb, .obj, .stl or .ply
    #[arg(id = "FILE", required_unless_present = "demo", conflicts_with = "demo")]
    files: Vec<PathBuf>,
    /// The .png, .jpg, .webp or .exr to write. {stem}, {ext} and {parent} stand for parts of each model's path
    #[arg(long, short, value_name = "PATH")]
    output: PathBuf,
    #[command(flatten)]
    shot: Shot,
    #[command(flatten)]
    series: Series,
    #[command(flatten)]
    loading: Loading,
    /// Give up on a model that takes longer than this, and go on to the next
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    timeout: Option<Duration>,
    /// The most models or pictures in flight [default: one for each core, as memory allows]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
}

#[derive(Default, PartialEq, clap::Args)]
#[command(next_help_heading = "Turntables and data sets")]
struct Series {
    /// Circle the model in N frames: one looping .gif or .png, or numbered pictures if the output has {frame}
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=MOST_FRAMES))]
    #[arg(conflicts_with_all = ["camera", "position", "target"])]
    turntable: Option<u32>,
    /// The turntable's frames a second [default: 30]
    #[arg(long, value_name = "N", requires = "turntable", value_parser = value_parser!(u16).range(1..=1000))]
    fps: Option<u16>,
    /// Write a data set into the output folder: N views from all round, or on a ring with --elevation
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=MOST_FRAMES))]
    #[arg(conflicts_with_all = ["camera", "position", "target", "turntable"])]
    views: Option<u32>,
    /// Write a data set through the cameras in this file, or with --camera one picture
    #[arg(long, value_name = "JSON")]
    #[arg(conflicts_with_all = ["views", "turntable", "size", "azimuth", "elevation", "position", "target"])]
    #[arg(conflicts_with_all = ["orthographic", "fov", "margin"])]
    cameras: Option<PathBuf>,
    /// Write a data set with each view's depth along the view axis
    #[arg(long)]
    depth: bool,
    /// Write a data set with each view's normals, in the model's coordinates
    #[arg(long)]
    normals: bool,
    /// Write a data set with each view's object ids
    #[arg(long)]
    ids: bool,
}

impl Render {
    pub fn run(self) -> Outcome {
        self.shot.appearance.check_strays(&self.files);
        let (output, illumination) = (OutputPattern::new(&self.output), self.shot.appearance.illumination());
        let inputs = Inputs::from_iter(self.series.cameras.iter().chain(illumination.input()));
        if let Some((name, demo)) = self.shot.open_demo(self.series == Series::default())? {
            return self.save_demo(demo, &output.for_model(&name)?, &inputs);
        }
        let mut job = self.extended(self.shot.job(&self.loading.limits())?, &output)?;
        (job.timeout, job.jobs) = (self.timeout, self.jobs);
        // Each is reported as the failure of its model.
        std::panic::set_hook(Box::new(|_| {}));
        let bar = Bar::new(&mut job, self.files.len())?;
        let report = |model: &Path, event| match event {
            Event::Progress(views) => bar.finish_pictures(views),
            Event::Warning(warning) => bar.suspend(|| terminal::warnings(model, [warning])),
            Event::Failed(error) if error.path() == Some(model) => bar.suspend(|| terminal::error(error)),
            Event::Failed(error) => {
                bar.suspend(|| terminal::error(format_args!("{}: {error}", model.display())))
            }
        };
        match (job.run(&self.files, &output, &self.loading.options(), inputs, &report)?, self.files.len()) {
            (0, _) => Ok(()),
            // Its error is printed, and there is nothing to sum up.
            (_, 1) => {
                drop(bar);
                std::process::exit(1)
            }
            (failed, all) => Err(format!("{failed} of {all} models failed").into()),
        }
    }

    fn save_demo(&self, mut demo: Box<dyn Demo>, output: &OutputPattern, inputs: &Inputs) -> Outcome {
        if let Some(stage) = demo.stage() {
            let (mut job, mut scene) =
                (self.extended(self.shot.job_on(stage)?, output)?, stage.scene.clone());
            let bar = Bar::new(&mut job, 1)?;
            job.pose(&mut scene)?;
            job.jobs = self.jobs;
            let options = self.loading.timed(self.timeout);
            let warnings = job.save_within(&scene, output, inputs, &options, &|| bar.finish_pictures(1))?;
            bar.suspend(|| terminal::warnings(&self.output, warnings));
            return Ok(());
        }
        let mut canvas = Canvas::new(self.shot.size(), Format::Rgba8Srgb)?;
        demo.draw(canvas.target())?;
        Ok(Picture { size: canvas.size(), rgba: canvas.bytes() }.save(output.path(0, 1), inputs)?)
    }

    /// `job`, with the cameras and the product of a turntable or data set if one is asked for.
    fn extended(&self, mut job: RenderJob, output: &OutputPattern) -> Outcome<RenderJob> {
        let (series, aiming) = (&self.series, &self.shot.aiming);
        let ring = series.turntable.or(series.views.filter(|_| aiming.elevation.is_some()));
        if let Some(count) = ring {
            job.aim = Aim::Around(aiming.viewpoint().turntable(count as usize));
        } else if let Some(count) = series.views {
            job.aim = Aim::Around(aiming.viewpoint().sphere(count as usize));
        } else if let Some(path) = &series.cameras {
            let mut views = read_cameras(path, &self.loading.limits())?;
            if let Some(wanted) = &aiming.camera {
                let view = wanted.parse().ok().and_then(|number: usize| views.get(number));
                let last = views.len() - 1;
                views = vec![*view.ok_or(format!(
                    "{}: there is no view {wanted}: the file has 0 to {last}",
                    path.display()
                ))?];
            }
            job.aim = Aim::Given(views);
        }
        let channels = Channels { depth: series.depth, normals: series.normals, ids: series.ids };
        let has_all_cameras = series.cameras.is_some() && aiming.camera.is_none();
        if series.views.is_some() || has_all_cameras || channels != Channels::default() {
            job.product = Product::DataSet(channels);
        } else if series.turntable.is_some() && !output.numbers_frames() {
            job.product = Product::Animation { frames_per_second: series.fps.unwrap_or(30) };
        } else if AnimationFormat::of_path(&self.output).is_ok()
            && PictureFormat::of_path(&self.output).is_err()
        {
            terminal::usage_error(
                "a .gif or .apng holds a whole turntable: it takes --turntable N, and no {frame}",
            );
        }
        Ok(job)
    }
}
