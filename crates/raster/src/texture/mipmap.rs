//! Makes a texture's smaller levels. Each texel is the mean of the area that it covers in the level above.

use rastrum_math::Vec4;
use rastrum_math::lanes::{Bytes, F32s, I32s, LANES, Simd, SimdBase, SimdInt, U32s, Vec4s, lane_numbers};

use super::{Texture, level_size};
use crate::encoding::{pack, unpack};

/// How many words past the end of a row may be read.
pub(super) const OVERRUN: usize = 2 * LANES + 2;

/// Along one axis of `length` texels: how many of them one in the next level covers.
fn taps(length: u32) -> usize {
    match length {
        1 => 1,
        _ => 2 + length as usize % 2,
    }
}

/// The share of each of those texels in the one at `position` of the next level.
#[inline(always)]
fn shares<S: Simd>(simd: S, length: u32, position: F32s<S>) -> [F32s<S>; 3] {
    let (halved, unit) = ((length / 2) as f32, 1.0 / length as f32);
    match taps(length) {
        3 => [(halved - position) * unit, F32s::splat(simd, halved * unit), (position + 1.0) * unit],
        taps => [F32s::splat(simd, 1.0 / taps as f32); 3],
    }
}

impl Texture {
    /// Given the first level's texels, fills in the other levels and all borders.
    #[inline(always)]
    pub(super) fn finish_levels<S: Simd>(&mut self, simd: S) {
        for level in 0..=self.last_level {
            if level > 0 {
                self.reduce(simd, level);
            }
            self.fill_border(level);
        }
    }

    #[inline(always)]
    fn reduce<S: Simd>(&mut self, simd: S, level: u32) {
        let (above, size) = (level_size(self.size, level - 1), level_size(self.size, level));
        let numbers: F32s<S> = lane_numbers(simd).bitcast::<I32s<S>>().to_float();
        for y in 0..size.y {
            let row_shares = shares(simd, above.y, F32s::splat(simd, y as f32));
            for x in (0..size.x as usize).step_by(LANES) {
                let column_shares = shares(simd, above.x, numbers + x as f32);
                let mut mean = Vec4s::splat(simd, Vec4::ZERO);
                for (row, row_share) in (2 * y..).zip(&row_shares[..taps(above.y)]) {
                    let texels = &self.sheet[self.row_start(level - 1, row) + 2 * x..][..OVERRUN];
                    for (column, column_share) in column_shares[..taps(above.x)].iter().enumerate() {
                        let (left, right) = texels[column..][..2 * LANES].split_at(LANES);
                        let every_other =
                            U32s::from_slice(simd, left).unzip_low(U32s::from_slice(simd, right));
                        mean =
                            unpack(every_other, self.color_space).mul_add(*row_share * *column_share, mean);
                    }
                }
                let (words, start) = (pack(mean, self.color_space), self.row_start(level, y) + x);
                match size.x as usize - x {
                    LANES.. => words.store_slice(&mut self.sheet[start..][..LANES]),
                    rest => self.sheet[start..][..rest].copy_from_slice(&words.as_slice()[..rest]),
                }
            }
        }
    }

    fn fill_border(&mut self, level: u32) {
        let size = level_size(self.size, level);
        let width = size.x as usize;
        for y in 0..size.y {
            let start = self.row_start(level, y);
            (self.sheet[start - 1], self.sheet[start + width]) =
                (self.sheet[start + width - 1], self.sheet[start]);
        }
        let (top, bottom) = (self.row_start(level, 0) - 1, self.row_start(level, size.y - 1) - 1);
        self.sheet.copy_within(bottom..bottom + width + 2, top - self.stride);
        self.sheet.copy_within(top..top + width + 2, bottom + self.stride);
    }
}
