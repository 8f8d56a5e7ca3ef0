//! The second half of sampling: loading texels and mixing them.

use rastrum_math::lanes::fearless_simd::{i16x32, u16x32};
use rastrum_math::lanes::{
    Bytes, ExtractToken, F32s, I32s, LANES, Level, Row, Simd, SimdBase, SimdFloat, SimdInt, SimdIntWiden,
    U32s, Vec3s, Vec4s, dispatch,
};
use rastrum_math::{Vec3, inlined};

use super::taps::{Footprint, Taps, WHOLE};
use super::{ColorSpace, Texture};
use crate::encoding::{Encoding, pack, unpack_shared_exponent};

impl Texture {
    /// Finds the colours of each of `taps`.
    pub(crate) fn mix(&self, level: Level, taps: &[Taps], colors: &mut [[Row; 4]]) {
        if self.words.len() < self.layout.len {
            self.mix_partial(level, taps, colors)
        } else {
            self.mix_held(level, taps, colors)
        }
    }

    /// The same for taps that were made for just the words that it holds.
    pub(super) fn mix_held(&self, level: Level, taps: &[Taps], colors: &mut [[Row; 4]]) {
        let words = &self.words;
        match self.encoding {
            Encoding::Bytes(ColorSpace::Unorm) => {
                dispatch!(level, simd => mix(simd, Sums::<_, false>([I32s::splat(simd, 0); 4]), words, taps, colors, 0))
            }
            Encoding::Bytes(ColorSpace::Srgb) => {
                dispatch!(level, simd => mix(simd, Sums::<_, true>([I32s::splat(simd, 0); 4]), words, taps, colors, 0))
            }
            Encoding::SharedExponent => {
                dispatch!(level, simd => mix(simd, Vec3s::splat(simd, Vec3::ZERO), words, taps, colors, 0))
            }
            Encoding::Floats(_) | Encoding::Integer => {
                colors.fill([0.0, 0.0, 0.0, 1.0_f32].map(|absent| Row([absent.to_bits(); LANES])));
                for (channel, words) in words.chunks(self.faces * self.layout.len).enumerate() {
                    dispatch!(level, simd => mix(simd, F32s::splat(simd, 0.0), words, taps, colors, channel));
                }
            }
        }
    }
}

/// Sums the texels of each of `taps`, into the channels of its colour from `channel` on.
#[inline(always)]
fn mix<S: Simd, T: Sum<S>>(
    simd: S,
    zero: T,
    words: &[u32],
    taps: &[Taps],
    colors: &mut [[Row; 4]],
    channel: usize,
) {
    let add = inlined!(|sum: T, Footprint { squares, weights }: &Footprint| {
        let [upper, lower] = squares.load(simd, words);
        sum.add([upper[0], lower[0]], weights[0].i32s(simd)).add([upper[1], lower[1]], weights[1].i32s(simd))
    });
    for (taps, color) in taps.iter().zip(colors) {
        let finer = add(zero, &taps.finer);
        if taps.is_between { add(finer, &taps.coarser) } else { finer }.store(&mut color[channel..]);
    }
}

/// The mean of two pairs of texels of bytes in `space`, as such a texel.
#[inline(always)]
pub(super) fn mean_of_four<S: Simd>(space: ColorSpace, [upper, lower]: [[U32s<S>; 2]; 2]) -> U32s<S> {
    let simd = upper[0].token();
    if space == ColorSpace::Unorm {
        // Two channels at a time, with ties rounded to even.
        let mean = inlined!(|shift: u32| {
            let pair =
                inlined!(|[left, right]: [U32s<S>; 2]| (left >> shift & 0x00ff_00ff)
                    + (right >> shift & 0x00ff_00ff));
            let sum = pair(upper) + pair(lower);
            ((sum + 0x0001_0001 + (sum >> 2 & 0x0001_0001)) >> 2 & 0x00ff_00ff) << shift
        });
        return mean(0) | mean(8);
    }
    let (quarters, mut color) = (I32s::splat(simd, WHOLE / 4 * 0x0001_0001), [Row::default(); 4]);
    Sums::<_, true>([I32s::splat(simd, 0); 4]).add(upper, quarters).add(lower, quarters).store(&mut color);
    pack(Vec4s::from_rows(simd, &color), space)
}

/// A running sum of weighted texels.
trait Sum<S: Simd>: Copy {
    /// Adds two texels, whose weights are the halves of `weights`.
    fn add(self, texels: [U32s<S>; 2], weights: I32s<S>) -> Self;

