//! The area and the volume of a scene's triangles.

use std::collections::HashMap;

use rastrum_math::{DAffine3, DMat3, DVec3};
use rastrum_mesh::{Indices, Mesh, Topology};
use rastrum_scene::{Object, Part, Scene};

/// Objects that are open by themselves are joined, to see if they close each other, up to so many triangles.
const MOST_JOINED: usize = 1 << 24;

/// The area, and the volume if the surface is closed. Where solids overlap, each counts in full.
pub(super) fn of(scene: &Scene) -> (f64, Option<f64>) {
    let (mut shapes, mut areas) = (HashMap::<&[Part], _>::new(), HashMap::new());
    let (mut area, mut volume, mut open) = (0.0, None, Vec::new());
    for (_, object) in scene.shown() {
        let (own_area, own_volume) = *shapes.entry(&object.parts).or_insert_with(|| {
            let mesh = joined(scene, [(object, DAffine3::IDENTITY)]);
            (mesh.area(), volume_of(mesh))
        });
        let linear = object.transform.matrix3;
        let (metric, growth) = (linear.transpose() * linear, linear.determinant().abs());
        let square = metric.x_axis.x;
        area += match metric.abs_diff_eq(DMat3::IDENTITY * square, 1e-6 * square) {
            true => own_area * square,
            false => *areas
                .entry((&object.parts, metric.to_cols_array().map(f64::to_bits)))
                .or_insert_with(|| joined(scene, [(object, DAffine3::from_mat3(linear))]).area()),
        };
        match own_volume {
            Some(own) => *volume.get_or_insert(0.0) += own * growth,
            None => open.extend((own_area > 0.0).then_some(object)),
        }
    }
    let triangles = open.iter().flat_map(|object| meshes(scene, object)).map(Mesh::primitive_count);
    let volume = match open.len() {
        0 => volume,
        2.. if triangles.sum::<usize>() <= MOST_JOINED => {
            let to_near = DAffine3::from_translation(DVec3::ZERO - open[0].transform.translation);
            let mesh = joined(scene, open.iter().map(|&object| (object, to_near * object.transform)));
            volume_of(mesh).map(|joined| joined + volume.unwrap_or(0.0))
        }
        _ => None,
    };
    (area, volume)
}

/// `None` if the mesh is open, even once the gaps that rounding leaves are closed.
fn volume_of(mut mesh: Mesh) -> Option<f64> {
    if !mesh.is_closed() {
        mesh.weld_positions(1e-6 * mesh.bounds().radius() as f32);
        mesh.is_closed().then_some(())?;
    }
    Some(mesh.volume().abs())
}

fn meshes<'a>(scene: &'a Scene, object: &'a Object) -> impl Iterator<Item = &'a Mesh> {
    let parts = object.parts.iter().filter(|part| part.mesh.0 < scene.meshes().len());
    parts
        .map(|part| scene.mesh(part.mesh))
        .filter(|mesh| mesh.topology == Topology::Triangles && mesh.validate().is_ok())
}

fn joined<'a>(scene: &'a Scene, objects: impl IntoIterator<Item = (&'a Object, DAffine3)>) -> Mesh {
    let (mut positions, mut corners) = (Vec::new(), Vec::new());
    for (object, transform) in objects {
        for mesh in meshes(scene, object) {
            let (first, is_mirrored) = (positions.len() as u32, transform.matrix3.determinant() < 0.0);
            positions
                .extend(mesh.positions.iter().map(|at| transform.transform_point3(at.as_dvec3()).as_vec3()));
            let triangles = mesh.triangles().map(|[a, b, c]| if is_mirrored { [c, b, a] } else { [a, b, c] });
            corners.extend(triangles.flatten().map(|corner| first + corner));
        }
    }
    Mesh::new(Topology::Triangles, positions, Indices::U32(corners))
}
