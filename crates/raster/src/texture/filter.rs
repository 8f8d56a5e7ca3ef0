//! The second half of sampling: loading texels and mixing them.

use rastrum_math::lanes::fearless_simd::{i16x32, u16x32};
use rastrum_math::lanes::{
    Bytes, ExtractToken, I32s, Level, Row, Simd, SimdBase, SimdInt, SimdIntWiden, U32s, Vec4s, dispatch,
};
use rastrum_math::{Vec4, inlined, separately};

use super::taps::{Footprint, Taps, WHOLE};
use super::{ColorSpace, Texture};
use crate::encoding::unpack;

impl Texture {
    /// Finds the colours of each of `taps`.
    pub(crate) fn mix(&self, level: Level, taps: &[Taps], colors: &mut [[Row; 4]]) {
        match self.color_space {
            ColorSpace::Unorm => {
                dispatch!(level, simd => self.mix_into(simd, Sums([I32s::splat(simd, 0); 4]), taps, colors))
            }
            ColorSpace::Srgb => {
                dispatch!(level, simd => self.mix_into(simd, Vec4s::splat(simd, Vec4::ZERO), taps, colors))
            }
        }
    }

    #[inline(always)]
    fn mix_into<S: Simd, T: Sum<S>>(&self, simd: S, zero: T, taps: &[Taps], colors: &mut [[Row; 4]]) {
        let add = inlined!(|sum: T, Footprint { squares, weights }: &Footprint| {
            let [upper, lower] = squares.load(simd, &self.words);
            sum.add(upper, weights[0].i32s(simd)).add(lower, weights[1].i32s(simd))
        });
        for (taps, color) in taps.iter().zip(colors) {
            let finer = add(zero, &taps.finer);
            *color = if taps.is_between { add(finer, &taps.coarser) } else { finer }.color().rows();
        }
    }
}

/// A running sum of weighted texels.
trait Sum<S: Simd>: Copy {
    /// Adds two texels, whose weights are the halves of `weights`.
    fn add(self, texels: [U32s<S>; 2], weights: I32s<S>) -> Self;

    fn color(self) -> Vec4s<S>;
}

/// sRGB texels must each be decoded before they are mixed.
impl<S: Simd> Sum<S> for Vec4s<S> {
    #[inline(always)]
    fn add(self, [left, right]: [U32s<S>; 2], weights: I32s<S>) -> Self {
        let sum = unpack(right, ColorSpace::Srgb).mul_add((weights >> 16).to_float(), self);
        unpack(left, ColorSpace::Srgb).mul_add((weights & 0xffff).to_float(), sum)
    }

    #[inline(always)]
    fn color(self) -> Self {
        self * (1.0 / WHOLE as f32)
    }
}

/// Plain bytes are mixed as integers: one instruction weighs and adds a channel of both texels.
#[derive(Clone, Copy)]
struct Sums<S: Simd>([I32s<S>; 4]);

impl<S: Simd> Sum<S> for Sums<S> {
    #[inline(always)]
    fn add(self, [left, right]: [U32s<S>; 2], weights: I32s<S>) -> Self {
        separately!(left.token(), {
            let red_green: u16x32<S> = ((left & 0xffff) | (right << 16)).bitcast();
            let blue_alpha: u16x32<S> = ((left >> 16) | (right & 0xffff_0000)).bitcast();
            let weigh = inlined!(|channel: u16x32<S>| channel
                .bitcast::<i16x32<S>>()
                .pairwise_dot_product(weights.bitcast::<i16x32<S>>()));
            let [red, green, blue, alpha] = self.0;
            Self([
                red + weigh(red_green & 0xff),
                green + weigh(red_green >> 8),
                blue + weigh(blue_alpha & 0xff),
                alpha + weigh(blue_alpha >> 8),
            ])
        })
    }

    #[inline(always)]
    fn color(self) -> Vec4s<S> {
        let [red, green, blue, alpha] = self.0;
        Vec4s::new(red.to_float(), green.to_float(), blue.to_float(), alpha.to_float())
            * (1.0 / (255.0 * WHOLE as f32))
    }
}
