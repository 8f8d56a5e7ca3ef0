//! The functions that shaders need beyond arithmetic. But for the cosine's, the polynomials are minimax fits.

use super::{Bytes, ExtractToken, F32s, I32s, Select, Simd, SimdBase, SimdFloat, SimdInt, SimdInto};
use crate::separately;

/// Shader functions on 16 floats.
pub trait LaneMath<S: Simd>: Sized {
    /// Clamped to 0..1.
    #[must_use]
    fn saturate(self) -> Self;

    /// `self` where `t` is 0 and `other` where it is 1.
    #[must_use]
    fn lerp(self, other: impl SimdInto<Self, S>, t: impl SimdInto<Self, S>) -> Self;

    /// The polynomial with these coefficients, from the constant one up.
    #[must_use]
    fn polynomial<const N: usize>(self, coefficients: [f32; N]) -> Self;

    /// The logarithm to base 2 of a positive number, to within 0.00002. Zero gives -127.
    #[must_use]
    fn log2(self) -> Self;

    /// 2 to this power, to within a millionth of the result. The power is clamped to ±126.
    #[must_use]
    fn exp2(self) -> Self;

    /// A number that is not negative, to a power.
    #[must_use]
    fn powf(self, power: impl SimdInto<Self, S>) -> Self;

    /// The sine of an angle in radians, to within 0.00001 for angles of a few turns.
    #[must_use]
    fn sin(self) -> Self;

    /// The cosine, as exact as [`Self::sin`].
    #[must_use]
    fn cos(self) -> Self;

    /// Decodes sRGB in 0..1, to within a tenth of an 8-bit step.
    #[must_use]
    fn srgb_to_linear(self) -> Self;

    /// Encodes linear light in 0..1 as sRGB, to within a tenth of an 8-bit step.
    #[must_use]
    fn linear_to_srgb(self) -> Self;
}

impl<S: Simd> LaneMath<S> for F32s<S> {
    #[inline(always)]
    fn saturate(self) -> Self {
        self.max_precise(0.0).min(1.0)
    }

    #[inline(always)]
    fn lerp(self, other: impl SimdInto<Self, S>, t: impl SimdInto<Self, S>) -> Self {
        (other.simd_into(self.token()) - self).mul_add(t, self)
    }

    #[inline(always)]
    fn polynomial<const N: usize>(self, coefficients: [f32; N]) -> Self {
        separately!(self.token(), {
            let mut sum = Self::splat(self.token(), coefficients[N - 1]);
            for power in (0..N - 1).rev() {
                sum = sum.mul_add(self, coefficients[power]);
            }
            sum
        })
    }

    #[inline(always)]
    fn log2(self) -> Self {
        let bits: I32s<S> = self.bitcast();
        let exponent: Self = ((bits >> 23) - 127).to_float();
        let rest = ((bits & 0x007f_ffff) | 0x3f80_0000).bitcast::<Self>() - 1.0;
        rest.mul_add(
            rest.polynomial([1.441_917_4, -0.709_099_8, 0.415_614_66, -0.193_584_26, 0.045_152_03]),
            exponent,
        )
    }

    #[inline(always)]
    fn exp2(self) -> Self {
        let power = self.max(-126.0).min(126.0);
        let whole = power.floor();
        let scale: Self = ((whole.to_int::<I32s<S>>() + 127) << 23).bitcast();
        (power - whole).polynomial([1.0, 0.693_151_5, 0.240_161_76, 0.055_811_21, 0.008_999_77, 0.001_875_8])
            * scale
    }

    #[inline(always)]
    fn powf(self, power: impl SimdInto<Self, S>) -> Self {
        let power = power.simd_into(self.token());
        (self.simd_eq(0.0) & power.simd_gt(0.0)).select(self, (self.log2() * power).exp2())
    }

    #[inline(always)]
    fn sin(self) -> Self {
        (self - std::f32::consts::FRAC_PI_2).cos()
    }

    #[inline(always)]
    fn cos(self) -> Self {
        let turns = self * (1.0 / std::f32::consts::TAU);
        let angle = (0.25 - (turns - turns.round_ties_even()).abs()) * std::f32::consts::TAU;
        angle * (angle * angle).polynomial([1.0, -1.0 / 6.0, 1.0 / 120.0, -1.0 / 5040.0, 1.0 / 362_880.0])
    }

    #[inline(always)]
    fn srgb_to_linear(self) -> Self {
        separately!(self.token(), {
            let curve =
                self.polynomial([0.001_061_135_9, 0.027_953_645, 0.563_828_8, 0.518_280_7, -0.111_124_255]);
            self.simd_le(0.04045).select(self * (1.0 / 12.92), curve)
        })
    }

    #[inline(always)]
    fn linear_to_srgb(self) -> Self {
        separately!(self.token(), {
            let curve = self.sqrt().polynomial([
                -0.039_979_94,
                1.514_810_9,
                -1.380_078_6,
                1.966_378_1,
                -1.544_185_3,
                0.483_054_76,
            ]);
            self.simd_le(0.003_130_8).select(self * 12.92, curve)
        })
    }
}
