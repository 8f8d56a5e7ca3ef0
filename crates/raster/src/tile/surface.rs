//! A tile's depth, stencil values and colours while it is being drawn, held as 16x16 blocks of 4x4 pixels.

use std::ops::Range;

use bytemuck::{Pod, Zeroable, cast_slice_mut};
use rastrum_math::glam::IVec2;
use rastrum_math::lanes::{I32s, Row, Simd, SimdBase, SimdMask, U32s};
use rastrum_math::{inlined, separately};

use super::coverage::grid;
use super::{Frame, TILE};
use crate::DepthPyramid;
use crate::encoding::Encoding;
use crate::plan::Rect;

pub(super) const BLOCKS: usize = 256;

/// One word of each sample's colour.
pub(super) type Plane<const N: usize> = [[Row; N]; BLOCKS];

/// One sample of each pixel in a block.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Sample {
    pub depth: Row,
    /// The opaque shape that won it last.
    pub owner: Row,
}

/// What a thread lays its surfaces over. Between tiles, all in it but the owners is stale.
#[derive(Debug, Default)]
pub(super) struct SurfaceMemory {
    samples: Vec<Row>,
    stencil: Vec<Row>,
    colors: Vec<Row>,
}

/// A tile with `N` samples to a pixel.
pub(super) struct Surface<'a, const N: usize> {
    pub samples: &'a mut [[Sample; N]; BLOCKS],
    /// Empty if the pass has no use for it.
    pub stencil: &'a mut [[Row; N]],
    /// The planes of each colour target in turn.
    pub colors: &'a mut [Plane<N>],
    /// The pixels that count, and the corner of the whole tile.
    pub rect: Rect,
    pub origin: IVec2,
}

impl<'a, const N: usize> Surface<'a, N> {
    pub fn new(
        SurfaceMemory { samples, stencil, colors }: &'a mut SurfaceMemory,
        frame: &Frame,
        rect: Rect,
    ) -> Self {
        // Cutting to size as well leaves no owner from before the serial numbers last started over.
        samples.resize(2 * N * BLOCKS, Row::default());
        stencil.resize(usize::from(frame.has_stencil) * N * BLOCKS, Row::default());
        colors.resize(frame.colors.last().map_or(0, |color| color.planes.end) * N * BLOCKS, Row::default());
        Self {
            samples: &mut cast_slice_mut(samples)[0],
            stencil: cast_slice_mut(stencil),
            colors: cast_slice_mut(colors),
            rect,
            origin: rect.first & !(TILE as i32 - 1),
        }
    }

    /// The blocks of the rows that count.
    #[inline(always)]
    pub fn blocks(&self) -> Range<usize> {
        let row = |y: i32| (y - self.origin.y) as usize / 4;
        16 * row(self.rect.first.y)..16 * (row(self.rect.last.y) + 1)
    }

    /// Gives `pyramid` the least depth in each of its cells.
    #[inline(never)]
    pub fn store_least_depths<S: Simd>(&self, simd: S, pyramid: &DepthPyramid) {
        separately!(simd, {
            let (first, last, [x, y]) =
                (self.rect.first - self.origin, self.rect.last - self.origin, grid(simd));
            let side = 1 << DepthPyramid::CELL_BITS;
            for top in (first.y..last.y + 1).step_by(side) {
                for left in (0..last.x + 1).step_by(side) {
                    let mut least = I32s::splat(simd, i32::MAX);
                    for [left, top] in [[left, top], [left + 4, top], [left, top + 4], [left + 4, top + 4]] {
                        // Pixels outside the picture count as the nearest.
                        let outside = (((last.x - left - x) | (last.y - top - y)) >> 31) & i32::MAX;
                        for sample in &self.samples[(top * 4 + left / 4) as usize % BLOCKS] {
                            least = least.min(sample.depth.i32s(simd) | outside);
                        }
                    }
                    pyramid.set(self.origin + IVec2::new(left, top), least.reduce_min() as u32);
                }
            }
        })
    }

    pub fn forget_owners(&mut self) {
        for sample in self.samples.as_flattened_mut() {
            sample.owner = Row::default();
        }
    }
}

/// The words of one sample's colour in a target's `planes`. Those that it lacks repeat its last.
#[inline(always)]
pub(super) fn words<S: Simd, const N: usize>(
    simd: S,
    planes: &[Plane<N>],
    block: usize,
    sample: usize,
) -> [U32s<S>; 4] {
    let word = inlined!(|word: usize| planes[word.min(planes.len() - 1)][block][sample].u32s(simd));
    [word(0), word(1), word(2), word(3)]
}

/// Leaves the mean of each pixel's samples in its first.
#[inline(always)]
pub(super) fn resolve<S: Simd, const N: usize>(
    simd: S,
    planes: &mut [Plane<N>],
    blocks: Range<usize>,
    encoding: Encoding,
) {
    if N == 1 || encoding == Encoding::Integer {
        return;
    }
    separately!(simd, {
        for block in blocks {
            let mut differences = U32s::splat(simd, 0);
            for plane in &*planes {
                for sample in &plane[block][1..] {
                    differences |= sample.u32s(simd) ^ plane[block][0].u32s(simd);
                }
            }
            if differences.simd_eq(0).all_true() {
                continue;
            }
            let color = inlined!(|sample| encoding.decode(words(simd, planes, block, sample)));
            let mut sum = color(0) + color(1);
            sum += color(2) + color(3);
            for (plane, words) in planes.iter_mut().zip(encoding.encode(sum * 0.25)) {
                plane[block][0] = Row::of(words);
            }
        }
    })
}
