//! Pictures that shaders read.

mod address;
mod data;
mod filter;
mod mipmap;
mod sampler;

use rastrum_math::UVec2;
use rastrum_math::lanes::{Row, dispatch};

pub use data::DataTexture;
pub use sampler::{AddressMode, FilterMode, Sampler};

use crate::target::{check_length, check_size};
use crate::{Error, VectorLevel};

/// What a texture's bytes mean. Alpha is never encoded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ColorSpace {
    /// Numbers from 0 to 1, which are filtered and given to shaders as they are.
    Unorm,
    /// sRGB colours, which are filtered and given to shaders in linear light.
    Srgb,
}

/// A picture of any size with 8 bits to a channel, and its mipmaps.
#[derive(Clone)]
pub struct Texture {
    /// All levels in one sheet: the first on top, and the others side by side below it. Each has a border
    /// of the texels that repeating brings, so the four that a sample mixes always form a square.
    sheet: Vec<u32>,
    stride: usize,
    /// For each level: where its border starts in the sheet, and its width and height as floats.
    corners: Row,
    widths: Row,
    heights: Row,
    last_level: u32,
    size: UVec2,
    color_space: ColorSpace,
}

impl Texture {
    /// A texture from rows of red, green, blue and alpha bytes, from the top.
    ///
    /// # Errors
    /// If a side is 0 or above [`MAX_SIZE`](crate::MAX_SIZE), or there are too few bytes.
    pub fn from_rgba(size: UVec2, bytes: &[u8], color_space: ColorSpace) -> Result<Self, Error> {
        Self::from_texels(size, bytes, color_space, u32::from_le_bytes)
    }

    /// An opaque texture from rows of red, green and blue bytes.
    ///
    /// # Errors
    /// As for [`Self::from_rgba`].
    pub fn from_rgb(size: UVec2, bytes: &[u8], color_space: ColorSpace) -> Result<Self, Error> {
        Self::from_texels(size, bytes, color_space, |[red, green, blue]| {
            u32::from_le_bytes([red, green, blue, 255])
        })
    }

    /// A texture whose texel at each column and row is the RGBA that `texel` gives.
    ///
    /// # Errors
    /// If a side is 0 or above [`MAX_SIZE`](crate::MAX_SIZE).
    pub fn from_fn(
        size: UVec2,
        color_space: ColorSpace,
        texel: impl Fn(u32, u32) -> [u8; 4],
    ) -> Result<Self, Error> {
        check_size(size)?;
        let texels: Vec<[u8; 4]> =
            (0..size.element_product()).map(|i| texel(i % size.x, i / size.x)).collect();
        Self::from_rgba(size, texels.as_flattened(), color_space)
    }

    /// Width and height of the first level.
    pub fn size(&self) -> UVec2 {
        self.size
    }

    /// How many mip levels there are, down to one texel.
    pub fn levels(&self) -> u32 {
        self.last_level + 1
    }

    fn from_texels<const BYTES: usize>(
        size: UVec2,
        bytes: &[u8],
        color_space: ColorSpace,
        word: impl Fn([u8; BYTES]) -> u32,
    ) -> Result<Self, Error> {
        check_size(size)?;
        check_length(size.element_product() as usize * BYTES, bytes.len())?;
        let (_, level) = VectorLevel::best()?.or_lower();
        let mut texture = Self::blank(size, color_space);
        dispatch!(level, simd => {
            let rows = bytes.as_chunks::<BYTES>().0.chunks_exact(size.x as usize).take(size.y as usize);
            for (y, texels) in rows.enumerate() {
                let start = texture.row_start(0, y as u32);
                for (stored, texel) in texture.sheet[start..][..texels.len()].iter_mut().zip(texels) {
                    *stored = word(*texel);
                }
            }
            texture.finish_levels(simd);
        });
        Ok(texture)
    }

    fn blank(size: UVec2, color_space: ColorSpace) -> Self {
        let last_level = size.max_element().ilog2();
        let shelf_width: u32 = (1..=last_level).map(|level| level_size(size, level).x + 2).sum();
        // An odd number of cache lines to a row keeps neighbouring rows out of each other's cache sets.
        let stride = (shelf_width.max(size.x + 2).div_ceil(16) | 1) * 16;
        let (mut corners, mut widths, mut heights) = (Row::default(), Row::default(), Row::default());
        let mut corner = 0;
        for level in 0..=last_level {
            let (size, index) = (level_size(size, level), level as usize);
            (corners.0[index], widths.0[index], heights.0[index]) =
                (corner, (size.x as f32).to_bits(), (size.y as f32).to_bits());
            corner += if level == 0 { (size.y + 2) * stride } else { size.x + 2 };
        }
        let rows = size.y + 2 + level_size(size, 1).y + 2;
        let sheet = vec![0; (rows * stride) as usize + mipmap::OVERRUN];
        Self { sheet, stride: stride as usize, corners, widths, heights, last_level, size, color_space }
    }

    /// Where the first texel of a level's row `y` is.
    fn row_start(&self, level: u32, y: u32) -> usize {
        self.corners.0[level as usize] as usize + (y as usize + 1) * self.stride + 1
    }
}

impl std::fmt::Debug for Texture {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut fields = formatter.debug_struct("Texture");
        fields.field("size", &self.size).field("color_space", &self.color_space).finish_non_exhaustive()
    }
}

fn level_size(size: UVec2, level: u32) -> UVec2 {
    (size >> level).max(UVec2::ONE)
}
