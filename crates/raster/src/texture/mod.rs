//! Pictures that shaders read.

mod address;
mod data;
mod filter;
mod layout;
mod mipmap;
mod sampler;
mod taps;

use rastrum_math::lanes::{ExtractToken, F32s, Level, Row, Simd, SimdBase, Vec2s, Vec4s, dispatch};
use rastrum_math::{UVec2, Vec2, Vec4};

pub use data::DataTexture;
pub use sampler::{AddressMode, FilterMode, Sampler};

use self::layout::Layout;
pub(crate) use self::taps::{Lookup, Taps};
use crate::target::{check_length, check_size, zeroed_words};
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
    words: Vec<u32>,
    layout: Layout,
    size: UVec2,
    color_space: ColorSpace,
}

impl Texture {
    /// A texture from rows of red, green, blue and alpha bytes, from the top.
    ///
    /// # Errors
    /// If a side is 0 or above [`MAX_SIZE`](crate::MAX_SIZE), there are too few bytes, or memory runs out.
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
        let mut words = zeroed_words(size.element_product() as usize)?;
        for (index, word) in (0..).zip(&mut words) {
            *word = u32::from_le_bytes(texel(index % size.x, index / size.x));
        }
        Self::from_rgba(size, bytemuck::cast_slice(&words), color_space)
    }

    /// Width and height of the first level.
    pub fn size(&self) -> UVec2 {
        self.size
    }

    /// How many mip levels there are, down to one texel.
    pub fn levels(&self) -> u32 {
        self.layout.last_level + 1
    }

    /// The colour at `uv`, from the mip levels that suit its derivatives along the screen's x and y.
    ///
    /// For a coordinate that is a varying, [`Fragments::sample`](crate::Fragments::sample) is quicker.
    #[inline(always)]
    pub fn sample<S: Simd>(&self, sampler: &Sampler, uv: Vec2s<S>, ddx: Vec2s<S>, ddy: Vec2s<S>) -> Vec4s<S> {
        self.look_up(uv.x.token(), sampler, Lookup::with_derivatives(sampler, self.size, [uv, ddx, ddy]))
    }

    /// The colour at `uv` in the mip level `level`, where 0 is the full size and fractions lie between levels.
    #[inline(always)]
    pub fn sample_level<S: Simd>(&self, sampler: &Sampler, uv: Vec2s<S>, level: F32s<S>) -> Vec4s<S> {
        self.look_up(level.token(), sampler, Lookup::at_level(uv, level))
    }

    /// The colour at one `uv` in the full-size level, for a [`ScalarShader`](crate::ScalarShader) or any other plain code.
    pub fn sample_one(&self, sampler: &Sampler, uv: Vec2) -> Vec4 {
        dispatch!(Level::baseline(), simd => self.sample_level(sampler, Vec2s::splat(simd, uv), F32s::splat(simd, 0.0)).lane(0))
    }

    #[inline(always)]
    fn look_up<S: Simd>(&self, simd: S, sampler: &Sampler, lookup: Lookup) -> Vec4s<S> {
        let (mut taps, mut colors) = ([Taps::default()], [[Row::default(); 4]]);
        self.find_taps(simd.level(), sampler, &[lookup], &mut taps);
        self.mix(simd.level(), &taps, &mut colors);
        Vec4s::from_rows(simd, &colors[0])
    }

    pub(crate) fn from_texels<const BYTES: usize>(
        size: UVec2,
        bytes: &[u8],
        color_space: ColorSpace,
        word: impl Fn([u8; BYTES]) -> u32,
    ) -> Result<Self, Error> {
        check_size(size)?;
        check_length(size.element_product() as usize * BYTES, bytes.len())?;
        let (_, level) = VectorLevel::best()?.or_lower();
        let layout = Layout::new(size);
        let mut texture = Self { words: zeroed_words(layout.len)?, layout, size, color_space };
        dispatch!(level, simd => {
            texture.fill_first_level(bytes.as_chunks().0, word);
            texture.finish_levels(simd);
        });
        Ok(texture)
    }
}

impl std::fmt::Debug for Texture {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut fields = formatter.debug_struct("Texture");
        fields.field("size", &self.size).field("color_space", &self.color_space).finish_non_exhaustive()
    }
}
