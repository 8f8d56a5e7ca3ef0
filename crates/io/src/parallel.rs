//! Sharing long lists among threads.

use std::io;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use bytemuck::Zeroable;
use rayon::prelude::*;

use crate::memory::zeroed;

/// What `item` gives for each place up to `len`, made in parallel.
pub(crate) fn tabulate<T: Zeroable + Send>(
    len: usize,
    item: impl Fn(usize) -> T + Sync,
) -> io::Result<Vec<T>> {
    let mut list = zeroed(len)?;
    map_blocks(blocks_mut(&mut list), |(first, block)| {
        block.iter_mut().zip(first..).for_each(|(place, nth)| *place = item(nth));
    });
    Ok(list)
}

/// The `lists` one after another.
pub(crate) fn concat<T: Zeroable + Copy + Send + Sync>(lists: &[&[T]]) -> io::Result<Vec<T>> {
    let mut all = zeroed(lists.iter().map(|list| list.len()).sum())?;
    let jobs = split(&mut all, lists.iter().map(|list| list.len())).zip(lists);
    map_blocks(jobs, |(to, from)| to.copy_from_slice(from));
    Ok(all)
}

/// `list` cut into parts of the given `lengths`.
pub(crate) fn split<T>(
    mut list: &mut [T],
    lengths: impl Iterator<Item = usize>,
) -> impl Iterator<Item = &mut [T]> {
    lengths.map(move |len| list.split_off_mut(..len).unwrap_or_default())
}

/// How many vertices or faces make a job for a thread.
pub(crate) const BLOCK: usize = 1 << 14;

/// The ranges of [`BLOCK`] items that make up `len`.
pub(crate) fn blocks(len: usize) -> impl Iterator<Item = Range<usize>> + Clone {
    (0..len).step_by(BLOCK).map(move |first| first..len.min(first + BLOCK))
}

/// Each [`BLOCK`] of `list`, after the place of its first item.
pub(crate) fn blocks_mut<T>(list: &mut [T]) -> impl Iterator<Item = (usize, &mut [T])> {
    (0..).step_by(BLOCK).zip(list.chunks_mut(BLOCK))
}

/// The results of `work` on each job, in order. A single job starts no thread.
pub(crate) fn map_blocks<J: Send, R: Send>(
    jobs: impl IntoIterator<Item = J>,
    work: impl Fn(J) -> R + Sync,
) -> Vec<R> {
    let slots: Vec<_> = jobs.into_iter().map(|job| Mutex::new((Some(job), None))).collect();
    for_each_index(slots.len(), &|nth| {
        let (job, result) = &mut *slots[nth].lock().unwrap_or_else(PoisonError::into_inner);
        *result = job.take().map(&work);
    });
    slots.into_iter().filter_map(|slot| slot.into_inner().ok()?.1).collect()
}

/// Not generic, since each copy of rayon's machinery adds a third of a second to the build.
fn for_each_index(count: usize, work: &(dyn Fn(usize) + Sync)) {
    if count < 2 { (0..count).for_each(work) } else { (0..count).into_par_iter().for_each(work) }
}

/// As [`map_blocks`], or the error of the earliest job that fails, so that it is the same on every run.
pub(crate) fn try_blocks<J: Send, R: Send, E: Send>(
    jobs: impl IntoIterator<Item = J>,
    work: impl Fn(J) -> Result<R, E> + Sync,
) -> Result<Vec<R>, E> {
    let earliest_failure = AtomicUsize::new(usize::MAX);
    let results = map_blocks(jobs.into_iter().enumerate(), |(nth, job)| {
        let is_needed = nth < earliest_failure.load(Relaxed);
        is_needed.then(|| work(job).inspect_err(|_| _ = earliest_failure.fetch_min(nth, Relaxed)))
    });
    results.into_iter().flatten().collect()
}
