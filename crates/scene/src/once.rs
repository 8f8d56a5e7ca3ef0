//! Values that are made when first needed, by work that may use the thread pool.

use std::any::Any;
use std::sync::{Arc, OnceLock};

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

/// Room beside a mesh or an image for what the renderer prepares from it, whose type the model need not know.
/// Clones share what has been prepared.
#[derive(Clone, Debug, Default)]
pub(crate) struct Prepared(
    #[cfg_attr(not(feature = "render"), expect(dead_code, reason = "only the renderer prepares"))]
    Arc<OnceLock<Box<dyn Any + Send + Sync>>>,
);

#[cfg(feature = "render")]
impl Prepared {
    pub fn get<T: Any + Default + Send + Sync>(&self) -> &T {
        self.0.get_or_init(|| Box::<T>::default()).downcast_ref().expect("each owner holds one type")
    }
}
