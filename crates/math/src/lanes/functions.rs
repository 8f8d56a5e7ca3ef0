//! The functions that shaders need beyond arithmetic. The cosine is a Taylor series, the arctangent is formula
//! 4.4.49 of Abramowitz and Stegun, and the other polynomials are minimax fits.

use std::f32::consts::{FRAC_PI_2, LN_2, LOG2_E, PI, TAU};

use super::{Bytes, ExtractToken, F32s, I32s, Select, Simd, SimdBase, SimdFloat, SimdInt, SimdInto};
use crate::separately;

/// Shader functions on 16 floats. `min`, `max`, `clamp`, `abs`, `floor`, `sqrt` and the like are in [`SimdBase`] and
/// [`SimdFloat`].
pub trait LaneMath<S: Simd>: Sized {
    /// Clamped to 0..1.
    #[must_use]
    fn saturate(self) -> Self;

    /// The greater of `self` and `least`, which also stands in for what is not a number.
    #[must_use]
    fn at_least(self, least: f32) -> Self;

    /// `self` where `t` is 0 and `other` where it is 1.
    #[must_use]
    fn lerp(self, other: impl SimdInto<Self, S>, t: impl SimdInto<Self, S>) -> Self;

    /// 0 where `value` is below `self`, and 1 elsewhere.
    #[must_use]
    fn step(self, value: impl SimdInto<Self, S>) -> Self;

    /// 0 up to `edge0`, 1 from `edge1` on, and a Hermite curve between them.
    #[must_use]
    fn smoothstep(self, edge0: impl SimdInto<Self, S>, edge1: impl SimdInto<Self, S>) -> Self;

    /// 1 with the sign of `self`.
    #[must_use]
    fn signum(self) -> Self;

    /// `self - self.floor()`: GLSL's `fract`.
    #[must_use]
    fn fract_gl(self) -> Self;

    /// The remainder that is not negative: GLSL's `mod`, for a positive `divisor`.
    #[must_use]
    fn rem_euclid(self, divisor: impl SimdInto<Self, S>) -> Self;

    /// The polynomial with these coefficients, from the constant one up.
    #[must_use]
    fn polynomial<const N: usize>(self, coefficients: [f32; N]) -> Self;

    /// The logarithm to base 2 of a positive number, to within 0.00002. Zero gives -127.
    #[must_use]
    fn log2(self) -> Self;

    /// 2 to this power, to within a millionth of the result. The power is clamped to ±126.
    #[must_use]
    fn exp2(self) -> Self;

    /// The natural logarithm, as exact as [`Self::log2`].
    #[must_use]
    fn ln(self) -> Self;

    /// e to this power, as exact as [`Self::exp2`].
    #[must_use]
    fn exp(self) -> Self;

    /// A number that is not negative, to a power.
    #[must_use]
    fn powf(self, power: impl SimdInto<Self, S>) -> Self;

    /// The sine of an angle in radians, to within 0.00001 for angles of a few turns.
    #[must_use]
    fn sin(self) -> Self;

    /// The cosine, as exact as [`Self::sin`].
    #[must_use]
    fn cos(self) -> Self;

    /// The sine over the cosine.
    #[must_use]
    fn tan(self) -> Self;

    /// The angle of the point (`x`, `self`), from -π to π, to within 0.000002. The origin gives 0.
    #[must_use]
    fn atan2(self, x: impl SimdInto<Self, S>) -> Self;

    /// The arctangent, as exact as [`Self::atan2`].
    #[must_use]
    fn atan(self) -> Self;

    /// The arcsine. A number past ±1 counts as ±1.
    #[must_use]
    fn asin(self) -> Self;

    /// The arccosine. A number past ±1 counts as ±1.
    #[must_use]
    fn acos(self) -> Self;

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
        self.at_least(0.0).min(1.0)
    }

    #[inline(always)]
    fn at_least(self, least: f32) -> Self {
        // Given a NaN, x86's plain maximum already yields its second operand.
        if cfg!(target_arch = "x86_64") { self.max(least) } else { self.max_precise(least) }
    }

    #[inline(always)]
    fn lerp(self, other: impl SimdInto<Self, S>, t: impl SimdInto<Self, S>) -> Self {
        (other.simd_into(self.token()) - self).mul_add(t, self)
    }

    #[inline(always)]
    fn step(self, value: impl SimdInto<Self, S>) -> Self {
        self.simd_gt(value).select(0.0, 1.0)
    }

    #[inline(always)]
    fn smoothstep(self, edge0: impl SimdInto<Self, S>, edge1: impl SimdInto<Self, S>) -> Self {
        let edge0 = edge0.simd_into(self.token());
        let t = ((self - edge0) / (edge1.simd_into(self.token()) - edge0)).saturate();
        t * t * t.mul_add(-2.0, 3.0)
    }

    #[inline(always)]
    fn signum(self) -> Self {
        Self::splat(self.token(), 1.0).copysign(self)
    }

    #[inline(always)]
    fn fract_gl(self) -> Self {
        self - self.floor()
    }

    #[inline(always)]
    fn rem_euclid(self, divisor: impl SimdInto<Self, S>) -> Self {
        let divisor = divisor.simd_into(self.token()).abs();
        (self / divisor).floor().mul_add(-divisor, self)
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
    fn ln(self) -> Self {
        self.log2() * LN_2
    }

    #[inline(always)]
    fn exp(self) -> Self {
        (self * LOG2_E).exp2()
    }

    #[inline(always)]
    fn powf(self, power: impl SimdInto<Self, S>) -> Self {
        let power = power.simd_into(self.token());
        (self.simd_eq(0.0) & power.simd_gt(0.0)).select(self, (self.log2() * power).exp2())
    }

    #[inline(always)]
    fn sin(self) -> Self {
        (self - FRAC_PI_2).cos()
    }

    #[inline(always)]
    fn cos(self) -> Self {
        let turns = self * (1.0 / TAU);
        let angle = (0.25 - (turns - turns.round_ties_even()).abs()) * TAU;
        angle * (angle * angle).polynomial([1.0, -1.0 / 6.0, 1.0 / 120.0, -1.0 / 5040.0, 1.0 / 362_880.0])
    }

    #[inline(always)]
    fn tan(self) -> Self {
        self.sin() / self.cos()
    }

    #[inline(always)]
    fn atan2(self, x: impl SimdInto<Self, S>) -> Self {
        const SERIES: [f32; 9] = [
            1.0,
            -0.333_331_45,
            0.199_935_5,
            -0.142_089,
            0.106_562_64,
            -0.075_289_64,
            0.042_909_615,
            -0.016_165_737,
            0.002_866_225_7,
        ];
        let x = x.simd_into(self.token());
        separately!(self.token(), {
            let (across, up) = (x.abs(), self.abs());
            let slope = across.min(up) / across.max(up).max(f32::MIN_POSITIVE);
            let angle = slope * (slope * slope).polynomial(SERIES);
            let angle = up.simd_gt(across).select(FRAC_PI_2 - angle, angle);
            x.simd_lt(0.0).select(PI - angle, angle).copysign(self)
        })
    }

    #[inline(always)]
    fn atan(self) -> Self {
        self.atan2(1.0)
    }

    #[inline(always)]
    fn asin(self) -> Self {
        self.atan2(((1.0 - self) * (1.0 + self)).max(0.0).sqrt())
    }

    #[inline(always)]
    fn acos(self) -> Self {
        FRAC_PI_2 - self.asin()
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
