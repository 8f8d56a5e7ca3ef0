//! Sorts the primitives that can be seen by the tiles that they may touch.

use std::ops::Range;

use rastrum_math::lanes::{Bytes, LANES, Simd, U32s, compress_into, dispatch};
use rastrum_math::{Cancel, UVec2, inlined};

use super::candidates::Candidates;
use super::{Assembler, Projected, Source};
use crate::plan::{PrimitiveKind, Run, Schedule};
use crate::tile::TILE_BITS;
use crate::{Error, Samples};

/// After so many primitives, a job asks whether it has been cancelled.
const BETWEEN_CHECKS: u32 = 1 << 16;

/// What one job, a range of primitive numbers, leaves for the tiles.
#[derive(Debug, Default)]
#[repr(align(128))]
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
    /// How many different numbers there are.
    pub primitive_count: usize,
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
    fn sort(&mut self, numbers: &[u32], extents: &mut [u32]) {
        self.numbers.clear();
        self.primitive_count = numbers.len();
        if numbers.is_empty() {
            return;
        }
        // Many large shapes get coarser bins, so that memory follows the count of primitives and not their area.
        let budget = 4 * numbers.len() as u64 + (1 << 16);
        self.coarseness = 0;
        while extents.iter().map(|&extent| u64::from(Extent(extent).area())).sum::<u64>() > budget {
            extents.iter_mut().for_each(|extent| *extent = *extent >> 1 & 0x7f7f_7f7f);
            self.coarseness += 1;
        }
        let whole = Extent::around(extents);
        self.extent = whole;

        // Counted two places on, so that placing the numbers moves each start to where it belongs.
        self.starts.clear();
        self.starts.resize(whole.area() as usize + 2, 0);
        let starts = &mut self.starts[..];
        for &extent in &*extents {
            Extent(extent).for_each_within(whole, |bin| starts[bin + 2] += 1);
        }
        let mut total = 0;
        for start in &mut *starts {
            total += *start;
            *start = total;
        }
        self.numbers.resize(total as usize, 0);
        let sorted = &mut self.numbers[..];
        for (&number, &extent) in numbers.iter().zip(&*extents) {
            Extent(extent).for_each_within(whole, |bin| {
                let next = &mut starts[bin + 1];
                *next += 1;
                sorted[*next as usize - 1] = number;
            });
        }
    }
}

/// A rectangle of tiles or bins, with a byte for each of its left, top, right and bottom.
#[derive(Clone, Copy, Debug, Default)]
struct Extent(u32);

impl Extent {
    #[inline(always)]
    fn of_shapes<S: Simd>(shapes: &Projected<S>, strip_bits: u32) -> U32s<S> {
        let ([left, top], [right, bottom]) = (shapes.first, shapes.last);
        ((left >> TILE_BITS)
            | (top >> strip_bits << 8)
            | (right >> TILE_BITS << 16)
            | (bottom >> strip_bits << 24))
            .bitcast()
    }

    /// The least extent around all of `extents`.
    #[inline(always)]
    fn around(extents: &[u32]) -> Self {
        let (mut least, mut most) = ([u32::MAX; 2], [0; 2]);
        for &extent in extents {
            least = [least[0].min(extent & 0xff), least[1].min(extent & 0xff00)];
            most = [most[0].max(extent & 0xff_0000), most[1].max(extent & 0xff00_0000)];
        }
        Self(least[0] | least[1] | most[0] | most[1])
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
#[repr(align(128))]
pub(crate) struct Binner {
    candidates: Candidates,
    assembler: Assembler,
    /// The primitives that can be seen, and their extents.
    numbers: Vec<u32>,
    extents: Vec<u32>,
}

impl Binner {
    /// Fills `bins` with those of `numbers` that can be seen.
    pub fn fill(&mut self, bins: &mut Bins, schedule: Schedule, cancel: &Cancel, numbers: Range<u32>) {
        self.numbers.clear();
        self.extents.clear();
        dispatch!(schedule.level, simd => {
            bins.error = self.collect_visible(simd, schedule, cancel, numbers).err();
            bins.sort(&self.numbers, &mut self.extents);
        });
    }

    #[inline(always)]
    fn collect_visible<S: Simd>(
        &mut self,
        simd: S,
        schedule: Schedule,
        cancel: &Cancel,
        Range { start: mut first, end }: Range<u32>,
    ) -> Result<(), Error> {
        let (mut run, mut next_check) = (schedule.run_of(first, 0), first);
        self.candidates.clear();
        while first < end {
            if first >= next_check {
                next_check = first.saturating_add(BETWEEN_CHECKS);
                if cancel.is_cancelled() {
                    return Err(Error::Cancelled);
                }
            }
            if first == run.end {
                run = schedule.run_of(first, run.index);
            }
            // The pieces of a run end where clusters do.
            let piece = BETWEEN_CHECKS - (first - run.start) % BETWEEN_CHECKS;
            let piece_end = run.end.min(end).min(first.saturating_add(piece));
            self.collect_from_run(simd, &run, first..piece_end, schedule.strip_bits)?;
            first = piece_end;
        }
        Ok(())
    }

    #[inline(always)]
    fn collect_from_run<S: Simd>(
        &mut self,
        simd: S,
        run: &Run,
        mut numbers: Range<u32>,
        strip_bits: u32,
    ) -> Result<(), Error> {
        while let count @ 1.. = self.candidates.advance(simd, run, &mut numbers) {
            let lanes = inlined!(|offset: usize| self.candidates.lanes(simd, offset));
            let note = inlined!(|shapes: &Projected<S>, source: &Source, is_clipped: bool| {
                let mut bits = shapes.live;
                bits &= !match (run.plan.kind, run.plan.samples) {
                    (PrimitiveKind::Triangle, Samples::One) => shapes.tiny_misses::<1>(),
                    (PrimitiveKind::Triangle, Samples::Four) => shapes.tiny_misses::<4>(),
                    _ => 0,
                };
                if bits == 0 {
                    return;
                }
                let known = self.numbers.len();
                for (list, values) in [
                    (&mut self.numbers, source.number.u32s(simd) + run.start),
                    (&mut self.extents, Extent::of_shapes(shapes, strip_bits)),
                ] {
                    list.extend([0; LANES]);
                    compress_into(values, bits, &mut list[known..]);
                    list.truncate(known + bits.count_ones() as usize);
                }
                if is_clipped {
                    join_pieces(&mut self.numbers, &mut self.extents, known);
                }
            });
            self.assembler.assemble(simd, run, count, lanes, run.plan.rect, note)?;
        }
        Ok(())
    }
}

/// From `start` on, makes one entry of the pieces that clipping made of a primitive, or a tile would draw it twice.
#[cold]
fn join_pieces(numbers: &mut Vec<u32>, extents: &mut Vec<u32>, start: usize) {
    let mut len = start;
    for piece in start..numbers.len() {
        if len > 0 && numbers[len - 1] == numbers[piece] {
            extents[len - 1] = Extent::around(&[extents[len - 1], extents[piece]]).0;
        } else {
            (numbers[len], extents[len]) = (numbers[piece], extents[piece]);
            len += 1;
        }
    }
    numbers.truncate(len);
    extents.truncate(len);
}
