//! Sorts the primitives that can be seen by the tiles that they may touch.

use std::ops::Range;

use rastrum_math::UVec2;
use rastrum_math::lanes::{LANES, Level, Mask, Simd, SimdBase, SimdMask, U32s, dispatch, lane_numbers};

use super::{ShapeList, Shapes, assemble};
use crate::Error;
use crate::plan::Schedule;
use crate::tile::TILE_BITS;

/// What one job, a range of primitive numbers, leaves for the tiles.
#[derive(Debug, Default)]
pub(crate) struct Bins {
    /// The numbers, bin by bin, and rising within each.
    numbers: Vec<u32>,
    /// Where each bin starts in `numbers`, and then where the last ends.
    starts: Vec<u32>,
    /// A bin is `1 << coarseness` tiles wide and high.
    coarseness: u32,
    /// The bins that are not all empty, and the only ones stored.
    extent: Extent,
    error: Option<Error>,
}

impl Bins {
    /// The numbers of the job's primitives that may touch `tile`.
    pub fn of_tile(&self, tile: UVec2) -> &[u32] {
        let ([left, top, right, bottom], bin) = (self.extent.sides(), tile >> self.coarseness);
        if self.numbers.is_empty() || !(left..=right).contains(&bin.x) || !(top..=bottom).contains(&bin.y) {
            return &[];
        }
        let bin = ((bin.y - top) * (right - left + 1) + bin.x - left) as usize;
        &self.numbers[self.starts[bin] as usize..self.starts[bin + 1] as usize]
    }

    pub fn take_error(&mut self) -> Result<(), Error> {
        self.error.take().map_or(Ok(()), Err)
    }

    /// A counting sort.
    #[inline(always)]
    fn sort(&mut self, numbers: &[u32], extents: &[Extent]) {
        self.numbers.clear();
        let Some(whole) = extents.iter().copied().reduce(Extent::union) else { return };
        // Many large shapes get coarser bins, so that memory follows the count of primitives and not their area.
        let entries = |coarseness| {
            extents.iter().map(|extent| u64::from(extent.coarser(coarseness).area())).sum::<u64>()
        };
        let budget = 4 * numbers.len() as u64 + (1 << 16);
        let coarseness = (0..8).find(|&coarseness| entries(coarseness) <= budget).unwrap_or(8);
        (self.coarseness, self.extent) = (coarseness, whole.coarser(coarseness));

        // Counted two places on, so that placing the numbers moves each start to where it belongs.
        self.starts.clear();
        self.starts.resize(self.extent.area() as usize + 2, 0);
        for extent in extents {
            extent.coarser(coarseness).for_each_within(self.extent, |bin| self.starts[bin + 2] += 1);
        }
        let mut total = 0;
        for start in &mut self.starts {
            total += *start;
            *start = total;
        }
        self.numbers.resize(total as usize, 0);
        for (&number, extent) in numbers.iter().zip(extents) {
            extent.coarser(coarseness).for_each_within(self.extent, |bin| {
                let next = &mut self.starts[bin + 1];
                self.numbers[*next as usize] = number;
                *next += 1;
            });
        }
    }
}

/// A rectangle of tiles or bins, with a byte for each of its left, top, right and bottom.
#[derive(Clone, Copy, Debug, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
struct Extent(u32);

impl Extent {
    #[inline(always)]
    fn of_shapes<S: Simd>(simd: S, shapes: &Shapes) -> U32s<S> {
        let [left, top] = [shapes.first[0].u32s(simd) >> TILE_BITS, shapes.first[1].u32s(simd) >> TILE_BITS];
        let [right, bottom] =
            [shapes.last[0].u32s(simd) >> TILE_BITS, shapes.last[1].u32s(simd) >> TILE_BITS];
        left | (top << 8) | (right << 16) | (bottom << 24)
    }

    #[inline(always)]
    fn sides(self) -> [u32; 4] {
        [self.0 & 0xff, self.0 >> 8 & 0xff, self.0 >> 16 & 0xff, self.0 >> 24]
    }

