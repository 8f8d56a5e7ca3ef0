//! What all tiles of a pass share, and the way between a tile and the targets.

use std::sync::{Mutex, OnceLock};

use bytemuck::{bytes_of, bytes_of_mut};
use rastrum_math::inlined;
use rastrum_math::lanes::fearless_simd::u32x4;
use rastrum_math::lanes::{
    Bytes, F32s, LANES, Level, Row, Simd, SimdBase, SimdCombine, U32s, Vec4s, prefetch,
};
use rastrum_math::separately;
use rastrum_math::{UVec2, Vec4, uvec2};

use super::depth::depth_bits;
use super::{BLOCKS, Surface, TILE};
use crate::encoding::Encoding;
use crate::geometry::Bins;
use crate::plan::{Rect, Schedule};
use crate::workers::lock;
use crate::{Error, Format, Pass, Samples, Target};

const CACHE_LINE: usize = 64;

/// A target, cut into bands one tile high. A thread holds a band only while it copies a tile in or out.
struct Bands<'a> {
    bands: Vec<Mutex<&'a mut [u8]>>,
    /// Where the first starts, for prefetching without a lock.
    address: usize,
    stride: usize,
    format: Format,
}

impl<'a> Bands<'a> {
    fn new(target: Target<'a>) -> Self {
        let address = target.bytes.as_ptr().addr();
        let bands =
            target.bytes.chunks_mut(target.stride.saturating_mul(TILE as usize)).map(Mutex::new).collect();
        Self { bands, address, stride: target.stride, format: target.format }
    }

    /// Asks for a tile's memory ahead of time: stores would wait for their cache lines one after another.
    fn prefetch(&self, tile: Rect) {
        let (pixel, first, last) =
            (self.format.bytes_per_pixel(), tile.first.as_usizevec2(), tile.last.as_usizevec2());
        for y in first.y..last.y + 1 {
            for offset in (first.x * pixel..(last.x + 1) * pixel).step_by(CACHE_LINE) {
                prefetch(std::ptr::without_provenance::<u8>(self.address + y * self.stride + offset));
            }
        }
    }

    /// Visits a tile's part of each row, as stretches of up to 16 pixels. With each come its first block,
    /// and its row within the blocks.
    #[inline(always)]
    fn for_each_stretch(&self, tile: Rect, mut visit: impl FnMut(&mut [u8], usize, usize)) {
        let (pixel, size) = (self.format.bytes_per_pixel(), (tile.last - tile.first + 1).as_usizevec2());
        let mut band = lock(&self.bands[tile.first.y as usize / TILE as usize]);
        let (rows, width) = (&mut band[tile.first.x as usize * pixel..], size.x * pixel);
        for (y, row) in rows.chunks_mut(self.stride).enumerate() {
            for (index, stretch) in row[..width].chunks_mut(LANES * pixel).enumerate() {
                visit(stretch, y / 4 * 16 + index * 4, y % 4);
            }
        }
    }

    /// Writes to each stretch the words that `word` gives for each of a pixel's words, from the stretch's place.
    #[inline(always)]
    fn write<S: Simd>(&self, tile: Rect, words: impl Fn(usize, usize, usize) -> U32s<S>) {
        let format = self.format;
        self.for_each_stretch(
            tile,
            #[inline(always)]
            |stretch, block, row| {
                if format == Format::Rgba32Float {
                    let planes = [
                        words(0, block, row),
                        words(1, block, row),
                        words(2, block, row),
                        words(3, block, row),
                    ];
                    for (index, word) in stretch.as_chunks_mut().0.iter_mut().enumerate() {
                        *word = planes[index % 4][index / 4].to_le_bytes();
                    }
                } else {
                    let words = swizzled(words(0, block, row), format, 0);
                    match stretch.first_chunk_mut::<{ 4 * LANES }>() {
                        Some(whole) => words.to_bytes().store_array(whole),
                        None => copy_part(stretch, Row::of(words)),
                    }
                }
            },
        );
    }

    /// Passes to `take` the words of each stretch: which of a pixel's words they are, its place, and the words.
    #[inline(always)]
    fn read<S: Simd>(&self, simd: S, tile: Rect, mut take: impl FnMut(usize, usize, usize, U32s<S>)) {
        let format = self.format;
        self.for_each_stretch(
            tile,
            #[inline(always)]
            |stretch, block, row| {
                let mut words = Row::default();
                if format == Format::Rgba32Float {
                    for plane in 0..4 {
                        for (word, pixel) in words.0.iter_mut().zip(stretch.as_chunks::<16>().0) {
                            *word = bytemuck::cast::<_, [u32; 4]>(*pixel)[plane];
                        }
                        take(plane, block, row, words.u32s(simd));
                    }
                } else {
                    bytes_of_mut(&mut words)[..stretch.len()].copy_from_slice(stretch);
                    take(0, block, row, swizzled(words.u32s(simd), format, 0xff00_0000));
                }
            },
        );
    }
}

/// Out of line, or the compiler would merge the whole stretch's one store into this call to `memcpy`.
#[cold]
#[inline(never)]
fn copy_part(stretch: &mut [u8], words: Row) {
    stretch.copy_from_slice(&bytes_of(&words)[..stretch.len()]);
}

/// Between a tile's byte order and `format`'s, either way. A format without alpha gets `alpha` in its place.
#[inline(always)]
fn swizzled<S: Simd>(words: U32s<S>, format: Format, alpha: u32) -> U32s<S> {
    match format {
        Format::Xrgb8Unorm | Format::Xrgb8Srgb => {
            ((words & 0xff) << 16) | (words & 0xff00) | ((words >> 16) & 0xff) | alpha
        }
        _ => words,
    }
}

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
            let depth = Row::of(depth_bits(F32s::splat(simd, self.clear_depth)));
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
            let clear_depth = Row::of(depth_bits(F32s::splat(simd, self.clear_depth)));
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
