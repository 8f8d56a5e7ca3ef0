#![doc = include_str!("../README.md")]

mod app;
mod console;
mod easel;
mod governor;
mod guides;
mod hover;
mod inspection;
mod keys;
mod loader;
mod navigation;
mod overlay;
mod playlist;
mod ruler;
mod screenshot;
mod show;
mod snapshot;
mod style;
mod subject;
mod tree;
mod watch;

use std::path::PathBuf;

use rastrum_capture::RenderJob;
use rastrum_gallery::Entry;
use rastrum_io::LoadOptions;
use rastrum_math::UVec2;
use rastrum_window::Window;

use self::app::ViewerApp;
pub use self::console::{Console, StandardStreams};
use self::easel::Easel;
use self::loader::Loader;
use self::playlist::Playlist;

/// Why the viewer could not open or go on. A missing display is a [`rastrum_window::Error`].
pub type Error = rastrum_window::AppError;

type Outcome<T = ()> = Result<T, Error>;

/// What the viewer starts with. The default is the gallery.
#[derive(Clone, Debug, Default)]
pub struct Viewer {
    /// The models to show, one at a time.
    pub files: Vec<PathBuf>,
    /// Without any files: the scene at which the gallery opens.
    pub demo: Option<&'static Entry>,
    /// What the models may do while they load.
    pub loading: LoadOptions,
    /// How each model is posed, seen and drawn, until the user changes that. The gallery's scenes have their own ways.
    pub job: RenderJob,
    /// The window's size, if not the usual one.
    pub size: Option<UVec2>,
}

impl Viewer {
    /// Opens the window, and returns when it is closed. Call it on the main thread.
    ///
    /// # Errors
    /// If no window can be opened, or it is closed on a file that could not be shown.
    pub fn run(self, console: &'static dyn Console) -> Result<(), Error> {
        let window = self.size.into_iter().fold(Window::new("rastrum")?, Window::size);
        let (waker, job) = (window.waker(), self.job.clone());
        let (playlist, easel) =
            (Playlist::new(self.files.clone(), self.demo), Easel::new(move || waker.wake())?);
        let mut app =
            ViewerApp::new(playlist, Loader::start(self, window.waker(), console)?, easel, job, console);
        window.run(&mut app)?;
        app.finish()
    }
}
