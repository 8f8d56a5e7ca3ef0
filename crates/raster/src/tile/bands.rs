//! A target's memory, shared between threads and copied a tile at a time.

use std::sync::Mutex;

use bytemuck::{bytes_of, bytes_of_mut};
use rastrum_math::lanes::{Bytes, LANES, Row, Simd, SimdBase, U32s, prefetch};

use super::TILE;
use crate::plan::Rect;
use crate::workers::lock;
use crate::{Format, Target};

const CACHE_LINE: usize = 64;

/// A target, cut into bands one tile high. A thread holds a band only while it copies a tile in or out.
pub(super) struct Bands<'a> {
    bands: Vec<Mutex<&'a mut [u8]>>,
    /// Where the first starts, for prefetching without a lock.
    address: usize,
    stride: usize,
    pub format: Format,
}

impl<'a> Bands<'a> {
    pub fn new(target: Target<'a>) -> Self {
        let address = target.bytes.as_ptr().addr();
        let bands =
            target.bytes.chunks_mut(target.stride.saturating_mul(TILE as usize)).map(Mutex::new).collect();
        Self { bands, address, stride: target.stride, format: target.format }
    }

    /// Asks for a tile's memory ahead of time: stores would wait for their cache lines one after another.
    pub fn prefetch(&self, tile: Rect) {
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

    /// Fills each stretch from `words`, which is told which of a pixel's words it is, and the stretch's place.
    #[inline(always)]
    pub fn write<S: Simd>(&self, tile: Rect, words: impl Fn(usize, usize, usize) -> U32s<S>) {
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
    pub fn read<S: Simd>(&self, simd: S, tile: Rect, mut take: impl FnMut(usize, usize, usize, U32s<S>)) {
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
