//! Finding the models in folders.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use rastrum_io::{Cause, Error, Format};
use walkdir::WalkDir;

use crate::claims::resolved;

/// A model to draw.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ModelFile {
    /// Where it is.
    pub path: PathBuf,
    /// What `{path}` stands for.
    pub(crate) below: PathBuf,
}

impl ModelFile {
    /// The files among `inputs`, and the models at any depth of the folders among them, in the order of their names.
    ///
    /// Models are known there by their extensions. Names that start with a dot are passed over, as are links to folders.
    /// Each model's `{path}` is that below its own folder of `inputs`; or if two would then have the same, that below the
    /// deepest folder which holds all `inputs`.
    ///
    /// # Errors
    /// If one of `inputs` is a folder that cannot be read or holds no model. A folder farther down that cannot be read is
    /// listed as a model, which then fails by itself.
    pub fn find(inputs: &[PathBuf]) -> Result<Vec<Self>, Error> {
        let mut groups = Vec::new();
        for input in inputs {
            let file = || Self { path: input.clone(), below: input.file_name().unwrap_or_default().into() };
            groups.push(match input.is_dir() {
                true => (input.as_path(), Self::in_folder(input).map_err(|cause| cause.in_file(input))?),
                false => (rastrum_io::folder_of(input), vec![file()]),
            });
        }
        let mut known = HashSet::new();
        if !groups.iter().flat_map(|(_, models)| models).all(|model| known.insert(&model.below)) {
            let folders: Vec<_> = groups.iter().map(|(folder, _)| resolved(folder)).collect();
            let holds_all = |root: &&Path| folders.iter().all(|folder| folder.starts_with(root));
            let shared = folders[0].ancestors().find(holds_all).map_or(0, |root| root.components().count());
            for ((_, models), folder) in groups.iter_mut().zip(&folders) {
                let names = folder
                    .components()
                    .skip(shared)
                    .filter(|part| matches!(part, std::path::Component::Normal(_)));
                let between = PathBuf::from_iter(names);
                models.iter_mut().for_each(|model| model.below = between.join(&model.below));
            }
        }
        Ok(groups.into_iter().flat_map(|(_, models)| models).collect())
    }

    fn in_folder(folder: &Path) -> Result<Vec<Self>, Cause> {
        folder.read_dir()?;
        let entries = WalkDir::new(folder).min_depth(1).sort_by_file_name().into_iter();
        let entries = entries.filter_entry(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
        let paths = entries.filter_map(|entry| match entry {
            Ok(entry) => {
                let is_file = entry.file_type().is_file() || entry.path().is_file();
                (is_file && Format::of_input(entry.path()).is_ok()).then(|| entry.into_path())
            }
            Err(error) => error.path().map(PathBuf::from),
        });
        let models: Vec<_> = paths
            .filter_map(|path| Some(Self { below: path.strip_prefix(folder).ok()?.into(), path }))
            .collect();
        if models.is_empty() { Err(Cause::invalid("there is no model in this folder")) } else { Ok(models) }
    }
}
