//! What OBJ, STL and PLY have in common: meshes without a scene.

pub(crate) mod color;
pub(crate) mod corners;
pub(crate) mod placed;

use rastrum_math::{Bounds, DVec3, Vec3};
use rastrum_mesh::Mesh;

use crate::Cause;

/// What the comment says that starts each OBJ, MTL and PLY file that rastrum writes.
pub(crate) const SIGNATURE: &str = "Written by rastrum";

/// The most memory that working out normals takes, for each corner of a triangle.
pub(crate) const SMOOTHING_BYTES: u64 = 64;

/// The content of an OBJ, STL or PLY file.
#[derive(Default)]
pub(crate) struct Model {
    /// Where the meshes' origin lies in the file's coordinates.
    pub origin: DVec3,
    /// The names of the objects.
    pub objects: Vec<String>,
    pub pieces: Vec<Piece>,
    /// What follows each `mtllib`.
    #[cfg_attr(not(feature = "scene"), expect(dead_code, reason = "bare meshes have no materials"))]
    pub libraries: Vec<String>,
    /// Whether rastrum wrote it, and so no value in it is an exporter's leftover.
    pub is_literal: bool,
}

/// The part of an object that has one material and topology.
#[cfg_attr(not(feature = "scene"), expect(dead_code, reason = "bare meshes have no materials"))]
pub(crate) struct Piece {
    pub object: usize,
    pub material_source: MaterialSource,
    pub mesh: Mesh,
    /// Whether the file leaves open if the surface is smooth or faceted.
    pub may_be_smooth: bool,
}

/// What a file says of a piece's material.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(crate) enum MaterialSource {
    #[default]
    Plain,
    /// The name of an MTL material.
    Material(String),
    /// The name of a picture file.
    Texture(String),
    /// The vertices are Gaussian splats, with their opacities in alpha.
    Splats,
}

/// Calls `read` with the origin to subtract from each position before it is narrowed to `f32`.
///
/// That is zero, unless the first result lies so far out that it has lost detail. Then it is read again.
pub(crate) fn recentred<T>(
    mut read: impl FnMut(DVec3) -> Result<T, Cause>,
    positions: impl Fn(&T) -> &[Vec3],
) -> Result<(DVec3, T), Cause> {
    const SAMPLES: usize = 251;
    const FAR_IN_SIZES: f64 = 100.0;
    let first = read(DVec3::ZERO)?;
    let all = positions(&first);
    // An odd step that is no multiple of three does not keep to one corner of each face.
    let sample = Bounds::of_points(all.iter().step_by(all.len() / SAMPLES / 6 * 6 + 1).copied());
    if sample.center().abs().max_element() <= FAR_IN_SIZES * sample.size().max_element() {
        return Ok((DVec3::ZERO, first));
    }
    drop(first);
    // Subtracting an `f32` leaves the coordinates of a binary file exact.
    let origin = sample.center().as_vec3().as_dvec3();
    Ok((origin, read(origin)?))
}

/// Gives every normal unit length. Exporters write zeros or NaN where they have none.
pub(crate) fn repair_normals(mesh: &mut Mesh) {
    let mut broken = 0;
    for normal in mesh.normals.iter_mut().filter(|normal| !normal.is_normalized()) {
        *normal = normal.normalize_or_zero();
        broken += usize::from(*normal == Vec3::ZERO);
    }
    if broken == mesh.normals.len() {
        mesh.normals = Vec::new();
    } else if broken > 0 {
        let given = std::mem::take(&mut mesh.normals);
        mesh.compute_smooth_normals();
        mesh.normals.resize(given.len(), Vec3::Y);
        for (normal, given) in mesh.normals.iter_mut().zip(given).filter(|(_, given)| *given != Vec3::ZERO) {
            *normal = given;
        }
    }
}
