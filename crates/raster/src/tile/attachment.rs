//! A target's memory, shared between threads and copied a tile at a time.

use bytemuck::{bytes_of, bytes_of_mut};
use rastrum_math::glam::{IVec2, USizeVec2};
use rastrum_math::lanes::fearless_simd::u32x4;
use rastrum_math::lanes::{Bytes, LANES, Row, Simd, SimdBase, SimdCombine, Vec4s, prefetch};
use rastrum_math::{Vec4, inlined, separately, uvec2};

use super::TILE;
use super::cells::Cells;
use super::surface::BLOCKS;
use crate::encoding::{Encoding, swizzled};
use crate::plan::Rect;
use crate::{Format, Target};

const CACHE_LINE: usize = 64;

/// A target, cut into tiles.
pub(super) struct Attachment<'a> {
    /// A picture for each sample.
    samples: Vec<Cells<'a>>,
    pub format: Format,
}

/// Where a tile keeps one attachment: the row at `(word * BLOCKS + block) * block_step + sample * sample_step`.
#[derive(Clone, Copy)]
pub(super) struct Spacing {
    pub block_step: usize,
    pub sample_step: usize,
}

impl<'a> Attachment<'a> {
    pub fn new(Target { bytes, size, stride, format, .. }: Target<'a>, strip_bits: u32) -> Self {
        let [size, tile] =
            [size, uvec2(TILE, 1 << strip_bits)].map(|pixels| in_bytes(pixels.as_ivec2(), format));
        let pictures = bytes.chunks_mut(stride.saturating_mul(size.y));
        Self { samples: pictures.map(|picture| Cells::new(picture, size, stride, tile)).collect(), format }
    }

    pub fn is_multisampled(&self) -> bool {
        self.samples.len() > 1
    }

    /// Asks for a tile's memory ahead of time: stores would wait for their cache lines one after another.
    pub fn prefetch(&self, tile: Rect) {
        let (first, last) = (in_bytes(tile.first, self.format), in_bytes(tile.last, self.format));
        for y in first.y..last.y + 1 {
            for x in (first.x..last.x + 1).step_by(CACHE_LINE) {
                prefetch(self.samples[0].address(USizeVec2::new(x, y)));
            }
        }
    }

    /// Visits the tile's part of each row of one sample's picture, and its row in the tile.
    #[inline(always)]
    fn for_each_row(&self, tile: Rect, sample: usize, mut visit: impl FnMut(&mut [u8], usize)) {
        let in_tile = inlined!(|row: &mut [u8], y: usize| visit(row, y % TILE as usize));
        self.samples[sample].for_each_row(in_bytes(tile.first, self.format), in_tile);
    }

    /// Gives every sample of `tile` one `color`.
    #[inline(never)]
    pub fn fill<S: Simd>(&self, simd: S, tile: Rect, color: Vec4) {
        separately!(simd, {
            let [x, y, z, w] = Encoding::of(self.format).encode(Vec4s::splat(simd, color));
            let words = [swizzled(x, self.format, 0)[0], y[0], z[0], w[0]].map(u32::to_le_bytes);
            let pixel = &words[..Encoding::of(self.format).words()];
            for sample in 0..self.samples.len() {
                self.for_each_row(
                    tile,
                    sample,
                    inlined!(|row: &mut [u8], _| match (row.as_chunks_mut().0, pixel) {
                        (row, [word]) => row.fill(*word),
                        (row, _) => row
                            .iter_mut()
                            .zip(pixel.iter().cycle())
                            .for_each(|(stored, word)| *stored = *word),
                    }),
                );
            }
        })
    }

