//! Pictures that shaders read.

mod address;
mod anisotropy;
mod builder;
mod cube;
mod data;
mod filter;
mod layout;
mod mipmap;
mod partial;
mod taps;

use std::ops::Range;
use std::sync::Arc;

use bytemuck::Pod;
use rastrum_math::lanes::{ExtractToken, F32s, Level, Row, Simd, SimdBase, Vec2s, Vec4s, dispatch};
use rastrum_math::{UVec2, Vec2, Vec4};

pub use builder::TextureBuilder;
pub use cube::CubeTexture;
pub use data::DataTexture;

pub(crate) use self::anisotropy::{Probes, Scratch};
use self::layout::Layout;
use self::mipmap::Layer;
pub(crate) use self::taps::{Lookup, Taps};
use crate::encoding::Encoding;
use crate::target::{check_length, check_size, zeroed_words};
use crate::{Error, Format, Sampler, VectorLevel};

/// What a texture's bytes mean. Alpha is never encoded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ColorSpace {
    /// Numbers from 0 to 1, which are filtered and given to shaders as they are.
    Unorm,
    /// sRGB colours, which are filtered and given to shaders in linear light.
    Srgb,
}

/// A picture of any size, in bytes or floats, and its mipmaps.
#[derive(Clone)]
pub struct Texture {
    /// A layer for each face, and all of those for each word of a texel.
    words: Vec<u32>,
    layout: Layout,
    faces: usize,
    size: UVec2,
    encoding: Encoding,
    /// For the levels that `words` lacks.
    larger: Option<Arc<partial::Larger>>,
}

impl Texture {
    /// A texture from rows of texels in `format`, from the top. Its mipmaps are averages. Floats should be finite.
    ///
    /// # Errors
    /// If the format is an integer one, a side is 0 or above [`MAX_SIZE`](crate::MAX_SIZE), there are too few
    /// texels, or memory runs out.
    pub fn new<T: Pod>(size: UVec2, format: Format, texels: &[T]) -> Result<Self, Error> {
        Self::of_faces(size, format, 1, &[bytemuck::cast_slice(texels)], level_count(size))
    }

    /// A texture with these mip `levels` and no others. Each is half as large as the one before, rounded down.
    ///
    /// # Errors
    /// As for [`Self::new`], or if there are no levels or more than it takes to reach one texel.
    pub fn from_levels<T: Pod>(
        size: UVec2,
        format: Format,
        levels: &[impl AsRef<[T]>],
    ) -> Result<Self, Error> {
        Self::of_faces(size, format, 1, &as_bytes(levels), levels.len())
    }

    /// A texture from rows of red, green, blue and alpha bytes, from the top.
    ///
    /// # Errors
    /// If a side is 0 or above [`MAX_SIZE`](crate::MAX_SIZE), there are too few bytes, or memory runs out.
    pub fn from_rgba(size: UVec2, bytes: &[u8], color_space: ColorSpace) -> Result<Self, Error> {
        Self::new(size, Format::Rgba8Unorm.with_srgb(color_space == ColorSpace::Srgb), bytes)
    }

