//! `rastrum view`.

mod guides;
mod haste;
mod keys;
mod loader;
mod navigation;
mod overlay;
mod playlist;
mod screenshot;
mod show;
mod style;
mod subject;
mod viewer;
mod watch;

use std::path::PathBuf;

use rastrum_gallery::Entry;
use rastrum_window::{Error, Window};

use self::playlist::Playlist;
use self::viewer::Viewer;
use crate::Outcome;
use crate::loading::Loading;

/// Show models in a window, or the gallery if none is named
#[derive(Default, clap::Args)]
pub struct View {
    /// The models to show, one at a time: .gltf, .glb, .obj, .stl or .ply
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Open the gallery at this scene; `rastrum demos` lists them
    #[arg(long, value_name = "NAME", value_parser = rastrum_gallery::find, conflicts_with = "files")]
    demo: Option<&'static Entry>,
    #[command(flatten)]
    loading: Loading,
}

impl View {
    pub fn run(self) -> Outcome {
        let playlist = Playlist::new(self.files, self.demo);
        let window = Window::new("rastrum").map_err(|error| match error {
            Error::NoDisplay(_) => format!("{error}. `rastrum render` writes a picture without one"),
            _ => error.to_string(),
        })?;
        let loader = loader::Loader::start(self.loading, window.waker())?;
        let mut viewer = Viewer::new(playlist, loader);
        window.run(&mut viewer)?;
        viewer.finish()
    }
}
