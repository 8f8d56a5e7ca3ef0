//! Where a list of draws goes, and what it starts from.

use rastrum_math::{Cancel, UVec2, Vec4};

use crate::encoding::Encoding;
use crate::{DepthPyramid, Error, Format, Target};

/// The most colour targets of one pass.
pub const MAX_TARGETS: usize = 8;

/// How many places in a pixel are tested for coverage and depth.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Samples {
    /// The centre.
    #[default]
    One,
    /// Four on the standard rotated grid. A primitive is still shaded once in each pixel: at the centre, or nearer
    /// to itself if that lies far outside it.
    ///
    /// A multisampled target keeps them all. Any other gets their mean, or for depth and stencil the first.
    Four,
}

impl Samples {
    /// Their number.
    pub const fn count(self) -> usize {
        match self {
            Self::One => 1,
            Self::Four => 4,
        }
    }
}

#[derive(Debug)]
pub(crate) struct ColorAttachment<'a> {
    pub target: Target<'a>,
    /// `None` keeps what the target holds.
    pub clear: Option<Vec4>,
    pub resolve: Option<Target<'a>>,
}

/// The targets of one call to [`Rasterizer::render`](crate::Rasterizer::render).
///
/// Unless told otherwise, it starts from transparent black, a depth of 1 and a stencil value of 0. Depth and stencil
/// are tested whether or not there is a target to keep them in.
///
/// ```
/// # use rastrum_raster::prelude::*;
/// # let (size, mut rasterizer, first, second) = (uvec2(64, 64), Rasterizer::new(), [], []);
/// let mut color = Canvas::multisampled(size, Format::Rgba8Srgb)?;
/// let mut depth = Canvas::multisampled(size, Format::R32Float)?;
/// rasterizer.render(Pass::new(color.target()).depth(depth.target()), &first)?;
///
/// // A second pass goes on from every sample of the first.
/// let mut picture = Canvas::new(size, Format::Rgba8Srgb)?;
/// let pass = Pass::new(color.target()).keep_color().resolve(picture.target());
/// rasterizer.render(pass.depth(depth.target()).keep_depth(), &second)?;
/// # Ok::<(), rastrum_raster::Error>(())
/// ```
#[derive(Debug)]
#[must_use]
pub struct Pass<'a> {
    pub(crate) colors: Vec<ColorAttachment<'a>>,
    pub(crate) depth: Option<Target<'a>>,
    pub(crate) stencil: Option<Target<'a>>,
    pub(crate) pyramid: Option<&'a DepthPyramid>,
    pub(crate) size: UVec2,
    /// `None` keeps what the target holds.
    pub(crate) clear_depth: Option<f32>,
    pub(crate) clear_stencil: Option<u8>,
    pub(crate) cancel: Cancel,
    samples: Option<Samples>,
    /// Whether a setting was given for a colour target, when there was none.
    lacks_color: bool,
}

impl<'a> Pass<'a> {
    /// A pass that draws into `color`.
    pub fn new(color: Target<'a>) -> Self {
        Self::of_size(color.size).color(color)
    }

    /// A pass that makes only depth, as for a shadow map. It runs only the fragment shaders that may discard.
    pub fn depth_only(depth: Target<'a>) -> Self {
        Self::of_size(depth.size).depth(depth)
    }

    /// A pass that draws occluders, in reversed depth, and keeps nothing but `pyramid`.
    pub fn occluders(pyramid: &'a mut DepthPyramid) -> Self {
        pyramid.clear();
        Self { pyramid: Some(pyramid), ..Self::of_size(pyramid.size()).clear_depth(0.0) }
    }

    fn of_size(size: UVec2) -> Self {
        let (colors, depth, stencil, cancel, samples, lacks_color) = Default::default();
        Self {
            colors,
            depth,
            stencil,
            pyramid: None,
            size,
            clear_depth: Some(1.0),
            clear_stencil: Some(0),
            cancel,
            samples,
            lacks_color,
        }
    }

    /// Adds a colour target, up to [`MAX_TARGETS`]. The first gets what fragment shaders return, and the others
    /// what they give to [`Fragments::output`](crate::Fragments::output).
    ///
    /// [`Self::clear`], [`Self::keep_color`] and [`Self::resolve`] apply to the colour target that was added last.
    pub fn color(mut self, target: Target<'a>) -> Self {
        self.colors.push(ColorAttachment { target, clear: Some(Vec4::ZERO), resolve: None });
        self
    }

