//! Makes one tile of the picture, from its list of primitives to the target's memory.
//!
//! A tile is small enough that its depth and colour stay in cache.

mod attachment;
mod batches;
mod cells;
mod coverage;
mod depth;
mod frame;
mod interpolants;
mod layers;
mod output;
mod queue;
mod setup;
mod specks;
mod surface;

use rastrum_math::UVec2;
use rastrum_math::lanes::{LANES, Simd, dispatch};

use self::batches::Batches;
pub(crate) use self::frame::Frame;
use self::surface::{Surface, SurfaceMemory};
use crate::counters::{Stopwatch, TileCounters};
use crate::plan::Rect;
use crate::{DepthPyramid, Samples};

/// A tile is 64 pixels wide and high.
pub(crate) const TILE_BITS: u32 = 6;
const TILE: u32 = 1 << TILE_BITS;

/// The power of two that is the height of the strips which tiles are split into, so that each of `threads` gets
/// several. A strip is drawn as a tile of which only some rows count, which keeps the picture the same.
pub(crate) fn strip_bits(size: UVec2, threads: usize) -> u32 {
    let strips = |bits: u32| (size.x.div_ceil(TILE) * size.y.div_ceil(1 << bits)) as usize;
    // The more threads there are, the more of them wait for the last strip.
    let wanted = threads * threads.clamp(8, 24);
    // A bin's row must fit a byte.
    let splits = |&bits: &u32| threads > 1 && strips(bits) < wanted && size.y <= 128 << bits;
    (DepthPyramid::CELL_BITS + 1..=TILE_BITS)
        .rev()
        .find(|bits| !splits(bits))
        .unwrap_or(DepthPyramid::CELL_BITS)
}

/// One thread's working memory for making tiles.
#[derive(Debug, Default)]
#[repr(align(128))]
pub(crate) struct TileRenderer {
    numbers: Vec<u32>,
    memory: SurfaceMemory,
    steps: u32,
    batches: Batches,
}

impl TileRenderer {
    pub fn render(&mut self, frame: &Frame, index: usize) {
        if frame.is_cancelled() {
            return;
        }
        let (tile, mut stopwatch) = (frame.tile(index), Stopwatch::start(frame.is_counting));
        self.numbers.clear();
        for bins in frame.bins {
            self.numbers.extend_from_slice(bins.of_tile(tile));
        }
        let rect = frame.tile_rect(tile);
        frame.prefetch(rect);
        match frame.samples {
            _ if self.numbers.is_empty() && frame.can_skip_tiles() => {
                let mut stopwatch = stopwatch;
                dispatch!(frame.schedule.level, simd => frame.clear(simd, rect));
                self.batches.counters().storing += stopwatch.lap();
            }
            Samples::One => {
                dispatch!(frame.schedule.level, simd => self.render_at::<_, 1>(simd, frame, rect))
            }
            Samples::Four => {
                dispatch!(frame.schedule.level, simd => self.render_at::<_, 4>(simd, frame, rect))
            }
        }
        self.batches.counters().total += stopwatch.lap();
    }

    pub fn take_counters(&mut self) -> TileCounters {
        std::mem::take(self.batches.counters())
    }

    #[inline(always)]
    fn render_at<S: Simd, const N: usize>(&mut self, simd: S, frame: &Frame, rect: Rect) {
        let mut surface = Surface::<N>::new(&mut self.memory, frame, rect);
        // A shader's panic may have left these half done.
        self.batches.start(frame);
        let mut stopwatch = Stopwatch::start(frame.is_counting);
        frame.load(simd, &mut surface);
        let loading = stopwatch.lap();
        let count = self.numbers.len();
        self.numbers.extend([u32::MAX; LANES]);
        let (mut next, mut draw) = (0, 0);
        while next < count && !frame.is_cancelled_after(&mut self.steps) {
            let run = frame.schedule.run_of(self.numbers[next], draw);
            if run.plan.is_sorted {
                let numbers = &mut self.numbers[next..];
                let len = numbers.partition_point(|&number| number < run.end);
                self.batches.sort(simd, &run, &mut numbers[..len]);
            }
            next += self.batches.draw_run(simd, frame, &run, &self.numbers[next..], &mut surface);
            draw = run.index;
        }
        self.batches.shade_waiting(simd, frame, &mut surface);
        self.batches.blend_sorted(simd, frame, &mut surface);
        stopwatch.lap();
        frame.store(simd, &mut surface);
        self.batches.counters().storing += loading + stopwatch.lap();
    }
}
