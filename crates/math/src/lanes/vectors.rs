//! Vectors of lanes, with glam's names. They mix with lanes, floats and glam's own vectors and matrices.

use std::ops::{Add, AddAssign, Div, Mul, MulAssign, Neg, Sub};

use crate::separately;
use glam::{Affine2, Affine3A, Mat3, Mat4, Vec2, Vec3, Vec4};

use super::{ExtractToken, F32s, LaneMath, Mask, Row, Select, Simd, SimdBase, SimdFloat, SimdFrom, SimdInto};
use crate::inlined;

/// Defines one arithmetic operator with everything that may stand on its right.
macro_rules! operator {
    ($Lanes:ident, $Scalar:ident, $Trait:ident, $method:ident, $($field:ident)+) => {
        operator!(@each $Lanes, $Trait, $method, Self, |other| $($field: other.$field),+);
        operator!(@each $Lanes, $Trait, $method, $Scalar, |other| $($field: other.$field),+);
        operator!(@each $Lanes, $Trait, $method, F32s<S>, |other| $($field: other),+);
        operator!(@each $Lanes, $Trait, $method, f32, |other| $($field: other),+);
    };
    (@each $Lanes:ident, $Trait:ident, $method:ident, $Other:ty, |$other:ident| $($field:ident: $value:expr),+) => {
        impl<S: Simd> $Trait<$Other> for $Lanes<S> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, $other: $Other) -> Self {
                separately!(self.x.token(), Self { $($field: self.$field.$method($value)),+ })
            }
        }
    };
}

