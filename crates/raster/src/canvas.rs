//! A target that owns its pixels.

use std::ops::Range;
use std::sync::OnceLock;

use rastrum_math::UVec2;

use crate::encoding::Encoding;
use crate::target::{check_size, zeroed_words};
use crate::{DataTexture, Error, Format, Samples, Target, Texture};

/// A picture in memory, to draw into and then to read or to use as a texture.
#[derive(Clone, Debug)]
pub struct Canvas {
    /// The pixels, after the few words that let them start on a cache line.
    memory: Vec<u32>,
    pixels: Range<usize>,
    size: UVec2,
    format: Format,
    samples: Samples,
    /// What [`Self::rgba`] and [`Self::floats`] have converted since the last change.
    as_rgba: OnceLock<Vec<u32>>,
    as_floats: OnceLock<Vec<u32>>,
}

impl Canvas {
    /// A canvas of zeros.
    ///
    /// # Errors
    /// If a side is 0 or above [`MAX_SIZE`](crate::MAX_SIZE), or memory runs out.
    pub fn new(size: UVec2, format: Format) -> Result<Self, Error> {
        Self::with_samples(size, format, Samples::One)
    }

    /// A canvas that keeps all four samples of each pixel, so that a later pass can go on from them. Its pixels
    /// are a whole picture for each sample, one after another; [`Pass::resolve`](crate::Pass::resolve) averages them.
    ///
    /// # Errors
    /// As for [`Self::new`].
    pub fn multisampled(size: UVec2, format: Format) -> Result<Self, Error> {
        Self::with_samples(size, format, Samples::Four)
    }

    fn with_samples(size: UVec2, format: Format, samples: Samples) -> Result<Self, Error> {
        check_size(size)?;
        let len =
            (size.element_product() as usize).saturating_mul(samples.count() * Encoding::of(format).words());
        let memory = zeroed_words(len.saturating_add(15))?;
        let start = memory.as_ptr().align_offset(64).min(15);
        let (as_rgba, as_floats) = Default::default();
        Ok(Self { memory, pixels: start..start + len, size, format, samples, as_rgba, as_floats })
    }

    /// Width and height.
    pub fn size(&self) -> UVec2 {
        self.size
    }

    /// How a pixel is stored.
    pub fn format(&self) -> Format {
        self.format
    }

    /// The canvas, for a [`Pass`](crate::Pass) to draw into.
    pub fn target(&mut self) -> Target<'_> {
        (self.as_rgba, self.as_floats) = Default::default();
        Target {
            bytes: bytemuck::cast_slice_mut(&mut self.memory[self.pixels.clone()]),
            size: self.size,
            stride: self.size.x as usize * self.format.bytes_per_pixel(),
            format: self.format,
            samples: self.samples,
        }
    }

    /// The pixels as they are stored, in rows from the top.
    pub fn bytes(&self) -> &[u8] {
        bytemuck::cast_slice(self.words())
    }

    /// The same memory as words: one for each pixel of an `Xrgb8` or integer format.
    pub fn words(&self) -> &[u32] {
        &self.memory[self.pixels.clone()]
    }

    /// Each pixel's red, green, blue and alpha. Formats other than `Rgba8` are converted: floats count as linear
    /// light and are encoded as sRGB, and an integer gives its four bytes.
    pub fn rgba(&self) -> &[[u8; 4]] {
        let to = match self.format {
            Format::Rgba8Unorm | Format::Rgba8Srgb | Format::R32Uint => {
                return bytemuck::cast_slice(self.words());
            }
            Format::Xrgb8Unorm => Format::Rgba8Unorm,
            _ => Format::Rgba8Srgb,
        };
        bytemuck::cast_slice(self.as_rgba.get_or_init(|| self.format.convert(self.words(), to)))
    }

    /// The channels of a float format. The others are converted: a colour gives the four channels that a shader
    /// would read, and an integer its value.
    pub fn floats(&self) -> &[f32] {
        bytemuck::cast_slice(match Encoding::of(self.format) {
            Encoding::Floats(_) => self.words(),
            Encoding::Integer => self
                .as_floats
                .get_or_init(|| self.words().iter().map(|&word| (word as f32).to_bits()).collect()),
            _ => self.as_floats.get_or_init(|| self.format.convert(self.words(), Format::Rgba32Float)),
        })
    }

    /// A copy with mipmaps, for shaders to sample.
    ///
    /// # Errors
    /// If the canvas holds integers or is multisampled, or memory runs out.
    pub fn to_texture(&self) -> Result<Texture, Error> {
        Texture::new(self.size, self.format, self.resolved()?)
    }

    /// A float or integer canvas, such as a shadow map, for shaders to read where it lies.
    ///
    /// # Errors
    /// If the canvas has an 8-bit format or is multisampled.
    pub fn as_data_texture(&self) -> Result<DataTexture<'_>, Error> {
        DataTexture::new(self.resolved()?, self.size, self.format)
    }

    fn resolved(&self) -> Result<&[u32], Error> {
        match self.samples {
            Samples::One => Ok(self.words()),
            _ => Err(Error::Samples("a multisampled canvas must be resolved before it is a texture")),
        }
    }
}

impl PartialEq for Canvas {
    fn eq(&self, other: &Self) -> bool {
        (self.size, self.format, self.words()) == (other.size, other.format, other.words())
    }
}
