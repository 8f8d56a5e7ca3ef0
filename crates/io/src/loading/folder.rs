//! The resolver of a model on disk, which keeps it from reading any but the files in its own folder.
//!
//! A path is judged twice: by its spelling before the file system is asked, so that no network share is
//! touched and no message tells whether a file outside exists; and again once its links are resolved.

use std::collections::{HashMap, HashSet};
use std::ffi::OsString;
use std::path::{self, Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;
use std::{fs, io};

use super::resolver::{Entry, Resolver, without_dots};
use crate::input::Source;
use crate::{Inputs, folder_of};

const OUTSIDE: &str = "lies outside the model's folder; to read it, name its folder with --allow-folder \
    (in the library, LoadOptions::allowed_folders)";

/// A folder's entries, by their names in lower case.
type Listing = HashMap<String, OsString>;

pub(crate) struct Folder {
    /// The real path of the model's folder.
    home: PathBuf,
    /// The folders that may be read: each as it was spelled, and its real path.
    roots: Vec<(PathBuf, PathBuf)>,
    /// Of the folders that were searched.
    listings: HashMap<PathBuf, Arc<Listing>>,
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
            Ok(metadata) if metadata.is_file() => {
                self.inputs.add(&real);
                Ok(Entry { path: real, size: metadata.len() })
            }
            _ => Err(io::Error::other("is not a regular file")),
        }
    }

    fn read(&mut self, entry: &Entry) -> io::Result<Vec<u8>> {
        Ok(Source::File(&entry.path, usize::try_from(entry.size).unwrap_or(usize::MAX)).all()?.into_owned())
    }
}

/// A listing serves other models for twenty times as long as it took. So a batch from one large folder spends little
/// of its time on listings, and a new file is soon found in any letter case.
fn list(folder: &Path) -> Arc<Listing> {
    static RECENT: Mutex<Vec<(PathBuf, Instant, Arc<Listing>)>> = Mutex::new(Vec::new());
    let (mut recent, start) = (RECENT.lock().unwrap_or_else(PoisonError::into_inner), Instant::now());
    recent.retain(|(_, expiry, _)| *expiry > start);
    if let Some((.., listing)) = recent.iter().find(|(known, ..)| known == folder) {
        return listing.clone();
    }
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut names: Vec<_> = entries.map(|entry| entry.file_name()).collect();
    // Where names differ only in case, the same one wins on every run.
    names.sort();
    let listing: Arc<Listing> =
        Arc::new(names.into_iter().map(|name| (name.to_string_lossy().to_lowercase(), name)).collect());
    // A small folder is listed as quickly as a model loads.
    recent.extend(
        (listing.len() > 256).then(|| (folder.into(), start + 20 * start.elapsed(), listing.clone())),
    );
    listing
}
