//! Lanes at rest.

use bytemuck::{Pod, Zeroable};

use super::{Bytes, F32s, I32s, LANES, Simd, SimdFrom, U32s};

/// 16 words in one cache line: lanes of any type, in a form that does not depend on the vector level.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Row(pub [u32; LANES]);

impl Row {
    /// The bits of `lanes`.
    #[inline(always)]
    pub fn of<S: Simd>(lanes: impl Bytes<Bytes = fearless_simd::u8x64<S>>) -> Self {
        Self(lanes.bitcast::<U32s<S>>().into())
    }

    /// The words as unsigned integers.
    #[inline(always)]
    pub fn u32s<S: Simd>(&self, simd: S) -> U32s<S> {
        U32s::simd_from(simd, self.0)
    }

    /// The words as signed integers.
    #[inline(always)]
    pub fn i32s<S: Simd>(&self, simd: S) -> I32s<S> {
        self.u32s(simd).bitcast()
    }

    /// The words as floats.
    #[inline(always)]
    pub fn f32s<S: Simd>(&self, simd: S) -> F32s<S> {
        self.u32s(simd).bitcast()
    }

    /// One word as a signed integer.
    #[inline(always)]
    pub fn i32(&self, lane: usize) -> i32 {
        self.0[lane % LANES] as i32
    }

    /// One word as a float.
    #[inline(always)]
    pub fn f32(&self, lane: usize) -> f32 {
        f32::from_bits(self.0[lane % LANES])
    }
}
