//! `rastrum info`.

use std::path::PathBuf;

use rastrum_io::{Info, LoadOptions};

use crate::loading::Loading;
use crate::{Outcome, terminal};

/// Print what a model holds: triangles, bounds, materials, textures and animations
#[derive(clap::Args)]
pub struct Summary {
    /// The model to read: .gltf, .glb, .obj, .stl or .ply
    file: PathBuf,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    loading: Loading,
}

impl Summary {
    pub fn run(self) -> Outcome {
        let loaded =
            rastrum_io::load(&self.file, &LoadOptions { guess_normals: false, ..self.loading.options() })?;
        terminal::warnings(&self.file, &loaded.warnings);
        let info = Info::of(&loaded.scene);
        let text = if self.json { serde_json::to_string_pretty(&info)? } else { info.to_string() };
        text.lines().try_for_each(terminal::line)
    }
}
