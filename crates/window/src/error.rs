//! Why a window did not open, or closed early.

use std::fmt::Display;

/// Any error of an [`App`](crate::App)'s own.
pub type AppError = Box<dyn std::error::Error + Send + Sync>;

/// Why a window did not open, or closed early.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// There is no display, it cannot be reached, or a library that it needs is not installed.
    #[error("there is no display to open a window on: {0}")]
    NoDisplay(String),
    /// The window system refused a window or a frame.
    #[error("the window failed: {0}")]
    System(String),
    /// [`App::draw`](crate::App::draw) failed.
    #[error(transparent)]
    App(AppError),
}

impl Error {
    pub(crate) fn no_display(cause: impl Display) -> Self {
        Self::NoDisplay(without_source_line(cause))
    }

    pub(crate) fn system(cause: impl Display) -> Self {
        Self::System(without_source_line(cause))
    }
}

/// winit starts its messages with a path on the machine that built it, as in `os error at FILE:LINE: `.
fn without_source_line(cause: impl Display) -> String {
    let message = cause.to_string();
    let located = message.strip_prefix("os error at ").and_then(|rest| rest.split_once(": "));
    located.map_or(&*message, |(_, cause)| cause).trim_end_matches('.').to_owned()
}
