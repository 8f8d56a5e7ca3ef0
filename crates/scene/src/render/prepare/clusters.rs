//! Bounds and facings of runs of a mesh's triangles, by which whole runs are culled.

use rastrum_math::glam::Vec3A;
use rastrum_math::{Mat4, Vec4};
use rastrum_mesh::Mesh;
use rastrum_raster::CLUSTER;
use rayon::prelude::*;

/// Widens each cone by about two degrees, since snapping can turn over a triangle that is seen nearly edge on.
const CONE_MARGIN: f32 = 0.035;

/// A bounding sphere around [`CLUSTER`] triangles, and a cone around their normals.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cluster {
    /// From the mesh's anchor, with the radius in w.
    sphere: Vec4,
    /// The cone's unit axis, with the sine of its half angle in w. That is above 1 if no cone holds the normals.
    cone: Vec4,
}

impl Cluster {
    /// The clusters of `mesh`'s triangles, measured from `anchor`.
    pub fn of_mesh(mesh: &Mesh, anchor: Vec3A) -> Vec<Self> {
        let corner = |nth| {
            mesh.positions.get(mesh.index(nth) as usize).map_or(Vec3A::NAN, |&at| Vec3A::from(at) - anchor)
        };
        let firsts = (0..mesh.primitive_count()).into_par_iter().step_by(CLUSTER);
        let cluster = |triangles: &mut Vec<_>, first: usize| {
            triangles.clear();
            let numbers = first..mesh.primitive_count().min(first + CLUSTER);
            triangles.extend(numbers.map(|number| [0, 1, 2].map(|offset| corner(3 * number + offset))));
            Self::around(triangles)
        };
        firsts.with_min_len(64).map_init(Vec::new, cluster).collect()
    }

    fn around(triangles: &[[Vec3A; 3]]) -> Self {
        let corners = triangles.as_flattened();
        if !corners.iter().all(|corner| corner.is_finite()) {
            // Never culled, so that the rasterizer still meets a bad index and reports it.
            return Self { sphere: Vec4::NAN, cone: Vec4::NAN };
        }
        let (min, max) =
            corners.iter().fold((corners[0], corners[0]), |(min, max), &at| (min.min(at), max.max(at)));
        let center = min.midpoint(max);
        let reach = corners.iter().map(|corner| corner.distance_squared(center)).fold(0.0, f32::max).sqrt();
        // In units of the cluster's size, so that the products fit a float. A triangle without area is never drawn.
        let crossings = triangles.iter().map(|&[a, b, c]| ((b - a) / reach).cross((c - a) / reach));
        let normals = crossings.filter(|normal| *normal != Vec3A::ZERO).map(Vec3A::normalize_or_zero);
        let axis = normals.clone().sum::<Vec3A>().normalize_or_zero();
        let cosine = normals.map(|normal| normal.dot(axis)).fold(1.0, f32::min);
        let sine = if cosine > 0.0 { (1.0 - cosine * cosine).sqrt() } else { 1.0 };
        // The slack covers the rounding of the tests.
        Self {
            sphere: center.extend(reach + 1e-5 * center.abs().max_element()),
            cone: axis.extend(sine + CONE_MARGIN),
        }
    }
}

/// Tests the clusters of one placed mesh against one camera, in the mesh's own space.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Culler<'a> {
    clusters: &'a [Cluster],
    /// Times a point, its distances inside the four sides of the view.
    sides: Mat4,
    /// Where the eye is, or with a w of 0 the unit direction to it. `None` if back faces are drawn.
    eye: Option<Vec4>,
}

impl<'a> Culler<'a> {
    pub fn new(clusters: &'a [Cluster], to_clip: &Mat4, eye: Option<Vec4>) -> Self {
        let [x, y, w] = [0, 1, 3].map(|row| to_clip.row(row));
        let [a, b, c, d] = [w + x, w - x, w + y, w - y].map(|side| side / side.truncate().length());
        Self { clusters, sides: Mat4::from_cols(a, b, c, d).transpose(), eye }
    }

    /// Whatever is not a number counts as seen.
    pub fn may_see(&self, cluster: usize) -> bool {
        let Some(&Cluster { sphere, cone }) = self.clusters.get(cluster) else { return true };
        let is_outside = (self.sides * sphere.with_w(1.0)).cmplt(Vec4::splat(-sphere.w)).any();
        let faces_away = self.eye.is_some_and(|eye| {
            let (to_cluster, reach) = (Vec3A::from_vec4(sphere * eye.w - eye), sphere.w * eye.w);
            to_cluster.dot(Vec3A::from_vec4(cone)) - reach > cone.w * (to_cluster.length() + reach)
        });
        !(is_outside || faces_away)
    }
}
