//! Fills a texture's levels. Each texel of one that is not supplied is the mean of the area that it covers in the
//! level above.

use std::ops::Range;

use rastrum_math::lanes::{
    Bytes, F32s, I32s, LANES, Level, Simd, SimdBase, SimdInt, U32s, Vec4s, dispatch, lane_numbers,
};
use rastrum_math::{Vec4, inlined};

use super::filter::mean_of_four;
use super::layout::{Layout, STRIDE};
use crate::encoding::Encoding;

/// A level is copied this many rows at a time, so that both its rows and its strips stay in cache.
const BAND: usize = 32;

/// Along one axis of `length` texels: how many of them one in the next level covers.
fn taps(length: u32) -> usize {
    match length {
        1 => 1,
        _ => 2 + length as usize % 2,
    }
}

/// The weight of each of those texels in the one at `position` of the next level.
#[inline(always)]
fn weights<S: Simd>(simd: S, length: u32, position: F32s<S>) -> [F32s<S>; 3] {
    let (halved, unit) = ((length / 2) as f32, 1.0 / length as f32);
    match taps(length) {
        3 => [(halved - position) * unit, F32s::splat(simd, halved * unit), (position + 1.0) * unit],
        taps => [F32s::splat(simd, 1.0 / taps as f32); 3],
    }
}

/// All levels of one face, with one word of each texel.
pub(super) struct Layer<'a> {
    pub words: &'a mut [u32],
    pub layout: &'a Layout,
    /// Of one word.
    pub encoding: Encoding,
}

impl Layer<'_> {
    /// Copies into `level`, from the row `first` on, the rows of `texels`. `word` turns each into what is stored.
    #[inline(always)]
    pub fn fill<T: Copy>(&mut self, (level, first): (usize, usize), texels: &[T], word: impl Fn(T) -> u32) {
        let mut size = self.layout.size(level).as_usizevec2();
        size.y = (size.y - first).min(texels.len() / size.x);
        for top in (0..size.y).step_by(BAND) {
            for strip in 0..size.x.div_ceil(LANES) {
                for y in top..size.y.min(top + BAND) {
                    let row = &texels[y * size.x..][..size.x][strip * LANES..];
                    let (left, stored) = self.words[self.layout.row_start(level, strip, first + y + 1)..]
                        [..STRIDE]
                        .split_at_mut(1);
                    left[0] = word(texels[y * size.x + (strip * LANES).checked_sub(1).unwrap_or(size.x - 1)]);
                    match row.first_chunk::<LANES>() {
                        Some(whole) => {
                            stored.iter_mut().zip(whole).for_each(|(stored, &texel)| *stored = word(texel))
                        }
                        None => stored.iter_mut().zip(row).for_each(|(stored, &texel)| *stored = word(texel)),
                    }
                }
            }
        }
    }

    /// Given the `row` of level 0, makes each row that ends with it in the levels up to the layout's first.
    pub fn pass_down(&mut self, vectors: Level, mut row: usize) {
        for level in 1..=self.layout.first_level {
            let start = (row + 1).checked_sub(taps(self.layout.size(level - 1).y));
            let Some(start) = start.filter(|start| start.is_multiple_of(2)) else { return };
            row = start / 2;
            dispatch!(vectors, simd => self.reduce(simd, level, row..row + 1));
        }
    }

    /// Given the texels of the `supplied` levels, fills in the smaller ones and all repeated texels.
    pub fn finish(&mut self, vectors: Level, supplied: Range<usize>) {
        for level in supplied.start..=self.layout.last_level as usize {
            if level >= supplied.end {
                dispatch!(vectors, simd => self.reduce(simd, level, 0..self.layout.size(level).y as usize));
            }
            self.repeat_texels(level, level < supplied.end && supplied.start == 0);
        }
    }

    #[inline(always)]
    fn reduce<S: Simd>(&mut self, simd: S, level: usize, rows: Range<usize>) {
        let (above, size) = (self.layout.size(level - 1), self.layout.size(level));
        let numbers: F32s<S> = lane_numbers(simd).bitcast::<I32s<S>>().to_float();
        for strip in 0..(size.x as usize).div_ceil(LANES) {
            let column_weights = weights(simd, above.x, numbers + (strip * LANES) as f32);
            // Lanes past the level's edge take whatever the last strip holds.
            let sources = [0, 1, 2].map(|offset| (2 * strip + offset).min(above.x as usize / LANES));
            for y in rows.clone() {
                let texels = inlined!(|source: usize, row: usize| &self.words
                    [self.layout.row_start(level - 1, sources[source], 2 * y + 1 + row)..][1..STRIDE]);
                let pairs = inlined!(|row: usize| <[_; 2]>::from(
                    U32s::from_slice(simd, texels(0, row))
                        .deinterleave(U32s::from_slice(simd, texels(1, row)))
                ));
                let words = if let (Encoding::Bytes(space), 2, 2) =
                    (self.encoding, taps(above.x), taps(above.y))
                {
                    mean_of_four(space, [pairs(0), pairs(1)])
                } else {
                    let (row_weights, mut mean) =
                        (weights(simd, above.y, F32s::splat(simd, y as f32)), Vec4s::splat(simd, Vec4::ZERO));
                    for (row, row_weight) in row_weights[..taps(above.y)].iter().enumerate() {
                        let [even, odd] = pairs(row);
                        for (column, column_weight) in column_weights[..taps(above.x)].iter().enumerate() {
                            let words = match column {
                                0 => even,
                                1 => odd,
                                _ => even.shift_elements_left::<1>(texels(2, row)[0]),
                            };
                            mean =
                                self.encoding.decode([words; 4]).mul_add(*row_weight * *column_weight, mean);
                        }
                    }
                    self.encoding.encode(mean)[0]
                };
                words.store_slice(&mut self.words[self.layout.row_start(level, strip, y + 1)..][1..STRIDE]);
            }
        }
    }

    /// [`Self::fill`] has already repeated the column to the left of each strip that it filled.
    fn repeat_texels(&mut self, level: usize, is_filled: bool) {
        let (layout, size) = (self.layout, self.layout.size(level).as_usizevec2());
        let place = |x: usize, row: usize| layout.row_start(level, x / LANES, row) + 1 + x % LANES;
        for row in 1..=size.y {
            self.words[place(size.x, row)] = self.words[place(0, row)];
        }
        for strip in 0..=size.x / LANES {
            let (start, left) = (
                |row| layout.row_start(level, strip, row),
                (strip * LANES).checked_sub(1).unwrap_or(size.x - 1),
            );
            if !is_filled || strip * LANES == size.x {
                for row in 1..=size.y {
                    self.words[start(row)] = self.words[place(left, row)];
                }
            }
            self.words.copy_within(start(size.y)..start(size.y + 1), start(0));
            self.words.copy_within(start(1)..start(2), start(size.y + 1));
        }
    }
}
