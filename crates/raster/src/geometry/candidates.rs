//! Lists the primitives of a run that its shader's bounds do not rule out.

use std::ops::Range;

use rastrum_math::glam::IVec2;
use rastrum_math::inlined;
use rastrum_math::lanes::{LANES, Mask, Row, Simd, SimdBase, SimdFloat, SimdMask, U32s, Vec2s, lane_numbers};

use super::{SUBPIXEL_BITS, fetch, sample_offsets, set_bits};
use crate::CLUSTER;
use crate::plan::{Plan, PrimitiveKind, Run};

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
    bounds: [[Row; 2]; 3],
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

/// A bit for each of the [`GroupBounds`](crate::GroupBounds) that may hold a sample, once corners have snapped.
#[inline(always)]
fn holds_a_sample<S: Simd>(simd: S, plan: &Plan, [center, axis, reach]: &[[Row; 2]; 3]) -> u64 {
    let pixels = inlined!(|[x, y]: &[Row; 2]| Vec2s::new(x.f32s(simd), y.f32s(simd)) * plan.scale.truncate());
    let (center, axis, reach) = (pixels(center), pixels(axis), pixels(reach).abs() + SNAPPING);
    let (extent, thickness) = (axis.abs() + reach, axis.y.abs().mul_add(reach.x, axis.x.abs() * reach.y));
    let mut misses = Mask::splat(simd, true);
    for &sample in sample_offsets(plan.samples.count()) {
        let place = center + (plan.offset.truncate() - IVec2::from(sample).as_vec2() * SUBPIXEL);
        let gap = place - Vec2s::new(place.x.round_ties_even(), place.y.round_ties_even());
        // Three axes may separate them from the nearest sample. Larger bounds than a pixel may hold another.
        let is_beside = gap.x.mul_sub(axis.y, gap.y * axis.x).abs().simd_gt(thickness);
        let is_small = extent.x.simd_lt(1.0 - gap.x.abs()) & extent.y.simd_lt(1.0 - gap.y.abs());
        misses &= gap.x.abs().simd_gt(extent.x) | gap.y.abs().simd_gt(extent.y) | (is_beside & is_small);
    }
    (!misses).to_bitmask()
}
