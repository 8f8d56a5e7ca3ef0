//! Numbers and vectors that hold 16 values at once: one for each of 16 vertices or pixels.
//!
//! Every type takes the vector level `S` (AVX-512, AVX2, NEON and so on) as a parameter, so code is
//! written once and compiled for each. The level's instructions reach only as far as inlining does:
//! **mark every function and closure that handles lanes `#[inline(always)]`**. Without it the result
//! is the same, but several times slower.

mod functions;
mod gather;
mod operators;
mod packing;
mod row;
mod select;
mod shuffle;
mod vectors;

pub use fearless_simd::prelude::*;
pub use fearless_simd::{self, Level, dispatch};
pub use functions::LaneMath;
pub use gather::Gather;
#[doc(hidden)]
pub use gather::{Squares, gather_words, prefetch};
#[doc(hidden)]
pub use packing::{compress_into, expand_from};
pub use row::Row;
pub use select::Select;
#[doc(hidden)]
pub use shuffle::permute;
pub use vectors::{Vec2s, Vec3s, Vec4s};

/// How many values a lane type holds.
pub const LANES: usize = 16;

/// 16 floats.
pub type F32s<S> = fearless_simd::f32x16<S>;
/// 16 signed integers. Their arithmetic wraps.
pub type I32s<S> = fearless_simd::i32x16<S>;
/// 16 unsigned integers. Their arithmetic wraps.
pub type U32s<S> = fearless_simd::u32x16<S>;
/// 16 truth values, as comparisons give. [`Select::select`] takes the place of `if`.
pub type Mask<S> = fearless_simd::mask32x16<S>;

/// The numbers from 0 to 15.
#[inline(always)]
pub fn lane_numbers<S: Simd>(simd: S) -> U32s<S> {
    U32s::simd_from(simd, [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15])
}

/// A closure marked `#[inline(always)]`, for a `let`, where Rust does not allow the attribute itself.
#[macro_export]
macro_rules! inlined {
    ($($closure:tt)+) => {
        ::core::convert::identity(#[inline(always)] $($closure)+)
    };
}

/// Compiles a block, given the vector level `simd`, as a function of its own with that level's instructions.
///
/// The compiler optimises that function once, and then inlines it only where that pays. What is inlined
/// always is optimised only as a whole, in a time that grows with the square of its size: a large shader
/// compiles many times sooner if the bodies of its larger functions are wrapped in this.
#[macro_export]
macro_rules! separately {
    ($simd:expr, $body:expr $(,)?) => {
        $crate::lanes::Simd::vectorize(
            $simd,
            #[inline(always)]
            || $body,
        )
    };
}
