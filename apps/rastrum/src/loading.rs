//! The options of every subcommand that reads models.

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::Duration;

use rastrum_io::{Cause, Format, Limit, Limits, LoadOptions, is_standard_stream};

use crate::values::{amount, format};
use crate::{Outcome, heap};

#[derive(Clone, Default, clap::Args)]
#[command(next_help_heading = "Reading")]
pub struct Loading {
    /// The format of the models [default: by their content, else by their extension]
    #[arg(long, value_name = "EXTENSION", value_parser = format)]
    format: Option<Format>,
    /// Which plate of a slicer's project, from 1 [default: the first]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    plate: Option<u32>,
    /// Let models read files in this folder and below, as well as in their own; may be repeated
    #[arg(long, value_name = "FOLDER")]
    allow_folder: Vec<PathBuf>,
    /// The most memory for models and pictures, such as 512M or 2G [default: most of what is free]
    #[arg(long, value_name = "SIZE", value_parser = amount)]
    memory: Option<u64>,
    #[arg(long, value_name = "NAME=N", value_delimiter = ',', value_parser = limit, help = limit_help())]
    limit: Vec<(usize, u64)>,
}

fn limit_names() -> String {
    Limits::default().fields_mut().map(|(name, _)| name).join(", ")
}

fn limit_help() -> String {
    format!("Change a limit; may be repeated: {}", limit_names())
}

/// The place of a field among [`Limits::fields_mut`], and its value.
fn limit(text: &str) -> Outcome<(usize, u64)> {
    let (name, value) =
        text.split_once('=').ok_or("expected a name and a number, such as texture_side=4096")?;
    let name = name.trim().to_lowercase().replace('-', "_");
    let place = Limits::default().fields_mut().iter().position(|(known, _)| *known == name);
    Ok((place.ok_or_else(|| format!("the limits are {}", limit_names()))?, amount(value)?))
}

impl Loading {
    pub fn limits(&self) -> Limits {
        let mut limits = Limits::default();
        self.limit.iter().for_each(|&(place, value)| *limits.fields_mut()[place].1 = value);
        limits
    }

    /// The options for reading `files`. If one of them is `-`, this reads standard input.
    pub fn options<'a>(&self, files: impl IntoIterator<Item = &'a PathBuf>) -> Outcome<LoadOptions> {
        let mut options = LoadOptions {
            allowed_folders: self.allow_folder.clone(),
            limits: self.limits(),
            format: self.format,
            plate: self.plate,
            ..LoadOptions::default()
        };
        options.allowance.memory = rastrum_capture::available_memory(self.memory);
        heap::keep_within(&options.allowance.memory);
        if files.into_iter().any(|file| is_standard_stream(file)) {
            options.standard_input =
                Some(standard_input(&options).map_err(|cause| cause.in_file(Path::new("-")))?.into());
        }
        Ok(options)
    }
}

/// `options`, with a time limit that runs from now.
pub fn timed(mut options: LoadOptions, timeout: Option<Duration>) -> LoadOptions {
    options.allowance.cancel = options.allowance.cancel.with_timeout(timeout.unwrap_or(Duration::MAX));
    options
}

fn standard_input(options: &LoadOptions) -> Result<Vec<u8>, Cause> {
    let (mut bytes, mut room) = (Vec::new(), options.allowance.memory.reserve(0)?);
    while let more @ 1.. = io::stdin().take(1 << 20).read_to_end(&mut bytes)? {
        options.limits.check(Limit::FileBytes, bytes.len() as u64)?;
        // They are copied once more, to be shared.
        room.grow(2 * more as u64)?;
    }
    Ok(bytes)
}
