//! From one model format to another.

use std::path::Path;

use rastrum_math::Vec3;

use crate::{Error, Format, Limit, LoadOptions, Warning, load, save};

/// What a conversion left out.
#[derive(Clone, Debug)]
pub struct Converted {
    /// What could not be read, such as a missing texture.
    pub reading: Vec<Warning>,
    /// What the new format cannot hold.
    pub writing: Vec<Warning>,
}

/// Writes the model at `input` to `output`, in the formats that their extensions name.
///
/// Coordinates stay as they are, whichever axis is up, and no normals are guessed.
///
/// # Errors
/// Those of [`load`] and [`save`]; and if writing out each instance would pass the mesh size limit.
pub fn convert(
    input: impl AsRef<Path>,
    output: impl AsRef<Path>,
    options: &LoadOptions,
) -> Result<Converted, Error> {
    let format = Format::of_path(&output)?;
    let loaded = load(&input, &LoadOptions { guess_normals: false, ..options.clone() })?;
    if !matches!(format, Format::Gltf | Format::Glb) {
        let meshes = loaded
            .scene
            .objects
            .iter()
            .flat_map(|object| &object.parts)
            .map(|part| loaded.scene.mesh(part.mesh));
        let bytes =
            meshes.map(|mesh| (size_of::<Vec3>() * mesh.positions.len() + 4 * mesh.index_count()) as u64);
        options.limits.check(Limit::MeshBytes, bytes.sum()).map_err(|cause| cause.in_file(input.as_ref()))?;
    }
    Ok(Converted { writing: save(&loaded.scene, output, &loaded.inputs)?, reading: loaded.warnings })
}
