//! Finds the files that a model names, and keeps it from reading any others.
//!
//! A path is judged twice: by its spelling before the file system is asked, so that no network share is
//! touched and no message tells whether a file outside exists; and again once its links are resolved.

use std::collections::{HashMap, HashSet};
use std::ffi::OsString;
use std::path::{self, Component, Path, PathBuf};
use std::{fs, io};

use percent_encoding::percent_decode_str;

use crate::error::Warnings;
use crate::output::folder_of;

/// No system opens a longer path.
const LONGEST_NAME: usize = 4096;
/// How many trailing parts of a path from another machine are tried beside the model.
const LONGEST_TAIL: usize = 4;

/// Why a path gave no file. Where several were tried, the greatest is reported.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Miss {
    Absent,
    Outside,
    Irregular,
}

pub(super) struct References {
    /// The real path of the model's folder.
    home: PathBuf,
    /// The folders that may be read: each as it was spelled, and its real path.
    roots: Vec<(PathBuf, PathBuf)>,
    /// The entries of the folders that were searched, by their names in lower case.
    listings: HashMap<PathBuf, HashMap<String, OsString>>,
    /// The paths that were named, and lie outside.
    pub refused: HashSet<PathBuf>,
}

impl References {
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
        Ok(Self { home, roots, listings: HashMap::new(), refused: HashSet::new() })
    }

    /// The real path of a regular file in an allowed folder, or the end of a sentence that says why not.
    pub fn find(
        &mut self,
        name: &str,
        named_in: Option<&Path>,
        warnings: &mut Warnings,
    ) -> Result<PathBuf, String> {
        if name.len() > LONGEST_NAME {
            return Err("is too long for the name of a file".into());
        }
        let local = match name.split_once("://") {
            Some((scheme, path)) if scheme.eq_ignore_ascii_case("file") => path,
            Some((scheme, _)) if scheme.len() > 1 => {
                return Err("is not read, since a model may not use the network".into());
            }
            _ => name,
        };
        let mut spellings =
            vec![local.replace('\\', "/"), percent_decode_str(local).decode_utf8_lossy().replace('\\', "/")];
        spellings.dedup();
        let mut bases = vec![named_in.map_or(&*self.home, folder_of).to_owned(), self.home.clone()];
        bases.dedup();
        let tries = || bases.iter().flat_map(|base| spellings.iter().map(move |spelling| (base, spelling)));

        let mut worst = Miss::Absent;
        for (base, spelling) in tries() {
            match self.regular_file(&base.join(spelling)) {
                Ok(path) => return Ok(path),
                Err(miss) => worst = worst.max(miss),
            }
        }
        for (base, spelling) in tries() {
            if let Some((tail, path)) = self.moved_file(base, spelling) {
                let is_absolute = spelling.starts_with('/') || spelling.contains(":/");
                if !is_absolute {
                    warnings.add(format_args!("\"{tail}\" is used in place of \"{name}\""));
                }
                return Ok(path);
            }
        }
        Err(match worst {
            Miss::Absent => "is missing",
            Miss::Irregular => "is not a regular file",
            Miss::Outside => {
                "lies outside the model's folder; to read it, name its folder with --allow-folder \
                 (in the library, LoadOptions::allowed_folders)"
            }
        }
        .into())
    }

    /// The longest tail of `spelling` that names a file under `base`, and that file.
    fn moved_file<'a>(&mut self, base: &Path, spelling: &'a str) -> Option<(&'a str, PathBuf)> {
        let tails = spelling.rmatch_indices('/').take(LONGEST_TAIL).map(|(slash, _)| &spelling[slash + 1..]);
        let tails: Vec<_> = tails.collect();
        tails.into_iter().rev().find_map(|tail| Some((tail, self.regular_file(&base.join(tail)).ok()?)))
    }

    fn regular_file(&mut self, path: &Path) -> Result<PathBuf, Miss> {
        let path = without_dots(path);
        let within = self.roots.iter().find_map(|(root, real)| Some((real, path.strip_prefix(root).ok()?)));
        let Some((root, rest)) = within else {
            self.refused.insert(path);
            return Err(Miss::Outside);
        };
        let mut found = root.clone();
        for part in rest {
            let exact = found.join(part);
            found = if exact.symlink_metadata().is_ok() {
                exact
            } else {
                let listing = self.listings.entry(found.clone()).or_insert_with(|| list(&found));
                found.join(listing.get(&part.to_string_lossy().to_lowercase()).ok_or(Miss::Absent)?)
            };
        }
        let real = fs::canonicalize(found).map_err(|_| Miss::Absent)?;
        if !self.roots.iter().any(|(_, root)| real.starts_with(root)) {
            self.refused.insert(real);
            return Err(Miss::Outside);
        }
        if real.is_file() { Ok(real) } else { Err(Miss::Irregular) }
    }
}

fn list(folder: &Path) -> HashMap<String, OsString> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut names: Vec<_> = entries.map(|entry| entry.file_name()).collect();
    // Where names differ only in case, the same one wins on every run.
    names.sort();
    names.into_iter().map(|name| (name.to_string_lossy().to_lowercase(), name)).collect()
}

/// An absolute `path` with each `..` applied to the part before it.
fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in path.components() {
        match part {
            Component::ParentDir => _ = plain.pop(),
            other => plain.push(other),
        }
    }
    plain
}
