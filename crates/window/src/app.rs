//! What a window runs.

use std::time::Duration;

use crate::{AppError, Event, Frame};

/// What a window should do once its [`App`] has drawn a frame or seen an event.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub enum Next {
    /// Nothing has changed: sleep until something happens.
    Wait,
    /// Draw a frame, as soon as the display can show one.
    Redraw,
    /// Draw a frame after this long, unless one is drawn before then.
    RedrawAfter(Duration),
    /// Close the window, and return from [`Window::run`](crate::Window::run).
    Close,
}

impl Next {
    /// [`Self::Redraw`] if `has_changed`, and otherwise [`Self::Wait`].
    pub fn redraw_if(has_changed: bool) -> Self {
        if has_changed { Self::Redraw } else { Self::Wait }
    }
}

/// A program in a window.
pub trait App {
    /// Draws every pixel of `frame`, which may hold anything beforehand.
    ///
    /// The window calls this when asked by [`Next::Redraw`], and whenever it is resized or uncovered.
    ///
    /// # Errors
    /// Any error closes the window, and comes back from [`Window::run`](crate::Window::run).
    fn draw(&mut self, frame: &mut Frame<'_>) -> Result<Next, AppError>;

    /// Responds to what the user did.
    fn event(&mut self, event: Event) -> Next {
        let _ = event;
        Next::Wait
    }

    /// A new title for the window. It is asked for after each frame.
    fn title(&self) -> Option<String> {
        None
    }
}
