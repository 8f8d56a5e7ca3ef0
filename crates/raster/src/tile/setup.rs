//! The edge functions and depth planes of 16 shapes.
//!
//! A sample is inside where the function of each edge is not negative (Pineda, 1988). Corners lie on the
//! subpixel grid and the functions are integers, so the answer is exact, and the top-left rule gives a
//! sample on a shared edge to one side alone.

use rastrum_math::glam::IVec2;
use rastrum_math::lanes::{
    Bytes, ExtractToken, F32s, I32s, Mask, Row, Select, Simd, SimdBase, SimdFloat, SimdInt, SimdMask,
};
use rastrum_math::separately;

use super::interpolants::Gradients;
use crate::geometry::{SUBPIXEL_BITS, Shapes, sample_offsets, wide_dot};
use crate::{DepthBias, State};

/// More than rounding and snapping can set two copies of a face apart.
const BACK_FACE_BIAS: DepthBias = DepthBias { constant: 16.0, slope_scale: 1.0 / 64.0, clamp: 0.0 };

/// What walking over 16 shapes needs. Values are those at the first pixel of each one's first block.
#[derive(Debug, Default)]
pub(super) struct Setup {
    pub first_block: [Row; 2],
    pub last_block: [Row; 2],
    /// For each edge: its function at each sample, and its steps to the next pixel along x and y.
    pub edges: [[Row; 4]; 4],
    pub steps: [[Row; 2]; 4],
    /// For each edge: the most that its function is anywhere in the first block.
    pub peaks: [Row; 4],
    /// For each sample. These are at the tile's top, so that they round alike however the tile is split.
    pub depths: [Row; 4],
    pub depth_steps: [Row; 2],
}

impl Setup {
    /// Sets up shapes with this many `edges`, for `N` samples to a pixel of the tile at `origin`.
    #[inline(never)]
    pub fn fill<S: Simd, const N: usize>(
        &mut self,
        simd: S,
        shapes: &Shapes,
        edges: usize,
        origin: IVec2,
        state: &State,
    ) {
        separately!(simd, {
            // In subpixels from the first block's corner.
            let mut corners = [[I32s::splat(simd, 0); 2]; 4];
            for (axis, [a, b, c]) in [&shapes.x, &shapes.y].into_iter().enumerate() {
                let first = shapes.first[axis].i32s(simd);
                self.first_block[axis] = Row::of((first - origin[axis]) >> 2);
                self.last_block[axis] = Row::of((shapes.last[axis].i32s(simd) - origin[axis]) >> 2);
                let start = (first & !3) << SUBPIXEL_BITS;
                let [a, b, c] = [a.i32s(simd) - start, b.i32s(simd) - start, c.i32s(simd) - start];
                [corners[0][axis], corners[1][axis], corners[2][axis], corners[3][axis]] =
                    [a, b, c, a - b + c];
            }

            let is_reversed = shapes.area.f32s(simd).simd_lt(0.0);
            for edge in 0..edges.min(4) {
                let (from, to) = (corners[edge], corners[if edge + 1 == edges { 0 } else { (edge + 1) % 4 }]);
                let (step_x, step_y) = (from[1] - to[1], to[0] - from[0]);
                let steps = [is_reversed.select(-step_x, step_x), is_reversed.select(-step_y, step_y)];
                self.steps[edge] = [Row::of(steps[0]), Row::of(steps[1])];
                let mut best = I32s::splat(simd, i32::MIN);
                let (whole, rest) = edge_function(steps, [128 - from[0], 128 - from[1]]);
                for (sample, [x, y]) in sample_offsets(N).iter().enumerate() {
                    let value =
                        whole + ((rest + steps[0] * (x - 128) + steps[1] * (y - 128)) >> SUBPIXEL_BITS);
                    (self.edges[edge][sample], best) = (Row::of(value), best.max(value));
                }
                self.peaks[edge] = Row::of(best + (steps[0].max(0) + steps[1].max(0)) * 3);
            }

            let depths = [shapes.depth[0].f32s(simd), shapes.depth[1].f32s(simd), shapes.depth[2].f32s(simd)];
            let steps = Gradients::new(simd, shapes).of(depths);
            let mut base = depths[0];
            if state.depth_bias != DepthBias::default() {
                base += depth_offset(state.depth_bias, depths, steps);
            }
            if state.front_wins {
                let offset = depth_offset(BACK_FACE_BIAS, depths, steps)
                    * if state.is_reversed() { -1.0 } else { 1.0 };
                base += Mask::<S>::from_bitmask(simd, shapes.front.into()).select(0.0, offset);
            }
            self.depth_steps = [Row::of(steps[0]), Row::of(steps[1])];
            let from_top = shapes.y[0].i32s(simd) - (origin.y << SUBPIXEL_BITS);
            for (sample, [x, y]) in sample_offsets(N).iter().enumerate() {
                let [x, y]: [F32s<S>; 2] = [(*x - corners[0][0]).to_float(), (*y - from_top).to_float()];
                self.depths[sample] = Row::of(steps[0].mul_add(x, steps[1] * y).mul_add(1.0 / 256.0, base));
            }
        })
    }
}

/// An edge's function at a point that lies `offset` subpixels from its start, divided by 256, and what is left over.
///
/// From one pixel to the next the true function grows by 256 times `steps`, so dividing it by 256 and
/// rounding down keeps every sign. An edge too far away to cross the tile gets just some large value.
#[inline(always)]
fn edge_function<S: Simd>(steps: [I32s<S>; 2], offset: [I32s<S>; 2]) -> (I32s<S>, I32s<S>) {
    separately!(steps[0].token(), {
        let pixels = [(offset[0] + 128) >> SUBPIXEL_BITS, (offset[1] + 128) >> SUBPIXEL_BITS];
        let rest = steps[0] * (offset[0] - (pixels[0] << SUBPIXEL_BITS))
            + steps[1] * (offset[1] - (pixels[1] << SUBPIXEL_BITS));
        let is_top_or_left = steps[0].simd_gt(0) | (steps[0].simd_eq(0) & steps[1].simd_gt(0));
        let rest = is_top_or_left.select(rest, rest - 1);
        let (fits, exact, estimate) = wide_dot(steps, pixels);
        (
            fits.select(exact + (rest >> SUBPIXEL_BITS), estimate.max(-1e9).min(1e9).to_int::<I32s<S>>()),
            rest & 255,
        )
    })
}

#[inline(always)]
fn depth_offset<S: Simd>(bias: DepthBias, [a, b, c]: [F32s<S>; 3], steps: [F32s<S>; 2]) -> F32s<S> {
    let power_of_two: F32s<S> = (a.max(b).max(c).bitcast::<I32s<S>>() & 0x7f80_0000).bitcast();
    let offset = steps[0]
        .abs()
        .max(steps[1].abs())
        .mul_add(bias.slope_scale, power_of_two * (bias.constant * f32::EPSILON));
    match bias.clamp {
        clamp if clamp > 0.0 => offset.min(clamp),
        clamp if clamp < 0.0 => offset.max(clamp),
        _ => offset,
    }
}
