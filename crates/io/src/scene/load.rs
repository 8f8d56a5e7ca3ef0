//! The ways to load a scene.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rastrum_math::{Allowance, Vec3, srgb_byte_to_linear};
use rastrum_scene::{Material, MeshId, Scene, Unit};

use super::import::import;
use super::{archives, layout};
use crate::formats::{gltf, meshes};
use crate::input::Source;
use crate::loading::{Folder, Loader, plain_material};
use crate::{Cause, Error, Format, Inputs, Limit, Limits, Resolver, Warning, identity, is_standard_stream};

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
    /// The format of a file. By default its content tells, or else its extension.
    pub format: Option<Format>,
    /// Which plate of a slicer's project is loaded, from 1. By default it is the first that is not empty.
    pub plate: Option<u32>,
    /// The sRGB colour of surfaces that have no material or colours of their own, in place of grey.
    pub color: Option<[u8; 3]>,
    /// What the path `-` stands for. Such a model can name no other file.
    pub standard_input: Option<Arc<[u8]>>,
}

impl Default for LoadOptions {
    fn default() -> Self {
        Self {
            limits: Limits::default(),
            allowed_folders: Vec::new(),
            guess_normals: true,
            allowance: Allowance::default(),
            format: None,
            plate: None,
            color: None,
            standard_input: None,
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

/// Loads the model at `path`, which may be gzipped, with the files that it names.
///
/// # Errors
/// If the file cannot be read, is damaged, needs what rastrum lacks, or is past a limit.
pub fn load(path: impl AsRef<Path>, options: &LoadOptions) -> Result<Loaded, Error> {
    Ok(load_whole(path.as_ref(), options, Purpose::Scene)?.0)
}

/// What a file holds beside its scene, for a conversion.
#[derive(Default)]
pub(super) struct Remainder {
    pub unkept: Vec<Warning>,
    pub undecided: HashSet<MeshId>,
    pub gltf: Option<gltf::Original>,
    pub format: Option<Format>,
}

/// What a file is loaded for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Purpose {
    Scene,
    /// To be written as glTF, so a glTF file is read whole, with all its scenes.
    Gltf,
    /// To be placed by a layout, so it may not be one itself.
    Layout,
}

pub(super) fn load_whole(
    path: &Path,
    options: &LoadOptions,
    purpose: Purpose,
) -> Result<(Loaded, Remainder), Error> {
    match options.standard_input.as_ref().filter(|_| is_standard_stream(path)) {
        Some(bytes) => load_memory(bytes, options.format, None, options, purpose),
        None => load_file(path, options, purpose),
    }
    .map_err(|cause| cause.in_file(path))
}

/// Loads a model from memory. It reads no file, whatever the model names or `options` allows.
///
/// # Errors
/// If the model is damaged, needs what rastrum lacks, or is past a limit.
pub fn load_bytes(bytes: &[u8], format: Format, options: &LoadOptions) -> Result<Loaded, Error> {
    Ok(load_memory(bytes, Some(format), None, options, Purpose::Scene)?.0)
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
    Ok(load_memory(bytes, Some(format), Some(resolver), options, Purpose::Scene)?.0)
}

fn load_memory(
    bytes: &[u8],
    format: Option<Format>,
    resolver: Option<&mut dyn Resolver>,
    options: &LoadOptions,
    purpose: Purpose,
) -> Result<(Loaded, Remainder), Cause> {
    let mut loader = Loader::new(options.limits, &options.allowance, resolver)?;
    loader.budget.spend(Limit::FileBytes, bytes.len() as u64)?;
    parse(Source::Bytes(bytes), format, None, options, loader, purpose)
}

pub(super) fn load_file(
    path: &Path,
    options: &LoadOptions,
    purpose: Purpose,
) -> Result<(Loaded, Remainder), Cause> {
    let mut folder = Folder::new(path, &options.allowed_folders)?;
    let mut loader = Loader::new(options.limits, &options.allowance, Some(&mut folder))?;
    let source = Source::open(path, &mut loader.budget)?;
    let (loaded, remainder) = parse(source, options.format, Some(path), options, loader, purpose)?;
    let mut inputs = folder.into_inputs();
    inputs.extend(loaded.inputs.iter());
    Ok((Loaded { inputs, ..loaded }, remainder))
}

pub(super) fn parse(
    source: Source,
    format: Option<Format>,
    path: Option<&Path>,
    options: &LoadOptions,
    mut loader: Loader,
    purpose: Purpose,
) -> Result<(Loaded, Remainder), Cause> {
    let is_packed = identity::start(source)?.starts_with(identity::GZIP);
    let unpacked = is_packed.then(|| archives::gunzip(&source.all()?, &mut loader.budget)).transpose()?;
    let source = unpacked.as_deref().map_or(source, Source::Bytes);
    let format =
        format.map_or_else(|| identity::format(&identity::start(source)?, source.len(), path), Ok)?;
    let mut inputs = Inputs::default();
    let (mut scene, gltf) = Cause::of_panic(|| match format {
        Format::Gltf | Format::Glb => match &*source.filled()?.all()? {
            file if layout::is_layout(file) => match path.filter(|_| purpose != Purpose::Layout) {
                Some(_) => Ok((layout::read(file, options, &mut loader, &mut inputs)?, None)),
                None => Err(Cause::invalid(
                    "a list of models must be a file of its own, and cannot be in another",
                )),
            },
            file => gltf::read(file, &mut loader, purpose == Purpose::Gltf)
                .map(|(mut scene, original)| {
                    scene.unit = Some(Unit::Meter);
                    (scene, original)
                })
                .map_err(|cause| identity::explained(cause, source, format)),
        },
        Format::ThreeMf => match archives::read_3mf(&source.all()?, options.plate, &mut loader) {
            Err(cause) if !identity::start(source)?.starts_with(b"PK") => {
                Err(identity::explained(cause, source, format))
            }
            scene => Ok((scene?, None)),
        },
        Format::Obj | Format::Stl | Format::Ply => {
            let model = meshes::read(source, format, &mut loader.budget, &mut loader.warnings)?;
            Ok((import(model, format, path, options, &mut loader)?, None))
        }
    })??;
    if let Some(color) = options.color {
        color_bare_surfaces(&mut scene, color);
    }
    loader.budget.check_time()?;
    scene.hold(loader.budget.memory);
    let remainder = Remainder {
        unkept: loader.unkept.into_vec(),
        undecided: loader.undecided,
        gltf,
        format: Some(format),
    };
    Ok((Loaded { scene, warnings: loader.warnings.into_vec(), inputs }, remainder))
}

/// Gives the sRGB `color` to the surfaces that have no material or colours of their own.
pub fn color_bare_surfaces(scene: &mut Scene, color: [u8; 3]) {
    let base_color = Vec3::from(color.map(srgb_byte_to_linear)).extend(1.0);
    let is_bare = |material: &Material| {
        *material == gltf::default_material()
            || Material { name: String::new(), ..material.clone() } == plain_material()
    };
    let (is_bare, mut colored): (Vec<_>, _) = (scene.materials.iter().map(is_bare).collect(), None);
    let mut objects = std::mem::take(&mut scene.objects);
    for part in objects.iter_mut().flat_map(|object| &mut object.parts) {
        if is_bare[part.material.0] && scene.mesh(part.mesh).colors.is_empty() {
            part.material = *colored
                .get_or_insert_with(|| scene.add_material(Material { base_color, ..plain_material() }));
        }
    }
    scene.objects = objects;
}
