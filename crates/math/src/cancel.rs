//! Stopping a job from outside. It lives in the lowest crate, since loading and drawing both heed it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

/// A switch that stops whatever work was given a clone of it. The default is never thrown, and costs nothing.
#[derive(Clone, Debug, Default)]
pub struct Cancel {
    switch: Option<Arc<AtomicBool>>,
    deadline: Option<Instant>,
}

impl Cancel {
    /// One that [`Self::cancel`] can throw, from any thread.
    pub fn new() -> Self {
        Self { switch: Some(Arc::default()), deadline: None }
    }

    /// A clone that also stops by itself, `timeout` from now.
    #[must_use]
    pub fn with_timeout(&self, timeout: Duration) -> Self {
        let deadline = Instant::now().checked_add(timeout).into_iter().chain(self.deadline).min();
        Self { switch: self.switch.clone(), deadline }
    }

    /// Stops the work of this one and all its clones, if it was made by [`Self::new`].
    pub fn cancel(&self) {
        self.switch.iter().for_each(|switch| switch.store(true, Relaxed));
    }

    /// Whether work should stop.
    #[inline]
    pub fn is_cancelled(&self) -> bool {
        self.switch.as_ref().is_some_and(|switch| switch.load(Relaxed)) || self.is_overdue()
    }

    /// Whether its time has run out.
    #[inline]
    pub fn is_overdue(&self) -> bool {
        self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }
}
