//! Bounds and facings of runs of a mesh's triangles, by which whole runs are culled.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use rastrum_math::glam::Vec3A;
use rastrum_mesh::Mesh;
use rastrum_raster::prelude::*;
use rastrum_raster::{CLUSTER, DepthPyramid};
use rayon::prelude::*;

use super::groups::Groups;
use crate::once::get_or_make;

/// Widens each cone by about two degrees, since snapping can turn over a triangle that is seen nearly edge on.
const CONE_MARGIN: f32 = 0.035;
/// Where triangles have more pixels than this each, nearly all groups of them hold a sample.
const FINE_AREA: f32 = 0.3;

/// What is known of each [`CLUSTER`] triangles of a mesh.
#[derive(Debug)]
pub(crate) struct Clusters {
    wholes: Vec<Cluster>,
    /// They take twice as long to make, so that waits until a frame has wanted them.
    groups: OnceLock<Vec<Groups>>,
    wants_groups: AtomicBool,
}

/// A bounding sphere and box with one centre, and a cone around the normals.
#[derive(Clone, Copy, Debug)]
struct Cluster {
    /// From the mesh's anchor, with the radius in w.
    sphere: Vec4,
    /// Half of the box's size, with the root of a triangle's mean area in w.
    reach: Vec4,
    /// The cone's unit axis, with the sine of its half angle in w. That is above 1 if no cone holds the normals.
    cone: Vec4,
}

impl Clusters {
    /// Those of `mesh`'s triangles, measured from `anchor`.
    pub fn of_mesh(mesh: &Mesh, anchor: Vec3A) -> Self {
        let wholes = map_clusters(mesh, anchor, |_, triangles| Cluster::around(triangles));
        Self { wholes, groups: OnceLock::new(), wants_groups: false.into() }
    }

    /// Makes the groups, if they are wanted. The arguments are as for [`Self::of_mesh`].
    pub fn refine(&self, mesh: &Mesh, anchor: Vec3A) {
        let groups = |nth: usize, triangles: &[[Vec3A; 3]]| {
            Groups::new(
                triangles,
                Vec3A::from_vec4(self.wholes[nth].sphere),
                Vec3A::from_vec4(self.wholes[nth].cone),
            )
        };
        if self.wants_groups.load(Relaxed) {
            get_or_make(&self.groups, || map_clusters(mesh, anchor, groups));
        }
    }
}

/// What `make` gives for each cluster's number and triangles. A corner that the mesh lacks is not a number.
fn map_clusters<T: Send>(
    mesh: &Mesh,
    anchor: Vec3A,
    make: impl Fn(usize, &[[Vec3A; 3]]) -> T + Sync,
) -> Vec<T> {
    let corner =
        |nth| mesh.positions.get(mesh.index(nth) as usize).map_or(Vec3A::NAN, |&at| Vec3A::from(at) - anchor);
    let cluster = |triangles: &mut Vec<_>, nth: usize| {
        triangles.clear();
        let numbers = nth * CLUSTER..mesh.primitive_count().min((nth + 1) * CLUSTER);
        triangles.extend(
            numbers.map(|number| [corner(3 * number), corner(3 * number + 1), corner(3 * number + 2)]),
        );
        make(nth, triangles)
    };
    (0..mesh.primitive_count().div_ceil(CLUSTER))
        .into_par_iter()
        .with_min_len(64)
        .map_init(Vec::new, cluster)
        .collect()
}

impl Cluster {
    fn around(triangles: &[[Vec3A; 3]]) -> Self {
        let corners = triangles.as_flattened();
        if !corners.iter().all(|corner| corner.is_finite()) {
            // Never culled, so that the rasterizer still meets a bad index and reports it.
            return Self { sphere: Vec4::NAN, reach: Vec4::NAN, cone: Vec4::NAN };
        }
        let (min, max) =
            corners.iter().fold((corners[0], corners[0]), |(min, max), &at| (min.min(at), max.max(at)));
        let center = min.midpoint(max);
        let radius = corners.iter().map(|corner| corner.distance_squared(center)).fold(0.0, f32::max).sqrt();
        // In units of the cluster's size, so that the products fit a float. A triangle without area is never drawn.
        let crossings = triangles.iter().map(|&[a, b, c]| ((b - a) / radius).cross((c - a) / radius));
        let area = crossings.clone().map(Vec3A::length).sum::<f32>() / (2 * triangles.len()) as f32;
        let normals = crossings.filter(|normal| *normal != Vec3A::ZERO).map(Vec3A::normalize_or_zero);
        let axis = normals.clone().sum::<Vec3A>().normalize_or_zero();
        let cosine = normals.map(|normal| normal.dot(axis)).fold(1.0, f32::min);
        let sine = if cosine > 0.0 { (1.0 - cosine * cosine).sqrt() } else { 1.0 };
        // The slack covers the rounding of the tests.
        let slack = 1e-5 * center.abs().max_element();
        let (sphere, reach) =
            (center.extend(radius + slack), (max - center + slack).extend(area.sqrt() * radius));
        Self { sphere, reach, cone: axis.extend(sine + CONE_MARGIN) }
    }
}

