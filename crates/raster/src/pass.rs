//! Where a list of draws goes, and what it starts from.

use rastrum_math::{UVec2, Vec4};

use crate::{Error, Format, Target};

/// How many places in a pixel are tested for coverage and depth.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Samples {
    /// The centre.
    #[default]
    One,
    /// Four on the standard rotated grid, averaged when the pass ends. A primitive is still shaded
    /// once in each pixel: at the centre, or nearer to itself if that lies far outside it.
    /// A depth target gets the first sample.
    Four,
}

/// The targets of one call to [`Rasterizer::render`](crate::Rasterizer::render).
///
/// Unless told otherwise, it starts from transparent black at depth 1. Depth is tested whether or not
/// there is a target to keep it in.
#[derive(Debug)]
#[must_use]
pub struct Pass<'a> {
    pub(crate) color: Option<Target<'a>>,
    pub(crate) depth: Option<Target<'a>>,
    pub(crate) size: UVec2,
    pub(crate) clear_color: Option<Vec4>,
    pub(crate) clear_depth: f32,
    pub(crate) keep_depth: bool,
    pub(crate) samples: Samples,
}

impl<'a> Pass<'a> {
    /// A pass that draws into `color`.
    pub fn new(color: Target<'a>) -> Self {
        Self {
            size: color.size,
            color: Some(color),
            depth: None,
            clear_color: Some(Vec4::ZERO),
            clear_depth: 1.0,
            keep_depth: false,
            samples: Samples::One,
        }
    }

    /// A pass that makes only depth, as for a shadow map. It runs only the fragment shaders that may discard.
    pub fn depth_only(depth: Target<'a>) -> Self {
        let pass = Self::new(depth);
        Self { color: None, depth: pass.color, ..pass }
    }

    /// Also stores depth, in an [`R32Float`](Format::R32Float) target of the same size.
    pub fn depth(self, depth: Target<'a>) -> Self {
        Self { depth: Some(depth), ..self }
    }

    /// Starts from `color`, given as a shader would give it.
    pub fn clear(self, color: Vec4) -> Self {
        Self { clear_color: Some(color), ..self }
    }

    /// Starts an integer target from `value`.
    pub fn clear_integer(self, value: u32) -> Self {
        self.clear(Vec4::splat(f32::from_bits(value)))
    }

    /// Starts from `depth`, clamped to 0..1.
    pub fn clear_depth(self, depth: f32) -> Self {
        Self { clear_depth: depth, keep_depth: false, ..self }
    }

    /// Draws over what the colour target holds.
    pub fn keep_color(self) -> Self {
        Self { clear_color: None, ..self }
    }

    /// Tests against what the depth target holds, if there is one. That must lie within 0..1.
    pub fn keep_depth(self) -> Self {
        Self { keep_depth: true, ..self }
    }

    /// Sets the anti-aliasing.
    pub fn samples(self, samples: Samples) -> Self {
        Self { samples, ..self }
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        match &self.depth {
            Some(depth) if depth.format != Format::R32Float => {
                Err(Error::Format { format: depth.format, purpose: "a depth target" })
            }
            Some(depth) if depth.size != self.size => {
                Err(Error::SizesDiffer { color: self.size, depth: depth.size })
            }
            _ => Ok(()),
        }
    }
}
