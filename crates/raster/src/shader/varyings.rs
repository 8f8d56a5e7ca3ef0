//! The values that pass from vertices to fragments.

use std::marker::PhantomData;

use rastrum_math::lanes::{Bytes, F32s, I32s, Row, Simd, SimdBase, SimdFloat, U32s, Vec2s, Vec3s, Vec4s};
use rastrum_math::separately;

use crate::picker::Picker;

/// The most components that a shader's varyings may have. More is a compile-time error.
pub const MAX_VARYINGS: usize = 32;

/// For each component: its value at the first corner of 16 primitives, and its change to the other two.
pub(crate) type Table = [[Row; 3]; MAX_VARYINGS];

/// Lanes that can be interpolated across a primitive, in correct perspective unless they are [`Flat`].
///
/// It is implemented for [`F32s`] and the vectors, and for tuples and arrays of varyings.
/// [`varyings!`](crate::varyings) implements it for a struct.
pub trait Varyings<S: Simd>: Copy {
    /// How many floats or integers there are in one lane.
    const COMPONENTS: usize;

    /// The same shape with a [`Field`] in place of each value, for [`Fragments::get`](crate::Fragments::get).
    type Fields: Copy;

    /// The fields of varyings whose components start at `first`.
    fn fields(first: usize) -> Self::Fields;

    /// Writes each field in turn.
    fn write(self, writer: &mut VaryingWriter<'_>);

    /// Reads the fields in the same order.
    fn read(reader: &mut VaryingReader<'_, S>) -> Self;
}

/// Names one of a shader's varyings.
#[derive(Clone, Copy, Debug)]
pub struct Field<T> {
    pub(super) first: usize,
    value: PhantomData<T>,
}

/// For varyings that are read whole.
macro_rules! one_field {
    () => {
        type Fields = Field<Self>;

        #[inline(always)]
        fn fields(first: usize) -> Field<Self> {
            Field { first, value: PhantomData }
        }
    };
}

/// Takes the varyings of one corner.
#[derive(Debug)]
pub struct VaryingWriter<'a> {
    pub(super) table: &'a mut Table,
    pub(super) corner: usize,
    pub(super) next: usize,
}

/// Gives the varyings of fragments, or their derivatives.
#[derive(Clone, Copy, Debug)]
pub struct VaryingReader<'a, S: Simd> {
    pub(super) table: &'a [[Row; 3]],
    pub(super) picker: Picker<S>,
    /// How much the change to the second and the third corner counts.
    pub(super) weights: Vec2s<S>,
    pub(super) is_derivative: bool,
    pub(super) is_flat: bool,
    pub(super) next: usize,
}

/// Varyings that keep the value of the primitive's first vertex. Integers can pass only this way.
#[derive(Clone, Copy, Debug)]
pub struct Flat<T>(pub T);

impl<S: Simd> Varyings<S> for F32s<S> {
    const COMPONENTS: usize = 1;
    one_field!();

    #[inline(always)]
    fn write(self, writer: &mut VaryingWriter<'_>) {
        writer.table[writer.next][writer.corner] = Row::of(self);
        writer.next += 1;
    }

    #[inline(always)]
    fn read(reader: &mut VaryingReader<'_, S>) -> Self {
        let ([first, to_second, to_third], picker) = (&reader.table[reader.next], reader.picker);
        reader.next += 1;
        let base = if reader.is_derivative { Self::splat(picker.simd(), 0.0) } else { picker.pick(first) };
        if reader.is_flat {
            return base;
        }
        let Vec2s { x, y } = reader.weights;
        separately!(picker.simd(), picker.pick(to_second).mul_add(x, picker.pick(to_third).mul_add(y, base)))
    }
}

macro_rules! flat {
    ($Lanes:ident: $Floats:ident, |$value:ident| $to_floats:expr, $from_floats:expr) => {
        impl<S: Simd> Varyings<S> for Flat<$Lanes<S>> {
            const COMPONENTS: usize = <$Floats<S> as Varyings<S>>::COMPONENTS;
            one_field!();

            #[inline(always)]
            fn write(self, writer: &mut VaryingWriter<'_>) {
                let $value = self.0;
                <$Floats<S> as Varyings<S>>::write($to_floats, writer);
            }

            #[inline(always)]
            fn read(reader: &mut VaryingReader<'_, S>) -> Self {
                reader.is_flat = true;
                let $value = <$Floats<S> as Varyings<S>>::read(reader);
                reader.is_flat = false;
                Self($from_floats)
            }
        }
    };
}

flat!(U32s: F32s, |value| value.bitcast(), value.bitcast());
flat!(I32s: F32s, |value| value.bitcast(), value.bitcast());
flat!(F32s: F32s, |value| value, value);
flat!(Vec2s: Vec2s, |value| value, value);
flat!(Vec3s: Vec3s, |value| value, value);
flat!(Vec4s: Vec4s, |value| value, value);

