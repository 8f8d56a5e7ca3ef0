//! Makes one tile of the picture, from its list of primitives to the target's memory.
//!
//! A tile is small enough that its depth and colour stay in cache.

mod bands;
mod batches;
mod coverage;
mod depth;
mod frame;
mod interpolants;
mod queue;
mod setup;
mod surface;

use rastrum_math::lanes::{LANES, Row, Simd, dispatch};

use self::batches::Batches;
pub(crate) use self::frame::Frame;
use self::surface::Surface;
use crate::Samples;
use crate::plan::Rect;

/// A tile is 64 pixels wide and high.
pub(crate) const TILE_BITS: u32 = 6;
const TILE: u32 = 1 << TILE_BITS;

/// One thread's working memory for making tiles.
#[derive(Debug, Default)]
pub(crate) struct Painter {
    numbers: Vec<u32>,
    samples: Vec<Row>,
    colors: Vec<Row>,
    batches: Batches,
}

impl Painter {
    pub fn paint(&mut self, frame: &Frame, index: usize) {
        let tile = frame.tile(index);
        self.numbers.clear();
        for bins in frame.bins {
            self.numbers.extend_from_slice(bins.of_tile(tile));
        }
        let rect = frame.tile_rect(tile);
        frame.prefetch(rect);
        match frame.samples {
            _ if self.numbers.is_empty() => dispatch!(frame.level, simd => frame.clear(simd, rect)),
            Samples::One => dispatch!(frame.level, simd => self.paint_at::<_, 1>(simd, frame, rect)),
            Samples::Four => dispatch!(frame.level, simd => self.paint_at::<_, 4>(simd, frame, rect)),
        }
    }

    #[inline(always)]
    fn paint_at<S: Simd, const N: usize>(&mut self, simd: S, frame: &Frame, rect: Rect) {
        let mut surface = Surface::<N>::new(&mut self.samples, &mut self.colors, frame.encoding(), rect);
        // A shader's panic may have left these half done.
        self.batches.reset();
        frame.load(simd, &mut surface);
        let count = self.numbers.len();
        self.numbers.extend([u32::MAX; LANES]);
        let (mut next, mut draw) = (0, 0);
        while next < count {
            let run = frame.schedule.run_of(self.numbers[next], draw);
            next += self.batches.draw_run(simd, frame, &run, &self.numbers[next..], &mut surface);
            draw = run.index;
        }
        self.batches.shade_waiting(simd, frame, &mut surface);
        frame.store(simd, &mut surface);
    }
}
