//! Opening a window.

use rastrum_math::{UVec2, uvec2};
use winit::event_loop::{EventLoop, EventLoopProxy};

use crate::runner::Runner;
use crate::{App, AppError, Error, Frame, Next};

/// A connection to the display, and the window that [`Self::run`] or [`Self::animate`] will open on it.
#[derive(Debug)]
#[must_use]
pub struct Window {
    events: EventLoop<()>,
    title: String,
    size: UVec2,
}

impl Window {
    /// Connects to the display. A program can do so only once.
    ///
    /// # Errors
    /// [`Error::NoDisplay`] if there is none.
    ///
    /// # Panics
    /// If this is not the main thread, which some systems insist on.
    pub fn new(title: impl Into<String>) -> Result<Self, Error> {
        #[cfg(target_os = "linux")]
        check_keyboard_library()?;
        let events = EventLoop::new().map_err(|error| match error {
            winit::error::EventLoopError::RecreationAttempt => Error::system("a program can open only one"),
            _ => Error::no_display(error),
        })?;
        Ok(Self { events, title: title.into(), size: uvec2(1024, 720) })
    }

    /// Sets the size to open at, which the display's scale multiplies. It is 1024 by 720 by default.
    pub fn size(self, size: UVec2) -> Self {
        Self { size, ..self }
    }

    /// A way for other threads to rouse the window.
    pub fn waker(&self) -> Waker {
        Waker(self.events.create_proxy())
    }

    /// Opens the window and runs `app` in it, until either the user or the app closes it.
    ///
    /// # Errors
    /// If the window system or [`App::draw`] fails.
    pub fn run(self, app: &mut dyn App) -> Result<(), Error> {
        let mut runner = Runner::new(app, self.title, self.size);
        self.events.run_app(&mut runner).map_err(Error::system)?;
        runner.finish()
    }

    /// Opens the window and calls `draw` for each frame that the display can show, until the user closes it.
    ///
    /// # Errors
    /// If the window system or `draw` fails.
    pub fn animate(self, draw: impl FnMut(&mut Frame<'_>) -> Result<(), AppError>) -> Result<(), Error> {
        self.run(&mut Animation(draw))
    }
}

/// Sends [`Event::Woken`](crate::Event::Woken) to a window from any thread, as when a file has loaded.
#[derive(Clone, Debug)]
pub struct Waker(EventLoopProxy<()>);

impl Waker {
    /// Sends the event, unless the window has closed.
    pub fn wake(&self) {
        let _ = self.0.send_event(());
    }
}

struct Animation<F>(F);

impl<F: FnMut(&mut Frame<'_>) -> Result<(), AppError>> App for Animation<F> {
    fn draw(&mut self, frame: &mut Frame<'_>) -> Result<Next, AppError> {
        (self.0)(frame).map(|()| Next::Redraw)
    }
}

/// winit reports most missing libraries, but panics for these, which containers and WSL often lack.
#[cfg(target_os = "linux")]
fn check_keyboard_library() -> Result<(), Error> {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    let missing = if is_set("WAYLAND_DISPLAY") || is_set("WAYLAND_SOCKET") {
        xkbcommon_dl::xkbcommon_option().is_none().then_some("libxkbcommon")
    } else {
        (is_set("DISPLAY") && xkbcommon_dl::x11::xkbcommon_x11_option().is_none())
            .then_some("libxkbcommon-x11")
    };
    missing.map_or(Ok(()), |name| Err(Error::no_display(format_args!("{name} is not installed"))))
}
