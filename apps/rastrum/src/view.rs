//! `rastrum view`.

use std::path::PathBuf;

use rastrum_gallery::Entry;
use rastrum_scene::Settings;
use rastrum_viewer::{StandardStreams, Viewer};

use crate::appearance::Appearance;
use crate::loading::Loading;
use crate::{Outcome, terminal};

/// Show models in a window, or the gallery if none is named
#[derive(Default, clap::Args)]
pub struct View {
    /// The models to show, one at a time: .gltf, .glb, .obj, .stl or .ply
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Open the gallery at this scene; `rastrum demos` lists them
    #[arg(long, value_name = "NAME", value_parser = rastrum_gallery::find, conflicts_with = "files")]
    demo: Option<&'static Entry>,
    /// Start with this variant of each model's materials, by its number from 0 or its name
    #[arg(long, value_name = "N|NAME", requires = "files")]
    variant: Option<String>,
    #[command(flatten)]
    appearance: Appearance,
    #[command(flatten)]
    loading: Loading,
}

impl View {
    pub fn run(self) -> Outcome {
        if self.files.is_empty() && self.appearance != Appearance::default() {
            terminal::usage_error(
                "the gallery's scenes have a look of their own: name a model, or change it with the keys",
            );
        }
        self.appearance.check_strays(&self.files);
        let (settings, loading) = (
            self.appearance.applied_to(Settings::default(), &self.loading.limits())?,
            self.loading.options(),
        );
        let viewer = Viewer { files: self.files, demo: self.demo, loading, settings, variant: self.variant };
        viewer.run(&StandardStreams).map_err(|error| match error.downcast_ref() {
            Some(rastrum_window::Error::NoDisplay(_)) => {
                format!("{error}. `rastrum render` writes a picture without one").into()
            }
            _ => error,
        })
    }
}
