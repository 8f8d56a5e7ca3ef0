//! What to make of one scene.

use std::num::NonZeroUsize;
use std::sync::Mutex;
use std::time::Duration;

use rastrum_math::{Allowance, UVec2};
use rastrum_scene::{Framing, Progress, Scene, Section, Settings, Up};

use crate::data_set::FolderLock;
use crate::session::Session;
use crate::sheet::Grid;
use crate::{Aim, Channels, OutputPattern, View, choose, not_drawn};
use rastrum_io::{Cause, Error, Inputs, LoadOptions, OutputFile, Picture};

/// What a [`RenderJob`] writes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Product {
    /// A PNG, JPEG, WebP or OpenEXR for each view. The last holds linear light, without a tone map.
    /// With several, the output needs `{frame}` or `{view}`.
    #[default]
    Pictures,
    /// One picture of the job's size with all views in a grid. Those of [`Aim::Sides`] are labelled.
    Sheet,
    /// One looping GIF, PNG or WebP, with a frame for each view.
    Animation {
        /// How many are shown each second.
        frames_per_second: u16,
    },
    /// A folder with `color_000.png` and the [`Channels`] for each view, and the cameras in `cameras.json`.
    /// The lights stay where they are from view to view.
    DataSet(Channels),
}

/// How to turn scenes into files. The default is one picture of 1024x1024 from a three-quarter view.
///
/// ```no_run
/// use rastrum_capture::{Aim, OutputPattern, Product, RenderJob};
/// use rastrum_io::{LoadOptions, load};
/// use rastrum_scene::Viewpoint;
///
/// let turntable = RenderJob {
///     aim: Aim::Around(Viewpoint::default().turntable(60)),
///     product: Product::Animation { frames_per_second: 30 },
///     ..RenderJob::default()
/// };
/// let model = load("chair.glb", &LoadOptions::default())?;
/// turntable.save(&model.scene, &OutputPattern::new("chair.gif"), &model.inputs, &|| {})?;
/// # Ok::<(), rastrum_io::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct RenderJob {
    /// What is written.
    pub product: Product,
    /// The cameras.
    pub aim: Aim,
    /// The lens of cameras that have none of their own.
    pub framing: Framing,
    /// The pictures' width and height.
    pub size: UVec2,
    /// Whether a picture through one of the scene's own cameras takes that camera's shape, and a sheet that of a grid of
    /// squares, within [`Self::size`].
    pub fit_size: bool,
    /// How they are drawn.
    pub settings: Settings,
    /// Whether a scene that is fitted to the picture gets points of [`Scene::point_size`], as it does by default.
    /// A data set never does, since a wide point would give its depth to pixels that look past it.
    pub fit_points: bool,
    /// For [`Self::pose`]: which way is up, if not as the scene says.
    pub up: Option<Up>,
    /// For [`Self::pose`]: the only animation to play, by its number from 0 or by its name.
    pub animation: Option<String>,
    /// For [`Self::pose`]: seconds into the animation. With neither, the scene stays at rest.
    pub time: Option<f64>,
    /// For [`Self::pose`]: the variant of the materials, by its number from 0 or by its name.
    pub variant: Option<String>,
    /// For [`Self::pose`]: the only objects to show, by their numbers from 0 or their names. None stands for all.
    pub only: Vec<String>,
    /// For [`Self::pose`]: objects to leave out, likewise.
    pub hide: Vec<String>,
    /// For [`Self::pose`]: where the scene is cut open.
    pub section: Option<Section>,
    /// The extension that tells the format of pictures, in place of the output's own. Standard output, `-`, gets PNG.
    pub format: Option<String>,
    /// From 1 to 100.
    pub jpeg_quality: u8,
    /// For a data set: the seed of each view's random lights, if it has them. They take the place of the studio.
    pub random_lights: Option<u64>,
    /// For a data set: the steps of a 16-bit depth to a unit. By default it is 1000, or a power of ten that suits better.
    pub depth_scale: Option<f64>,
    /// For [`Self::run`]: whether a model is skipped if its outputs are newer than it and the files that it names.
    pub update: bool,
    /// Hears how slow pictures get on.
    pub progress: Progress,
    /// For [`Self::run`]: how long each model may take, from its loading to its last file.
    pub timeout: Option<Duration>,
    /// The most models, or pictures of one model, that are in flight. By default there is one for each thread.
    pub jobs: Option<NonZeroUsize>,
}

