//! Draws scenes, with nothing but the rasterizer's public API.
//!
//! A frame has three steps: `prepare` does once what does not depend on the camera, `draw_list` finds what may be
//! seen, and `passes` draw that with the shaders in `materials`.

mod cost;
mod draw_list;
mod draw_part;
mod lighting;
mod materials;
mod passes;
mod prepare;
mod progress;
mod rays;
mod settings;
mod sight;
mod view;

use rastrum_math::lanes::Level;
use rastrum_math::{Allowance, Camera, Cancel, MemoryBudget, Shortage, UVec2};
use rastrum_raster::{Canvas, Counters, Format, Rasterizer, Target, VectorLevel};

pub use self::cost::Cost;
pub use self::draw_list::{DrawList, Phase};
pub use self::draw_part::{DrawPart, draw_mesh};
use self::materials::Purpose;
pub use self::progress::Progress;
pub use self::settings::{
    Channel, Ground, Highlight, Lighting, Quality, Settings, Shading, TextureFilter, ToneMap,
};
use self::view::View;
use crate::{DecodeError, Scene};

/// Why a scene could not be drawn.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// An object, at this index, names a mesh or material that the scene does not have.
    #[error("object {0} names a mesh or material that its scene does not have")]
    MissingPart(usize),
    /// The camera's lens or pose has a value that is not finite, or sees nothing.
    #[error("the camera is unusable: its values must be finite, with the near plane before the far one")]
    Camera,
    /// A draw list was made for a picture of the first size, but the target has the second.
    #[error("the draw list is for a picture of {}x{}, but the target is {}x{}", .0.x, .0.y, .1.x, .1.y)]
    TargetSize(UVec2, UVec2),
    /// A target is not in one of the [formats](Channel::formats) of its channel.
    #[error("a target in {1:?} cannot hold the channel {0:?}")]
    ChannelFormat(Channel, Format),
    /// The rasterizer refused a target, a mesh or a setting.
    #[error(transparent)]
    Raster(#[from] rastrum_raster::Error),
    /// The budget of [`Renderer::set_memory`] has too little left.
    #[error(transparent)]
    Memory(#[from] Shortage),
    /// An image that had been decoded could not be decoded again, for this cause.
    #[error("an image could not be decoded again: {0}")]
    Image(String),
}

impl From<DecodeError> for Error {
    fn from(error: DecodeError) -> Self {
        match error {
            DecodeError::Damaged(cause) => Self::Image(cause),
            DecodeError::Cancelled => rastrum_raster::Error::Cancelled.into(),
            DecodeError::Shortage(shortage) => shortage.into(),
            DecodeError::OutOfMemory(bytes) => rastrum_raster::Error::OutOfMemory(bytes).into(),
        }
    }
}

pub(crate) fn check_time(cancel: &Cancel) -> Result<(), Error> {
    if cancel.is_cancelled() { Err(rastrum_raster::Error::Cancelled.into()) } else { Ok(()) }
}

/// Draws scenes. It keeps its working memory from one picture to the next, so keep it too.
#[derive(Debug, Default)]
pub struct Renderer {
    rasterizer: Rasterizer,
    allowance: Allowance,
    progress: Progress,
}

impl Renderer {
    /// A renderer on all threads of the current rayon pool.
    pub fn new() -> Self {
        Self::default()
    }

    /// From now on, drawing stops soon after `cancel` says so, with the rasterizer's `Cancelled` error.
    pub fn set_cancel(&mut self, cancel: Cancel) {
        self.allowance.cancel = cancel;
    }

    /// From now on, the textures and the trees that drawing makes are reserved in `budget`, for as long as their scene
    /// keeps them. [`Cost`] tells what else a picture takes.
    pub fn set_memory(&mut self, budget: MemoryBudget) {
        self.allowance.memory = budget;
    }

    /// From now on, slow pictures tell `progress` how they get on.
    pub fn set_progress(&mut self, progress: Progress) {
        self.progress = progress;
    }

    /// A picture of `scene` as sRGB bytes with straight alpha.
    ///
    /// # Errors
    /// As for [`Self::render`], or if `size` is past the rasterizer's limits.
    pub fn picture(
        &mut self,
        scene: &Scene,
        camera: &Camera,
        settings: &Settings,
        size: UVec2,
    ) -> Result<Canvas, Error> {
        let mut canvas = Canvas::new(size, Format::Rgba8Srgb)?;
        self.render(scene, camera, settings, canvas.target())?;
        Ok(canvas)
    }

    /// Draws `scene` into `target`, which gets sRGB colours and straight alpha whether its 8-bit format is
    /// `Srgb` or `Unorm`. A float target gets premultiplied colours, which are linear for [`Shading::Pbr`].
    ///
    /// Images are decoded when first needed, and a damaged one is left out: [`Scene::prepare`] names those.
    ///
    /// # Errors
    /// If the camera is unusable, a part is missing, an index names no vertex, or a width is past the limit.
    pub fn render(
        &mut self,
        scene: &Scene,
        camera: &Camera,
        settings: &Settings,
        target: Target<'_>,
    ) -> Result<(), Error> {
        let (view, purpose) = (View::new(camera, target.size(), settings)?, Purpose::Shade(settings.shading));
        self.draw(&DrawList::for_purpose(scene, settings, view, purpose, &self.allowance)?, target)
    }

    /// Draws `list` into `target`, as [`Self::render`] draws a scene.
    ///
    /// # Errors
    /// If the target has another size than the list's, or the rasterizer refuses a draw.
    pub fn draw(&mut self, list: &DrawList<'_>, target: Target<'_>) -> Result<(), Error> {
        if target.size() != list.view.size {
            return Err(Error::TargetSize(list.view.size, target.size()));
        }
        list.watch(&self.allowance.clone(), || self.draw_picture(list, target))
    }

    /// One `channel` of what a picture with `settings` would show: [`Canvas::floats`] or [`Canvas::words`] has it.
    ///
    /// # Errors
    /// As for [`Self::picture`].
    pub fn measure(
        &mut self,
        scene: &Scene,
        camera: &Camera,
        settings: &Settings,
        size: UVec2,
        channel: Channel,
    ) -> Result<Canvas, Error> {
        let mut canvas = Canvas::new(size, channel.formats()[0])?;
        self.measure_into(scene, camera, settings, [(channel, canvas.target())])?;
        Ok(canvas)
    }

    /// Counts the rasterizer's work from now on, starting at zero.
    pub fn start_counting(&mut self) {
        self.rasterizer.start_counting();
    }

    /// Stops counting, and returns what was counted.
    pub fn stop_counting(&mut self) -> Counters {
        self.rasterizer.stop_counting()
    }
}

/// For lanes outside the rasterizer, which itself reports a level that is unknown.
fn vector_level() -> Level {
    static LEVEL: std::sync::LazyLock<Level> =
        std::sync::LazyLock::new(|| VectorLevel::best().unwrap_or(VectorLevel::Baseline).token());
    *LEVEL
}
