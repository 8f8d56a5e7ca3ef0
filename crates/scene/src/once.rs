//! Values that are made when first needed, by work that may use the thread pool.

use std::sync::OnceLock;

/// Like [`OnceLock::get_or_init`], but `make` runs outside the lock, and so may run more than once.
///
/// While it waits for the pool, a thread takes up other tasks. One of those may want this same value, and
/// would then wait for ever on a lock that its own thread holds.
pub(crate) fn get_or_make<T>(slot: &OnceLock<T>, make: impl FnOnce() -> T) -> &T {
    slot.get().unwrap_or_else(|| {
        let value = make();
        slot.get_or_init(|| value)
    })
}