    /// An opaque texture from rows of red, green and blue bytes.
    ///
    /// # Errors
    /// As for [`Self::from_rgba`].
    pub fn from_rgb(size: UVec2, bytes: &[u8], color_space: ColorSpace) -> Result<Self, Error> {
        let mut builder = TextureBuilder::new(size, color_space, 0)?;
        check_length(size.element_product() as usize * 3, bytes.len())?;
        builder.push_rgb(bytes);
        builder.finish()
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

    /// How many mip levels there are.
    pub fn levels(&self) -> u32 {
        self.layout.last_level + 1
    }

    /// The colour at `uv`, from the mip levels that suit its derivatives along the screen's x and y.
    ///
    /// For a coordinate that is a varying, [`Fragments::sample`](crate::Fragments::sample) is quicker.
    #[inline(always)]
    pub fn sample<S: Simd>(&self, sampler: &Sampler, uv: Vec2s<S>, ddx: Vec2s<S>, ddy: Vec2s<S>) -> Vec4s<S> {
        if sampler.anisotropy_clamp > 1 {
            let (simd, mut colors) = (uv.x.token(), [[Row::default(); 4]]);
            let probes = [Probes::new(sampler, self.size, [uv, ddx, ddy])];
            self.mix_probes(simd.level(), sampler, &probes, &mut Scratch::default(), &mut colors);
            return Vec4s::from_rows(simd, &colors[0]);
        }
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

    fn blank(
        size: UVec2,
        encoding: Encoding,
        faces: usize,
        Range { start: first, end: levels }: Range<usize>,
    ) -> Result<Self, Error> {
        check_size(size)?;
        if !(1..=level_count(size)).contains(&levels) {
            return Err(Error::Levels { found: levels, most: level_count(size) });
        }
        let layout = Layout::passing(size, levels, first);
        let words = zeroed_words(layout.len.saturating_mul(faces * encoding.words()))?;
        Ok(Self { words, layout, faces, size, encoding, larger: None })
    }

    fn layers(&mut self) -> impl Iterator<Item = Layer<'_>> {
        let encoding =
            if let Encoding::Floats(_) = self.encoding { Encoding::Floats(1) } else { self.encoding };
        let layout = &self.layout;
        self.words.chunks_mut(layout.len).map(move |words| Layer { words, layout, encoding })
    }

    /// A texture of this many `levels`, of which the first are `supplied`, each with one face after another.
    fn of_faces(
        size: UVec2,
        format: Format,
        faces: usize,
        supplied: &[&[u8]],
        levels: usize,
    ) -> Result<Self, Error> {
        if format == Format::R32Uint {
            return Err(Error::Format { format, purpose: "filtered" });
        }
        let mut texture = Self::blank(size, Encoding::of(format), faces, 0..levels)?;
        let (_, vectors) = VectorLevel::best()?.or_lower();
        for (nth, mut layer) in texture.layers().enumerate() {
            let (word, face) = (nth / faces, nth % faces);
            for (level, bytes) in supplied.iter().enumerate() {
                let face_len = layer.layout.size(level).element_product() as usize * format.bytes_per_pixel();
                check_length(faces * face_len, bytes.len())?;
                let words: &[[u8; 4]] = bytes[face * face_len..][..face_len].as_chunks().0;
                match Encoding::of(format).words() {
                    _ if format.is_xrgb() => layer.fill((level, 0), words, |[blue, green, red, _]| {
                        u32::from_le_bytes([red, green, blue, 255])
                    }),
                    1 => dispatch!(vectors, _ => layer.fill((level, 0), words, u32::from_le_bytes)),
                    2 => layer
                        .fill((level, 0), words.as_chunks::<2>().0, |texel| u32::from_le_bytes(texel[word])),
                    3 => layer
                        .fill((level, 0), words.as_chunks::<3>().0, |texel| u32::from_le_bytes(texel[word])),
                    _ => layer
                        .fill((level, 0), words.as_chunks::<4>().0, |texel| u32::from_le_bytes(texel[word])),
                }
            }
            layer.finish(vectors, 0..supplied.len());
        }
        Ok(texture)
    }
}

/// The mip levels from `size` down to one texel.
fn level_count(size: UVec2) -> usize {
    size.max_element().max(1).ilog2() as usize + 1
}

fn as_bytes<T: Pod>(levels: &[impl AsRef<[T]>]) -> Vec<&[u8]> {
    levels.iter().map(|level| bytemuck::cast_slice(level.as_ref())).collect()
}

impl std::fmt::Debug for Texture {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut fields = formatter.debug_struct("Texture");
        fields.field("size", &self.size).field("encoding", &self.encoding).finish_non_exhaustive()
    }
}
