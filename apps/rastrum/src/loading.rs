//! The options of every subcommand that reads models.

use std::path::{Path, PathBuf};

use rastrum_io::{Error, LoadOptions, Loaded};

use crate::terminal;

#[derive(Clone, Default, clap::Args)]
pub struct Loading {
    /// Let models read files in this folder and below, as well as in their own; may be repeated
    #[arg(long, value_name = "FOLDER")]
    allow_folder: Vec<PathBuf>,
}

impl Loading {
    pub fn options(&self) -> LoadOptions {
        LoadOptions { allowed_folders: self.allow_folder.clone(), ..LoadOptions::default() }
    }

    /// Loads the model at `path`, and prints its warnings.
    pub fn load(&self, path: &Path) -> Result<Loaded, Error> {
        let loaded = rastrum_io::load(path, &self.options())?;
        terminal::warnings(path, &loaded.warnings);
        Ok(loaded)
    }
}
