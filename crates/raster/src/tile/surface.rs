//! A tile's depth, stencil values and colours while it is being drawn, held as 16x16 blocks of 4x4 pixels.

use bytemuck::{Pod, Zeroable, cast_slice_mut};
use rastrum_math::lanes::{Row, Simd, SimdBase, SimdMask, U32s};
use rastrum_math::{inlined, separately};

use super::Frame;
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
    pub rect: Rect,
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
        }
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
pub(super) fn resolve<S: Simd, const N: usize>(simd: S, planes: &mut [Plane<N>], encoding: Encoding) {
    if N == 1 || encoding == Encoding::Integer {
        return;
    }
    separately!(simd, {
        for block in 0..BLOCKS {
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
