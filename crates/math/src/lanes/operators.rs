//! Arithmetic on vectors of lanes. Either side may also be lanes, a plain float or a plain vector.

use std::ops::{Add, AddAssign, Div, DivAssign, Mul, MulAssign, Neg, Sub, SubAssign};

use glam::{Affine2, Affine3A, Mat3, Mat4, Vec2, Vec3, Vec4};

use super::{ExtractToken, F32s, Simd, Vec2s, Vec3s, Vec4s};
use crate::{inlined, separately};

/// Defines one operator for each pair of sides, and its assigning form.
macro_rules! operator {
    ($Lanes:ident, $Plain:ident, $Trait:ident $method:ident, $Assign:ident $assign:ident, $($field:ident)+) => {
        operator!(@for $Lanes, $Trait $method, a: $Lanes<S>, b: $Lanes<S>, a, $($field: a.$field, b.$field);+);
        operator!(@for $Lanes, $Trait $method, a: $Lanes<S>, b: $Plain, a, $($field: a.$field, b.$field);+);
        operator!(@for $Lanes, $Trait $method, a: $Lanes<S>, b: F32s<S>, a, $($field: a.$field, b);+);
        operator!(@for $Lanes, $Trait $method, a: $Lanes<S>, b: f32, a, $($field: a.$field, b);+);
        operator!(@for $Lanes, $Trait $method, a: $Plain, b: $Lanes<S>, b, $($field: a.$field, b.$field);+);
        operator!(@for $Lanes, $Trait $method, a: F32s<S>, b: $Lanes<S>, b, $($field: a, b.$field);+);
        operator!(@for $Lanes, $Trait $method, a: f32, b: $Lanes<S>, b, $($field: a, b.$field);+);

        impl<S: Simd, T> $Assign<T> for $Lanes<S> where Self: $Trait<T, Output = Self> {
            #[inline(always)]
            fn $assign(&mut self, other: T) {
                *self = $Trait::$method(*self, other);
            }
        }
    };
    (@for $Lanes:ident, $Trait:ident $method:ident, $a:ident: $A:ty, $b:ident: $B:ty, $vector:ident,
        $($field:ident: $left:expr, $right:expr);+) => {
        impl<S: Simd> $Trait<$B> for $A {
            type Output = $Lanes<S>;

            #[inline(always)]
            fn $method(self, $b: $B) -> $Lanes<S> {
                let $a = self;
                separately!($vector.x.token(), $Lanes { $($field: $Trait::$method($left, $right)),+ })
            }
        }
    };
}

macro_rules! operators {
    ($Lanes:ident, $Plain:ident, $($field:ident)+) => {
        operator!($Lanes, $Plain, Add add, AddAssign add_assign, $($field)+);
        operator!($Lanes, $Plain, Sub sub, SubAssign sub_assign, $($field)+);
        operator!($Lanes, $Plain, Mul mul, MulAssign mul_assign, $($field)+);
        operator!($Lanes, $Plain, Div div, DivAssign div_assign, $($field)+);

        impl<S: Simd> Neg for $Lanes<S> {
            type Output = Self;

            #[inline(always)]
            fn neg(self) -> Self {
                Self { $($field: -self.$field),+ }
            }
        }
    };
}

operators!(Vec2s, Vec2, x y);
operators!(Vec3s, Vec3, x y z);
operators!(Vec4s, Vec4, x y z w);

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
