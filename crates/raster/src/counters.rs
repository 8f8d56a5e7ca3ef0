//! What passes did, and how long each stage took.

use std::time::{Duration, Instant};

/// The work of the passes since [`Rasterizer::start_counting`](crate::Rasterizer::start_counting).
///
/// The times add up to the time that the passes took. The last three stages alternate within each tile, so
/// they divide the tiles' time as the threads spent it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counters {
    /// Calls to [`Rasterizer::render`](crate::Rasterizer::render).
    pub passes: u64,
    /// Draws in them.
    pub draws: u64,
    /// Points, lines and triangles in those, with each instance counted. A wire triangle is three lines.
    pub primitives: u64,
    /// Those that went into the bin of at least one tile.
    pub binned: u64,
    /// Runs of the fragment shader on one pixel.
    pub shaded: u64,
    /// Checking the draws.
    pub planning: Duration,
    /// Transforming, clipping, culling and binning.
    pub binning: Duration,
    /// Triangle setup, coverage, and the early depth and stencil tests.
    pub rasterizing: Duration,
    /// Varyings, fragment shaders and blending.
    pub shading: Duration,
    /// Clearing, loading, resolving and storing the targets.
    pub storing: Duration,
}

impl Counters {
    /// The primitives that lay outside the view, faced away, or covered no sample.
    pub fn culled(&self) -> u64 {
        self.primitives - self.binned
    }

    /// Adds the work of one pass's tiles, which took `elapsed` on all threads together.
    pub(crate) fn add_tiles(&mut self, elapsed: Duration, threads: impl Iterator<Item = TileCounters>) {
        let mut sum = TileCounters::default();
        for thread in threads {
            self.shaded += thread.shaded;
            sum.total += thread.total;
            sum.shading += thread.shading;
            sum.storing += thread.storing;
        }
        let part =
            |time: Duration| elapsed.mul_f64(time.div_duration_f64(sum.total.max(Duration::from_nanos(1))));
        self.shading += part(sum.shading);
        self.storing += part(sum.storing);
        self.rasterizing += part(sum.total.saturating_sub(sum.shading + sum.storing));
    }
}

/// One thread's work on the tiles of a pass.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct TileCounters {
    pub shaded: u64,
    pub total: Duration,
    pub shading: Duration,
    pub storing: Duration,
}

/// A clock that is read only while counting: a reading costs as much as shading a group of pixels.
#[derive(Clone, Copy)]
pub(crate) struct Stopwatch(Option<Instant>);

impl Stopwatch {
    #[inline]
    pub fn start(is_counting: bool) -> Self {
        Self(is_counting.then(Instant::now))
    }

    /// The time since the start or the last lap, or zero if it is not counting.
    #[inline]
    pub fn lap(&mut self) -> Duration {
        let Some(start) = &mut self.0 else { return Duration::ZERO };
        let now = Instant::now();
        now - std::mem::replace(start, now)
    }
}
