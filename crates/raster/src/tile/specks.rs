//! Finds the samples of shapes that span only a few pixels.
//!
//! A block is far larger than such a shape. So here each lane has a shape and not a pixel: all 16 walk their boxes
//! together, and only the samples that are covered are then visited, one at a time.

use rastrum_math::lanes::{Bytes, I32s, LANES, Mask, Row, Select, Simd, SimdBase, SimdMask, U32s};
use rastrum_math::{inlined, separately};

use super::coverage::depth_gain;
use super::setup::Setup;
use crate::geometry::{Shapes, set_bits};

/// With more pixels in a box, blocks are quicker.
const MOST_PIXELS: usize = 16;

#[derive(Debug, Default)]
pub(super) struct Specks {
    /// For each pixel of the boxes: its block times 16 plus its place there, and the two gains of its depth.
    pixels: [[Row; 3]; MOST_PIXELS],
    /// For each shape, a bit for each sample of each pixel.
    covered: [Row; 2],
}

/// The width and height of a box that holds that of each of `shapes`, if this way is the quicker one for them.
#[inline(always)]
pub(super) fn box_of<S: Simd, const N: usize>(simd: S, shapes: &Shapes) -> Option<[i32; 2]> {
    let live = Mask::from_bitmask(simd, shapes.live.into());
    let side = inlined!(|axis: usize| {
        let sides: I32s<S> = live.select(shapes.last[axis].i32s(simd) - shapes.first[axis].i32s(simd), 0);
        sides.reduce_max() + 1
    });
    let [width, height] = [side(0), side(1)];
    (width * height <= MOST_PIXELS as i32).then_some([width, height])
}

impl Specks {
    /// Calls `visit` with the lane, block, place in the block, sample and depth of each sample that each shape covers,
    /// shape by shape.
    #[inline(always)]
    pub fn cover<S: Simd, const N: usize>(
        &mut self,
        simd: S,
        shapes: &Shapes,
        setup: &Setup,
        size: [i32; 2],
        is_triangle: bool,
        mut visit: impl FnMut(u32, u8, usize, usize, f32),
    ) {
        let lanes = match is_triangle {
            true => self.walk::<S, N, 3>(simd, shapes, setup, size),
            false => self.walk::<S, N, 4>(simd, shapes, setup, size),
        };
        let [low, high] = &self.covered;
        for lane in set_bits(lanes.into()).map(|lane| lane % LANES) {
            for bit in set_bits(u64::from(low.0[lane]) | u64::from(high.0[lane]) << 32) {
                let ([place, within, between], sample) = (&self.pixels[bit / N % MOST_PIXELS], bit % N);
                let (place, depth) =
                    (place.0[lane], within.f32(lane) + setup.depths[sample].f32(lane) + between.f32(lane));
                visit(lane as u32, (place >> 4) as u8, place as usize % LANES, sample, depth);
            }
        }
    }

    /// Fills the lists, and gives a bit for each shape that covers a sample. They have `E` edges.
    #[inline(never)]
    fn walk<S: Simd, const N: usize, const E: usize>(
        &mut self,
        simd: S,
        shapes: &Shapes,
        setup: &Setup,
        [width, height]: [i32; 2],
    ) -> u16 {
        separately!(simd, {
            let rows = inlined!(|[x, y]: &[Row; 2]| [x.i32s(simd), y.i32s(simd)]);
            let (first, last, block) = (rows(&shapes.first), rows(&shapes.last), rows(&setup.first_block));
            let depth_steps = [setup.depth_steps[0].f32s(simd), setup.depth_steps[1].f32s(simd)];
            let (zero, mut nth) = (U32s::splat(simd, 0), 0);
            self.covered = Default::default();
            for row in 0..height {
                // From the first block's corner.
                let (mut x, y) = (first[0] & 3, (first[1] & 3) + row);
                let mut gains = [x; E];
                for (gain, steps) in gains.iter_mut().zip(&setup.steps) {
                    *gain = x * steps[0].i32s(simd) + y * steps[1].i32s(simd);
                }
                for column in 0..width {
                    let (outside, mut bits) =
                        ((last[0] - first[0] - column) | (last[1] - first[1] - row), zero);
                    for sample in 0..N {
                        let mut signs = outside;
                        for (gain, edge) in gains.iter().zip(&setup.edges) {
                            signs |= *gain + edge[sample].i32s(simd);
                        }
                        bits |= (!signs.bitcast::<U32s<S>>() >> 31) << sample as u32;
                    }
                    let word = &mut self.covered[nth * N / 32 % 2];
                    *word = Row::of(word.u32s(simd) | bits << (nth * N % 32) as u32);
                    let place = ((block[1] + (y >> 2)) << 8)
                        + ((block[0] + (x >> 2)) << 4)
                        + ((y & 3) << 2)
                        + (x & 3);
                    let (within, between) = (
                        depth_gain([x & 3, y & 3], depth_steps),
                        depth_gain([x >> 2, block[1] + (y >> 2)], depth_steps),
                    );
                    self.pixels[nth % MOST_PIXELS] =
                        [Row::of(place), Row::of(within), Row::of(between * 4.0)];
                    for (gain, steps) in gains.iter_mut().zip(&setup.steps) {
                        *gain += steps[0].i32s(simd);
                    }
                    (x, nth) = (x + 1, nth + 1);
                }
            }
            let any = self.covered[0].u32s(simd) | self.covered[1].u32s(simd);
            !any.simd_eq(0).to_bitmask() as u16 & shapes.live
        })
    }
}
