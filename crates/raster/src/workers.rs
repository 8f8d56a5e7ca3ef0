//! Spreads tasks over the threads of the current rayon pool.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// How often the calling thread polls for the others before it sleeps. Their last tasks take tens of
/// microseconds, which is what waking from a sleep costs.
const POLLS: usize = 4000;

/// Runs `work` on every task, with a thread for each of `workers`. The calling thread is one of them.
pub(crate) fn spread<W: Send, T>(
    workers: &mut [W],
    tasks: impl ExactSizeIterator<Item = T> + Send,
    work: impl Fn(&mut W, T) + Sync,
) {
    let wanted = tasks.len().min(workers.len());
    let Some((own, others)) = workers[..wanted].split_first_mut() else { return };
    if others.is_empty() {
        return tasks.for_each(|task| work(own, task));
    }
    let tasks = Mutex::new(tasks);
    let next = || lock(&tasks).next();
    let drain = |worker: &mut W| std::iter::from_fn(next).for_each(|task| work(worker, task));
    let busy = AtomicUsize::new(others.len());
    rayon::in_place_scope(|scope| {
        for worker in others {
            scope.spawn(|_| {
                drain(worker);
                busy.fetch_sub(1, Ordering::Relaxed);
            });
        }
        drain(own);
        for _ in (0..POLLS).take_while(|_| busy.load(Ordering::Relaxed) > 0) {
            std::hint::spin_loop();
        }
    });
}

/// A shader's panic reaches the caller through the scope, so a poisoned lock needs no second one.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
