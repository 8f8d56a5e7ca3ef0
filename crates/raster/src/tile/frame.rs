//! What all tiles of a pass share, and how a tile starts and ends.

use std::sync::OnceLock;

use rastrum_math::lanes::fearless_simd::u32x4;
use rastrum_math::lanes::{F32s, Level, Row, Simd, SimdBase, SimdCombine, U32s, Vec4s};
use rastrum_math::{UVec2, Vec4, inlined, separately, uvec2};

use super::TILE;
use super::bands::Bands;
use super::depth::depth_bits;
use super::surface::{BLOCKS, Surface};
use crate::encoding::Encoding;
use crate::geometry::Bins;
use crate::plan::{Rect, Schedule};
use crate::{Error, Pass, Samples};

/// One row of four blocks side by side.
#[inline(always)]
fn across<'a, S: Simd>(simd: S, blocks: impl Fn(usize) -> &'a Row, first: usize, row: usize) -> U32s<S> {
    let piece = inlined!(|offset: usize| u32x4::from_slice(
        simd,
        &blocks((first + offset) % BLOCKS).0[4 * (row % 4)..][..4]
    ));
    piece(0).combine(piece(1)).combine(piece(2).combine(piece(3)))
}

pub(crate) struct Frame<'a> {
    pub(super) schedule: Schedule<'a>,
    pub(super) bins: &'a [Bins],
    pub(super) level: Level,
    pub(super) samples: Samples,
    size: UVec2,
    color: Option<Bands<'a>>,
    depth: Option<Bands<'a>>,
    /// `None` keeps what the colour target holds.
    clear_color: Option<Vec4>,
    clear_depth: f32,
    keep_depth: bool,
    /// The first error that a tile meets.
    pub(super) failure: &'a OnceLock<Error>,
}

impl<'a> Frame<'a> {
    pub fn new(
        pass: Pass<'a>,
        schedule: Schedule<'a>,
        bins: &'a [Bins],
        level: Level,
        failure: &'a OnceLock<Error>,
    ) -> Self {
        let Pass { color, depth, size, clear_color, clear_depth, keep_depth, samples } = pass;
        let (color, depth) = (color.map(Bands::new), depth.map(Bands::new));
        Self {
            schedule,
            bins,
            level,
            samples,
            size,
            color,
            depth,
            clear_color,
            clear_depth,
            keep_depth,
            failure,
        }
    }

    pub fn tile_count(&self) -> usize {
        (self.size.x.div_ceil(TILE) * self.size.y.div_ceil(TILE)) as usize
    }

    /// The column and row of the tile at `index`.
    pub(super) fn tile(&self, index: usize) -> UVec2 {
        let columns = self.size.x.div_ceil(TILE);
        uvec2(index as u32 % columns, index as u32 / columns)
    }

    pub(super) fn tile_rect(&self, tile: UVec2) -> Rect {
        Rect { first: (tile * TILE).as_ivec2(), last: ((tile + 1) * TILE).min(self.size).as_ivec2() - 1 }
    }

    pub(super) fn encoding(&self) -> Option<Encoding> {
        self.color.as_ref().map(|color| Encoding::of(color.format))
    }

    pub(super) fn prefetch(&self, tile: Rect) {
        [&self.color, &self.depth].into_iter().flatten().for_each(|target| target.prefetch(tile));
    }

    #[inline(always)]
    fn cleared_depths<S: Simd>(&self, simd: S) -> Row {
        Row::of(depth_bits(F32s::splat(simd, self.clear_depth)))
    }

    /// Finishes a tile in which nothing is drawn.
    #[inline(always)]
    pub(super) fn clear<S: Simd>(&self, simd: S, tile: Rect) {
        if let (Some(target), Some(color)) = (&self.color, self.clear_color) {
            let words = Encoding::of(target.format).encode(Vec4s::splat(simd, color));
            target.write(
                tile,
                #[inline(always)]
                |word, _, _| words[word],
            );
        }
        if let (Some(target), false) = (&self.depth, self.keep_depth) {
            let depth = self.cleared_depths(simd);
            target.write(
                tile,
                #[inline(always)]
                |_, _, _| depth.u32s(simd),
            );
        }
    }

    /// Gives `surface` the depth and colour that the pass starts from.
    #[inline(always)]
    pub(super) fn load<S: Simd, const N: usize>(&self, simd: S, surface: &mut Surface<N>) {
        separately!(simd, {
            let clear_depth = self.cleared_depths(simd);
            for sample in surface.samples.as_flattened_mut() {
                sample.depth = clear_depth;
            }
            if let (Some(target), true) = (&self.depth, self.keep_depth) {
                target.read(
                    simd,
                    surface.rect,
                    #[inline(always)]
                    |_, first, row, words| {
                        let depths = Row::of(depth_bits(Row::of(words).f32s(simd)));
                        for (block, piece) in surface.samples[first..].iter_mut().zip(depths.0.as_chunks().0)
                        {
                            block
                                .iter_mut()
                                .for_each(|sample| sample.depth.0.as_chunks_mut::<4>().0[row] = *piece);
                        }
                    },
                );
            }
            match (&self.color, self.clear_color) {
                (Some(target), Some(color)) => {
                    let words = Encoding::of(target.format).encode(Vec4s::splat(simd, color));
                    for (plane, words) in surface.colors.iter_mut().zip(words) {
                        plane.as_flattened_mut().fill(Row::of(words));
                    }
                }
                (Some(target), None) => target.read(
                    simd,
                    surface.rect,
                    #[inline(always)]
                    |word, first, row, words| {
                        for (block, piece) in
                            surface.colors[word][first..].iter_mut().zip(words.as_chunks().0)
                        {
                            block.iter_mut().for_each(|sample| sample.0.as_chunks_mut::<4>().0[row] = *piece);
                        }
                    },
                ),
                (None, _) => {}
            }
        })
    }

    /// Resolves `surface` into the targets.
    #[inline(always)]
    pub(super) fn store<S: Simd, const N: usize>(&self, simd: S, surface: &mut Surface<N>) {
        separately!(simd, {
            surface.resolve(simd);
            if let Some(target) = &self.color {
                target.write(
                    surface.rect,
                    #[inline(always)]
                    |word, first, row| across(simd, |block| &surface.colors[word][block][0], first, row),
                );
            }
            if let Some(target) = &self.depth {
                target.write(
                    surface.rect,
                    #[inline(always)]
                    |_, first, row| across(simd, |block| &surface.samples[block][0].depth, first, row),
                );
            }
        })
    }
}
