//! Spreads tasks over the threads of the current rayon pool, and records how long they take.
//!
//! Each thread starts on its own range of a pass's tasks, and only then helps the others. So it meets much the same
//! part of the target and the textures in every frame, and finds it in its own cache.

use std::cell::RefCell;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use rayon::prelude::*;

use crate::counters::Stopwatch;

/// How often the calling thread polls for the others before it sleeps. Their last tasks take tens of
/// microseconds, which is what waking from a sleep costs.
const POLLS: usize = 4000;
/// With fewer small items than this to a task, handing it to another thread costs more than it saves.
pub const PER_TASK: usize = 256;

/// Tasks that are yet to be done, and the index of the first.
type TaskRange<'a, T> = (usize, &'a mut [T]);

/// The times of some work's tasks, from which its time on any number of cores can be worked out.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Recording {
    /// The tasks of a stage may run side by side. They wait for all those of the stage before.
    pub stages: Vec<Vec<Duration>>,
    /// The time outside all tasks.
    pub serial: Duration,
    threads: usize,
}

thread_local! {
    static RECORDING: RefCell<Option<Recording>> = const { RefCell::new(None) };
}

/// Runs `work`, with its passes divided into tasks as for this many `threads`, and times each. Call it in a rayon
/// pool of one thread.
pub fn record(threads: usize, work: impl FnOnce()) -> Recording {
    RECORDING.set(Some(Recording { threads, ..Recording::default() }));
    let start = Instant::now();
    work();
    let (whole, recording) = (start.elapsed(), RECORDING.take().unwrap_or_default());
    Recording { serial: whole.saturating_sub(recording.stages.iter().flatten().sum()), ..recording }
}

/// Maps many small `items` of even cost, such as a scene's objects, on all threads. [`record`] counts it as a stage.
pub fn map<I: IndexedParallelIterator, T: Send>(
    items: I,
    work: impl Fn(I::Item) -> T + Send + Sync,
) -> Vec<T> {
    let (tasks, start) = ((items.len() / PER_TASK).max(1), is_recording().then(Instant::now));
    let results = items.with_min_len(PER_TASK).map(work).collect();
    if let Some(start) = start {
        add_stage(vec![start.elapsed() / tasks as u32; tasks]);
    }
    results
}

fn is_recording() -> bool {
    RECORDING.with_borrow(Option::is_some)
}

fn add_stage(times: Vec<Duration>) {
    RECORDING.with_borrow_mut(|recording| recording.as_mut().map(|recording| recording.stages.push(times)));
}

/// How many threads work is to be divided for.
pub(crate) fn threads() -> usize {
    RECORDING
        .with_borrow(|recording| recording.as_ref().map_or_else(rayon::current_num_threads, |it| it.threads))
}

/// Runs `work` on every task and its index, with a thread for each of `workers`. The calling thread is one of them.
pub(crate) fn spread<W: Send, T: Send>(
    workers: &mut [W],
    tasks: &mut [T],
    work: impl Fn(&mut W, usize, &mut T) + Sync,
) {
    let count = workers.len().min(tasks.len());
    if is_recording() {
        let mut stopwatch = Stopwatch::start(true);
        let time = |(index, task)| {
            work(&mut workers[0], index, task);
            stopwatch.lap()
        };
        return add_stage(tasks.iter_mut().enumerate().map(time).collect());
    }
    if count <= 1 {
        return tasks.iter_mut().enumerate().for_each(|(index, task)| work(&mut workers[0], index, task));
    }
    let ranges: Vec<_> = deal(tasks, count).map(|range| OwnLines(Mutex::new(range))).collect();
    let busy = AtomicUsize::new(count);
    let drain = |worker: &mut W, number: usize| {
        while let Some((index, task)) = next_task(&ranges, number) {
            work(worker, index, task);
        }
        busy.fetch_sub(1, Ordering::Relaxed);
    };
    rayon::in_place_scope(|scope| {
        fan_out(scope, &mut workers[..count], 0, &drain);
        for _ in (0..POLLS).take_while(|_| busy.load(Ordering::Relaxed) > 0) {
            std::hint::spin_loop();
        }
    });
}

/// Each thread wakes one for half of its `workers`, and so on, since one alone would take long to wake them all.
fn fan_out<'s, W: Send>(
    scope: &rayon::Scope<'s>,
    mut workers: &'s mut [W],
    first: usize,
    drain: &'s (impl Fn(&mut W, usize) + Sync),
) {
    while workers.len() > 1 {
        let (middle, later) =
            (workers.len() / 2, workers.split_off_mut(workers.len() / 2..).unwrap_or_default());
        scope.spawn(move |scope| fan_out(scope, later, first + middle, drain));
    }
    drain(&mut workers[0], first);
}

/// Shares no cache line with its neighbours, which other threads write.
#[repr(align(128))]
struct OwnLines<T>(T);

/// `tasks` in `count` ranges, whose lengths differ by at most one.
fn deal<T>(mut tasks: &mut [T], count: usize) -> impl Iterator<Item = TaskRange<'_, T>> {
    let all = tasks.len();
    (1..=count)
        .rev()
        .map(move |left| (all - tasks.len(), tasks.split_off_mut(..tasks.len() / left).unwrap_or_default()))
}

/// The first task of range `own`. If that is empty, it first takes over the later half of another.
fn next_task<'a, T>(ranges: &[OwnLines<Mutex<TaskRange<'a, T>>>], own: usize) -> Option<(usize, &'a mut T)> {
    let take_first = |(index, tasks): &mut TaskRange<'a, T>| {
        *index += 1;
        Some((*index - 1, tasks.split_off_first_mut()?))
    };
    if let Some(task) = take_first(&mut lock(&ranges[own].0)) {
        return Some(task);
    }
    let mut taken = ranges[own + 1..].iter().chain(&ranges[..own]).find_map(|other| {
        let (index, tasks) = &mut *lock(&other.0);
        let kept = tasks.len() / 2;
        tasks.split_off_mut(kept..).filter(|later| !later.is_empty()).map(|later| (*index + kept, later))
    })?;
    let task = take_first(&mut taken);
    *lock(&ranges[own].0) = taken;
    task
}

/// A shader's panic reaches the caller through the scope, so a poisoned lock needs no second one.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_thread_gets_a_share_of_the_tasks() {
        let mut tasks: Vec<_> = (0..65).collect();
        let ranges: Vec<_> = super::deal(&mut tasks, 64).collect();
        assert!(ranges.iter().all(|(first, range)| range.first() == Some(first) && range.len() <= 2));
        assert_eq!(ranges.iter().map(|(_, range)| range.len()).sum::<usize>(), 65);
    }
}