    /// Copies `tile` out of `rows`: each sample that this attachment has room for.
    #[inline(never)]
    pub fn store<S: Simd>(&self, simd: S, tile: Rect, rows: &[Row], spacing: Spacing) {
        separately!(simd, {
            let (format, words, step) = (self.format, Encoding::of(self.format).words(), spacing.block_step);
            for sample in 0..self.samples.len() {
                let rows = &rows[sample * spacing.sample_step..];
                // One row of four blocks side by side.
                let across = inlined!(|first: usize, y: usize| {
                    let blocks = &rows[first * step..][..3 * step + 1];
                    let piece = inlined!(|block: &Row| u32x4::from_slice(simd, &block.0[4 * (y % 4)..][..4]));
                    let left = piece(&blocks[0]).combine(piece(&blocks[step]));
                    left.combine(piece(&blocks[2 * step]).combine(piece(&blocks[3 * step])))
                });
                self.for_each_row(
                    tile,
                    sample,
                    inlined!(|row: &mut [u8], y: usize| {
                        if let (1, Some(whole)) = (words, row.first_chunk_mut::<{ 4 * TILE as usize }>()) {
                            for (nth, span) in whole.as_chunks_mut().0.iter_mut().enumerate() {
                                swizzled(across(y / 4 * 16 + nth * 4, y), format, 0)
                                    .to_bytes()
                                    .store_array(span);
                            }
                            return;
                        }
                        for (nth, span) in row.chunks_mut(4 * LANES * words).enumerate() {
                            let first = y / 4 * 16 + nth * 4;
                            if words > 1 {
                                let mut channels = [Row::default(); 4];
                                for (word, channel) in channels[..words].iter_mut().enumerate() {
                                    *channel = Row::of(across(word * BLOCKS + first, y));
                                }
                                interleave(&channels[..words], span);
                                continue;
                            }
                            let pixels = swizzled(across(first, y), format, 0);
                            match span.first_chunk_mut::<{ 4 * LANES }>() {
                                Some(whole) => pixels.to_bytes().store_array(whole),
                                None => copy_part(span, Row::of(pixels)),
                            }
                        }
                    }),
                );
            }
        })
    }

    /// Copies `tile` into the `samples` samples of `rows`. If this attachment has just one, each gets that.
    #[inline(never)]
    pub fn load<S: Simd>(&self, simd: S, tile: Rect, rows: &mut [Row], spacing: Spacing, samples: usize) {
        separately!(simd, {
            let (format, words) = (self.format, Encoding::of(self.format).words());
            for sample in 0..samples {
                let rows = &mut rows[sample * spacing.sample_step..];
                self.for_each_row(
                    tile,
                    sample % self.samples.len(),
                    inlined!(|row: &mut [u8], y: usize| {
                        for (nth, span) in row.chunks(4 * LANES * words).enumerate() {
                            for word in 0..words {
                                let mut pixels = Row::default();
                                if words == 1 && span.len() == 4 * LANES {
                                    bytes_of_mut(&mut pixels).copy_from_slice(span);
                                } else {
                                    let stored = span.as_chunks().0[word..].iter().step_by(words);
                                    pixels
                                        .0
                                        .iter_mut()
                                        .zip(stored)
                                        .for_each(|(pixel, bytes)| *pixel = u32::from_le_bytes(*bytes));
                                }
                                let pixels = Row::of(swizzled(pixels.u32s(simd), format, 0xff00_0000));
                                for (block, piece) in
                                    (word * BLOCKS + y / 4 * 16 + nth * 4..).zip(pixels.0.as_chunks::<4>().0)
                                {
                                    rows[block * spacing.block_step].0.as_chunks_mut().0[y % 4] = *piece;
                                }
                            }
                        }
                    }),
                );
            }
        })
    }
}

#[inline(always)]
fn in_bytes(pixels: IVec2, format: Format) -> USizeVec2 {
    pixels.as_usizevec2() * USizeVec2::new(format.bytes_per_pixel(), 1)
}

/// Out of line, or the compiler would merge the whole span's one store into this call to `memcpy`.
#[cold]
#[inline(never)]
fn copy_part(span: &mut [u8], words: Row) {
    span.copy_from_slice(&bytes_of(&words)[..span.len()]);
}

/// Fills each pixel of `span` with its word of each of `channels`.
fn interleave(channels: &[Row], span: &mut [u8]) {
    #[inline(always)]
    fn each<const N: usize>(channels: &[Row], span: &mut [u8]) {
        for (pixel, lane) in span.as_chunks_mut().0.as_chunks_mut::<N>().0.iter_mut().zip(0..LANES) {
            *pixel = std::array::from_fn(|word| channels[word].0[lane].to_le_bytes());
        }
    }
    match channels.len() {
        2 => each::<2>(channels, span),
        3 => each::<3>(channels, span),
        _ => each::<4>(channels, span),
    }
}
