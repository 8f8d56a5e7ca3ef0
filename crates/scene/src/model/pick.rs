//! Finding what a ray hits first.

use rastrum_math::{DAffine3, DVec3, Ray};
use rastrum_mesh::Topology;

use crate::Scene;

/// From about this many triangles on, making a tree takes more than a millisecond.
const SLOW_TO_SORT: usize = 50_000;

/// Where a ray meets a scene.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    /// An index into [`Scene::objects`].
    pub object: usize,
    /// An index into that object's [`parts`](crate::Object::parts).
    pub part: usize,
    /// Which triangle of that part's mesh, counting from 0.
    pub triangle: usize,
    /// The point's barycentric coordinates: the weight of each of the triangle's corners.
    pub weights: DVec3,
    /// The point, in the world.
    pub point: DVec3,
    /// How far along the ray, in lengths of its direction.
    pub distance: f64,
}

impl Scene {
    /// The nearest triangle that `ray` meets. [`Camera::ray`](rastrum_math::Camera::ray) gives a pixel's ray.
    ///
    /// The ray passes through the back of a one-sided material, as the eye does. Alpha is ignored,
    /// and points and lines are never hit.
    ///
    /// The first ray to come near a mesh sorts its triangles into a tree, which is kept until the mesh changes.
    pub fn pick(&self, ray: &Ray) -> Option<Hit> {
        let mut nearest: Option<Hit> = None;
        for (object, placed) in self.shown() {
            let local = ray.transformed(&thickened(placed.transform).inverse());
            if !(local.origin.is_finite() && local.direction.is_finite()) {
                continue;
            }
            for (part, piece) in placed.parts.iter().enumerate() {
                let Some(geometry) = self.geometries.get(piece.mesh.0) else { continue };
                let reach = nearest.map_or(f64::INFINITY, |hit| hit.distance);
                let is_near = local.hit_bounds(geometry.bounds()).is_some_and(|distance| distance < reach);
                if !is_near || geometry.mesh().topology != Topology::Triangles {
                    continue;
                }
                // A mirror swaps the winding and the rule for the front alike, so in the mesh's
                // own space the front is always counter-clockwise.
                let both_sides =
                    self.materials.get(piece.material.0).is_some_and(|material| material.double_sided);
                let found = geometry.triangle_tree().nearest(geometry.mesh(), &local, reach, both_sides);
                if let Some((triangle, hit)) = found {
                    let (weights, distance) = (hit.weights, hit.distance);
                    nearest =
                        Some(Hit { object, part, triangle, weights, point: ray.at(distance), distance });
                }
            }
        }
        nearest
    }

    /// Makes now the trees of the meshes that are large enough to hold up a first pick.
    pub fn prepare_picking(&self) {
        for geometry in &self.geometries {
            if geometry.mesh().topology == Topology::Triangles
                && geometry.mesh().primitive_count() >= SLOW_TO_SORT
            {
                geometry.triangle_tree();
            }
        }
    }
}

/// An object that is scaled to nothing along one axis is still drawn, but its transform has no
/// inverse. This gives that axis a length too small to see.
pub(crate) fn thickened(mut transform: DAffine3) -> DAffine3 {
    let axes = &mut transform.matrix3;
    if let Some(flat) = (0..3).find(|&axis| axes.col(axis) == DVec3::ZERO) {
        let normal = axes.col((flat + 1) % 3).cross(axes.col((flat + 2) % 3));
        *axes.col_mut(flat) = normal / normal.length().sqrt() * 1e-9;
    }
    transform
}
