//! OBJ, STL and PLY as bare meshes, in and out.

use std::io::Write;
use std::path::Path;

use rastrum_math::{DAffine3, DVec3};
use rastrum_mesh::Mesh;

use super::{obj, ply, stl};
use crate::error::Warnings;
use crate::geometry::placed::{Placed, SideFiles};
use crate::geometry::{Model, SIGNATURE, repair_normals};
use crate::input::Source;
use crate::limits::Budget;
use crate::{Cause, Error, Format, Inputs, Limit, Limits, OutputFile, Warning, identity};

/// A mesh from a file.
#[derive(Clone, Debug, PartialEq)]
pub struct PlacedMesh {
    /// The name of the object that it belongs to, which may be empty.
    pub name: String,
    /// Add this to a position to get the file's coordinates. It is zero unless they are too far out for `f32`.
    pub origin: DVec3,
    /// The vertices and primitives.
    pub mesh: Mesh,
}

/// Reads an OBJ, STL or PLY file without its materials: a mesh for each object, material and topology.
///
/// It opens no other file, and makes up no normals.
///
/// # Errors
/// If the file cannot be read, is damaged or empty, or is past a limit.
pub fn read_meshes(
    path: impl AsRef<Path>,
    limits: &Limits,
) -> Result<(Vec<PlacedMesh>, Vec<Warning>), Error> {
    let path = path.as_ref();
    let (format, mut budget, mut warnings) =
        (Format::of_path(path)?, Budget::new(*limits), Warnings::default());
    let Model { origin, objects, pieces, .. } = Source::open(path, &mut budget)
        .and_then(|source| read(source, format, &mut budget, &mut warnings))
        .map_err(|cause| cause.in_file(path))?;
    let meshes = pieces.into_iter().map(|piece| PlacedMesh {
        name: objects[piece.object].clone(),
        origin,
        mesh: piece.mesh,
    });
    Ok((meshes.collect(), warnings.into_vec()))
}

/// Writes `mesh` as OBJ, STL or PLY, whole or not at all, and says what that format cannot hold.
///
/// # Errors
/// If the mesh is not valid, the format holds none of it, or the file cannot be written.
pub fn write_mesh(mesh: &Mesh, path: impl AsRef<Path>) -> Result<Vec<Warning>, Error> {
    let format = Format::of_path(&path)?;
    OutputFile::write_with(path, &Inputs::default(), |file| encode_mesh(mesh, format, file))
}

/// As [`write_mesh`], to `out`.
///
/// # Errors
/// If the mesh is not valid, the format holds none of it, or `out` fails.
pub fn encode_mesh(mesh: &Mesh, format: Format, mut out: impl Write) -> Result<Vec<Warning>, Cause> {
    let mut warnings = Warnings::default();
    mesh.validate().map_err(Cause::invalid)?;
    write(&[Placed::new(mesh, DAffine3::IDENTITY)], format, &SideFiles::default(), &mut out, &mut warnings)?;
    Ok(warnings.into_vec())
}

/// The content of an OBJ, STL or PLY file.
pub(crate) fn read(
    source: Source,
    format: Format,
    budget: &mut Budget,
    warnings: &mut Warnings,
) -> Result<Model, Cause> {
    let source = source.filled()?;
    let mut model = match format {
        Format::Obj => obj::read(&source.all()?, budget, warnings),
        Format::Stl => stl::read(source, budget, warnings),
        Format::Ply => ply::read(&source.all()?, budget, warnings),
        Format::Gltf | Format::Glb | Format::ThreeMf => {
            return Err(Cause::unsupported("glTF and 3MF hold scenes, not bare meshes"));
        }
    }
    .map_err(|cause| identity::explained(cause, source, format))?;
    model.is_literal =
        memchr::memmem::find(&source.part(0..source.len().min(80))?, SIGNATURE.as_bytes()).is_some();
    let primitives = model.pieces.iter().map(|piece| piece.mesh.primitive_count() as u64);
    budget.spend(Limit::Primitives, primitives.sum())?;
    model.pieces.iter_mut().for_each(|piece| repair_normals(&mut piece.mesh));
    Ok(model)
}

pub(crate) fn write(
    meshes: &[Placed],
    format: Format,
    side_files: &SideFiles,
    file: &mut dyn Write,
    warnings: &mut Warnings,
) -> Result<(), Cause> {
    if meshes.iter().all(|placed| placed.mesh.primitive_count() == 0) {
        return Err(Cause::invalid("there are no triangles, lines or points to write"));
    }
    let has_second_uvs = |placed: &Placed| !placed.mesh.second_uvs.is_empty();
    warnings.cannot_hold(format, "tangents", meshes.iter().any(|placed| !placed.mesh.tangents.is_empty()));
    warnings.cannot_hold(format, "a second set of texture coordinates", meshes.iter().any(has_second_uvs));
    match format {
        Format::Obj => Ok(obj::write(meshes, side_files, file, warnings)?),
        Format::Stl => stl::write(meshes, file, warnings),
        Format::Ply => ply::write(meshes, side_files, file, warnings),
        Format::Gltf | Format::Glb | Format::ThreeMf => {
            Err(Cause::unsupported("glTF and 3MF hold scenes, not bare meshes"))
        }
    }
}
