//! Finds the samples that shapes cover, a block of 4x4 pixels at a time.
//!
//! A stamp is 4x4 blocks, one to a lane. Testing a stamp lists the blocks that a shape may touch, and one flat
//! loop then works through the list for many shapes. So shapes of all sizes take the same path, and its
//! branches do not depend on their outlines.

use rastrum_math::glam::IVec2;
use rastrum_math::lanes::{
    Bytes, F32s, I32s, LANES, Mask, Row, Simd, SimdBase, SimdFloat, SimdInt, SimdMask, compress_into,
    lane_numbers,
};
use rastrum_math::{inlined, separately};

use super::depth::depth_bits;
use super::setup::Setup;
use crate::geometry::{Shapes, set_bits};
use crate::plan::{PrimitiveKind, Rect, Run};

/// How many stamps are tested before their blocks are visited.
const STAMPS: usize = 16;

/// The column and the row of each lane, in a block or a stamp.
#[inline(always)]
pub(super) fn grid<S: Simd>(simd: S) -> [I32s<S>; 2] {
    let numbers: I32s<S> = lane_numbers(simd).bitcast();
    [numbers & 3, numbers >> 2]
}

/// What depth gains over so many steps along x and y. A sample's depth is [`Setup::depths`] plus this within its block,
/// and then plus four times this from block to block: always in that order, so that it is always the same.
#[inline(always)]
pub(super) fn depth_gain<S: Simd>([x, y]: [I32s<S>; 2], [step_x, step_y]: [F32s<S>; 2]) -> F32s<S> {
    x.to_float::<F32s<S>>().mul_add(step_x, y.to_float::<F32s<S>>() * step_y)
}

/// The function of each of up to four edges and then depth, each for 16 shapes or stamps.
type Functions = [[Row; 16]; 5];
const DEPTH: usize = 4;

#[derive(Debug)]
pub(super) struct Stamps {
    setup: Setup,
    /// For each sample, the functions across each shape's first block.
    first_blocks: [Functions; 4],
    /// For each stamp, what the functions gain from its shape's first block to each of its own.
    gains: Functions,
    /// Each is three bytes: the block, its place among the gains, and its shape's lane.
    list: [u32; (STAMPS + 1) * LANES],
    origin: IVec2,
    /// For each column of blocks and for each row: negative in the lanes that the draw may not touch.
    /// `None` if no block is cut.
    outside: Option<[[Row; 16]; 2]>,
}

impl Default for Stamps {
    fn default() -> Self {
        Self {
            setup: Setup::default(),
            first_blocks: Default::default(),
            gains: Default::default(),
            list: [0; (STAMPS + 1) * LANES],
            origin: IVec2::ZERO,
            outside: None,
        }
    }
}

impl Stamps {
    /// Keeps what follows to the pixels of `rect`, in the tile at `origin`.
    #[inline(always)]
    pub fn set_window<S: Simd>(&mut self, simd: S, rect: Rect, origin: IVec2) {
        let (first, last) = (rect.first - origin, rect.last - origin);
        (self.origin, self.outside) = (origin, None);
        if (first | (last + 1)) & 3 != IVec2::ZERO {
            let outside = self.outside.insert(Default::default());
            for (axis, pixels) in grid(simd).into_iter().enumerate() {
                // Shapes never reach the blocks that lie wholly outside.
                for block in [first[axis] >> 2, last[axis] >> 2] {
                    let pixels = pixels + 4 * block;
                    outside[axis][block as usize % 16] =
                        Row::of((pixels - first[axis]) | (last[axis] - pixels));
                }
            }
        }
    }

    /// Sets up `shapes`, for this or another way of finding their samples.
    #[inline(always)]
    pub fn set_up<S: Simd, const N: usize>(&mut self, simd: S, run: &Run, shapes: &Shapes) -> &Setup {
        let edges = if run.plan.kind == PrimitiveKind::Triangle { 3 } else { 4 };
        self.setup.fill::<S, N>(simd, shapes, edges, self.origin, &run.draw.state);
        &self.setup
    }

