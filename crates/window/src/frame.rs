//! The pixels that are about to be shown.

use rastrum_math::UVec2;
use rastrum_raster::{Format, Target};

/// The window's own buffer, lent for one frame. Nothing shows until the drawing is done, so nothing flickers.
#[derive(Debug)]
pub struct Frame<'a> {
    /// One for each pixel of `size`, whose sides are within the rasterizer's limits.
    pub(crate) pixels: &'a mut [u32],
    pub(crate) size: UVec2,
    pub(crate) scale: f64,
    pub(crate) time: f64,
}

impl Frame<'_> {
    /// Width and height, in the display's own pixels. Neither is 0.
    pub fn size(&self) -> UVec2 {
        self.size
    }

    /// How much larger than usual the user wants things drawn: 2 on many high-resolution displays.
    pub fn scale(&self) -> f64 {
        self.scale
    }

    /// The seconds since the window opened.
    pub fn time(&self) -> f64 {
        self.time
    }

    /// The frame, for a rasterizer to draw into. It is [`Format::Xrgb8Srgb`]: see [`Target::with_srgb`].
    pub fn target(&mut self) -> Target<'_> {
        Target::new(self.pixels, self.size, Format::Xrgb8Srgb)
            .expect("the window keeps its size within limits")
    }

    /// The pixels as `0x00RRGGBB`, in rows from the top.
    pub fn pixels(&mut self) -> &mut [u32] {
        self.pixels
    }
}
