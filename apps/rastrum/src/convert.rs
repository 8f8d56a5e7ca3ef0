//! `rastrum convert`.

use std::path::PathBuf;
use std::time::Duration;

use rastrum_io::{Cause, Conversion, Format};

use crate::loading::{Loading, timed};
use crate::values::{format, seconds};
use crate::{Outcome, terminal};

/// Write a model in another format, and say what that format cannot hold
#[derive(clap::Args)]
pub struct Convert {
    /// The model to read: .gltf, .glb, .obj, .stl, .ply or .3mf, or - for standard input
    input: PathBuf,
    /// The file to write; its extension chooses the format. - is standard output
    output: PathBuf,
    /// The format to write, whatever the output's name
    #[arg(long, value_name = "EXTENSION", value_parser = format, required_if_eq("output", "-"))]
    output_format: Option<Format>,
    /// Keep the coordinates between glTF, whose up is Y, and STL or 3MF, whose up is Z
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
        terminal::check_output(&self.output);
        let loading = timed(self.loading.options([&self.input])?, self.timeout);
        let converted = Conversion { loading, keep_axes: self.keep_axes, format: self.output_format }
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
