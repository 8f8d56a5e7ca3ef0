//! Draws a tile's shapes, 16 at a time.
//!
//! Opaque shapes only record which samples they win. Shading waits until something must be drawn over them, or
//! the tile ends, and then runs once for each pixel and shape that can still be seen. Shapes that blend,
//! discard or use the stencil are shaded as they come.

use std::hint::select_unpredictable;

use bytemuck::cast_slice;
use rastrum_math::lanes::fearless_simd::u8x64;
use rastrum_math::lanes::{LANES, Mask, Row, Select, Simd, SimdBase, SimdMask, U32s};
use rastrum_math::{inlined, separately};

use super::Frame;
use super::coverage::Stamps;
use super::depth::DepthTest;
use super::queue::{Batch, Queue};
use super::specks::{self, Specks};
use super::surface::{Sample, Surface};
use crate::counters::TileCounters;
use crate::geometry::{Assembler, ShapeList, set_bits};
use crate::plan::{PrimitiveKind, Rect, Run};
use crate::{CLUSTER, Error};

/// After this many batches the waiting ones are shaded anyway, so that they stay in cache.
const MOST_WAITING: usize = 512;

/// A batch of opaque shapes that has been through the depth test and waits to be shaded.
#[derive(Debug)]
struct Waiting {
    /// Its draw, and the first primitive number of its run.
    draw: usize,
    run_start: u32,
    /// A bit for each block in which it won a sample.
    touched: [u64; 4],
}

#[derive(Debug, Default)]
pub(super) struct Batches {
    /// The shapes of the waiting batches, and after them those being drawn.
    shapes: ShapeList,
    waiting: Vec<Waiting>,
    /// How many batches came before the waiting ones. A sample's owner is its batch's serial number and
    /// its lane; serial numbers go on from tile to tile, so owners never need clearing.
    serial: u32,
    /// For sorting: distances, above numbers.
    keys: Vec<u64>,
    assembler: Assembler,
    stamps: Box<Stamps>,
    specks: Box<Specks>,
    queue: Box<Queue>,
}

impl Batches {
    /// Gets ready for a tile of `frame`.
    pub fn start(&mut self, frame: &Frame) {
        self.reset();
        self.queue.layers.clear();
        self.queue.set_targets(frame.colors.len());
    }

    pub fn counters(&mut self) -> &mut TileCounters {
        &mut self.queue.counters
    }

    fn reset(&mut self) {
        self.serial += self.waiting.len() as u32;
        self.waiting.clear();
        self.shapes.truncate(0);
        self.queue.clear();
    }

    /// The owner of the first lane of a waiting batch. No owner is 0, which is what a new sample holds.
    fn owner(&self, batch: usize) -> u32 {
        (self.serial + 1 + batch as u32) * LANES as u32
    }

    /// Draws those at the start of `numbers` that belong to `run`, and tells how many they were.
    #[inline(always)]
    pub fn draw_run<S: Simd, const N: usize>(
        &mut self,
        simd: S,
        frame: &Frame,
        run: &Run,
        numbers: &[u32],
        surface: &mut Surface<N>,
    ) -> usize {
        let rect = run.plan.rect.intersection(surface.rect);
        self.stamps.set_window(simd, rect, surface.origin);
        let (has_color, is_ordered) = (run.plan.has_color, run.plan.is_ordered);
        if !run.draw.state.sort_fragments {
            self.blend_sorted(simd, frame, surface);
        }
        let (mut taken, mut is_last) = (0, false);
        while !is_last && (taken == 0 || !frame.is_cancelled()) {
            let lanes = inlined!(|offset: usize| U32s::from_slice(simd, &numbers[taken + offset..][..LANES]));
            let mut count = 0;
            while count < CLUSTER && !is_last {
                let more = lanes(count).simd_lt(run.end).to_bitmask().count_ones() as usize;
                (count, is_last) = (count + more, more < LANES);
            }
            if self.waiting.len() >= if is_ordered { 1 } else { MOST_WAITING } {
                self.shade_waiting(simd, frame, surface);
            }
            if let Err(error) =
                assemble(simd, run, &numbers[taken..], count, rect, &mut self.assembler, &mut self.shapes)
            {
                frame.failure.get_or_init(|| error);
            }
            taken += count;
            for index in self.waiting.len()..self.shapes.as_slice().len() {
                if is_ordered {
                    self.draw_ordered(simd, frame, run, index, surface);
                } else {
                    self.draw_opaque(simd, run, index, has_color, surface);
                }
            }
            self.shapes.truncate(self.waiting.len());
        }
        taken
    }