    /// Writes the mean to the first of `channels`.
    fn store(self, channels: &mut [Row]);
}

/// One channel of floats.
impl<S: Simd> Sum<S> for F32s<S> {
    #[inline(always)]
    fn add(self, [first, second]: [U32s<S>; 2], weights: I32s<S>) -> Self {
        // Scaled first, so that the greatest floats do not overflow.
        let scaled = inlined!(|weight: I32s<S>| weight.to_float::<Self>() * (1.0 / WHOLE as f32));
        scaled(weights & 0xffff)
            .mul_add(first.bitcast::<Self>(), scaled(weights >> 16).mul_add(second.bitcast::<Self>(), self))
    }

    #[inline(always)]
    fn store(self, channels: &mut [Row]) {
        channels[0] = Row::of(self);
    }
}

/// A shared exponent joins the texel's weight.
impl<S: Simd> Sum<S> for Vec3s<S> {
    #[inline(always)]
    fn add(self, [first, second]: [U32s<S>; 2], weights: I32s<S>) -> Self {
        let add = inlined!(|texel, weight: I32s<S>, sum| {
            let (mantissas, scale) = unpack_shared_exponent(texel);
            mantissas.mul_add(scale * weight.to_float::<F32s<S>>(), sum)
        });
        add(first, weights & 0xffff, add(second, weights >> 16, self))
    }

    #[inline(always)]
    fn store(self, channels: &mut [Row]) {
        channels.copy_from_slice(&(self * (1.0 / WHOLE as f32)).extend(1.0).rows());
    }
}

/// Bytes are mixed as integers: one instruction weighs and adds a channel of both texels.
#[derive(Clone, Copy)]
struct Sums<S: Simd, const IS_SRGB: bool>([I32s<S>; 4]);

impl<S: Simd, const IS_SRGB: bool> Sum<S> for Sums<S, IS_SRGB> {
    #[inline(always)]
    fn add(self, [first, second]: [U32s<S>; 2], weights: I32s<S>) -> Self {
        let red_green: u16x32<S> = ((first & 0xffff) | (second << 16)).bitcast();
        let blue_alpha: u16x32<S> = ((first >> 16) | (second & 0xffff_0000)).bitcast();
        let weigh = inlined!(|channel: u16x32<S>| channel
            .bitcast::<i16x32<S>>()
            .pairwise_dot_product(weights.bitcast::<i16x32<S>>()));
        let color = inlined!(|bytes| weigh(if IS_SRGB { decode_srgb(bytes) } else { bytes }));
        let [red, green, blue, alpha] = self.0;
        Self([
            red + color(red_green & 0xff),
            green + color(red_green >> 8),
            blue + color(blue_alpha & 0xff),
            alpha + weigh(blue_alpha >> 8),
        ])
    }

    #[inline(always)]
    fn store(self, channels: &mut [Row]) {
        let ([red, green, blue, alpha], white) = (self.0, if IS_SRGB { LINEAR_WHITE } else { 255.0 });
        let sum = Vec4s::<S>::new(red.to_float(), green.to_float(), blue.to_float(), alpha.to_float());
        channels.copy_from_slice(&(sum * (Vec3::splat(white).extend(255.0) * WHOLE as f32).recip()).rows());
    }
}

/// What [`decode_srgb`] makes of 255. It fits 15 bits, and gives the straight part of the curve a slope of 9.
const LINEAR_WHITE: f32 = 29_651.0;

/// sRGB bytes as linear light, to within a tenth of a step: the straight part, plus a minimax fit to what the curve
/// adds beyond it. In 16 bits that takes less than half the instructions that floats do.
#[inline(always)]
fn decode_srgb<S: Simd>(bytes: u16x32<S>) -> u16x32<S> {
    let beyond = (bytes << 8).saturating_sub(2624);
    let times = inlined!(|factor: u16x32<S>| high_product(beyond, factor));
    bytes * 9 + times(times(times(15_651 - times(u16x32::splat(bytes.token(), 3703))) + 18_350) + 2)
}

/// The upper half of each product, which the compiler finds the one instruction for.
#[inline(always)]
pub(super) fn high_product<S: Simd>(a: u16x32<S>, b: u16x32<S>) -> u16x32<S> {
    let mut product = *a;
    for (a, b) in product.iter_mut().zip(*b) {
        *a = ((u32::from(*a) * u32::from(b)) >> 16) as u16;
    }
    u16x32::load_array(a.token(), product)
}
