//! The options that `render` and `bench` share: what is drawn, from where, and how.

mod aiming;

use std::path::PathBuf;

use rastrum_capture::{Aim, RenderJob, View};
use rastrum_gallery::{Demo, Entry, Stage};
use rastrum_io::Limits;
use rastrum_math::UVec2;
use rastrum_scene::Settings;

pub use self::aiming::Aiming;
use crate::appearance::Appearance;
use crate::{Outcome, values};

/// The most frames or views of one model.
pub const MOST_FRAMES: i64 = 100_000;

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub struct Shot {
    /// Draw a scene of the gallery in place of a file; `rastrum demos` lists them
    #[arg(long, value_name = "NAME", value_parser = rastrum_gallery::find, conflicts_with = "animation")]
    demo: Option<&'static Entry>,
    /// Type these characters into the demo first
    #[arg(long, requires = "demo", conflicts_with = "FILE")]
    keys: Option<String>,
    /// The picture's size in pixels, or one number for a square [default: 1024, or the shape of --camera]
    #[arg(long, value_name = "WxH", value_parser = values::size)]
    size: Option<UVec2>,
    /// Seconds into the model's animation, or the demo [default: a model is at rest]
    #[arg(long, value_name = "SECONDS", value_parser = values::not_negative)]
    pub time: Option<f64>,
    /// Play only this animation, by its number from 0 or its name
    #[arg(long, value_name = "N|NAME")]
    animation: Option<String>,
    /// Use this variant of the model's materials, by its number from 0 or its name; `rastrum info` lists them
    #[arg(long, value_name = "N|NAME", conflicts_with = "demo")]
    variant: Option<String>,
    #[command(flatten)]
    pub aiming: Aiming,
    #[command(flatten)]
    pub appearance: Appearance,
}

impl Shot {
    /// The job of drawing one picture of a model.
    pub fn job(&self, limits: &Limits) -> Outcome<RenderJob> {
        self.job_from(Settings::default(), limits)
    }

    pub fn size(&self) -> UVec2 {
        self.size.unwrap_or(RenderJob::default().size)
    }

    fn job_from(&self, settings: Settings, limits: &Limits) -> Outcome<RenderJob> {
        let settings = self.appearance.applied_to(settings, limits)?;
        Ok(RenderJob {
            aim: self.aiming.aim(),
            framing: self.aiming.framing(settings.ground.is_some()),
            size: self.size(),
            fit_size: self.size.is_none(),
            settings,
            fit_points: self.appearance.point_size.is_none(),
            up: self.aiming.up,
            animation: self.animation.clone(),
            time: self.time,
            variant: self.variant.clone(),
            ..RenderJob::default()
        })
    }

    /// The same for a demo, whose own camera and settings stand where no option is given.
    pub fn job_on(&self, stage: &Stage) -> Outcome<RenderJob> {
        let mut job =
            RenderJob { fit_points: false, ..self.job_from(stage.settings.clone(), &Limits::default())? };
        if self.aiming == Aiming::default() {
            job.aim = Aim::Given(vec![View { camera: stage.camera(job.size), size: job.size }]);
        }
        Ok(job)
    }

    /// The demo that was asked for, with its keys typed and at its time. `is_plain` says that the
    /// command's own options ask nothing of it but a picture.
    pub fn open_demo(&self, is_plain: bool) -> Outcome<Option<(PathBuf, Box<dyn Demo>)>> {
        let Some(entry) = self.demo else { return Ok(None) };
        let (name, mut demo) = (entry.name, entry.open()?);
        if let Some(key) = self.keys.iter().flat_map(|keys| keys.chars()).find(|&key| !demo.press(key)) {
            return Err(
                format!("the demo {name} has no key {key:?}; `rastrum demos --keys` lists them").into()
            );
        }
        if demo.stage().is_none()
            && !(is_plain && self.aiming == Aiming::default() && self.appearance == Appearance::default())
        {
            return Err(format!(
                "the demo {name} has a camera and a look of its own: it takes only --size, --time and --keys"
            )
            .into());
        }
        demo.update(self.time.unwrap_or_default())?;
        Ok(Some((name.into(), demo)))
    }
}