    /// Orders `numbers`, which belong to `run`, from the nearest primitive on.
    #[inline(never)]
    pub fn sort<S: Simd>(&mut self, simd: S, run: &Run, numbers: &mut [u32]) {
        separately!(simd, {
            self.keys.clear();
            for numbers in numbers.chunks(CLUSTER) {
                let distances = self.assembler.distances(simd, run, numbers);
                let pairs = cast_slice::<_, u32>(&distances).iter().zip(numbers);
                self.keys
                    .extend(pairs.map(|(&distance, &number)| u64::from(distance) << 32 | u64::from(number)));
            }
            self.keys.sort_unstable();
            numbers.iter_mut().zip(&self.keys).for_each(|(number, &key)| *number = key as u32);
        })
    }

    /// Blends the fragments that have been kept to be sorted.
    #[inline(always)]
    pub fn blend_sorted<S: Simd, const N: usize>(
        &mut self,
        simd: S,
        frame: &Frame,
        surface: &mut Surface<N>,
    ) {
        if let Some(color) = frame.colors.first().filter(|_| self.queue.layers.is_pending) {
            self.queue.layers.resolve(simd, color.encoding, &mut surface.colors[color.planes.clone()]);
        }
    }

    /// Tests the depth of a batch, marks the samples that it wins as its own, and leaves it waiting.
    #[inline(always)]
    fn draw_opaque<S: Simd, const N: usize>(
        &mut self,
        simd: S,
        run: &Run,
        index: usize,
        has_color: bool,
        surface: &mut Surface<N>,
    ) {
        separately!(simd, {
            let (test, first_owner) = (DepthTest::new(&run.draw.state), self.owner(index));
            let (samples, mut is_touched) = (&mut *surface.samples, [[0_u8; 64]; 4]);
            let shapes = &self.shapes.as_slice()[index];
            if let Some(size) = specks::box_of::<S, N>(simd, shapes) {
                let (setup, is_triangle) =
                    (self.stamps.set_up::<S, N>(simd, run, shapes), run.plan.kind == PrimitiveKind::Triangle);
                let visit = inlined!(|lane: u32, block: u8, place: usize, sample: usize, depth: f32| {
                    let Sample { depth: depths, owner } = &mut samples[usize::from(block)][sample];
                    let has_won = test.apply_to_one(depth, &mut depths.0[place]) & has_color;
                    owner.0[place] = select_unpredictable(has_won, first_owner + lane, owner.0[place]);
                    is_touched.as_flattened_mut()[usize::from(block)] |= u8::from(has_won);
                });
                self.specks.cover::<S, N>(simd, shapes, setup, size, is_triangle, visit);
            } else {
                self.stamps.cover::<S, N>(
                    simd,
                    run,
                    shapes,
                    #[inline(always)]
                    |lane, block, covered, depths| {
                        let (owner, mut any) =
                            (U32s::splat(simd, first_owner + lane), Mask::splat(simd, false));
                        for (number, sample) in samples[usize::from(block)].iter_mut().enumerate() {
                            let won = test.apply(covered[number], depths[number], &mut sample.depth);
                            if has_color {
                                sample.owner = Row::of(won.select(owner, sample.owner.u32s(simd)));
                            }
                            any |= won;
                        }
                        is_touched.as_flattened_mut()[usize::from(block)] |= u8::from(any.any_true());
                    },
                );
            }
            if has_color {
                let mut touched = [0; 4];
                for (bits, flags) in touched.iter_mut().zip(is_touched) {
                    *bits = u8x64::load_array(simd, flags).simd_gt(0).to_bitmask();
                }
                self.waiting.push(Waiting { draw: run.index, run_start: run.start, touched });
            }
        })
    }

