//! A target that owns its pixels.

use std::ops::Range;

use rastrum_math::UVec2;

use crate::encoding::Encoding;
use crate::target::{check_size, zeroed_words};
use crate::{DataTexture, Error, Format, Target, Texture};

/// A picture in memory, to draw into and then to read or to use as a texture.
#[derive(Clone, Debug)]
pub struct Canvas {
    /// The pixels, after the few words that let them start on a cache line.
    memory: Vec<u32>,
    pixels: Range<usize>,
    size: UVec2,
    format: Format,
}

impl Canvas {
    /// A canvas of zeros.
    ///
    /// # Errors
    /// If a side is 0 or above [`MAX_SIZE`](crate::MAX_SIZE), or memory runs out.
    pub fn new(size: UVec2, format: Format) -> Result<Self, Error> {
        check_size(size)?;
        let len = size.element_product() as usize * (format.bytes_per_pixel() / 4);
        let memory = zeroed_words(len + 15)?;
        let start = memory.as_ptr().align_offset(64).min(15);
        Ok(Self { memory, pixels: start..start + len, size, format })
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
        let stride = self.size.x as usize * self.format.bytes_per_pixel();
        Target {
            bytes: bytemuck::cast_slice_mut(&mut self.memory[self.pixels.clone()]),
            size: self.size,
            stride,
            format: self.format,
        }
    }

    /// The pixels as bytes, in rows from the top.
    pub fn bytes(&self) -> &[u8] {
        bytemuck::cast_slice(self.words())
    }

    /// The pixels of an `Rgba8` format.
    pub fn rgba(&self) -> &[[u8; 4]] {
        bytemuck::cast_slice(self.words())
    }

    /// The pixels of an `Xrgb8` or integer format.
    pub fn words(&self) -> &[u32] {
        &self.memory[self.pixels.clone()]
    }

    /// The channels of a float format.
    pub fn floats(&self) -> &[f32] {
        bytemuck::cast_slice(self.words())
    }

    /// A copy of an 8-bit canvas, with mipmaps, for shaders to sample.
    ///
    /// # Errors
    /// If the canvas has another format.
    pub fn to_texture(&self) -> Result<Texture, Error> {
        let Encoding::Bytes(space) = Encoding::of(self.format) else {
            return Err(Error::Format { format: self.format, purpose: "a colour texture" });
        };
        match self.format {
            Format::Xrgb8Unorm | Format::Xrgb8Srgb => {
                Texture::from_texels(self.size, self.bytes(), space, |[blue, green, red, _]| {
                    u32::from_le_bytes([red, green, blue, 255])
                })
            }
            _ => Texture::from_rgba(self.size, self.bytes(), space),
        }
    }

    /// A float or integer canvas, such as a shadow map, for shaders to read where it lies.
    ///
    /// # Errors
    /// If the canvas has another format.
    pub fn as_data_texture(&self) -> Result<DataTexture<'_>, Error> {
        DataTexture::new(self.words(), self.size, self.format)
    }
}

impl PartialEq for Canvas {
    fn eq(&self, other: &Self) -> bool {
        (self.size, self.format, self.words()) == (other.size, other.format, other.words())
    }
}
