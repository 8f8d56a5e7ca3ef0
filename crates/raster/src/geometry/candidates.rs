//! Lists the primitives of a run that its shader's bounds do not rule out.

use std::ops::Range;

use rastrum_math::inlined;
use rastrum_math::lanes::{F32s, LANES, Mask, Row, Simd, SimdBase, SimdFloat, SimdMask, U32s, lane_numbers};

use super::{SUBPIXEL_BITS, fetch, sample_offsets, set_bits};
use crate::CLUSTER;
use crate::plan::{Plan, PrimitiveKind, Run};
use crate::shader::GroupBounds;

/// The triangles of each of a cluster's bounds.
const GROUP: usize = CLUSTER / LANES;
const SUBPIXEL: f32 = 1.0 / (1 << SUBPIXEL_BITS) as f32;

/// More than snapping and rounding move a corner, in pixels.
const SNAPPING: f32 = 1.5 * SUBPIXEL;

/// Primitive numbers, from one cluster or from the remains of several.
#[derive(Debug)]
pub(super) struct Candidates {
    numbers: [u32; 2 * CLUSTER + LANES],
    len: usize,
    bounds: GroupBounds,
}

impl Default for Candidates {
    fn default() -> Self {
        Self { numbers: [0; _], len: 0, bounds: Default::default() }
    }
}

impl Candidates {
    /// Moves on through `numbers`, which belong to `run`, until it has enough to fill the lanes. Tells how many to
    /// take, which is 0 only at their end.
    #[inline(always)]
    pub fn advance<S: Simd>(&mut self, simd: S, run: &Run, numbers: &mut Range<u32>) -> usize {
        self.numbers.copy_within(CLUSTER..self.len.max(CLUSTER), 0);
        self.len = self.len.saturating_sub(CLUSTER);
        let (program, kind) = (&*run.draw.program, run.plan.kind);
        while self.len < CLUSTER && numbers.start < numbers.end {
            let (first, offset) = (numbers.start, (numbers.start - run.start) as usize);
            let count = numbers.len().min(CLUSTER - offset % CLUSTER);
            numbers.start += count as u32;
            let cluster = offset / if kind == PrimitiveKind::Edge { 3 * CLUSTER } else { CLUSTER };
            if !program.may_see(cluster, run.instance) {
                continue;
            }
            let mut add = inlined!(|start: usize, count: usize| {
                (lane_numbers(simd) + (first + start as u32))
                    .store_slice(&mut self.numbers[self.len..][..LANES]);
                self.len += count;
            });
            if (kind, count) == (PrimitiveKind::Triangle, CLUSTER)
                && program.cluster_bounds(simd.level(), cluster, run.instance, &mut self.bounds)
            {
                for group in set_bits(holds_a_sample(simd, run.plan, &self.bounds)) {
                    fetch::prefetch_indices(run, offset + group * GROUP);
                    add(group * GROUP, GROUP);
                }
            } else {
                for start in (0..count).step_by(LANES) {
                    add(start, LANES.min(count - start));
                }
            }
        }
        self.len.min(CLUSTER)
    }

    /// 16 of the numbers.
    #[inline(always)]
    pub fn lanes<S: Simd>(&self, simd: S, offset: usize) -> U32s<S> {
        U32s::from_slice(simd, &self.numbers[offset..][..LANES])
    }

    pub fn clear(&mut self) {
        self.len = 0;
    }
}

/// A bit for each of `bounds` that may hold a sample, once corners have snapped.
#[inline(always)]
fn holds_a_sample<S: Simd>(simd: S, plan: &Plan, [least, most]: &GroupBounds) -> u64 {
    let mut misses = Mask::splat(simd, true);
    for sample in sample_offsets(plan.samples.count()) {
        let is_between = inlined!(|axis: usize| {
            let offset = plan.offset[axis] - sample[axis] as f32 * SUBPIXEL;
            let pixels =
                inlined!(|side: &Row| -> F32s<S> { side.f32s(simd).mul_add(plan.scale[axis], offset) });
            // The picture's y runs down.
            let (first, last) = if axis == 0 { (&least[0], &most[0]) } else { (&most[1], &least[1]) };
            (pixels(first) - SNAPPING).ceil().simd_gt(pixels(last) + SNAPPING)
        });
        misses &= is_between(0) | is_between(1);
    }
    (!misses).to_bitmask()
}