    /// Starts from `color`, given as a shader would give it.
    pub fn clear(self, color: Vec4) -> Self {
        self.with_last_color(|attachment| attachment.clear = Some(color))
    }

    /// Starts an integer target from `value`.
    pub fn clear_integer(self, value: u32) -> Self {
        self.clear(Vec4::splat(f32::from_bits(value)))
    }

    /// Draws over what the colour target holds.
    pub fn keep_color(self) -> Self {
        self.with_last_color(|attachment| attachment.clear = None)
    }

    /// Also stores the mean of a multisampled colour target's samples, in a `target` of its format.
    pub fn resolve(self, target: Target<'a>) -> Self {
        self.with_last_color(|attachment| attachment.resolve = Some(target))
    }

    /// Also stores depth, in an [`R32Float`](Format::R32Float) target.
    pub fn depth(self, depth: Target<'a>) -> Self {
        Self { depth: Some(depth), ..self }
    }

    /// Starts from `depth`, clamped to 0..1.
    pub fn clear_depth(self, depth: f32) -> Self {
        Self { clear_depth: Some(depth), ..self }
    }

    /// Tests against what the depth target holds. It must have each sample of the pass, within 0..1.
    pub fn keep_depth(self) -> Self {
        Self { clear_depth: None, ..self }
    }

    /// Also stores the stencil values, in an [`R32Uint`](Format::R32Uint) target.
    pub fn stencil(self, stencil: Target<'a>) -> Self {
        Self { stencil: Some(stencil), ..self }
    }

    /// Starts from the stencil value `value`.
    pub fn clear_stencil(self, value: u8) -> Self {
        Self { clear_stencil: Some(value), ..self }
    }

    /// Tests against the low bytes of what the stencil target holds. It must have each sample of the pass.
    pub fn keep_stencil(self) -> Self {
        Self { clear_stencil: None, ..self }
    }

    /// Sets the anti-aliasing. The default is one sample, or four if a target is multisampled.
    pub fn samples(self, samples: Samples) -> Self {
        Self { samples: Some(samples), ..self }
    }

    /// Stops the pass, with [`Error::Cancelled`], soon after `cancel` says so.
    pub fn cancel(self, cancel: &Cancel) -> Self {
        Self { cancel: cancel.clone(), ..self }
    }

    fn with_last_color(mut self, change: impl FnOnce(&mut ColorAttachment<'a>)) -> Self {
        self.lacks_color |= self.colors.last_mut().map(change).is_none();
        self
    }

    /// The pass's samples, if its targets and settings fit together.
    pub(crate) fn check(&self) -> Result<Samples, Error> {
        if self.lacks_color {
            return Err(Error::MissingTarget("colour"));
        }
        if self.colors.len() > MAX_TARGETS {
            return Err(Error::TooManyTargets);
        }
        let colors = self.colors.iter().flat_map(|color| [Some(&color.target), color.resolve.as_ref()]);
        let targets = colors.chain([self.depth.as_ref(), self.stencil.as_ref()]).flatten();
        if let Some(other) = targets.clone().find(|target| target.size != self.size) {
            return Err(Error::SizesDiffer { first: self.size, other: other.size });
        }
        let stored = targets.map(Target::samples).max().unwrap_or_default();
        let samples = self.samples.unwrap_or(stored);
        if samples < stored {
            return Err(Error::Samples("a pass of one sample cannot draw into a multisampled target"));
        }
        for ColorAttachment { target, resolve, .. } in &self.colors {
            match resolve {
                Some(resolve) if resolve.samples >= target.samples => {
                    return Err(Error::Samples(
                        "only a multisampled target is resolved, and into one that is not",
                    ));
                }
                Some(resolve) if Encoding::of(resolve.format) != Encoding::of(target.format) => {
                    return Err(Error::Format {
                        format: resolve.format,
                        purpose: "resolved into from another format",
                    });
                }
                _ => {}
            }
        }
        for (name, target, format, purpose, is_kept) in [
            ("depth", &self.depth, Format::R32Float, "a depth target", self.clear_depth.is_none()),
            ("stencil", &self.stencil, Format::R32Uint, "a stencil target", self.clear_stencil.is_none()),
        ] {
            match target {
                Some(target) if target.format != format => {
                    return Err(Error::Format { format: target.format, purpose });
                }
                Some(target) if is_kept && target.samples < samples => {
                    return Err(Error::Samples(
                        "to keep depth or stencil with four samples, use `Canvas::multisampled`",
                    ));
                }
                None if is_kept => return Err(Error::MissingTarget(name)),
                _ => {}
            }
        }
        Ok(samples)
    }
}
