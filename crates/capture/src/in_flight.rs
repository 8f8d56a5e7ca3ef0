//! Working on several pictures at once. Drawing uses every core, but decoding and encoding mostly use one.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rastrum_math::UVec2;
use rastrum_scene::Renderer;
use rayon::prelude::*;

/// Each picture in flight may come with a model, so they are few.
const MOST_IN_FLIGHT: usize = 8;
/// The pixels of all pictures in flight stay below this, unless there is just one.
const MOST_PIXELS: u64 = 1 << 23;

/// Calls `work` for each number up to `count`, to make pictures of `size`. A failure ends all work.
pub(crate) fn for_each_picture<E: Send>(
    count: usize,
    size: UVec2,
    work: impl Fn(&mut Renderer, usize) -> Result<(), E> + Sync,
) -> Result<(), E> {
    let affordable = MOST_PIXELS / size.as_u64vec2().element_product().max(1);
    let workers = (affordable as usize).clamp(1, rayon::current_num_threads().min(MOST_IN_FLIGHT)).min(count);
    let next = AtomicUsize::new(0);
    let worker = |_| {
        let mut renderer = Renderer::new();
        let mut numbers =
            std::iter::repeat_with(|| next.fetch_add(1, Relaxed)).take_while(|&nth| nth < count);
        numbers.try_for_each(|nth| work(&mut renderer, nth)).inspect_err(|_| next.store(count, Relaxed))
    };
    if workers > 1 { (0..workers).into_par_iter().try_for_each(worker) } else { worker(0) }
}
