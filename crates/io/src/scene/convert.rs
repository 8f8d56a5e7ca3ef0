//! From one model format to another.

use std::path::Path;

use rastrum_math::{DAffine3, DVec3, Vec3};
use rastrum_scene::{MeshId, Scene, Unit, Up};

use super::load::{Purpose, load_whole};
use super::save::save_whole;
use crate::{Cause, Error, Format, Limit, LoadOptions, OutputFile, Warning};

/// How to convert a model.
#[derive(Clone, Debug, Default)]
pub struct Conversion {
    /// What the model may do while it loads. No normals are guessed.
    pub loading: LoadOptions,
    /// Whether coordinates stay as they are even between two formats that differ in which way is up, or in their unit.
    pub keep_axes: bool,
    /// The format to write, if not the one that the output's extension names.
    pub format: Option<Format>,
}

/// What a conversion left out.
#[derive(Clone, Debug)]
pub struct Converted {
    /// What could not be read, such as a missing texture.
    pub reading: Vec<Warning>,
    /// What the new format cannot hold.
    pub writing: Vec<Warning>,
}

/// Runs a [`Conversion`] that loads with `options`.
///
/// # Errors
/// Those of [`Conversion::run`].
pub fn convert(
    input: impl AsRef<Path>,
    output: impl AsRef<Path>,
    options: &LoadOptions,
) -> Result<Converted, Error> {
    Conversion { loading: options.clone(), ..Conversion::default() }.run(input.as_ref(), output.as_ref())
}

impl Conversion {
    /// Writes the model at `input` to `output`.
    ///
    /// # Errors
    /// Those of [`load`](crate::load) and [`save`](crate::save); and if writing out each instance would pass the mesh size limit.
    pub fn run(&self, input: &Path, output: &Path) -> Result<Converted, Error> {
        let (format, options) = (
            self.format.map_or_else(|| Format::of_path(output), Ok)?,
            LoadOptions { guess_normals: false, ..self.loading.clone() },
        );
        OutputFile::check(output)?;
        let is_gltf = matches!(format, Format::Gltf | Format::Glb);
        let (mut loaded, remainder) =
            load_whole(input, &options, if is_gltf { Purpose::Gltf } else { Purpose::Scene })?;
        let scene = &mut loaded.scene;
        if !is_gltf {
            let meshes =
                scene.objects.iter().flat_map(|object| &object.parts).map(|part| scene.mesh(part.mesh));
            let bytes =
                meshes.map(|mesh| (size_of::<Vec3>() * mesh.positions.len() + 4 * mesh.index_count()) as u64);
            options.limits.check(Limit::MeshBytes, bytes.sum()).map_err(|cause| cause.in_file(input))?;
        }
        if let (Some(_), Some(up), false) =
            (remainder.format.and_then(Format::up), format.up(), self.keep_axes)
        {
            turn(scene, up);
            if let Some(unit) = scene.unit.filter(|&unit| is_gltf && unit != Unit::Meter) {
                let scale = DAffine3::from_scale(DVec3::splat(unit.meters()));
                scene.objects.iter_mut().for_each(|object| object.transform = scale * object.transform);
                scene.unit = Some(Unit::Meter);
            }
        }
        let _room = options
            .allowance
            .memory
            .reserve(2 * scene.bytes())
            .map_err(|shortage| Cause::from(shortage).in_file(input))?;
        let writing = save_whole(scene, &remainder, (output, format), &loaded.inputs, &options.allowance)?;
        loaded.warnings.extend(remainder.unkept);
        Ok(Converted { writing, reading: loaded.warnings })
    }
}

/// Turns the meshes and objects of `scene`, as they are posed, so that `up` is up. No coordinate is rounded.
fn turn(scene: &mut Scene, up: Up) {
    if scene.up == up {
        return;
    }
    let turn = DAffine3::from_mat3(scene.up.turn_to(up));
    let meshes = 0..scene.meshes().len();
    meshes.for_each(|mesh| scene.mesh_mut(MeshId(mesh)).transform(turn.as_affine3a()));
    scene.objects.iter_mut().for_each(|object| object.transform = turn * object.transform * turn.inverse());
    scene.up = up;
}
