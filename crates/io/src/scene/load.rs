//! The ways to load a scene.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use rastrum_math::Allowance;
use rastrum_scene::{MeshId, Scene};

use super::import::import;
use crate::formats::{gltf, meshes};
use crate::input::Source;
use crate::loading::{Folder, Loader};
use crate::{Cause, Error, Format, Inputs, Limit, Limits, Resolver, Warning, identity};

/// What a model may do while it loads. The defaults are safe for files from strangers.
#[derive(Clone, Debug)]
pub struct LoadOptions {
    /// How much it may ask for.
    pub limits: Limits,
    /// Folders, beside the model's own, in and below which it may name files.
    pub allowed_folders: Vec<PathBuf>,
    /// Whether an OBJ or PLY surface of which the file gives neither normals nor smoothing groups is smoothed,
    /// except at its creases, where vertices are then split. If not, it stays as it is and is shaded flat.
    pub guess_normals: bool,
    /// Stops the loading, and bounds its memory. The scene keeps its share of that until it is dropped.
    pub allowance: Allowance,
}

impl Default for LoadOptions {
    fn default() -> Self {
        Self {
            limits: Limits::default(),
            allowed_folders: Vec::new(),
            guess_normals: true,
            allowance: Allowance::default(),
        }
    }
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
    Ok(load_whole(path.as_ref(), options, false)?.0)
}

/// What a file holds beside its scene, for a conversion.
#[derive(Default)]
pub(super) struct Remainder {
    pub unkept: Vec<Warning>,
    pub undecided: HashSet<MeshId>,
    pub gltf: Option<gltf::Original>,
}

/// `is_for_gltf` has a glTF file read whole, with all its scenes.
pub(super) fn load_whole(
    path: &Path,
    options: &LoadOptions,
    is_for_gltf: bool,
) -> Result<(Loaded, Remainder), Error> {
    let format = Format::of_path(path)?;
    load_file(path, format, options, is_for_gltf).map_err(|cause| cause.in_file(path))
}

/// Loads a model from memory. It reads no file, whatever the model names or `options` allows.
///
/// # Errors
/// If the model is damaged, needs what rastrum lacks, or is past a limit.
pub fn load_bytes(bytes: &[u8], format: Format, options: &LoadOptions) -> Result<Loaded, Error> {
    load_memory(bytes, format, None, options)
}

/// Loads a model from memory, with the side files that `resolver` gives it: see [`MemoryFiles`](crate::MemoryFiles).
///
/// # Errors
/// As for [`load_bytes`].
pub fn load_with(
    bytes: &[u8],
    format: Format,
    resolver: &mut dyn Resolver,
    options: &LoadOptions,
) -> Result<Loaded, Error> {
    load_memory(bytes, format, Some(resolver), options)
}

fn load_memory(
    bytes: &[u8],
    format: Format,
    resolver: Option<&mut dyn Resolver>,
    options: &LoadOptions,
) -> Result<Loaded, Error> {
    let mut loader = Loader::new(options.limits, &options.allowance, resolver)?;
    loader.budget.spend(Limit::FileBytes, bytes.len() as u64)?;
    Ok(parse(Source::Bytes(bytes), format, None, options, loader, false)?.0)
}

fn load_file(
    path: &Path,
    format: Format,
    options: &LoadOptions,
    is_for_gltf: bool,
) -> Result<(Loaded, Remainder), Cause> {
    let mut folder = Folder::new(path, &options.allowed_folders)?;
    let mut loader = Loader::new(options.limits, &options.allowance, Some(&mut folder))?;
    let source = Source::open(path, &mut loader.budget)?;
    let (loaded, remainder) = parse(source, format, Some(path), options, loader, is_for_gltf)?;
    Ok((Loaded { inputs: folder.into_inputs(), ..loaded }, remainder))
}

fn parse(
    source: Source,
    format: Format,
    path: Option<&Path>,
    options: &LoadOptions,
    mut loader: Loader,
    is_for_gltf: bool,
) -> Result<(Loaded, Remainder), Cause> {
    let (mut scene, gltf) = Cause::of_panic(|| match format {
        Format::Gltf | Format::Glb => gltf::read(&source.filled()?.all()?, &mut loader, is_for_gltf)
            .map_err(|cause| identity::explained(cause, source, format)),
        Format::Obj | Format::Stl | Format::Ply => {
            let model = meshes::read(source, format, &mut loader.budget, &mut loader.warnings)?;
            Ok((import(model, format, path, options, &mut loader)?, None))
        }
    })??;
    loader.budget.check_time()?;
    scene.hold(loader.budget.memory);
    let remainder = Remainder { unkept: loader.unkept.into_vec(), undecided: loader.undecided, gltf };
    Ok((Loaded { scene, warnings: loader.warnings.into_vec(), inputs: Inputs::default() }, remainder))
}
