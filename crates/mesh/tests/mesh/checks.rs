//! What many tests ask of a mesh.

use rastrum_mesh::{Mesh, Vec3};

pub fn counts(mesh: &Mesh) -> (usize, usize) {
    (mesh.positions.len(), mesh.primitive_count())
}

#[track_caller]
pub fn assert_near(found: f64, exact: f64, tolerance: f64) {
    assert!((found - exact).abs() <= tolerance * exact.abs(), "{found} is not {exact}");
}

pub fn face_normal([a, b, c]: [Vec3; 3]) -> Vec3 {
    (b - a).cross(c - a)
}

#[track_caller]
pub fn assert_finite(mesh: &Mesh) {
    mesh.validate().unwrap();
    assert!(mesh.positions.iter().all(|position| position.is_finite()));
    assert!(mesh.uvs.iter().all(|uv| uv.is_finite()));
    assert_eq!(mesh.normals.len(), mesh.positions.len());
    assert!(mesh.normals.iter().all(|normal| (normal.length() - 1.0).abs() < 1e-5), "a normal is not unit");
}

/// Normals are on the side that the winding makes the front.
#[track_caller]
pub fn assert_sound(mesh: &Mesh) {
    assert_finite(mesh);
    for (triangle, corners) in mesh.triangles().zip(mesh.triangle_positions()) {
        let face = face_normal(corners);
        let agrees = triangle.iter().all(|&vertex| mesh.normals[vertex as usize].dot(face) > 0.0);
        assert!(agrees || face.length() < 1e-7, "the normals of {corners:?} point backwards");
    }
}

/// No texture is mirrored as seen from the front. As v runs down, its triangles turn the other way.
#[track_caller]
pub fn assert_readable(mesh: &Mesh) {
    for triangle in mesh.triangles() {
        let [a, b, c] = triangle.map(|vertex| mesh.uvs[vertex as usize]);
        assert!((b - a).perp_dot(c - a) < 0.0, "the texture is mirrored at {a}");
    }
}

/// The mesh is watertight, and vertices - edges + faces is that of a solid with so many `holes`.
#[track_caller]
pub fn assert_solid(mesh: &Mesh, holes: i64) {
    let mut welded = mesh.clone();
    welded.weld_positions(0.0);
    let sides: Vec<_> = welded.triangles().flat_map(|[a, b, c]| [(a, b), (b, c), (c, a)]).collect();
    let distinct: std::collections::HashSet<_> = sides.iter().copied().collect();
    assert_eq!(distinct.len(), sides.len(), "two triangles run the same way along an edge");
    assert!(sides.iter().all(|&(from, to)| distinct.contains(&(to, from))), "an edge is open");
    let (vertices, faces) = counts(&welded);
    assert_eq!(vertices as i64 - sides.len() as i64 / 2 + faces as i64, 2 - 2 * holes);
    assert!(mesh.is_closed() && mesh.volume() > 0.0);
}

/// The greatest distance of a normal from the `exact` one at its position.
pub fn normal_error(mesh: &Mesh, exact: impl Fn(Vec3) -> Vec3) -> f32 {
    let errors =
        mesh.positions.iter().zip(&mesh.normals).map(|(&at, normal)| normal.distance(exact(at).normalize()));
    errors.fold(0.0, |most, error| if error > most || error.is_nan() { error } else { most })
}
