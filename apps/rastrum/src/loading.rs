//! The options of every subcommand that reads models.

use std::path::{Path, PathBuf};
use std::time::Duration;

use rastrum_io::{Error, Limits, LoadOptions, Loaded};

use crate::values::amount;
use crate::{Outcome, heap, terminal};

#[derive(Clone, Default, clap::Args)]
#[command(next_help_heading = "Files from strangers")]
pub struct Loading {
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

    pub fn options(&self) -> LoadOptions {
        let mut options = LoadOptions {
            allowed_folders: self.allow_folder.clone(),
            limits: self.limits(),
            ..LoadOptions::default()
        };
        options.allowance.memory = rastrum_capture::available_memory(self.memory);
        heap::give_back_within(&options.allowance.memory);
        options
    }

    /// [`Self::options`], with a time limit that runs from now.
    pub fn timed(&self, timeout: Option<Duration>) -> LoadOptions {
        let mut options = self.options();
        options.allowance.cancel = options.allowance.cancel.with_timeout(timeout.unwrap_or(Duration::MAX));
        options
    }

    /// Loads the model at `path`, and prints its warnings.
    pub fn load(&self, path: &Path) -> Result<Loaded, Error> {
        let loaded = rastrum_io::load(path, &self.options())?;
        terminal::warnings(path, &loaded.warnings);
        Ok(loaded)
    }
}