/// What one scene's pictures must keep within.
#[derive(Clone, Copy)]
pub(crate) struct Bounds<'a> {
    pub options: &'a LoadOptions,
    /// The most pictures in flight.
    pub jobs: usize,
}

impl Default for RenderJob {
    fn default() -> Self {
        Self {
            product: Product::default(),
            aim: Aim::default(),
            framing: Framing::default(),
            size: UVec2::splat(1024),
            settings: Settings::default(),
            fit_points: true,
            up: None,
            animation: None,
            time: None,
            variant: None,
            only: Vec::new(),
            hide: Vec::new(),
            section: None,
            format: None,
            jpeg_quality: Picture::JPEG_QUALITY,
            random_lights: None,
            depth_scale: None,
            update: false,
            progress: Progress::default(),
            fit_size: false,
            timeout: None,
            jobs: None,
        }
    }
}

impl RenderJob {
    /// Gives `scene` the job's up axis and variant, moves it to the job's time, hides objects, and cuts it.
    ///
    /// # Errors
    /// If the scene has no such animation, variant or object.
    pub fn pose(&self, scene: &mut Scene) -> Result<(), Cause> {
        self.pose_within(scene, &Allowance::default())
    }

    /// As [`Self::pose`], within `allowance`.
    ///
    /// # Errors
    /// As for [`Self::pose`], or if that runs out.
    pub fn pose_within(&self, scene: &mut Scene, allowance: &Allowance) -> Result<(), Cause> {
        scene.up = self.up.unwrap_or(scene.up);
        if let Some(wanted) = &self.variant {
            scene.select_variant(Some(choose(
                "variant",
                wanted,
                scene.variants.iter().map(|variant| variant.name.as_str()),
            )?));
        }
        if let Some(wanted) = &self.animation {
            let clip = choose("animation", wanted, scene.rig.clips.iter().map(|clip| clip.name.as_str()))?;
            scene.rig.play_only(clip);
        }
        if self.time.is_some() || self.animation.is_some() {
            scene.pose(self.time.unwrap_or_default());
        }
        let (only, hide) = (objects(scene, &self.only)?, objects(scene, &self.hide)?);
        for (nth, object) in scene.objects.iter_mut().enumerate() {
            object.hidden = hide[nth] || if self.only.is_empty() { object.hidden } else { !only[nth] };
        }
        self.section.map_or(Ok(()), |section| scene.cut(section, allowance).map_err(not_drawn))
    }

    /// Draws `scene` as it is, and writes each file whole or not at all. `drawn` is called once for each view. It returns
    /// warnings, as of a damaged image or a picture that shows nothing.
    ///
    /// # Errors
    /// If the output does not suit the product or is one of `inputs`, the scene cannot be drawn, or writing fails.
    pub fn save(
        &self,
        scene: &Scene,
        output: &OutputPattern,
        inputs: &Inputs,
        drawn: &(dyn Fn() + Sync),
    ) -> Result<Vec<String>, Error> {
        self.save_within(scene, output, inputs, &LoadOptions::default(), drawn)
    }

