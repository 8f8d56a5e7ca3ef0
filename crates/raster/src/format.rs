//! How pixels and texels are stored.

use rastrum_math::Vec4;
use rastrum_math::lanes::{LANES, Row, Simd, dispatch};

use crate::VectorLevel;
use crate::encoding::{Encoding, swizzled};

/// How a target stores a pixel, or a texture a texel.
///
/// The `Srgb` formats take linear light from shaders, blend and resolve in it, and store it encoded.
/// The `Unorm` formats store what they are given, clamped to 0..1. A channel that a format lacks reads as 0,
/// or as 1 if it is alpha.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Four bytes: red, green, blue and alpha.
    Rgba8Unorm,
    /// The same bytes, with the colour encoded.
    Rgba8Srgb,
    /// A `u32` of the form `0x00RRGGBB`, as softbuffer's windows have.
    Xrgb8Unorm,
    /// The same `u32`, with the colour encoded.
    Xrgb8Srgb,
    /// One `f32`: depth, or a shader's first channel.
    R32Float,
    /// Two `f32`s.
    Rg32Float,
    /// Three `f32`s.
    Rgb32Float,
    /// Four `f32`s.
    Rgba32Float,
    /// Light from 0 to 65,408 in one `u32`: nine bits for each colour, and an exponent that they share. It is
    /// sampled as fast as bytes are.
    Rgb9e5Ufloat,
    /// One `u32`, from [`integer_output`](crate::integer_output), or a stencil value. It cannot be blended or
    /// filtered, and resolving keeps a pixel's first sample.
    R32Uint,
}

impl Format {
    /// The size of a pixel.
    pub const fn bytes_per_pixel(self) -> usize {
        4 * Encoding::of(self).words()
    }

    /// The same layout, as the `Srgb` or the `Unorm` format. Formats that have no such twin stay as they are.
    #[must_use]
    pub const fn with_srgb(self, srgb: bool) -> Self {
        match (self, srgb) {
            (Self::Rgba8Unorm, true) => Self::Rgba8Srgb,
            (Self::Rgba8Srgb, false) => Self::Rgba8Unorm,
            (Self::Xrgb8Unorm, true) => Self::Xrgb8Srgb,
            (Self::Xrgb8Srgb, false) => Self::Xrgb8Unorm,
            _ => self,
        }
    }

    /// `colors`, given as a shader would give them, as pixels of this format.
    pub fn encode(self, colors: &[Vec4]) -> Vec<u32> {
        Self::Rgba32Float.convert(bytemuck::cast_slice(colors), self)
    }

    /// The pixels in `words`, in the format `to`.
    pub(crate) fn convert(self, words: &[u32], to: Self) -> Vec<u32> {
        let (_, level) = VectorLevel::best().unwrap_or(VectorLevel::Baseline).or_lower();
        let (from_len, to_len) = (Encoding::of(self).words(), Encoding::of(to).words());
        let mut converted = vec![0; words.len() / from_len * to_len];
        for (source, result) in words.chunks(LANES * from_len).zip(converted.chunks_mut(LANES * to_len)) {
            let mut rows = [Row::default(); 4];
            for (lane, pixel) in source.chunks(from_len).enumerate() {
                rows.iter_mut().zip(pixel).for_each(|(row, &word)| row.0[lane] = word);
            }
            dispatch!(level, simd => self.convert_lanes(simd, &mut rows, to));
            for (lane, pixel) in result.chunks_mut(to_len).enumerate() {
                rows.iter().zip(pixel).for_each(|(row, word)| *word = row.0[lane]);
            }
        }
        converted
    }

    #[inline(always)]
    fn convert_lanes<S: Simd>(self, simd: S, rows: &mut [Row; 4], to: Self) {
        let [x, y, z, w] = &*rows;
        let words = [swizzled(x.u32s(simd), self, 0xff00_0000), y.u32s(simd), z.u32s(simd), w.u32s(simd)];
        let [x, y, z, w] = Encoding::of(to).encode(Encoding::of(self).decode(words));
        *rows = [Row::of(swizzled(x, to, 0)), Row::of(y), Row::of(z), Row::of(w)];
    }

    /// Whether it is one of the `Xrgb8` formats, whose bytes run blue, green, red.
    pub(crate) const fn is_xrgb(self) -> bool {
        matches!(self, Self::Xrgb8Unorm | Self::Xrgb8Srgb)
    }

    pub(crate) const fn has_alpha(self) -> bool {
        matches!(self, Self::Rgba8Unorm | Self::Rgba8Srgb | Self::Rgba32Float)
    }
}
