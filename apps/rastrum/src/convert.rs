//! `rastrum convert`.

use std::path::PathBuf;

use crate::loading::Loading;
use crate::{Outcome, terminal};

/// Write a model in another format, and say what that format cannot hold
#[derive(clap::Args)]
pub struct Convert {
    /// The model to read: .gltf, .glb, .obj, .stl or .ply
    input: PathBuf,
    /// The file to write; its extension chooses the format
    output: PathBuf,
    #[command(flatten)]
    loading: Loading,
}

impl Convert {
    pub fn run(self) -> Outcome {
        let converted = rastrum_io::convert(&self.input, &self.output, &self.loading.options())?;
        terminal::warnings(&self.input, converted.reading);
        terminal::warnings(&self.output, converted.writing);
        Ok(())
    }
}
