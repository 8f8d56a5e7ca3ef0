//! A tile's depth and colour while it is being drawn, held as 16x16 blocks of 4x4 pixels.

use bytemuck::{Pod, Zeroable, cast_slice_mut};
use rastrum_math::inlined;
use rastrum_math::lanes::{Row, Simd, SimdBase, SimdMask, U32s};
use rastrum_math::separately;

use crate::encoding::Encoding;
use crate::plan::Rect;

pub(super) const BLOCKS: usize = 256;

/// One sample of each pixel in a block.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Sample {
    pub depth: Row,
    /// The opaque shape that won it last.
    pub owner: Row,
}

/// A tile with `N` samples to a pixel.
pub(super) struct Surface<'a, const N: usize> {
    pub samples: &'a mut [[Sample; N]; BLOCKS],
    /// A plane for each word of a colour, and none if the pass makes only depth.
    pub colors: &'a mut [[[Row; N]; BLOCKS]],
    pub encoding: Option<Encoding>,
    pub rect: Rect,
}

impl<'a, const N: usize> Surface<'a, N> {
    /// Lays a surface over a thread's memory, whose depths and colours are stale.
    pub fn new(
        samples: &'a mut Vec<Row>,
        colors: &'a mut Vec<Row>,
        encoding: Option<Encoding>,
        rect: Rect,
    ) -> Self {
        // Cutting to size as well leaves no owner from before the serial numbers last started over.
        samples.resize(2 * N * BLOCKS, Row::default());
        colors.resize(encoding.map_or(0, Encoding::words) * N * BLOCKS, Row::default());
        Self { samples: &mut cast_slice_mut(samples)[0], colors: cast_slice_mut(colors), encoding, rect }
    }

    pub fn forget_owners(&mut self) {
        for sample in self.samples.as_flattened_mut() {
            sample.owner = Row::default();
        }
    }

    /// The words of one sample's colour.
    #[inline(always)]
    pub fn color<S: Simd>(&self, simd: S, encoding: Encoding, block: usize, sample: usize) -> [U32s<S>; 4] {
        let word = inlined!(|word: usize| self.colors[word % encoding.words()][block][sample].u32s(simd));
        [word(0), word(1), word(2), word(3)]
    }

    /// Leaves the mean of each pixel's samples in its first.
    #[inline(always)]
    pub fn resolve<S: Simd>(&mut self, simd: S) {
        separately!(simd, {
            let Some(encoding) = self.encoding.filter(|&encoding| N == 4 && encoding != Encoding::Integer)
            else {
                return;
            };
            for block in 0..BLOCKS {
                let mut differences = U32s::splat(simd, 0);
                for plane in &*self.colors {
                    for sample in &plane[block][1..] {
                        differences |= sample.u32s(simd) ^ plane[block][0].u32s(simd);
                    }
                }
                if differences.simd_eq(0).all_true() {
                    continue;
                }
                let color = inlined!(|sample| encoding.decode(self.color(simd, encoding, block, sample)));
                let mean = encoding.encode(((color(0) + color(1)) + (color(2) + color(3))) * 0.25);
                for (plane, words) in self.colors.iter_mut().zip(mean) {
                    plane[block][0] = Row::of(words);
                }
            }
        })
    }
}
