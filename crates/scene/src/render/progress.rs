//! Telling how far a slow picture has come.

use std::sync::Arc;

/// Hears how a picture of [`Quality::High`](crate::Quality::High) gets on. The default tells nobody.
#[derive(Clone, Default)]
pub struct Progress(Option<Arc<dyn Fn(f32) + Send + Sync>>);

impl Progress {
    /// `advance` is called, from any thread, with each further fraction of a picture that has been traced.
    pub fn new(advance: impl Fn(f32) + Send + Sync + 'static) -> Self {
        Self(Some(Arc::new(advance)))
    }

    pub(super) fn advance(&self, fraction: f32) {
        self.0.iter().for_each(|advance| advance(fraction));
    }
}

impl PartialEq for Progress {
    fn eq(&self, other: &Self) -> bool {
        let address = |progress: &Self| progress.0.as_ref().map(|advance| Arc::as_ptr(advance).addr());
        address(self) == address(other)
    }
}

impl std::fmt::Debug for Progress {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Progress").finish_non_exhaustive()
    }
}
