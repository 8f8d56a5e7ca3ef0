//! What to make of one scene.

use std::path::{Path, PathBuf};

use rastrum_math::UVec2;
use rastrum_scene::{
    Canvas, Format, Framing, Progress, Renderer, Scene, Settings, Shading, Target, ToneMap, Up,
};

use crate::in_flight::for_each_picture;
use crate::{Aim, Channels, OutputPattern, View, choose, not_drawn};
use rastrum_io::{Animation, AnimationFormat, Cause, Error, Inputs, LinearPicture, Picture, PictureFormat};

/// What a [`RenderJob`] writes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Product {
    /// A PNG, JPEG, WebP or OpenEXR for each view. The last holds linear light, without a tone map.
    /// With several, the output needs `{frame}`.
    #[default]
    Pictures,
    /// One looping GIF or animated PNG, with a frame for each view.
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
    /// Hears how slow pictures get on.
    pub progress: Progress,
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
            progress: Progress::default(),
        }
    }
}

impl RenderJob {
    /// Gives `scene` the job's up axis and variant, and moves it to the job's time.
    ///
    /// # Errors
    /// If the scene has no such animation or variant.
    pub fn pose(&self, scene: &mut Scene) -> Result<(), Cause> {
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
        Ok(())
    }

    /// Draws `scene` as it is, and writes each file whole or not at all. `drawn` is called once for each view.
    ///
    /// # Errors
    /// If the output does not suit the product or is one of `inputs`, the scene cannot be drawn, or writing fails.
    pub fn save(
        &self,
        scene: &Scene,
        output: &OutputPattern,
        inputs: &Inputs,
        drawn: &(dyn Fn() + Sync),
    ) -> Result<(), Error> {
        self.check(output)?;
        if let Some(path) = self.paths(output).into_iter().find(|path| inputs.contains(path)) {
            return Err(Cause::ReplacesInput.in_file(path));
        }
        let views = self.aim.views(scene, &self.framing, self.size)?;
        let mut session = Session {
            scene,
            views,
            settings: self.settings.clone(),
            inputs,
            drawn,
            progress: &self.progress,
        };
        if self.fit_points
            && matches!(self.aim, Aim::Around(_))
            && !matches!(self.product, Product::DataSet(_))
        {
            session.settings.point_size = scene.point_size(self.size);
        }
        let count = session.views.len();
        match self.product {
            Product::Pictures => for_each_picture(count, session.largest(), |renderer, nth| {
                session.save_picture(renderer, nth, &output.path(nth, count))
            }),
            Product::Animation { frames_per_second } => {
                session.save_animation(&output.path(0, 1), frames_per_second)
            }
            Product::DataSet(channels) => session.save_data_set(&output.path(0, 1), channels),
        }
    }

    /// Refuses an output whose name does not suit the product.
    pub(crate) fn check(&self, output: &OutputPattern) -> Result<(), Error> {
        let path = output.path(0, 1);
        let refuse = |message: &str| Err(Cause::invalid(message).in_file(&path));
        let is_animation = AnimationFormat::of_path(&path).is_ok();
        match self.product {
            Product::Pictures if self.aim.count() > 1 && !output.numbers_frames() => {
                refuse("several pictures need {frame} in their name")
            }
            Product::Pictures => PictureFormat::of_path(&path).map(drop),
            Product::Animation { .. } if is_animation => Ok(()),
            Product::Animation { .. } => refuse(
                "an animation must be .gif, .png or .apng; for numbered pictures, put {frame} in the name",
            ),
            Product::DataSet(_)
                if output.numbers_frames() || is_animation || PictureFormat::of_path(&path).is_ok() =>
            {
                refuse(
                    "a data set's output is the folder for its files, without {frame} or a picture's extension",
                )
            }
            Product::DataSet(_) if path.is_file() => {
                refuse("a data set's output is a folder, but this is a file")
            }
            Product::DataSet(_) => Ok(()),
        }
    }

    /// Every file that [`Self::save`] writes.
    pub(crate) fn paths(&self, output: &OutputPattern) -> Vec<PathBuf> {
        let count = self.aim.count();
        match self.product {
            Product::Pictures => (0..count).map(|nth| output.path(nth, count)).collect(),
            Product::Animation { .. } => vec![output.path(0, 1)],
            Product::DataSet(channels) => channels.paths(&output.path(0, 1), count),
        }
    }
}

/// A job at work on one scene.
pub(crate) struct Session<'a> {
    pub scene: &'a Scene,
    pub views: Vec<View>,
    pub settings: Settings,
    pub inputs: &'a Inputs,
    drawn: &'a (dyn Fn() + Sync),
    progress: &'a Progress,
}

impl Session<'_> {
    /// A size that holds each view's.
    pub fn largest(&self) -> UVec2 {
        self.views.iter().map(|view| view.size).fold(UVec2::ZERO, UVec2::max)
    }

    pub fn save_picture(&self, renderer: &mut Renderer, nth: usize, path: &Path) -> Result<(), Error> {
        let View { camera, size } = self.views[nth];
        let (mut settings, mut format) = (self.settings.clone(), Format::Rgba8Srgb);
        match PictureFormat::of_path(path)? {
            PictureFormat::Exr if settings.shading == Shading::Pbr => {
                (settings.tone_map, format) = (ToneMap::None, Format::Rgba32Float)
            }
            // Drawn over white, it is blended as on any other background.
            PictureFormat::Jpeg => settings.background = over_white(settings.background),
            _ => {}
        }
        let mut canvas = Canvas::new(size, format).map_err(|error| not_drawn(error.into()))?;
        renderer.set_progress(self.progress.clone());
        renderer.render(self.scene, &camera, &settings, canvas.target()).map_err(not_drawn)?;
        match format {
            Format::Rgba32Float => LinearPicture { size, rgba: canvas.floats() }.save(path, self.inputs)?,
            _ => Picture { size, rgba: canvas.bytes() }.save(path, self.inputs)?,
        }
        (self.drawn)();
        Ok(())
    }

    fn save_animation(&self, path: &Path, frames_per_second: u16) -> Result<(), Error> {
        let (size, mut renderer) = (self.largest(), Renderer::new());
        if self.views.iter().any(|view| view.size != size) {
            return Err(Cause::invalid("an animation's views must all have one size").in_file(path));
        }
        renderer.set_progress(self.progress.clone());
        let has_alpha = self.settings.background[3] < u8::MAX && !self.settings.shows_environment;
        let animation = Animation { size, frames: self.views.len() as u32, frames_per_second, has_alpha };
        animation.save(path, self.inputs, |frame, pixels| {
            let target =
                Target::new(pixels, size, Format::Rgba8Srgb).map_err(|error| not_drawn(error.into()))?;
            let camera = &self.views[frame as usize].camera;
            renderer.render(self.scene, camera, &self.settings, target).map_err(not_drawn)?;
            (self.drawn)();
            Ok(())
        })
    }
}

fn over_white([red, green, blue, alpha]: [u8; 4]) -> [u8; 4] {
    [red, green, blue, u8::MAX]
        .map(|value| u8::MAX - (f32::from(u8::MAX - value) * f32::from(alpha) / 255.0).round() as u8)
}