/// Tests the clusters of one placed mesh against one camera, in the mesh's own space.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Culler<'a> {
    clusters: &'a Clusters,
    /// Times a point, its distances inside the four sides of the view.
    sides: Mat4,
    /// Where the eye is, or with a w of 0 the unit direction to it. `None` if back faces are drawn.
    eye: Option<Vec4>,
    /// The most that w grows with a unit of the mesh.
    w_slope: f32,
    /// The most pixels to a unit of the mesh, where w is 1.
    pixels: f32,
    /// What hides things, and how many pixels lines reach.
    pub occluders: Option<(&'a DepthPyramid, f32)>,
}

impl<'a> Culler<'a> {
    /// `widening` takes in what may reach into a picture of `size` from outside.
    pub fn new(
        clusters: &'a Clusters,
        to_clip: &Mat4,
        widening: Vec2,
        size: UVec2,
        eye: Option<Vec4>,
    ) -> Self {
        let [x, y, w] = [0, 1, 3].map(|row| to_clip.row(row));
        let slopes = Vec3::from([x, y, w].map(|row| row.truncate().length()));
        let (x, y, pixels) =
            (x * widening.x, y * widening.y, (slopes.truncate() * size.as_vec2() / 2.0).max_element());
        let [a, b, c, d] = [w + x, w - x, w + y, w - y].map(|side| side / side.truncate().length());
        Self {
            clusters,
            sides: Mat4::from_cols(a, b, c, d).transpose(),
            eye,
            w_slope: slopes.z,
            pixels,
            occluders: None,
        }
    }

    /// Whatever is not a number counts as seen.
    pub fn may_see(&self, to_clip: &Mat4, cluster: usize) -> bool {
        let Some(&Cluster { sphere, reach, cone }) = self.clusters.wholes.get(cluster) else { return true };
        let is_outside = (self.sides * sphere.with_w(1.0)).cmplt(Vec4::splat(-sphere.w)).any();
        let faces_away = self.eye.is_some_and(|eye| {
            let (to_cluster, reach) = (Vec3A::from_vec4(sphere * eye.w - eye), sphere.w * eye.w);
            to_cluster.dot(Vec3A::from_vec4(cone)) - reach > cone.w * (to_cluster.length() + reach)
        });
        let hides = |(pyramid, margin): (&DepthPyramid, _)| {
            pyramid.hides(to_clip, sphere.truncate(), reach.truncate(), margin)
        };
        !(is_outside || faces_away || self.occluders.is_some_and(hides))
    }

    /// As [`Shader::cluster_bounds`].
    #[inline(always)]
    pub fn bounds<S: Simd>(&self, simd: S, to_clip: &Mat4, cluster: usize) -> Option<GroupBounds<S>> {
        let Cluster { sphere, reach, .. } = self.clusters.wholes.get(cluster)?;
        // The groups' boxes lie within a few radii of the cluster's centre.
        let least_w = to_clip.row(3).dot(sphere.with_w(1.0)) - 4.0 * sphere.w * self.w_slope;
        (reach.w * self.pixels < FINE_AREA.sqrt() * least_w).then_some(())?;
        let Some(groups) = self.clusters.groups.get() else {
            if !self.clusters.wants_groups.load(Relaxed) {
                self.clusters.wants_groups.store(true, Relaxed);
            }
            return None;
        };
        groups.get(cluster + 4).inspect(|later| later.prefetch());
        Some(groups[cluster].project(simd, to_clip))
    }
}
