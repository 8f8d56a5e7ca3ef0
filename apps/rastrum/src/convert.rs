//! `rastrum convert`.

use std::path::PathBuf;
use std::time::Duration;

use rastrum_io::{Cause, Conversion};

use crate::loading::Loading;
use crate::values::seconds;
use crate::{Outcome, terminal};

/// Write a model in another format, and say what that format cannot hold
#[derive(clap::Args)]
pub struct Convert {
    /// The model to read: .gltf, .glb, .obj, .stl or .ply
    input: PathBuf,
    /// The file to write; its extension chooses the format
    output: PathBuf,
    /// Keep the coordinates between glTF, whose up is Y, and STL, whose up is Z
    #[arg(long)]
    keep_axes: bool,
    #[command(flatten)]
    loading: Loading,
    /// Give up if it takes longer than this
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    timeout: Option<Duration>,
}

impl Convert {
    pub fn run(self) -> Outcome {
        let converted = Conversion { loading: self.loading.timed(self.timeout), keep_axes: self.keep_axes }
            .run(&self.input, &self.output)
            .map_err(|error| match (error.cause(), self.timeout) {
                (Cause::Cancelled, Some(timeout)) => Cause::Timeout(timeout).in_file(&self.input),
                _ => error,
            })?;
        terminal::warnings(&self.input, converted.reading);
        terminal::warnings(&self.output, converted.writing);
        Ok(())
    }
}
