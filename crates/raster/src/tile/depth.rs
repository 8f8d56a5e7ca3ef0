//! The depth test.
//!
//! Floats from 0 to 1 are in the same order as their bits, so depths are held and compared as integers.
//! Every comparison then asks whether the difference lies in some range, and one code path serves them all.

use std::hint::select_unpredictable;

use rastrum_math::lanes::{Bytes, ExtractToken, F32s, I32s, Mask, Row, Select, Simd, SimdBase, SimdMask};

use rastrum_math::separately;

use crate::{CompareFunction, State, StencilState};

const FARTHEST: i32 = 1.0_f32.to_bits() as i32;

/// The bits of `depth`, clamped to 0..1.
#[inline(always)]
pub(super) fn depth_bits<S: Simd>(depth: F32s<S>) -> I32s<S> {
    depth.bitcast::<I32s<S>>().max(0).min(FARTHEST)
}

#[derive(Clone, Copy, Debug)]
pub(super) struct DepthTest {
    /// Moves the least difference that passes to `i32::MIN`.
    shift: i32,
    limit: i32,
    writes: bool,
    /// Whether a sample that fails goes on failing, whatever this same test writes meanwhile, and has no effect.
    fails_for_good: bool,
}

impl DepthTest {
    #[inline(always)]
    pub fn new(state: &State) -> Self {
        let passing = match state.depth_compare {
            CompareFunction::Never => [0, 0],
            CompareFunction::Less => [-FARTHEST, 0],
            CompareFunction::Equal => [0, 1],
            CompareFunction::LessEqual => [-FARTHEST, 1],
            CompareFunction::Greater => [1, FARTHEST + 1],
            // From 1 all the way round to just below 0.
            CompareFunction::NotEqual => [1, 0],
            CompareFunction::GreaterEqual => [0, FARTHEST + 1],
            CompareFunction::Always => [-FARTHEST, FARTHEST + 1],
        };
        let shift = i32::MIN.wrapping_sub(passing[0]);
        let fails_for_good = state.depth_compare != CompareFunction::NotEqual && state.stencil.is_none();
        Self { shift, limit: passing[1].wrapping_add(shift), writes: state.depth_write, fails_for_good }
    }

    /// Tests the `covered` samples, stores the depth of those that pass if it should, and returns them.
    #[inline(always)]
    pub fn apply<S: Simd>(self, covered: Mask<S>, depth: I32s<S>, stored: &mut Row) -> Mask<S> {
        let won = covered & self.passes(depth, stored);
        if self.writes {
            *stored = Row::of(won.select(depth, stored.i32s(depth.token())));
        }
        won
    }

    /// The same for one sample that is covered.
    #[inline(always)]
    pub fn apply_to_one(self, depth: f32, stored: &mut u32) -> bool {
        let depth = (depth.to_bits() as i32).clamp(0, FARTHEST);
        let has_won = depth.wrapping_add(self.shift).wrapping_sub(*stored as i32) < self.limit;
        *stored = select_unpredictable(has_won & self.writes, depth as u32, *stored);
        has_won
    }

    /// The same, after the `stencil` test against the samples' `values`, as bits. It is out of line, so that the loops which
    /// may call it are no slower without a stencil.
    #[inline(always)]
    pub fn apply_with_stencil<S: Simd>(
        self,
        stencil: &StencilState,
        is_front: bool,
        covered: Mask<S>,
        depth: I32s<S>,
        stored: &mut Row,
        values: &mut Row,
    ) -> u64 {
        #[inline(never)]
        fn out_of_line<S: Simd>(simd: S, work: impl FnOnce() -> u64) -> u64 {
            separately!(simd, work())
        }
        let (simd, covered, depth) = (depth.token(), covered.to_bitmask(), Row::of(depth));
        out_of_line(
            simd,
            #[inline(always)]
            || {
                let (covered, depth) = (Mask::from_bitmask(simd, covered), depth.i32s(simd));
                let passed = stencil.apply(is_front, covered, self.passes(depth, stored), values);
                self.apply(passed, depth, stored).to_bitmask()
            },
        )
    }

    /// The samples that may still pass once the fragments queued before them have been written.
    #[inline(always)]
    pub fn may_pass<S: Simd>(self, depth: I32s<S>, stored: &Row) -> Mask<S> {
        if self.fails_for_good { self.passes(depth, stored) } else { Mask::splat(depth.token(), true) }
    }

    #[inline(always)]
    fn passes<S: Simd>(self, depth: I32s<S>, stored: &Row) -> Mask<S> {
        (depth + self.shift - stored.i32s(depth.token())).simd_lt(self.limit)
    }
}