/// Declares a struct of varyings, with one type parameter for the vector level.
///
/// ```
/// use rastrum_raster::prelude::*;
///
/// varyings! {
///     /// What a lit, textured surface needs.
///     pub struct Surface<S> {
///         uv: Vec2s<S>,
///         normal: Vec3s<S>,
///         material: Flat<U32s<S>>,
///     }
/// }
/// ```
#[macro_export]
macro_rules! varyings {
    ($(#[$meta:meta])* $vis:vis struct $Name:ident<$S:ident> {
        $($(#[$field_meta:meta])* $field_vis:vis $field:ident: $Field:ty),+ $(,)?
    }) => {
        $(#[$meta])*
        #[derive(Clone, Copy)]
        $vis struct $Name<$S: $crate::math::lanes::Simd> {
            $($(#[$field_meta])* $field_vis $field: $Field),+
        }

        const _: () = {
            #[derive(Clone, Copy)]
            #[allow(missing_docs, dead_code)]
            $vis struct Fields<$S: $crate::math::lanes::Simd> {
                $($field_vis $field: <$Field as $crate::Varyings<$S>>::Fields),+
            }

            $crate::varyings!(@implement [$S] $Name<$S> { $($field: $Field),+ }
                type Fields = Fields<$S>;

                #[inline(always)]
                fn fields(first: usize) -> Fields<$S> {
                    let mut end = first;
                    Fields { $($field: {
                        let start = end;
                        end += <$Field as $crate::Varyings<$S>>::COMPONENTS;
                        let _ = end;
                        <$Field as $crate::Varyings<$S>>::fields(start)
                    }),+ }
                }
            );
        };
    };
    (@implement [$S:ident] $Type:ty { $($field:ident: $Field:ty),+ } $($fields:tt)+) => {
        impl<$S: $crate::math::lanes::Simd> $crate::Varyings<$S> for $Type {
            const COMPONENTS: usize = 0 $(+ <$Field as $crate::Varyings<$S>>::COMPONENTS)+;
            $($fields)+

            #[inline(always)]
            fn write(self, writer: &mut $crate::VaryingWriter<'_>) {
                $(<$Field as $crate::Varyings<$S>>::write(self.$field, writer);)+
            }

            #[inline(always)]
            fn read(reader: &mut $crate::VaryingReader<'_, $S>) -> Self {
                Self { $($field: <$Field as $crate::Varyings<$S>>::read(reader)),+ }
            }
        }
    };
}

varyings!(@implement [S] Vec2s<S> { x: F32s<S>, y: F32s<S> } one_field!(););
varyings!(@implement [S] Vec3s<S> { x: F32s<S>, y: F32s<S>, z: F32s<S> } one_field!(););
varyings!(@implement [S] Vec4s<S> { x: F32s<S>, y: F32s<S>, z: F32s<S>, w: F32s<S> } one_field!(););

impl<S: Simd> Varyings<S> for () {
    const COMPONENTS: usize = 0;
    one_field!();

    #[inline(always)]
    fn write(self, _: &mut VaryingWriter<'_>) {}

    #[inline(always)]
    fn read(_: &mut VaryingReader<'_, S>) {}
}

macro_rules! tuple {
    ($($T:ident $position:tt)+) => {
        impl<S: Simd, $($T: Varyings<S>),+> Varyings<S> for ($($T,)+) {
            const COMPONENTS: usize = 0 $(+ $T::COMPONENTS)+;
            type Fields = ($($T::Fields,)+);

            #[inline(always)]
            fn fields(first: usize) -> Self::Fields {
                let mut end = first;
                ($({
                    end += $T::COMPONENTS;
                    $T::fields(end - $T::COMPONENTS)
                },)+)
            }

            #[inline(always)]
            fn write(self, writer: &mut VaryingWriter<'_>) {
                $(self.$position.write(writer);)+
            }

            #[inline(always)]
            fn read(reader: &mut VaryingReader<'_, S>) -> Self {
                ($($T::read(reader),)+)
            }
        }
    };
}

tuple!(A 0 B 1);
tuple!(A 0 B 1 C 2);
tuple!(A 0 B 1 C 2 D 3);
tuple!(A 0 B 1 C 2 D 3 E 4);

impl<S: Simd, T: Varyings<S>, const N: usize> Varyings<S> for [T; N] {
    const COMPONENTS: usize = N * T::COMPONENTS;
    one_field!();

    #[inline(always)]
    fn write(self, writer: &mut VaryingWriter<'_>) {
        for item in self {
            item.write(writer);
        }
    }

    #[inline(always)]
    fn read(reader: &mut VaryingReader<'_, S>) -> Self {
        // `array::from_fn` would not be inlined, so the array starts as copies of a value that is then dropped.
        let mut items = [T::read(&mut VaryingReader { next: 0, ..*reader }); N];
        for item in &mut items {
            *item = T::read(reader);
        }
        items
    }
}
