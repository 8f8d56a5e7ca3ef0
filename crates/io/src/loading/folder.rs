//! The resolver of a model on disk, which keeps it from reading any but the files in its own folder.
//!
//! A path is judged twice: by its spelling before the file system is asked, so that no network share is
//! touched and no message tells whether a file outside exists; and again once its links are resolved.

use std::collections::{HashMap, HashSet};
use std::ffi::OsString;
use std::path::{self, Path, PathBuf};
use std::{fs, io};

use super::resolver::{Entry, Resolver, without_dots};
use crate::input::Source;
use crate::{Inputs, folder_of};

const OUTSIDE: &str = "lies outside the model's folder; to read it, name its folder with --allow-folder \
    (in the library, LoadOptions::allowed_folders)";

pub(crate) struct Folder {
    /// The real path of the model's folder.
    home: PathBuf,
    /// The folders that may be read: each as it was spelled, and its real path.
    roots: Vec<(PathBuf, PathBuf)>,
    /// The entries of the folders that were searched, by their names in lower case.
    listings: HashMap<PathBuf, HashMap<String, OsString>>,
    /// The paths that were named, and lie outside.
    refused: HashSet<PathBuf>,
    inputs: Inputs,
}

impl Folder {
    pub fn new(model: &Path, allowed_folders: &[PathBuf]) -> io::Result<Self> {
        let home = fs::canonicalize(folder_of(model))?;
        let mut roots = vec![(home.clone(), home.clone())];
        for folder in allowed_folders {
            let real = fs::canonicalize(folder).map_err(|error| {
                io::Error::new(error.kind(), format!("the allowed folder {}: {error}", folder.display()))
            })?;
            roots.push((without_dots(&path::absolute(folder)?), real.clone()));
            roots.push((real.clone(), real));
        }
        Ok(Self {
            home,
            roots,
            listings: HashMap::new(),
            refused: HashSet::new(),
            inputs: Inputs::from_iter([model]),
        })
    }

    /// The model, and the files that it named.
    pub fn into_inputs(mut self) -> Inputs {
        self.inputs.add_refused(self.refused);
        self.inputs
    }
}

impl Resolver for Folder {
    fn find(&mut self, path: &Path) -> io::Result<Entry> {
        let path = without_dots(&self.home.join(path));
        let within = self.roots.iter().find_map(|(root, real)| Some((real, path.strip_prefix(root).ok()?)));
        let Some((root, rest)) = within else {
            self.refused.insert(path);
            return Err(io::Error::other(OUTSIDE));
        };
        let mut found = root.clone();
        for part in rest {
            let exact = found.join(part);
            found = if exact.symlink_metadata().is_ok() {
                exact
            } else {
                let listing = self.listings.entry(found.clone()).or_insert_with(|| list(&found));
                found
                    .join(listing.get(&part.to_string_lossy().to_lowercase()).ok_or(io::ErrorKind::NotFound)?)
            };
        }
        let real = fs::canonicalize(found).map_err(|_| io::ErrorKind::NotFound)?;
        if !self.roots.iter().any(|(_, root)| real.starts_with(root)) {
            self.refused.insert(real);
            return Err(io::Error::other(OUTSIDE));
        }
        match fs::metadata(&real) {
            Ok(metadata) if metadata.is_file() => Ok(Entry { path: real, size: metadata.len() }),
            _ => Err(io::Error::other("is not a regular file")),
        }
    }

    fn read(&mut self, entry: &Entry) -> io::Result<Vec<u8>> {
        self.inputs.add(&entry.path);
        Ok(Source::File(&entry.path, usize::try_from(entry.size).unwrap_or(usize::MAX)).all()?.into_owned())
    }
}

fn list(folder: &Path) -> HashMap<String, OsString> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut names: Vec<_> = entries.map(|entry| entry.file_name()).collect();
    // Where names differ only in case, the same one wins on every run.
    names.sort();
    names.into_iter().map(|name| (name.to_string_lossy().to_lowercase(), name)).collect()
}
