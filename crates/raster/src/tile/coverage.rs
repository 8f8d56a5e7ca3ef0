//! Finds the samples that shapes cover, a block of 4x4 pixels at a time.
//!
//! A sample is inside where the function of each edge is not negative (Pineda, 1988). Corners lie on the
//! subpixel grid and the functions are integers, so the answer is exact, and the top-left rule gives a
//! sample on a shared edge to one side alone.

use rastrum_math::glam::IVec2;
use rastrum_math::lanes::{
    Bytes, ExtractToken, F32s, I32s, Mask, Row, Select, Simd, SimdBase, SimdFloat, SimdInt, SimdMask,
    lane_numbers,
};
use rastrum_math::separately;

use super::depth::depth_bits;
use super::interpolants::Gradients;
use crate::DepthBias;
use crate::geometry::{SUBPIXEL_BITS, Shapes, sample_offsets, set_bits, wide_dot};
use crate::plan::{Figure, Rect, Run};

/// A bit for each block of a tile.
pub(super) type Touched = [u64; 4];

/// From this many blocks wide, it pays to find where each row of a shape starts and ends.
const WIDE: i32 = 4;

/// The column and the row of each lane in a block.
#[inline(always)]
pub(super) fn block_pixels<S: Simd>(simd: S) -> [I32s<S>; 2] {
    let numbers: I32s<S> = lane_numbers(simd).bitcast();
    [numbers & 3, numbers >> 2]
}

/// The pixels of a tile that a draw may touch.
pub(super) struct Window {
    origin: IVec2,
    /// For each column of blocks and for each row: negative in the lanes that are outside.
    outside: [[Row; 16]; 2],
}

impl Window {
    #[inline(always)]
    pub fn new<S: Simd>(simd: S, rect: Rect, origin: IVec2) -> Self {
        let (first, last, mut outside) = (rect.first - origin, rect.last - origin, [[Row::default(); 16]; 2]);
        for (axis, pixels) in block_pixels(simd).into_iter().enumerate() {
            // Shapes never reach the blocks that lie wholly outside.
            for block in [first[axis] >> 2, last[axis] >> 2] {
                let pixels = pixels + 4 * block;
                outside[axis][block as usize % 16] = Row::of((pixels - first[axis]) | (last[axis] - pixels));
            }
        }
        Self { origin, outside }
    }
}

/// What walking over 16 shapes with `E` edges needs. Values are those at the first pixel of each one's first block.
struct Setup<const N: usize, const E: usize> {
    first_block: [Row; 2],
    last_block: [Row; 2],
    /// For each edge: its function at each sample, and its steps to the next pixel along x and y.
    edges: [[Row; N]; E],
    steps: [[Row; 2]; E],
    depths: [Row; N],
    depth_steps: [Row; 2],
}