    #[inline(always)]
    fn area(self) -> u32 {
        let [left, top, right, bottom] = self.sides();
        (right - left + 1) * (bottom - top + 1)
    }

    #[inline(always)]
    fn coarser(self, coarseness: u32) -> Self {
        Self((self.0 >> coarseness) & (0x0101_0101 * (0xff >> coarseness)))
    }

    #[inline(always)]
    fn union(self, other: Self) -> Self {
        let (a, b) = (self.sides(), other.sides());
        Self(a[0].min(b[0]) | a[1].min(b[1]) << 8 | a[2].max(b[2]) << 16 | a[3].max(b[3]) << 24)
    }

    /// Visits each bin, by its place in the rows of `whole`.
    #[inline(always)]
    fn for_each_within(self, whole: Self, mut visit: impl FnMut(usize)) {
        let ([left, top, right, bottom], [first_x, first_y, last_x, _]) = (self.sides(), whole.sides());
        let place = |x: u32, y: u32| ((y - first_y) * (last_x - first_x + 1) + x - first_x) as usize;
        if self.0 >> 16 == self.0 & 0xffff {
            return visit(place(left, top));
        }
        for y in top..bottom + 1 {
            (place(left, y)..place(right, y) + 1).for_each(&mut visit);
        }
    }
}

/// One thread's working memory for binning.
#[derive(Debug, Default)]
pub(crate) struct Binner {
    shapes: ShapeList,
    /// The primitives that can be seen, and their extents.
    numbers: Vec<u32>,
    extents: Vec<u32>,
}

impl Binner {
    /// Fills `bins` with those of `numbers` that can be seen.
    pub fn fill(&mut self, bins: &mut Bins, level: Level, schedule: Schedule, numbers: Range<u32>) {
        self.numbers.clear();
        self.extents.clear();
        dispatch!(level, simd => {
            bins.error = self.survey(simd, schedule, numbers).err();
            bins.sort(&self.numbers, bytemuck::cast_slice(&self.extents));
        });
    }

    #[inline(always)]
    fn survey<S: Simd>(&mut self, simd: S, schedule: Schedule, mut numbers: Range<u32>) -> Result<(), Error> {
        while !numbers.is_empty() {
            let run = schedule.run_of(numbers.start);
            let end = run.end.min(numbers.end);
            for first in (numbers.start..end).step_by(LANES) {
                let live = u16::MAX >> (LANES as u32).saturating_sub(end - first);
                self.shapes.truncate(0);
                let was_clipped = assemble(
                    simd,
                    &run,
                    lane_numbers(simd) + (first - run.start),
                    live,
                    run.plan.rect,
                    &mut self.shapes,
                )?;
                let known = self.numbers.len();
                for shapes in self.shapes.as_slice() {
                    let live = Mask::from_bitmask(simd, shapes.live.into());
                    let lanes = [
                        (&mut self.numbers, shapes.source.number.u32s(simd) + run.start),
                        (&mut self.extents, Extent::of_shapes(simd, shapes)),
                    ];
                    for (list, values) in lanes {
                        let len = list.len() + shapes.live.count_ones() as usize;
                        list.extend_from_slice(values.compress(live).as_array());
                        list.truncate(len);
                    }
                }
                if was_clipped {
                    self.join_pieces(known);
                }
            }
            numbers.start = end;
        }
        Ok(())
    }

    /// From `start` on, makes one entry of the pieces that clipping made of a primitive, or a tile would draw it twice.
    fn join_pieces(&mut self, start: usize) {
        let mut len = start;
        for piece in start..self.numbers.len() {
            if len > start && self.numbers[len - 1] == self.numbers[piece] {
                self.extents[len - 1] = Extent(self.extents[len - 1]).union(Extent(self.extents[piece])).0;
            } else {
                (self.numbers[len], self.extents[len]) = (self.numbers[piece], self.extents[piece]);
                len += 1;
            }
        }
        self.numbers.truncate(len);
        self.extents.truncate(len);
    }
}
