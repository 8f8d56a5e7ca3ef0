//! Spreads tasks over the threads of the current rayon pool.
//!
//! Each thread starts on its own range of the tasks, and only then helps the others. So it meets much the same
//! part of the target and the textures in every frame, and finds it in its own cache.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// How often the calling thread polls for the others before it sleeps. Their last tasks take tens of
/// microseconds, which is what waking from a sleep costs.
const POLLS: usize = 4000;

/// Tasks that are yet to be done, and the index of the first.
type TaskRange<'a, T> = (usize, &'a mut [T]);

/// Runs `work` on every task and its index, with a thread for each of `workers`. The calling thread is one of them.
pub(crate) fn spread<W: Send, T: Send>(
    workers: &mut [W],
    tasks: &mut [T],
    work: impl Fn(&mut W, usize, &mut T) + Sync,
) {
    let count = workers.len().min(tasks.len());
    let Some((own, others)) = workers[..count].split_first_mut() else { return };
    if others.is_empty() {
        return tasks.iter_mut().enumerate().for_each(|(index, task)| work(own, index, task));
    }
    let ranges: Vec<_> = deal(tasks, count).map(Mutex::new).collect();
    let drain = |worker: &mut W, number: usize| {
        while let Some((index, task)) = next_task(&ranges, number) {
            work(worker, index, task);
        }
    };
    let (busy, drain) = (&AtomicUsize::new(others.len()), &drain);
    rayon::in_place_scope(|scope| {
        for (number, worker) in (1..).zip(others) {
            scope.spawn(move |_| {
                drain(worker, number);
                busy.fetch_sub(1, Ordering::Relaxed);
            });
        }
        drain(own, 0);
        for _ in (0..POLLS).take_while(|_| busy.load(Ordering::Relaxed) > 0) {
            std::hint::spin_loop();
        }
    });
}

/// `tasks` in `count` ranges, whose lengths differ by at most one.
fn deal<T>(mut tasks: &mut [T], count: usize) -> impl Iterator<Item = TaskRange<'_, T>> {
    let all = tasks.len();
    (1..=count)
        .rev()
        .map(move |left| (all - tasks.len(), tasks.split_off_mut(..tasks.len() / left).unwrap_or_default()))
}

/// The first task of range `own`. If that is empty, it first takes over the later half of another.
fn next_task<'a, T>(ranges: &[Mutex<TaskRange<'a, T>>], own: usize) -> Option<(usize, &'a mut T)> {
    let take_first = |(index, tasks): &mut TaskRange<'a, T>| {
        *index += 1;
        Some((*index - 1, tasks.split_off_first_mut()?))
    };
    if let Some(task) = take_first(&mut lock(&ranges[own])) {
        return Some(task);
    }
    let mut taken = ranges[own + 1..].iter().chain(&ranges[..own]).find_map(|other| {
        let (index, tasks) = &mut *lock(other);
        let kept = tasks.len() / 2;
        tasks.split_off_mut(kept..).filter(|later| !later.is_empty()).map(|later| (*index + kept, later))
    })?;
    let task = take_first(&mut taken);
    *lock(&ranges[own]) = taken;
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
