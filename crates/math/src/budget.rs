//! A bound on the memory that jobs take together. Loading and drawing both heed it.

use std::fmt::{self, Display};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::Cancel;

/// How long work may go on, and how much memory it may take. The default has no bounds.
#[derive(Clone, Debug, Default)]
pub struct Allowance {
    /// Stops it.
    pub cancel: Cancel,
    /// Bounds its memory, together with that of all other work on the same budget.
    pub memory: MemoryBudget,
}

/// Bytes that work reserves before it takes them. Clones share them. The default has no bound.
#[derive(Clone, Debug, Default)]
pub struct MemoryBudget(Option<Arc<Pool>>);

#[derive(Debug)]
struct Pool {
    total: u64,
    reserved: AtomicU64,
}

/// A part of a [`MemoryBudget`], which goes back to it when this is dropped.
#[derive(Debug, Default)]
pub struct Reservation {
    budget: MemoryBudget,
    bytes: u64,
}

/// A [`MemoryBudget`] has too little left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shortage {
    /// The bytes that were asked for, with all that were reserved already.
    pub needed: u64,
    /// The bytes of the budget.
    pub total: u64,
}

impl MemoryBudget {
    /// A budget of so many `bytes`.
    pub fn new(bytes: u64) -> Self {
        Self(Some(Arc::new(Pool { total: bytes, reserved: AtomicU64::new(0) })))
    }

    /// Its bytes, unless it has no bound.
    pub fn total(&self) -> Option<u64> {
        self.0.as_ref().map(|pool| pool.total)
    }

    /// Sets `bytes` aside. It never waits, since whoever holds the rest may be waiting for this thread.
    ///
    /// # Errors
    /// If fewer are left.
    pub fn reserve(&self, bytes: u64) -> Result<Reservation, Shortage> {
        let mut reservation = Reservation { budget: self.clone(), bytes: 0 };
        reservation.grow(bytes).map(|()| reservation)
    }
}

impl Reservation {
    /// Sets `more` bytes aside.
    ///
    /// # Errors
    /// If fewer are left.
    pub fn grow(&mut self, more: u64) -> Result<(), Shortage> {
        let Some(Pool { total, reserved }) = self.budget.0.as_deref() else { return Ok(()) };
        reserved
            .try_update(Relaxed, Relaxed, |old| old.checked_add(more).filter(|new| new <= total))
            .map_err(|old| Shortage { needed: old.saturating_add(more), total: *total })?;
        self.bytes += more;
        Ok(())
    }

    /// Gives back what it holds beyond `bytes`.
    pub fn shrink_to(&mut self, bytes: u64) {
        let spare = self.bytes.saturating_sub(bytes);
        self.bytes -= spare;
        self.budget.0.iter().for_each(|pool| _ = pool.reserved.fetch_sub(spare, Relaxed));
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        self.shrink_to(0);
    }
}

impl Display for Shortage {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let (needed, total) = (self.needed.div_ceil(1 << 20), self.total >> 20);
        write!(out, "it needs at least {needed} MiB, which is past the memory budget of {total} MiB")
    }
}

impl std::error::Error for Shortage {}
