//! Draws a pass: plans the draws, bins their primitives, and then makes each tile.

use std::sync::OnceLock;

use rayon::prelude::*;

use crate::counters::Stopwatch;
use crate::geometry::{Binner, Bins};
use crate::plan::{Output, Plan, Schedule};
use crate::tasks::{self, spread};
use crate::tile::{Frame, TileRenderer, strip_bits};
use crate::{Counters, Draw, Error, Pass, VectorLevel};

/// Below this many primitives, a job is not worth handing to another thread.
const LEAST_JOB: u32 = 2048;
/// Each tile asks each job for its primitives, so jobs must stay few, unless threads are many.
const MOST_JOBS: u32 = 128;
/// A pass with no more pixels than this, and one job, is done before another thread could wake.
const SMALL_PASS: u32 = 128 * 128;

/// Draws passes. It keeps its working memory from one to the next, so keep it too.
///
/// It runs on all threads of the current [rayon] pool: set `RAYON_NUM_THREADS`, or call it inside
/// [`rayon::ThreadPool::install`], to use fewer. The picture does not depend on their number.
#[derive(Default)]
pub struct Rasterizer {
    cap: Option<VectorLevel>,
    counters: Option<Counters>,
    plans: Vec<Plan>,
    ends: Vec<u32>,
    bins: Vec<Bins>,
    binners: Vec<Binner>,
    tile_renderers: Vec<TileRenderer>,
}

impl Rasterizer {
    /// A rasterizer that uses [`VectorLevel::best`].
    pub fn new() -> Self {
        Self::default()
    }

    /// A rasterizer that uses `level`, or the next lower one that the processor has.
    pub fn with_level(level: VectorLevel) -> Self {
        Self { cap: Some(level), ..Self::default() }
    }

    /// Counts the work of the passes from now on, starting at zero. That slows them by a few percent.
    pub fn start_counting(&mut self) {
        self.counters = Some(Counters::default());
    }

    /// Stops counting, and returns what was counted.
    pub fn stop_counting(&mut self) -> Counters {
        self.counters.take().unwrap_or_default()
    }

    /// Draws `draws` into the targets of `pass`, with the result of drawing them one after another.
    ///
    /// A primitive with a position that is not finite is left out.
    ///
    /// # Errors
    /// If the targets do not fit together, or a draw's state, range or indices are unsound: the targets
    /// are then untouched. Also if a shader discards without [`Shader::may_discard`](crate::Shader::may_discard),
    /// or a kept depth target holds no depths.
    pub fn render(&mut self, pass: Pass<'_>, draws: &[Draw<'_>]) -> Result<(), Error> {
        let mut stopwatch = Stopwatch::start(self.counters.is_some());
        let samples = pass.check()?;
        let (_, level) = self.cap.map_or_else(VectorLevel::best, Ok)?.or_lower();
        let formats = pass.colors.iter().map(|color| color.target.format).collect();
        let output = Output { size: pass.size, formats, samples };
        let plans = tasks::map(draws.par_iter().enumerate(), |(index, draw)| Plan::new(index, draw, &output));
        let mut primitives = 0_u32;
        self.plans.clear();
        self.ends.clear();
        for plan in plans {
            let plan = plan?;
            primitives = primitives
                .checked_add(plan.count)
                .filter(|&end| end < u32::MAX)
                .ok_or(Error::TooManyPrimitives)?;
            self.plans.push(plan);
            self.ends.push(primitives);
        }

        let is_small = primitives <= LEAST_JOB && pass.size.element_product() <= SMALL_PASS;
        let threads = if is_small { 1 } else { tasks::threads() };
        let per_job = primitives.div_ceil(MOST_JOBS.max(4 * threads as u32)).max(LEAST_JOB);
        let (jobs, strip_bits) = (primitives.div_ceil(per_job) as usize, strip_bits(pass.size, threads));
        let schedule = Schedule { draws, plans: &self.plans, ends: &self.ends, level, strip_bits };

        let planning = stopwatch.lap();

        let cancel = &pass.cancel;
        let bins = at_least(&mut self.bins, jobs);
        spread(at_least(&mut self.binners, threads), bins, |binner, job, bins| {
            let start = job as u32 * per_job;
            binner.fill(bins, schedule, cancel, start..start.saturating_add(per_job).min(primitives));
        });
        bins.iter_mut().try_for_each(Bins::take_error)?;

        let binning = stopwatch.lap();

        let (failure, pyramid) = (OnceLock::new(), pass.pyramid);
        let frame = Frame::new(pass, samples, schedule, bins, self.counters.is_some(), &failure);
        let tile_renderers = at_least(&mut self.tile_renderers, threads);
        spread(tile_renderers, &mut vec![(); frame.tile_count()], |renderer, tile, ()| {
            renderer.render(&frame, tile)
        });
        drop(frame);
        pyramid.inspect(|pyramid| pyramid.finish());

        if let Some(counters) = &mut self.counters {
            counters.passes += 1;
            counters.draws += draws.len() as u64;
            counters.primitives += u64::from(primitives);
            counters.binned += bins.iter().map(|bins| bins.primitive_count as u64).sum::<u64>();
            counters.planning += planning;
            counters.binning += binning;
            counters.add_tiles(stopwatch.lap(), tile_renderers.iter_mut().map(TileRenderer::take_counters));
        }
        failure.into_inner().map_or(Ok(()), Err)
    }
}

impl std::fmt::Debug for Rasterizer {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Rasterizer").field("cap", &self.cap).finish_non_exhaustive()
    }
}

/// The first `count` of `items`, which grows if it must but keeps what it has for a later pass.
fn at_least<T: Default>(items: &mut Vec<T>, count: usize) -> &mut [T] {
    items.resize_with(count.max(items.len()), T::default);
    &mut items[..count]
}