    /// Shades a batch at once, and writes its fragments in order.
    #[inline(always)]
    fn draw_ordered<S: Simd, const N: usize>(
        &mut self,
        simd: S,
        frame: &Frame,
        run: &Run,
        index: usize,
        surface: &mut Surface<N>,
    ) {
        separately!(simd, {
            let (test, shapes) = (DepthTest::new(&run.draw.state), &self.shapes.as_slice()[index]);
            let (mut batch, queue) = (Batch::new(frame, run, shapes), &mut *self.queue);
            let (stencil, tests_late) = (run.draw.state.stencil.as_ref(), run.plan.tests_late);
            let is_shaded = run.plan.has_color || tests_late;
            self.stamps.cover::<S, N>(
                simd,
                run,
                shapes,
                #[inline(always)]
                |lane, block, covered, depths| {
                    let mut passed = [0; N];
                    for (number, sample) in surface.samples[usize::from(block)].iter_mut().enumerate() {
                        let (mask, depths) = (covered[number], depths[number]);
                        passed[number] = if tests_late {
                            queue.hold_depth(number, depths);
                            (mask & test.may_pass(depths, &sample.depth)).to_bitmask()
                        } else if let Some(stencil) = stencil {
                            let (is_front, values) = (
                                shapes.front >> lane & 1 == 1,
                                &mut surface.stencil[usize::from(block)][number],
                            );
                            test.apply_with_stencil(
                                stencil,
                                is_front,
                                mask,
                                depths,
                                &mut sample.depth,
                                values,
                            )
                        } else {
                            test.apply(mask, depths, &mut sample.depth).to_bitmask()
                        } as u16;
                    }
                    if is_shaded && passed != [0; N] {
                        queue.push(simd, block, U32s::splat(simd, lane), passed, &mut batch, surface);
                    }
                },
            );
            queue.drain(simd, &mut batch, surface);
        })
    }

    /// Shades what can still be seen of the waiting batches.
    #[inline(never)]
    pub fn shade_waiting<S: Simd, const N: usize>(
        &mut self,
        simd: S,
        frame: &Frame,
        surface: &mut Surface<N>,
    ) {
        separately!(simd, {
            let mut run: Option<Run> = None;
            for (index, waiting) in
                self.waiting.iter().enumerate().filter(|(_, waiting)| waiting.touched != [0; 4])
            {
                let known = run.filter(|run| run.start == waiting.run_start);
                let run = run
                    .insert(known.unwrap_or_else(|| frame.schedule.run_of(waiting.run_start, waiting.draw)));
                let (mut batch, first_owner) =
                    (Batch::new(frame, run, &self.shapes.as_slice()[index]), self.owner(index));
                for (quarter, &blocks) in waiting.touched.iter().enumerate() {
                    for bit in set_bits(blocks) {
                        let block = (quarter * 64 + bit) as u8;
                        queue_owned(simd, block, first_owner, &mut self.queue, &mut batch, surface);
                    }
                }
                self.queue.drain(simd, &mut batch, surface);
            }
        });
        self.reset();
        if self.serial > u32::MAX / LANES as u32 - 2 * MOST_WAITING as u32 {
            self.serial = 0;
            surface.forget_owners();
        }
    }
}

/// Appends to `shapes` those of the first `count` of `numbers`.
#[inline(never)]
fn assemble<S: Simd>(
    simd: S,
    run: &Run,
    numbers: &[u32],
    count: usize,
    rect: Rect,
    assembler: &mut Assembler,
    shapes: &mut ShapeList,
) -> Result<(), Error> {
    let lanes = inlined!(|offset: usize| U32s::from_slice(simd, &numbers[offset..][..LANES]));
    separately!(
        simd,
        assembler.assemble(
            simd,
            run,
            count,
            lanes,
            rect,
            #[inline(always)]
            |projected, source, _| shapes.push(projected, source)
        )
    )
}

/// Queues a fragment for each pixel of `block` and each shape of one batch that owns a sample there.
#[inline(always)]
fn queue_owned<S: Simd, const N: usize>(
    simd: S,
    block: u8,
    first_owner: u32,
    queue: &mut Queue,
    batch: &mut Batch,
    surface: &mut Surface<N>,
) {
    let (mut lanes, mut unshaded) = ([U32s::splat(simd, 0); N], [0; N]);
    for (number, Sample { owner, .. }) in surface.samples[usize::from(block)].iter().enumerate() {
        lanes[number] = owner.u32s(simd) ^ first_owner;
        unshaded[number] = (lanes[number] >> 4).simd_eq(0).to_bitmask() as u16;
    }
    for first in 0..N {
        if N > 1 && unshaded[first] == 0 {
            continue;
        }
        let mut covered = [0; N];
        covered[first] = unshaded[first];
        for other in first + 1..N {
            covered[other] = unshaded[first] & lanes[other].simd_eq(lanes[first]).to_bitmask() as u16;
            unshaded[other] &= !covered[other];
        }
        queue.push(simd, block, lanes[first], covered, batch, surface);
    }
}
