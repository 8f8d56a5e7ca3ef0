//! Which model of a batch may write which file, and which need not.

use std::collections::{HashMap, HashSet};
use std::path::{self, Component, Path, PathBuf};
use std::time::SystemTime;

use rastrum_io::{
    Cause, Error, Format, Inputs, LoadOptions, OutputFile, folder_of, inputs_of, is_standard_stream,
};
use rayon::prelude::*;

use crate::ModelFile;

/// The outputs of a batch.
#[derive(Default)]
pub(crate) struct Claims<'a> {
    owners: HashMap<PathBuf, &'a Path>,
    /// The real path of each folder that has been found writable.
    folders: HashMap<PathBuf, PathBuf>,
}

impl<'a> Claims<'a> {
    /// Makes `model` the owner of `outputs`, unless one has an owner already or cannot be written.
    pub fn add(&mut self, model: &'a Path, outputs: &[PathBuf]) -> Result<(), Error> {
        let keys = outputs.iter().map(|path| self.key(path)).collect::<Result<Vec<_>, _>>()?;
        if let Some((path, owner)) =
            outputs.iter().zip(&keys).find_map(|(path, key)| Some((path, self.owners.get(key)?)))
        {
            let message = format!(
                "it is already the output of {}; {{path}} in the name tells them apart",
                owner.display()
            );
            return Err(Cause::Invalid(message).in_file(path));
        }
        self.owners.extend(keys.into_iter().map(|key| (key, model)));
        Ok(())
    }

    /// The same for all paths that lead to one file.
    fn key(&mut self, output: &Path) -> Result<PathBuf, Error> {
        let folder = folder_of(output);
        if !self.folders.contains_key(folder) {
            OutputFile::check(output)?;
            self.folders.insert(folder.into(), resolved(folder));
        }
        Ok(case_folded(match output.file_name() {
            Some(name) if !output.is_symlink() => self.folders[folder].join(name),
            _ => resolved(output),
        }))
    }

    /// Adds `models` and the files that they name to `inputs`, since one model's output may be the texture of another
    /// that is loaded later. Only those are looked into that can reach an output that exists.
    pub fn protect(&self, models: &[ModelFile], options: impl Fn() -> LoadOptions, inputs: &mut Inputs) {
        inputs.extend(models.iter().map(|model| &model.path));
        let outputs = self.owners.keys().filter(|path| models.len() > 1 && path.exists());
        let in_use: HashSet<&Path> = outputs.flat_map(|path| path.ancestors()).collect();
        let holds_output = |folder: &Path| in_use.contains(case_folded(resolved(folder)).as_path());
        let all_reach = options().allowed_folders.iter().any(|folder| holds_output(folder));
        for ModelFile { path, .. } in models.iter().filter(|_| !in_use.is_empty()) {
            let reaches =
                all_reach || holds_output(folder_of(path)) || holds_output(folder_of(&resolved(path)));
            if reaches && let Ok(named) = inputs_of(path, &options()) {
                inputs.extend(named.iter());
            }
        }
    }
}

/// Refuses a file that is no model, as a wildcard may bring: it must not take the name of an output from one that is.
pub(crate) fn check_is_model(path: &Path, options: &LoadOptions) -> Result<(), Error> {
    match is_standard_stream(path) || Format::of_input(path).is_ok() {
        true => Ok(()),
        false if path.is_dir() => path.read_dir().map(drop).map_err(|error| Cause::from(error).in_file(path)),
        false => inputs_of(path, options).map(drop),
    }
}

/// For each model, whether all its outputs are newer than it, the files that it names, and the `shared` inputs.
pub(crate) fn are_fresh(
    models: &[(&Path, Vec<PathBuf>)],
    shared: &Inputs,
    options: impl Fn() -> LoadOptions + Sync,
) -> Vec<bool> {
    let changed = |path: &Path| {
        path.metadata().and_then(|file| file.modified()).ok().filter(|_| !is_standard_stream(path))
    };
    let is_fresh = |(model, outputs): &(&Path, Vec<PathBuf>)| {
        let Some(oldest): Option<SystemTime> = outputs.iter().map(|path| changed(path)).min().flatten()
        else {
            return false;
        };
        let is_older = |path: &Path| changed(path).is_some_and(|time| time < oldest);
        is_older(model)
            && shared.iter().all(is_older)
            && inputs_of(model, &options()).unwrap_or_default().iter().all(is_older)
    };
    models.par_iter().map(is_fresh).collect()
}

/// The real path that `path` has, or will have once it is made.
pub(crate) fn resolved(path: &Path) -> PathBuf {
    let whole = path::absolute(path).unwrap_or_else(|_| path.into());
    whole.components().fold(PathBuf::new(), |mut real, component| {
        if component == Component::ParentDir {
            real.pop();
            return real;
        }
        real.push(component);
        if real.is_symlink() { real.canonicalize().unwrap_or(real) } else { real }
    })
}

/// The same for two paths that this system's usual file system takes for one.
fn case_folded(path: PathBuf) -> PathBuf {
    if cfg!(any(windows, target_os = "macos")) { path.to_string_lossy().to_lowercase().into() } else { path }
}
