//! Tight boxes around each eight triangles of a cluster, by which those that lie between samples are skipped.

use rastrum_math::glam::{Mat3A, Vec3A};
use rastrum_math::lanes::{LANES, Row};
use rastrum_raster::CLUSTER;
use rastrum_raster::prelude::*;

/// The boxes share their axes, which follow the surface. Spheres would leave several times as many triangles.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Groups {
    /// The x, y and z of each one's centre, and how far it reaches along each axis.
    centers: [Row; 3],
    reaches: [Row; 3],
    axes: [Vec3; 3],
}

impl Groups {
    /// Those of a cluster's `triangles`, which lie about `center` and face about along `normal`.
    pub fn new(triangles: &[[Vec3A; 3]], center: Vec3A, normal: Vec3A) -> Self {
        let groups = triangles.chunks(CLUSTER / LANES).map(<[_]>::as_flattened);
        // From each group's first two triangles to its last two, which in a strip of quads runs along it.
        let way = |group: &[Vec3A]| {
            group.iter().zip(&group[group.len().saturating_sub(6)..]).map(|(a, b)| b - a).sum::<Vec3A>()
        };
        let normal = normal.normalize_or(Vec3A::Z);
        let along = groups.clone().map(way).sum::<Vec3A>().normalize_or_zero().cross(normal);
        let across = if along.length() > 0.1 { along.normalize() } else { normal.any_orthonormal_vector() };
        let frame = Mat3A::from_cols(normal.cross(across), across, normal);
        let mut all = Self { axes: [frame.x_axis.into(), across.into(), normal.into()], ..Self::default() };
        let to_frame = frame.transpose();
        for (lane, group) in groups.enumerate() {
            let corners = group.iter().map(|corner| to_frame * (corner - center));
            let (min, max) =
                corners.fold((Vec3A::MAX, Vec3A::MIN), |(min, max), at| (min.min(at), max.max(at)));
            // The slack covers the rounding here and in the tests.
            let slack = 1e-5 * (center.abs() + min.abs() + max.abs()).max_element();
            let (middle, reach) = (center + frame * min.midpoint(max), (max - min) / 2.0 + slack);
            for axis in 0..3 {
                (all.centers[axis].0[lane], all.reaches[axis].0[lane]) =
                    (middle[axis].to_bits(), reach[axis].to_bits());
            }
        }
        all
    }

    /// The mean of their longest reaches.
    pub fn mean_reach(&self) -> f32 {
        let [x, y, z] = &self.reaches;
        (0..LANES).map(|lane| x.f32(lane).max(y.f32(lane)).max(z.f32(lane))).sum::<f32>() / LANES as f32
    }

    /// As [`Shader::cluster_bounds`]. All must lie before the eye.
    #[inline(always)]
    pub fn project<S: Simd>(&self, simd: S, to_clip: &Mat4) -> [Vec2s<S>; 2] {
        let [x, y, z] = &self.centers;
        let clip = *to_clip * Vec3s::new(x.f32s(simd), y.f32s(simd), z.f32s(simd)).extend(1.0);
        let center = Vec2s::new(clip.x, clip.y) / clip.w;
        // The most that steps along the axes change x/w and y/w, by the quotient rule.
        let (mut change, mut least_w) = (Vec2s::splat(simd, Vec2::ZERO), clip.w);
        for (axis, reach) in self.axes.iter().zip(&self.reaches) {
            let (step, reach) = (*to_clip * axis.extend(0.0), reach.f32s(simd));
            change = (center * step.w - vec2(step.x, step.y)).abs().mul_add(reach, change);
            least_w = reach.mul_add(-step.w.abs(), least_w);
        }
        [center - change / least_w, center + change / least_w]
    }
}