impl<const N: usize, const E: usize> Setup<N, E> {
    #[inline(always)]
    fn new<S: Simd>(simd: S, shapes: &Shapes, origin: IVec2, bias: DepthBias) -> Self {
        let empty = Row::default();
        let mut setup = Self {
            first_block: [empty; 2],
            last_block: [empty; 2],
            edges: [[empty; N]; E],
            steps: [[empty; 2]; E],
            depths: [empty; N],
            depth_steps: [empty; 2],
        };
        // In subpixels from the first block's corner.
        let mut corners = [[I32s::splat(simd, 0); 2]; 4];
        for (axis, [a, b, c]) in [&shapes.x, &shapes.y].into_iter().enumerate() {
            let first = shapes.first[axis].i32s(simd);
            setup.first_block[axis] = Row::of((first - origin[axis]) >> 2);
            setup.last_block[axis] = Row::of((shapes.last[axis].i32s(simd) - origin[axis]) >> 2);
            let start = (first & !3) << SUBPIXEL_BITS;
            let [a, b, c] = [a.i32s(simd) - start, b.i32s(simd) - start, c.i32s(simd) - start];
            [corners[0][axis], corners[1][axis], corners[2][axis], corners[3][axis]] = [a, b, c, a - b + c];
        }

        let is_reversed = shapes.area.f32s(simd).simd_lt(0.0);
        for edge in 0..E {
            let (from, to) = (corners[edge], corners[(edge + 1) % E]);
            let (step_x, step_y) = (from[1] - to[1], to[0] - from[0]);
            let steps = [is_reversed.select(-step_x, step_x), is_reversed.select(-step_y, step_y)];
            setup.steps[edge] = [Row::of(steps[0]), Row::of(steps[1])];
            for (sample, [x, y]) in sample_offsets(N).iter().enumerate() {
                setup.edges[edge][sample] = Row::of(edge_function(steps, [*x - from[0], *y - from[1]]));
            }
        }

        let depths = [shapes.depth[0].f32s(simd), shapes.depth[1].f32s(simd), shapes.depth[2].f32s(simd)];
        let steps = Gradients::new(simd, shapes).of(depths);
        let base = if bias == DepthBias::default() {
            depths[0]
        } else {
            depths[0] + depth_offset(bias, depths, steps)
        };
        setup.depth_steps = [Row::of(steps[0]), Row::of(steps[1])];
        for (sample, [x, y]) in sample_offsets(N).iter().enumerate() {
            let [x, y]: [F32s<S>; 2] = [(*x - corners[0][0]).to_float(), (*y - corners[0][1]).to_float()];
            setup.depths[sample] = Row::of(steps[0].mul_add(x, steps[1] * y).mul_add(1.0 / 256.0, base));
        }
        setup
    }
}

