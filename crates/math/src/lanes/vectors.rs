//! Vectors of lanes, with glam's names. They mix with lanes, floats and glam's own vectors and matrices.

use glam::{Vec2, Vec3, Vec4};

use super::{ExtractToken, F32s, LaneMath, Mask, Row, Select, Simd, SimdBase, SimdFloat, SimdFrom, SimdInto};
use crate::separately;

/// Defines methods that apply the lanes' method of the same name to each component.
macro_rules! componentwise {
    ($($name:ident($($other:ident),*))+) => {$(
        #[doc = concat!("`", stringify!($name), "` of each component. An argument may be a vector or one number.")]
        #[inline(always)]
        #[must_use]
        pub fn $name(self $(, $other: impl SimdInto<Self, S>)*) -> Self {
            $(let $other = $other.simd_into(self.x.token()).to_array();)*
            let mut components = self.to_array();
            for _axis in 0..components.len() {
                components[_axis] = components[_axis].$name($($other[_axis]),*);
            }
            Self::from_array(components)
        }
    )+};
}

macro_rules! vector {
    ($Lanes:ident, $Scalar:ident, $len:literal, $first:ident $($rest:ident)+) => {
        vector!(@all $Lanes, $Scalar, $len, $first $($rest)+);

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

            /// The least component.
            #[inline(always)]
            pub fn min_element(self) -> F32s<S> {
                self.$first$(.min(self.$rest))+
            }

            /// The greatest component.
            #[inline(always)]
            pub fn max_element(self) -> F32s<S> {
                self.$first$(.max(self.$rest))+
            }

            /// The sum of the components.
            #[inline(always)]
            pub fn element_sum(self) -> F32s<S> {
                self.$first $(+ self.$rest)+
            }
        }
    };
    (@all $Lanes:ident, $Scalar:ident, $len:literal, $($field:ident)+) => {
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

            /// A vector from its components, in order.
            #[inline(always)]
            pub fn from_array([$($field),+]: [F32s<S>; $len]) -> Self {
                Self { $($field),+ }
            }

            /// The components, in order.
            #[inline(always)]
            pub fn to_array(self) -> [F32s<S>; $len] {
                [$(self.$field),+]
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
            pub fn select(mask: Mask<S>, if_true: impl SimdInto<Self, S>, if_false: impl SimdInto<Self, S>) -> Self {
                let (if_true, if_false) = (if_true.simd_into(mask.token()), if_false.simd_into(mask.token()));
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

            componentwise! {
                abs() signum() floor() ceil() round() trunc() fract() fract_gl() recip() sqrt() saturate()
                exp() exp2() ln() log2() powf(power) sin() cos() srgb_to_linear() linear_to_srgb()
                min(other) max(other) clamp(min, max) copysign(sign) rem_euclid(divisor)
                step(value) smoothstep(edge0, edge1)
            }

            /// The length.
            #[inline(always)]
            pub fn length(self) -> F32s<S> {
                self.dot(self).sqrt()
            }

            /// One over the length, which is finite even for zeros, and where the square overflows.
            #[inline(always)]
            pub fn inverse_length(self) -> F32s<S> {
                // This way the division need not wait for the root.
                let square = self.dot(self).max(f32::MIN_POSITIVE).min(f32::MAX);
                square.sqrt() * square.recip()
            }

            /// The square of the length.
            #[inline(always)]
            pub fn length_squared(self) -> F32s<S> {
                self.dot(self)
            }

            /// The distance to `other`.
            #[inline(always)]
            pub fn distance(self, other: impl SimdInto<Self, S>) -> F32s<S> {
                (self - other.simd_into(self.x.token())).length()
            }

            /// This direction, mirrored at a surface with the unit `normal`.
            #[inline(always)]
            #[must_use]
            pub fn reflect(self, normal: impl SimdInto<Self, S>) -> Self {
                let normal = normal.simd_into(self.x.token());
                normal.mul_add(self.dot(normal) * -2.0, self)
            }

            /// This unit direction, bent by Snell's law at a surface whose unit `normal` faces it. `eta` is the
            /// index of refraction that it leaves over the one that it enters. Total reflection gives zero.
            #[inline(always)]
            #[must_use]
            pub fn refract(self, normal: impl SimdInto<Self, S>, eta: impl SimdInto<F32s<S>, S>) -> Self {
                let (normal, eta) = (normal.simd_into(self.x.token()), eta.simd_into(self.x.token()));
                let cosine = self.dot(normal);
                let squared = (eta * eta).mul_add(cosine.mul_add(cosine, -1.0), 1.0);
                let bent = normal.mul_add(-eta.mul_add(cosine, squared.sqrt()), self * eta);
                Self::select(squared.simd_ge(0.0), bent, 0.0)
            }

            /// The same direction at unit length. A zero vector stays zero.
            #[inline(always)]
            #[must_use]
            pub fn normalize(self) -> Self {
                separately!(self.x.token(), self * self.inverse_length())
            }
        }

        impl<S: Simd> SimdFrom<$Scalar, S> for $Lanes<S> {
            #[inline(always)]
            fn simd_from(simd: S, value: $Scalar) -> Self {
                Self::splat(simd, value)
            }
        }

        impl<S: Simd> SimdFrom<F32s<S>, S> for $Lanes<S> {
            #[inline(always)]
            fn simd_from(_: S, value: F32s<S>) -> Self {
                Self { $($field: value),+ }
            }
        }

        impl<S: Simd> SimdFrom<f32, S> for $Lanes<S> {
            #[inline(always)]
            fn simd_from(simd: S, value: f32) -> Self {
                Self::splat(simd, $Scalar::splat(value))
            }
        }
    };
}

vector!(Vec2s, Vec2, 2, x y);
vector!(Vec3s, Vec3, 3, x y z);
vector!(Vec4s, Vec4, 4, x y z w);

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
