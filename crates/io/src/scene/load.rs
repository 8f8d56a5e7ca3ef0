//! The ways to load a scene.

use std::path::{Path, PathBuf};

use rastrum_scene::Scene;

use super::Loader;
use crate::input::read_file;
use crate::{Cause, Error, Format, Inputs, Limit, Limits, Warning};

/// What a model may do while it loads. The defaults are safe for files from strangers.
#[derive(Clone, Debug, Default)]
pub struct LoadOptions {
    /// How much it may ask for.
    pub limits: Limits,
    /// Folders, beside the model's own, in and below which it may name files.
    pub allowed_folders: Vec<PathBuf>,
}

/// A loaded model.
#[derive(Clone, Debug)]
pub struct Loaded {
    /// What the model shows.
    pub scene: Scene,
    /// What was left out, such as a missing texture.
    pub warnings: Vec<Warning>,
    /// The model's file, and those that it named.
    pub inputs: Inputs,
}

/// Loads the model at `path`, in the format that its extension names, with the files that it names.
///
/// # Errors
/// If the file cannot be read, is damaged, needs what rastrum lacks, or is past a limit.
pub fn load(path: impl AsRef<Path>, options: &LoadOptions) -> Result<Loaded, Error> {
    let path = path.as_ref();
    let format = Format::of_path(path)?;
    load_file(path, format, options).map_err(|cause| cause.in_file(path))
}

/// Loads a model from memory. It reads no file, whatever the model names or `options` allows.
///
/// # Errors
/// If the model is damaged, needs what rastrum lacks, or is past a limit.
pub fn load_bytes(bytes: &[u8], format: Format, options: &LoadOptions) -> Result<Loaded, Error> {
    let mut loader = Loader::for_bytes(options);
    loader.budget.spend(Limit::FileBytes, bytes.len() as u64)?;
    Ok(parse(bytes, format, loader)?)
}

fn load_file(path: &Path, format: Format, options: &LoadOptions) -> Result<Loaded, Cause> {
    let mut loader = Loader::for_file(path, options)?;
    let bytes = read_file(path, &mut loader.budget)?;
    parse(&bytes, format, loader)
}

fn parse(bytes: &[u8], format: Format, mut loader: Loader) -> Result<Loaded, Cause> {
    if bytes.is_empty() {
        return Err(Cause::invalid("the file is empty"));
    }
    let scene = match format {
        Format::Gltf | Format::Glb => crate::gltf::read(bytes, &mut loader)?,

        Format::Obj | Format::Stl | Format::Ply => unread(bytes, &mut loader)?,
    };
    Ok(loader.finish(scene))
}

fn unread(_: &[u8], _: &mut Loader) -> Result<Scene, Cause> {
    Err(Cause::unsupported("this format cannot be read"))
}
