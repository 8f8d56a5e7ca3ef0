//! `rastrum view`.

use std::path::PathBuf;

use rastrum_gallery::Entry;
use rastrum_viewer::{StandardStreams, Viewer};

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
        let viewer = Viewer { files: self.files, demo: self.demo, loading: self.loading.options() };
        viewer.run(&StandardStreams).map_err(|error| match error.downcast_ref() {
            Some(rastrum_window::Error::NoDisplay(_)) => {
                format!("{error}. `rastrum render` writes a picture without one").into()
            }
            _ => error,
        })
    }
}
