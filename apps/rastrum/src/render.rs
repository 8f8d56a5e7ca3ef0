//! `rastrum render`.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::Duration;

use clap::value_parser;
use rastrum_capture::{Event, ModelFile, OutputPattern, Product, RenderJob, Report};
use rastrum_gallery::Demo;
use rastrum_io::{
    AnimationFormat, Inputs, LoadOptions, OutputFile, Picture, PictureFormat, is_standard_stream,
};
use rastrum_scene::{Canvas, Format};

use crate::bar::Bar;
use crate::loading::{Loading, timed};
use crate::series::Series;
use crate::shot::Shot;
use crate::values::seconds;
use crate::{Outcome, terminal};

/// Write pictures, turntables or data sets of models
#[derive(clap::Args)]
pub struct Render {
    /// Models in glTF, OBJ, STL, PLY or 3MF, folders of them, or - for standard input
    #[arg(id = "FILE", required_unless_present = "demo", conflicts_with = "demo")]
    files: Vec<PathBuf>,
    #[arg(
        help = "The .png, .jpg, .webp or .exr to write, or -. It may have {path}, {stem}, {ext}, {parent} and {view}"
    )]
    #[arg(long, short, value_name = "PATH")]
    output: PathBuf,
    #[command(flatten)]
    shot: Shot,
    #[command(flatten)]
    writing: Writing,
    #[command(flatten)]
    series: Series,
    #[command(flatten)]
    loading: Loading,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Writing")]
struct Writing {
    /// Skip a model whose pictures are newer than it and the files that it names
    #[arg(long, conflicts_with = "demo")]
    update: bool,
    /// Print a line of JSON for each model: outputs, warnings, error and time
    #[arg(long, conflicts_with = "demo")]
    json: bool,
    /// The format to write, whatever the output's name [default for -: png]
    #[arg(long, value_name = "EXTENSION", ignore_case = true, hide_possible_values = true)]
    #[arg(value_parser = ["png", "jpg", "jpeg", "webp", "exr", "gif", "apng"])]
    output_format: Option<String>,
    /// From 1 to 100
    #[arg(long, value_name = "N", default_value_t = Picture::JPEG_QUALITY, value_parser = value_parser!(u8).range(1..=100))]
    jpeg_quality: u8,
    /// Give up on a model that takes longer than this, and go on to the next
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    timeout: Option<Duration>,
    /// The most models or pictures in flight [default: one for each core, as memory allows]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
}

impl Render {
    pub fn run(self) -> Outcome {
        self.shot.appearance.check_strays(&self.files);
        if self.writing.json && is_standard_stream(&self.output) {
            terminal::usage_error("--json and a picture cannot share standard output");
        }
        terminal::check_output(&self.output);
        let (output, illumination) = (OutputPattern::new(&self.output), self.shot.appearance.illumination());
        let inputs = Inputs::from_iter(self.series.inputs().iter().chain(illumination.input()));
        if let Some((name, demo)) = self.shot.open_demo(self.series == Series::default())? {
            return self.save_demo(demo, &output.for_model(&name)?, &inputs);
        }
        let mut job = self.extended(self.shot.job(&self.loading.limits())?, &output)?;
        let models = ModelFile::find(&self.files)?;
        let options = LoadOptions { color: self.shot.appearance.color, ..self.loading.options(&self.files)? };
        // Each is reported as the failure of its model.
        std::panic::set_hook(Box::new(|_| {}));
        let bar = Bar::new(&mut job, models.len())?;
        let report = |model: &Path, event| match event {
            Event::Progress(views) => bar.finish_pictures(views),
            Event::Warning(warning) => bar.suspend(|| terminal::warnings(model, [warning])),
            Event::Failed(error) if error.path() == Some(model) => bar.suspend(|| terminal::error(error)),
            Event::Failed(error) => {
                bar.suspend(|| terminal::error(format_args!("{}: {error}", model.display())))
            }
        };
        let unprinted = OnceLock::new();
        let finished = |report: Report| {
            let print = || terminal::line(serde_json::to_string(&report)?);
            if self.writing.json {
                bar.suspend(|| _ = print().map_err(|error| unprinted.set(error)));
            }
        };
        let failed = job.run_reporting(&models, &output, &options, inputs, &report, &finished)?;
        drop(bar);
        unprinted.into_inner().map_or_else(|| terminal::sum_up(failed, models.len()), Err)
    }

    fn save_demo(&self, mut demo: Box<dyn Demo>, output: &OutputPattern, inputs: &Inputs) -> Outcome {
        if let Some(stage) = demo.stage() {
            let (mut job, mut scene) =
                (self.extended(self.shot.job_on(stage)?, output)?, stage.scene.clone());
            let bar = Bar::new(&mut job, 1)?;
            job.pose(&mut scene)?;
            let options = timed(self.loading.options([])?, job.timeout);
            let warnings = job.save_within(&scene, output, inputs, &options, &|| bar.finish_pictures(1))?;
            bar.suspend(|| terminal::warnings(&self.output, warnings));
            return Ok(());
        }
        let mut canvas = Canvas::new(self.shot.size(), Format::Rgba8Srgb)?;
        demo.draw(canvas.target())?;
        let (job, path) = (self.extended(RenderJob::default(), output)?, output.path(0, 1));
        let (picture, format) = (
            Picture { size: canvas.size(), rgba: canvas.bytes() },
            PictureFormat::of_path(job.format_name(&path))?,
        );
        Ok(OutputFile::write_with(path, inputs, |file| picture.encode_with(format, job.jpeg_quality, file))?)
    }

    /// `job`, with what the options say of its files, and the cameras of a turntable or data set.
    fn extended(&self, mut job: RenderJob, output: &OutputPattern) -> Outcome<RenderJob> {
        let Writing { update, jpeg_quality, timeout, jobs, .. } = self.writing;
        job = RenderJob {
            update,
            jpeg_quality,
            timeout,
            jobs,
            format: self.writing.output_format.clone(),
            ..job
        };
        let name = job.format_name(&self.output);
        self.series.apply(&mut job, &self.shot, output, &self.loading.limits())?;
        if job.product != Product::Pictures {
            return Ok(job);
        } else if AnimationFormat::of_path(&name).is_ok() && PictureFormat::of_path(&name).is_err() {
            terminal::usage_error(
                "a .gif or .apng holds a whole turntable: it takes --turntable N, and no {frame}",
            );
        } else if job.aim.count() > 1 && !output.numbers_frames() && !output.names_views() {
            job.product = Product::Sheet;
        }
        Ok(job)
    }
}
