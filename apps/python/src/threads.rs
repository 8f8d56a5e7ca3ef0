//! Work away from the interpreter: without the GIL, stopped by Ctrl-C, and safe to fork beside.
//!
//! A forked child has none of its parent's threads, so rayon's global pool would hang there. Each process has a pool of
//! its own instead, and a fork waits until no call is at work, so that the child inherits no lock that is held.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;
use std::{mem, process, thread};

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use rastrum_io::{Cause, Error};
use rastrum_math::Cancel;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::raised;

/// How often Ctrl-C is looked for.
const PATIENCE: Duration = Duration::from_millis(50);

/// After the id of its process. Each call at work holds a clone. It is locked only with the GIL.
static POOL: Mutex<Option<(u32, Arc<ThreadPool>)>> = Mutex::new(None);
/// How many threads are about to fork.
static FORKS: AtomicUsize = AtomicUsize::new(0);

fn slot(_: Python) -> MutexGuard<'static, Option<(u32, Arc<ThreadPool>)>> {
    POOL.lock().unwrap_or_else(PoisonError::into_inner)
}

fn nap(py: Python) {
    py.detach(|| thread::sleep(Duration::from_millis(1)));
}

fn pool(py: Python) -> PyResult<Arc<ThreadPool>> {
    while FORKS.load(Relaxed) > 0 {
        nap(py);
    }
    let mut slot = slot(py);
    // Dropping a parent's pool would signal threads that are not here.
    mem::forget(slot.take_if(|(owner, _)| *owner != process::id()));
    if let Some((_, pool)) = &*slot {
        return Ok(pool.clone());
    }
    let pool =
        ThreadPoolBuilder::new().build().map_err(|error| PyRuntimeError::new_err(error.to_string()))?;
    Ok(slot.insert((process::id(), pool.into())).1.clone())
}

/// Runs `work` on the pool.
pub fn run<T: Send>(py: Python, work: impl FnOnce(&Cancel) -> Result<T, Error> + Send) -> PyResult<T> {
    let (pool, cancel) = (pool(py)?, &Cancel::new());
    py.detach(|| {
        let (outbox, inbox) = mpsc::sync_channel(1);
        pool.in_place_scope(|scope| {
            scope.spawn(move |_| _ = outbox.send(Cause::of_panic(|| work(cancel))));
            loop {
                match inbox.recv_timeout(PATIENCE) {
                    Err(RecvTimeoutError::Timeout) => {
                        Python::try_attach(|py| py.check_signals())
                            .unwrap_or(Ok(()))
                            .inspect_err(|_| cancel.cancel())?;
                    }
                    outcome => {
                        return outcome.unwrap_or(Err(Cause::Cancelled)).map_err(raised)?.map_err(raised);
                    }
                }
            }
        })
    })
}

/// Runs `work`, which is quick and starts no tasks but may wait for a lock, on this thread.
pub fn wait<T: Send>(py: Python, work: impl FnOnce() -> Result<T, Cause> + Send) -> PyResult<T> {
    let _at_work = pool(py)?;
    py.detach(|| Cause::of_panic(work)).flatten().map_err(raised)
}

#[pyfunction]
pub fn before_fork(py: Python) {
    FORKS.fetch_add(1, Relaxed);
    let is_at_work = || slot(py).as_ref().is_some_and(|(_, pool)| Arc::strong_count(pool) > 1);
    while is_at_work() {
        nap(py);
    }
}

#[pyfunction]
pub fn after_fork(is_child: bool) {
    _ = FORKS.try_update(Relaxed, Relaxed, |count| Some(if is_child { 0 } else { count.saturating_sub(1) }));
}