    /// Calls `visit` with the lane, block, covered samples and depths of each block that each shape may touch,
    /// shape by shape.
    #[inline(always)]
    pub fn cover<S: Simd, const N: usize>(
        &mut self,
        simd: S,
        run: &Run,
        shapes: &Shapes,
        mut visit: impl FnMut(u32, u8, [Mask<S>; N], [I32s<S>; N]),
    ) {
        let is_triangle = run.plan.kind == PrimitiveKind::Triangle;
        self.set_up::<S, N>(simd, run, shapes);
        let mut remaining = shapes.live;
        while remaining != 0 {
            let len = match is_triangle {
                true => self.list_blocks::<S, N, 3>(simd, &mut remaining),
                false => self.list_blocks::<S, N, 4>(simd, &mut remaining),
            };
            let gains: &[[u32; STAMPS * LANES]; 5] = bytemuck::cast_ref(&self.gains);
            for entry in &self.list[..len] {
                let (block, place, lane) = (*entry as u8, usize::from((entry >> 8) as u8), entry >> 16 & 15);
                let (mut covered, mut depths) = ([Mask::splat(simd, false); N], [I32s::splat(simd, 0); N]);
                for (sample, functions) in self.first_blocks[..N].iter().enumerate() {
                    let edge =
                        inlined!(|edge: usize| functions[edge][lane as usize].i32s(simd)
                            + gains[edge][place] as i32);
                    let mut signs = edge(0) | edge(1) | edge(2);
                    if !is_triangle {
                        signs |= edge(3);
                    }
                    if let Some([columns, rows]) = &self.outside {
                        signs |= columns[usize::from(block % 16)].i32s(simd)
                            | rows[usize::from(block / 16)].i32s(simd);
                    }
                    covered[sample] = signs.simd_gt(-1);
                    depths[sample] = depth_bits(
                        functions[DEPTH][lane as usize].f32s(simd) + f32::from_bits(gains[DEPTH][place]),
                    );
                }
                visit(lane, block, covered, depths);
            }
        }
    }

    /// Lists the blocks of as many of the `remaining` shapes as there is room for, and tells how many they are.
    #[inline(never)]
    fn list_blocks<S: Simd, const N: usize, const E: usize>(
        &mut self,
        simd: S,
        remaining: &mut u16,
    ) -> usize {
        separately!(simd, {
            let (setup, [x, y]) = (&self.setup, grid(simd));
            let entries = x + (y << 4) + (lane_numbers(simd).bitcast::<I32s<S>>() << 8);
            let (mut len, mut stamp) = (0, 0);
            for lane in set_bits((*remaining).into()).map(|lane| lane % LANES) {
                let [left, top] = [setup.first_block[0].i32(lane), setup.first_block[1].i32(lane)];
                let [columns, rows] =
                    [setup.last_block[0].i32(lane) + 1 - left, setup.last_block[1].i32(lane) + 1 - top];
                if stamp + ((columns + 3) >> 2) as usize * ((rows + 3) >> 2) as usize > STAMPS {
                    *remaining &= u16::MAX << lane;
                    return len;
                }
                // The same pattern gives the gains across a block and, four times as large, across a stamp.
                let gains_at = inlined!(|x: I32s<S>, y: I32s<S>| {
                    let mut gains = [x; E];
                    for (gain, [step_x, step_y]) in gains.iter_mut().zip(&setup.steps) {
                        *gain = x * step_x.i32(lane) + y * step_y.i32(lane);
                    }
                    gains
                });
                let [step_x, step_y] = &setup.depth_steps;
                let depth_steps = [F32s::splat(simd, step_x.f32(lane)), F32s::splat(simd, step_y.f32(lane))];
                let (mut gains, depth) = (gains_at(x, y), depth_gain([x, y], depth_steps));
                for (sample, functions) in self.first_blocks[..N].iter_mut().enumerate() {
                    for edge in 0..E {
                        functions[edge][lane] = Row::of(gains[edge] + setup.edges[edge][sample].i32(lane));
                    }
                    functions[DEPTH][lane] = Row::of(depth + setup.depths[sample].f32(lane));
                }

                let (mut column, mut row) = (0, 0);
                loop {
                    let mut signs = (columns - 1 - column - x) | (rows - 1 - row - y);
                    for (edge, &gain) in gains.iter().enumerate() {
                        self.gains[edge][stamp % STAMPS] = Row::of(gain << 2);
                        signs |= (gain << 2) + setup.peaks[edge].i32(lane);
                    }
                    self.gains[DEPTH][stamp % STAMPS] =
                        Row::of(depth_gain([x + column, y + (top + row)], depth_steps) * 4.0);
                    let (reached, first) = (
                        signs.simd_gt(-1).to_bitmask() as u16,
                        (lane << 16 | stamp << 12) as i32 + (top + row) * 16 + left + column,
                    );
                    compress_into((entries + first).bitcast(), reached, &mut self.list[len..]);
                    (len, stamp) = (len + reached.count_ones() as usize, stamp + 1);

                    (column, row) = if column + 4 < columns { (column + 4, row) } else { (0, row + 4) };
                    if row >= rows {
                        break;
                    }
                    gains = gains_at(x + column, y + row);
                }
            }
            *remaining = 0;
            len
        })
    }
}
