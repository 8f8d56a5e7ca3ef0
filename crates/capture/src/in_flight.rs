//! Working on several things at once. Drawing uses every core, but decoding and encoding mostly use one.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rastrum_io::Error;
use rastrum_scene::Renderer;
use rayon::ThreadPoolBuilder;
use rayon::prelude::*;

/// The numbers up to `count`, dealt out to whichever thread asks next.
fn queue(next: &AtomicUsize, count: usize) -> impl Iterator<Item = usize> {
    std::iter::repeat_with(|| next.fetch_add(1, Relaxed)).take_while(move |&nth| nth < count)
}

/// Calls `work` for each number up to `count`, with each of `renderers` at one picture. A failure ends all work.
pub(crate) fn for_each_picture(
    count: usize,
    mut renderers: Vec<Renderer>,
    work: impl Fn(&mut Renderer, usize) -> Result<(), Error> + Sync,
) -> Result<(), Error> {
    let next = AtomicUsize::new(0);
    let worker = |renderer: &mut Renderer| {
        queue(&next, count)
            .try_for_each(|nth| work(renderer, nth))
            .inspect_err(|_| next.store(count, Relaxed))
    };
    if let [only] = &mut renderers[..] { worker(only) } else { renderers.par_iter_mut().try_for_each(worker) }
}

/// Calls `work` for each number up to `count`, for up to `workers` at once.
///
/// Each worker has a pool of its own. In a shared one, a thread that waits would take up the long task of another
/// model, and its own would run out of time.
pub(crate) fn for_each_model(count: usize, workers: usize, work: &(dyn Fn(usize) + Sync)) {
    let (workers, next) = (workers.min(count), AtomicUsize::new(0));
    let worker = || queue(&next, count).for_each(work);
    if workers > 1 {
        // In a short batch, the last model takes over the cores of those that are done.
        let (cores, share) = (rayon::current_num_threads(), if count < 8 * workers { 4 } else { 1 });
        let threads = (share * cores).div_ceil(workers).min(cores);
        let pools: Vec<_> =
            (0..workers).filter_map(|_| ThreadPoolBuilder::new().num_threads(threads).build().ok()).collect();
        std::thread::scope(|scope| {
            for pool in &pools {
                _ = std::thread::Builder::new()
                    .stack_size(1 << 16)
                    .spawn_scoped(scope, || pool.install(worker));
            }
        });
    }
    // Also whatever is left if the system has no more threads to give.
    worker();
}