/// An edge's function at a sample that lies `offset` subpixels from its start.
///
/// From one pixel to the next the true function grows by 256 times `steps`, so dividing it by 256 and
/// rounding down keeps every sign. An edge too far away to cross the tile gets just some large value.
#[inline(always)]
fn edge_function<S: Simd>(steps: [I32s<S>; 2], offset: [I32s<S>; 2]) -> I32s<S> {
    separately!(steps[0].token(), {
        let pixels = [(offset[0] + 128) >> SUBPIXEL_BITS, (offset[1] + 128) >> SUBPIXEL_BITS];
        let rest = steps[0] * (offset[0] - (pixels[0] << SUBPIXEL_BITS))
            + steps[1] * (offset[1] - (pixels[1] << SUBPIXEL_BITS));
        let is_top_or_left = steps[0].simd_gt(0) | (steps[0].simd_eq(0) & steps[1].simd_gt(0));
        let rest = is_top_or_left.select(rest, rest - 1) >> SUBPIXEL_BITS;
        let (fits, exact, estimate) = wide_dot(steps, pixels);
        fits.select(exact + rest, estimate.max(-1e9).min(1e9).to_int())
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

/// Calls `visit` with the lane, block, covered samples and depths of each block that each shape may touch,
/// shape by shape. Returns the blocks for which it returned true.
#[inline(always)]
pub(super) fn cover<S: Simd, const N: usize>(
    simd: S,
    run: &Run,
    shapes: &Shapes,
    window: &Window,
    visit: impl FnMut(u32, u8, [Mask<S>; N], [I32s<S>; N]) -> bool,
) -> Touched {
    let bias = run.draw.state.depth_bias;
    if run.plan.figure == Figure::Triangle {
        walk(simd, &Setup::<N, 3>::new(simd, shapes, window.origin, bias), shapes.live, window, visit)
    } else {
        walk(simd, &Setup::<N, 4>::new(simd, shapes, window.origin, bias), shapes.live, window, visit)
    }
}

#[inline(always)]
fn walk<S: Simd, const N: usize, const E: usize>(
    simd: S,
    setup: &Setup<N, E>,
    live: u16,
    window: &Window,
    mut visit: impl FnMut(u32, u8, [Mask<S>; N], [I32s<S>; N]) -> bool,
) -> Touched {
    let [pixel_x, pixel_y] = block_pixels(simd);
    let (zero, mut touched) = (I32s::splat(simd, 0), [0_u16; 16]);
    for lane in set_bits(live.into()) {
        let [left, top] = [setup.first_block[0].i32(lane), setup.first_block[1].i32(lane)];
        let [right, bottom] = [setup.last_block[0].i32(lane), setup.last_block[1].i32(lane)];
        // What each edge's function gains from the first block's first pixel to each pixel of the row's first block.
        let (mut row_gains, mut steps) = ([zero; E], [[zero; 2]; E]);
        for edge in 0..E {
            let [step_x, step_y] =
                [zero + setup.steps[edge][0].i32(lane), zero + setup.steps[edge][1].i32(lane)];
            row_gains[edge] = step_x * pixel_x + step_y * pixel_y;
            steps[edge] = [step_x << 2, step_y << 2];
        }
        let depth_steps = [setup.depth_steps[0].f32(lane), setup.depth_steps[1].f32(lane)];
        let mut y: F32s<S> = pixel_y.to_float();

        for row in top..bottom + 1 {
            let (mut gains, mut x, mut columns) = (row_gains, pixel_x.to_float::<F32s<S>>(), left..right + 1);
            if right - left >= WIDE {
                let reached =
                    setup.reached_blocks(simd, lane, row - top) & (u32::MAX >> (31 - (right - left)));
                let skipped = reached.trailing_zeros() as i32;
                columns = left + skipped..left + 32 - reached.leading_zeros() as i32;
                for edge in 0..E {
                    gains[edge] += steps[edge][0] * skipped;
                }
                x += (4 * skipped) as f32;
            }
            let (outside_row, row_depth) =
                (window.outside[1][row as usize % 16].i32s(simd), y * depth_steps[1]);
            let mut visited = 0;
            for column in columns {
                let outside = outside_row | window.outside[0][column as usize % 16].i32s(simd);
                let depth_gain = x.mul_add(depth_steps[0], row_depth);
                let (mut covered, mut depths) = ([Mask::splat(simd, false); N], [zero; N]);
                for sample in 0..N {
                    let mut signs = outside;
                    for edge in 0..E {
                        signs |= gains[edge] + setup.edges[edge][sample].i32(lane);
                    }
                    covered[sample] = signs.simd_gt(-1);
                    depths[sample] = depth_bits(depth_gain + setup.depths[sample].f32(lane));
                }
                visited |=
                    u32::from(visit(lane as u32, (row * 16 + column) as u8, covered, depths)) << column;
                for edge in 0..E {
                    gains[edge] += steps[edge][0];
                }
                x += 4.0;
            }
            touched[row as usize % 16] |= visited as u16;
            for edge in 0..E {
                row_gains[edge] += steps[edge][1];
            }
            y += 4.0;
        }
    }
    bytemuck::cast(touched)
}

impl<const N: usize, const E: usize> Setup<N, E> {
    /// A bit for each block of a shape's `row` that no edge rules out. Both count from its first block.
    #[inline(always)]
    fn reached_blocks<S: Simd>(&self, simd: S, lane: usize, row: i32) -> u32 {
        let (columns, mut signs) = (lane_numbers(simd).bitcast::<I32s<S>>() << 2, I32s::splat(simd, 0));
        for edge in 0..E {
            let [step_x, step_y] = [self.steps[edge][0].i32(lane), self.steps[edge][1].i32(lane)];
            let mut best_sample = i32::MIN;
            for sample in &self.edges[edge] {
                best_sample = best_sample.max(sample.i32(lane));
            }
            signs |=
                columns * step_x + (best_sample + 3 * (step_x.max(0) + step_y.max(0)) + 4 * row * step_y);
        }
        signs.simd_gt(-1).to_bitmask() as u32
    }
}
