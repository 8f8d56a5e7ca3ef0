//! Float and integer targets, read as textures.

use bytemuck::Pod;
use rastrum_math::inlined;
use rastrum_math::lanes::{
    Bytes, ExtractToken, F32s, I32s, Mask, Select, Simd, SimdBase, SimdInt, SimdMask, U32s, Vec2s, Vec4s,
    gather_words,
};
use rastrum_math::separately;
use rastrum_math::{UVec2, Vec4};

use super::address::{TEXEL, locate, wrap};
use crate::encoding::Encoding;
use crate::target::{check_length, check_size};
use crate::{CompareFunction, Error, FilterMode, Format, Sampler};

/// Borrowed rows of floats or integers, such as an earlier pass drew. There are no mipmaps, so only a
/// sampler's `mag_filter` counts.
#[derive(Clone, Copy, Debug)]
pub struct DataTexture<'a> {
    /// A word is four bytes here, so that a buffer may have any alignment.
    words: &'a [[u8; 4]],
    size: UVec2,
    encoding: Encoding,
}

impl<'a> DataTexture<'a> {
    /// Reads `buffer` as rows of pixels without gaps.
    ///
    /// # Errors
    /// If `format` is an 8-bit one, a side is 0 or above [`MAX_SIZE`](crate::MAX_SIZE), or the buffer is too short.
    pub fn new<T: Pod>(buffer: &'a [T], size: UVec2, format: Format) -> Result<Self, Error> {
        let (bytes, encoding): (&[u8], _) = (bytemuck::cast_slice(buffer), Encoding::of(format));
        if let Encoding::Bytes(_) = encoding {
            return Err(Error::Format { format, purpose: "a data texture" });
        }
        check_size(size)?;
        check_length(
            (size.element_product() as usize).saturating_mul(format.bytes_per_pixel()),
            bytes.len(),
        )?;
        Ok(Self { words: bytes.as_chunks().0, size, encoding })
    }

    /// Width and height.
    pub fn size(&self) -> UVec2 {
        self.size
    }

    /// The texel at a column and row, clamped to the edges. One float comes as `(value, 0, 0, 1)`.
    #[inline(always)]
    pub fn load<S: Simd>(&self, x: I32s<S>, y: I32s<S>) -> Vec4s<S> {
        separately!(x.token(), {
            let last = self.size.as_ivec2() - 1;
            let index: U32s<S> = (y.max(0).min(last.y) * (last.x + 1) + x.max(0).min(last.x)).bitcast();
            self.encoding.decode(match self.encoding {
                Encoding::Floats(channels @ 2..) => gather_words(self.words, index * u32::from(channels)),
                _ => [gather_words::<S, _, 1>(self.words, index)[0]; 4],
            })
        })
    }

    /// The same, for an integer texture.
    #[inline(always)]
    pub fn load_integer<S: Simd>(&self, x: I32s<S>, y: I32s<S>) -> U32s<S> {
        self.load(x, y).x.bitcast()
    }

    /// The value of a float texture at `uv`.
    #[inline(always)]
    pub fn sample<S: Simd>(&self, sampler: &Sampler, uv: Vec2s<S>) -> Vec4s<S> {
        self.filter(
            sampler,
            uv,
            #[inline(always)]
            |texel| texel,
        )
    }

    /// The fraction, from 0 to 1, of the texels at `uv` against which `reference` passes `compare`.
    /// For a shadow map and `LessEqual`, that is how much light arrives.
    #[inline(always)]
    pub fn compare<S: Simd>(
        &self,
        sampler: &Sampler,
        uv: Vec2s<S>,
        reference: F32s<S>,
        compare: CompareFunction,
    ) -> F32s<S> {
        let simd = reference.token();
        let test = inlined!(|texel: Vec4s<S>| compare
            .passes(simd, reference, texel.x)
            .select(Vec4::ONE, Vec4::ZERO));
        self.filter(sampler, uv, test).x
    }

    /// Mixes `value` of each texel around `uv`.
    #[inline(always)]
    fn filter<S: Simd>(
        &self,
        sampler: &Sampler,
        uv: Vec2s<S>,
        value: impl Fn(Vec4s<S>) -> Vec4s<S>,
    ) -> Vec4s<S> {
        let (simd, uv) = (uv.x.token(), wrap(sampler, uv, self.size));
        let size = Vec2s::splat(simd, self.size.as_vec2() * TEXEL as f32);
        let nearest = (sampler.mag_filter == FilterMode::Nearest).then_some(Mask::splat(simd, true));
        let [x, right_fraction] = locate(sampler.address_mode_u, uv.x, size.x, nearest);
        let [y, lower_fraction] = locate(sampler.address_mode_v, uv.y, size.y, nearest);
        let ([left, right], [upper, lower]) = (neighbours(x, self.size.x), neighbours(y, self.size.y));
        let first = value(self.load(left, upper));
        if nearest.is_some() {
            return first;
        }
        let Vec2s { x: right_fraction, y: lower_fraction } =
            Vec2s::new(right_fraction.to_float(), lower_fraction.to_float()) / TEXEL as f32;
        let lower_row = value(self.load(left, lower)).lerp(value(self.load(right, lower)), right_fraction);
        first.lerp(value(self.load(right, upper)), right_fraction).lerp(lower_row, lower_fraction)
    }
}

/// The texel that `located` counts from 1, and the next, both counted from 0 and wrapped into `length`.
#[inline(always)]
fn neighbours<S: Simd>(located: I32s<S>, length: u32) -> [I32s<S>; 2] {
    let length = length as i32;
    [
        located.simd_eq(0).select(located + length, located) - 1,
        located.simd_eq(length).select(located - length, located),
    ]
}
