//! The options that `render`, `bench` and `view` share: what is drawn, from where, and how.

mod aiming;

use std::path::PathBuf;

use rastrum_capture::{Aim, RenderJob, View, words};
use rastrum_gallery::{Demo, Entry, Stage};
use rastrum_io::Limits;
use rastrum_math::UVec2;
use rastrum_scene::{Section, Settings};

pub use self::aiming::Aiming;
use crate::appearance::Appearance;
use crate::{Outcome, values};

/// The most frames or views of one model.
pub const MOST_FRAMES: i64 = 100_000;

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub struct Shot {
    /// The picture's size in pixels, or one number for a square [default: 1024, or the shape of --camera]
    #[arg(long, value_name = "WxH", value_parser = values::size)]
    pub size: Option<UVec2>,
    #[command(flatten)]
    pub aiming: Aiming,
    /// Cut the model across x, y or z, and keep the lower side [default position: its middle]
    #[arg(long, value_name = "AXIS[=POSITION]", allow_hyphen_values = true, value_parser = words::section, help_heading = None)]
    section: Option<Section>,
    #[command(flatten)]
    pub appearance: Appearance,
    #[command(flatten)]
    pub posing: Posing,
}

#[derive(clap::Args)]
#[command(next_help_heading = "What is drawn")]
pub struct Posing {
    /// Leave out this object, by its number from 0 or its name; may be repeated
    #[arg(long, value_name = "N|NAME")]
    hide: Vec<String>,
    /// Leave out all other objects; may be repeated
    #[arg(long, value_name = "N|NAME")]
    only: Vec<String>,
    /// Use this variant of the model's materials; `rastrum info` lists them
    #[arg(long, value_name = "N|NAME", conflicts_with = "demo")]
    variant: Option<String>,
    /// Play only this animation
    #[arg(long, value_name = "N|NAME")]
    animation: Option<String>,
    /// Seconds into the model's animation, or the demo [default: a model is at rest]
    #[arg(long, value_name = "SECONDS", value_parser = words::not_negative)]
    pub time: Option<f64>,
    /// Draw a scene of the gallery in place of a file; `rastrum demos` lists them
    #[arg(long, value_name = "NAME", value_parser = rastrum_gallery::find, conflicts_with_all = ["animation", "color"])]
    pub demo: Option<&'static Entry>,
    /// Type these characters into the demo first
    #[arg(long, requires = "demo", conflicts_with = "FILE")]
    keys: Option<String>,
}

impl Shot {
    /// The job of drawing one picture of a model.
    pub fn job(&self, limits: &Limits) -> Outcome<RenderJob> {
        self.job_from(Settings::default(), limits)
    }

    /// Whether no option changes the camera, the look or the objects.
    pub fn is_plain(&self) -> bool {
        self.aiming == Aiming::default() && self.appearance == Appearance::default() && !self.takes_apart()
    }

    pub fn takes_apart(&self) -> bool {
        self.section.is_some() || !self.posing.hide.is_empty() || !self.posing.only.is_empty()
    }

    /// Whether keys are typed into a demo, or its clock is set.
    pub fn drives_demo(&self) -> bool {
        self.posing.keys.is_some() || self.posing.time.is_some()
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
            animation: self.posing.animation.clone(),
            time: self.posing.time,
            variant: self.posing.variant.clone(),
            only: self.posing.only.clone(),
            hide: self.posing.hide.clone(),
            section: self.section,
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
        let Some(entry) = self.posing.demo else { return Ok(None) };
        let (name, mut demo) = (entry.name, entry.open()?);
        if let Some(key) = self.posing.keys.iter().flat_map(|keys| keys.chars()).find(|&key| !demo.press(key))
        {
            return Err(
                format!("the demo {name} has no key {key:?}; `rastrum demos --keys` lists them").into()
            );
        }
        if demo.stage().is_none() && !(is_plain && self.is_plain()) {
            return Err(format!(
                "the demo {name} has a camera and a look of its own: it takes only --size, --time and --keys"
            )
            .into());
        }
        demo.update(self.posing.time.unwrap_or_default())?;
        Ok(Some((name.into(), demo)))
    }
}