macro_rules! vector {
    ($Lanes:ident, $Scalar:ident, $first:ident $($rest:ident)+) => {
        vector!(@all $Lanes, $Scalar, $first $($rest)+);

        impl<S: Simd> $Lanes<S> {
            /// The dot product, with lanes or with one vector.
            #[inline(always)]
            pub fn dot(self, other: impl SimdInto<Self, S>) -> F32s<S> {
                let other = other.simd_into(self.x.token());
                separately!(self.x.token(), {
                    let sum = self.$first * other.$first;
                    $(let sum = self.$rest.mul_add(other.$rest, sum);)+
                    sum
                })
            }
        }
    };
    (@all $Lanes:ident, $Scalar:ident, $($field:ident)+) => {
        #[doc = concat!("16 of [`", stringify!($Scalar), "`].")]
        #[derive(Clone, Copy, Debug)]
        pub struct $Lanes<S: Simd> {
            $(#[doc = concat!("Each lane's ", stringify!($field), ".")] pub $field: F32s<S>,)+
        }

        impl<S: Simd> $Lanes<S> {
            /// A vector from its components.
            #[inline(always)]
            pub fn new($($field: F32s<S>),+) -> Self {
                Self { $($field),+ }
            }

            /// `value` in every lane.
            #[inline(always)]
            pub fn splat(simd: S, value: $Scalar) -> Self {
                separately!(simd, Self { $($field: F32s::splat(simd, value.$field)),+ })
            }

            /// The vector in one lane, from 0 to 15.
            #[inline(always)]
            pub fn lane(&self, lane: usize) -> $Scalar {
                $Scalar::new($(self.$field[lane]),+)
            }

            /// `function` of each component. Mark a closure `#[inline(always)]`.
            #[inline(always)]
            #[must_use]
            pub fn map(self, function: impl Fn(F32s<S>) -> F32s<S>) -> Self {
                Self { $($field: function(self.$field)),+ }
            }

            /// `if_true` in the lanes that `mask` holds, and `if_false` in the others.
            #[inline(always)]
            pub fn select(mask: Mask<S>, if_true: Self, if_false: Self) -> Self {
                Self { $($field: mask.select(if_true.$field, if_false.$field)),+ }
            }

            /// `self * factor + addend`, in one step where the processor can.
            #[inline(always)]
            #[must_use]
            pub fn mul_add(self, factor: F32s<S>, addend: Self) -> Self {
                separately!(factor.token(), Self { $($field: self.$field.mul_add(factor, addend.$field)),+ })
            }

            /// `self` where `t` is 0 and `other` where it is 1.
            #[inline(always)]
            #[must_use]
            pub fn lerp(self, other: impl SimdInto<Self, S>, t: impl SimdInto<F32s<S>, S>) -> Self {
                let simd = self.x.token();
                (other.simd_into(simd) - self).mul_add(t.simd_into(simd), self)
            }

            /// Each component clamped to 0..1.
            #[inline(always)]
            #[must_use]
            pub fn saturate(self) -> Self {
                separately!(self.x.token(), Self { $($field: self.$field.saturate()),+ })
            }

            /// Each component decoded from sRGB.
            #[inline(always)]
            #[must_use]
            pub fn srgb_to_linear(self) -> Self {
                Self { $($field: self.$field.srgb_to_linear()),+ }
            }

            /// Each component encoded as sRGB.
            #[inline(always)]
            #[must_use]
            pub fn linear_to_srgb(self) -> Self {
                Self { $($field: self.$field.linear_to_srgb()),+ }
            }

            /// The length.
            #[inline(always)]
            pub fn length(self) -> F32s<S> {
                self.dot(self).sqrt()
            }

            /// The same direction at unit length. A zero vector stays zero.
            #[inline(always)]
            #[must_use]
            pub fn normalize(self) -> Self {
                separately!(self.x.token(), self * self.dot(self).max(f32::MIN_POSITIVE).sqrt().recip())
            }
        }

        impl<S: Simd> SimdFrom<$Scalar, S> for $Lanes<S> {
            #[inline(always)]
            fn simd_from(simd: S, value: $Scalar) -> Self {
                Self::splat(simd, value)
            }
        }

        operator!($Lanes, $Scalar, Add, add, $($field)+);
        operator!($Lanes, $Scalar, Sub, sub, $($field)+);
        operator!($Lanes, $Scalar, Mul, mul, $($field)+);
        operator!($Lanes, $Scalar, Div, div, $($field)+);

        impl<S: Simd, T> AddAssign<T> for $Lanes<S> where Self: Add<T, Output = Self> {
            #[inline(always)]
            fn add_assign(&mut self, other: T) {
                *self = *self + other;
            }
        }

        impl<S: Simd, T> MulAssign<T> for $Lanes<S> where Self: Mul<T, Output = Self> {
            #[inline(always)]
            fn mul_assign(&mut self, other: T) {
                *self = *self * other;
            }
        }

        impl<S: Simd> Neg for $Lanes<S> {
            type Output = Self;

            #[inline(always)]
            fn neg(self) -> Self {
                Self { $($field: -self.$field),+ }
            }
        }
    };
}

vector!(Vec2s, Vec2, x y);
vector!(Vec3s, Vec3, x y z);
vector!(Vec4s, Vec4, x y z w);

impl<S: Simd> Vec2s<S> {
    /// With a third component.
    #[inline(always)]
    pub fn extend(self, z: impl SimdInto<F32s<S>, S>) -> Vec3s<S> {
        Vec3s::new(self.x, self.y, z.simd_into(self.x.token()))
    }
}

impl<S: Simd> Vec3s<S> {
    /// With a fourth component.
    #[inline(always)]
    pub fn extend(self, w: impl SimdInto<F32s<S>, S>) -> Vec4s<S> {
        Vec4s::new(self.x, self.y, self.z, w.simd_into(self.x.token()))
    }

    /// Without the third component.
    #[inline(always)]
    pub fn truncate(self) -> Vec2s<S> {
        Vec2s::new(self.x, self.y)
    }

    /// The cross product, with lanes or with one vector.
    #[inline(always)]
    #[must_use]
    pub fn cross(self, other: impl SimdInto<Self, S>) -> Self {
        separately!(self.x.token(), {
            let (a, b) = (self, other.simd_into(self.x.token()));
            Self::new(a.y.mul_sub(b.z, a.z * b.y), a.z.mul_sub(b.x, a.x * b.z), a.x.mul_sub(b.y, a.y * b.x))
        })
    }
}

impl<S: Simd> Vec4s<S> {
    /// The vector whose components these rows hold.
    #[inline(always)]
    pub fn from_rows(simd: S, [x, y, z, w]: &[Row; 4]) -> Self {
        Self::new(x.f32s(simd), y.f32s(simd), z.f32s(simd), w.f32s(simd))
    }

    /// The components, in a form that does not depend on the vector level.
    #[inline(always)]
    pub fn rows(self) -> [Row; 4] {
        [Row::of(self.x), Row::of(self.y), Row::of(self.z), Row::of(self.w)]
    }

    /// Without the fourth component.
    #[inline(always)]
    pub fn truncate(self) -> Vec3s<S> {
        Vec3s::new(self.x, self.y, self.z)
    }
}

/// Defines `Matrix * Lanes` as the sum of the matrix's columns, each times one component.
macro_rules! product {
    ($Matrix:ident * $Lanes:ident, |$matrix:ident, $vector:ident, $column:ident| $sum:expr) => {
        impl<S: Simd> Mul<$Lanes<S>> for $Matrix {
            type Output = $Lanes<S>;

            #[inline(always)]
            fn mul(self, $vector: $Lanes<S>) -> $Lanes<S> {
                let $matrix = &self;
                let $column = inlined!(|column| $Lanes::splat($vector.x.token(), column));
                $sum
            }
        }
    };
}

product!(Mat3 * Vec3s, |m, v, column| {
    column(m.x_axis).mul_add(v.x, column(m.y_axis).mul_add(v.y, column(m.z_axis) * v.z))
});
product!(Mat4 * Vec4s, |m, v, column| {
    let rest = column(m.z_axis).mul_add(v.z, column(m.w_axis) * v.w);
    column(m.x_axis).mul_add(v.x, column(m.y_axis).mul_add(v.y, rest))
});
product!(Affine2 * Vec2s, |m, v, column| {
    column(m.x_axis).mul_add(v.x, column(m.y_axis).mul_add(v.y, column(m.translation)))
});
product!(Affine3A * Vec3s, |m, v, column| {
    let rest = column(m.z_axis.into()).mul_add(v.z, column(m.translation.into()));
    column(m.x_axis.into()).mul_add(v.x, column(m.y_axis.into()).mul_add(v.y, rest))
});