    /// As [`Self::save`], within the allowance and the limit on work of `options`.
    ///
    /// # Errors
    /// As for [`Self::save`], or if those run out.
    pub fn save_within(
        &self,
        scene: &Scene,
        output: &OutputPattern,
        inputs: &Inputs,
        options: &LoadOptions,
        drawn: &(dyn Fn() + Sync),
    ) -> Result<Vec<String>, Error> {
        self.check(output)?;
        self.paths(output).first().map_or(Ok(()), OutputFile::check)?;
        let (_lock, warnings) = (self.lock(output)?, Mutex::new(Vec::new()));
        let bounds = Bounds { options, jobs: self.jobs.map_or(rayon::current_num_threads(), usize::from) };
        let warn = |warning| {
            warnings.lock().into_iter().zip([warning]).for_each(|(mut list, warning)| list.push(warning))
        };
        self.save_locked(scene, output, inputs, bounds, drawn, &warn)?;
        Ok(warnings.into_inner().unwrap_or_default())
    }

    /// Keeps other runs out of a data set's folder.
    pub(crate) fn lock(&self, output: &OutputPattern) -> Result<Option<FolderLock>, Error> {
        matches!(self.product, Product::DataSet(_)).then(|| FolderLock::new(&output.path(0, 1))).transpose()
    }

    pub(crate) fn save_locked(
        &self,
        scene: &Scene,
        output: &OutputPattern,
        inputs: &Inputs,
        bounds: Bounds,
        drawn: &(dyn Fn() + Sync),
        warn: &dyn Fn(String),
    ) -> Result<(), Error> {
        if let Some(path) = self.paths(output).into_iter().find(|path| inputs.contains(path)) {
            return Err(Cause::ReplacesInput.in_file(path));
        }
        let session = Session::new(self, scene, inputs, drawn)?;
        let (renderers, _room) = session.start(output, bounds, warn)?;
        match self.product {
            Product::Pictures => session.save_pictures(renderers, &self.paths(output)),
            Product::Sheet => session.save_sheet(renderers, &output.path(0, 1)),
            Product::Animation { frames_per_second } => {
                session.save_animation(renderers, &output.path(0, 1), frames_per_second)
            }
            Product::DataSet(channels) => session.save_data_set(renderers, &output.path(0, 1), channels),
        }?;
        session.blank_warning().into_iter().for_each(warn);
        Ok(())
    }

    /// The views of `scene`, once it is posed.
    ///
    /// # Errors
    /// Those of [`Aim::views`].
    pub fn views(&self, scene: &Scene) -> Result<Vec<View>, Cause> {
        let size = match &self.aim {
            _ if self.product == Product::Sheet => Grid::of(self).picture,
            Aim::Own(wanted) if self.fit_size => Aim::own_camera(scene, wanted)?.size_within(self.size),
            _ => self.size,
        };
        let facing = self
            .section
            .filter(|_| self.aim == Aim::Best)
            .map(|section| Aim::Around(vec![section.viewpoint(scene.up)]));
        facing.as_ref().unwrap_or(&self.aim).views(scene, &self.framing, size)
    }
}

/// For each object of `scene`, whether one of `wanted` is its number, or else its name or that of a node above it.
fn objects(scene: &Scene, wanted: &[String]) -> Result<Vec<bool>, Cause> {
    let mut is_wanted = vec![false; scene.objects.len()];
    for wanted in wanted {
        if let Some(flag) = wanted.parse().ok().and_then(|number: usize| is_wanted.get_mut(number)) {
            *flag = true;
            continue;
        }
        let mut is_below = Vec::with_capacity(scene.rig.nodes.len());
        for node in &scene.rig.nodes {
            is_below.push(
                node.name == *wanted || node.parent.is_some_and(|parent| is_below.get(parent) == Some(&true)),
            );
        }
        let below =
            scene.rig.attachments.iter().filter(|attachment| is_below.get(attachment.node) == Some(&true));
        let named = (0..scene.objects.len()).filter(|&nth| scene.objects[nth].name == *wanted);
        let found: Vec<_> =
            below.filter_map(|attachment| attachment.attached.object()).chain(named).collect();
        if found.is_empty() {
            choose("object", wanted, scene.objects.iter().map(|object| object.name.as_str()))?;
        }
        found.into_iter().for_each(|nth| is_wanted.get_mut(nth).into_iter().for_each(|flag| *flag = true));
    }
    Ok(is_wanted)
}
