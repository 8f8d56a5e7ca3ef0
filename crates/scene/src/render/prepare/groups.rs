//! Tight boxes around each eight triangles of a cluster, by which those that lie between samples are skipped.

use std::ptr::from_ref;

use rastrum_math::glam::{Mat3A, Vec3A};
use rastrum_math::lanes::{LANES, Row, prefetch};
use rastrum_raster::CLUSTER;
use rastrum_raster::prelude::*;

/// Each box runs its own way. Its other two axes are the cluster's, across and out of the surface.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Groups {
    /// The x, y and z of each one's centre, and of the way from there to one of its ends.
    centers: [Row; 3],
    lengths: [Row; 3],
    /// How far each reaches along the shared axes.
    reaches: [Row; 2],
    axes: [Vec3; 2],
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
        let mut all = Self { axes: [across.into(), normal.into()], ..Self::default() };
        for (lane, group) in groups.enumerate() {
            // The frame is sheared, so that its first axis follows this group.
            let own = frame.transpose_mul_vec3a(way(group));
            let slope =
                Some(own / own.x).filter(|slope| slope.abs().cmple(Vec3A::ONE).all()).unwrap_or(Vec3A::X);
            let corners = group.iter().map(|corner| frame.transpose_mul_vec3a(corner - center));
            let sheared = corners.map(|at| at - (slope - Vec3A::X) * at.x);
            let (min, max) =
                sheared.fold((Vec3A::MAX, Vec3A::MIN), |(min, max), at| (min.min(at), max.max(at)));
            // The slack covers the rounding here and in the tests.
            let slack = 1e-5 * (center.abs() + min.abs() + max.abs()).max_element();
            let (frame, reach) = (Mat3A { x_axis: frame * slope, ..frame }, (max - min) / 2.0 + slack);
            let (middle, length) = (center + frame * min.midpoint(max), frame.x_axis * reach.x);
            let values = middle.to_array().into_iter().chain(length.to_array()).chain([reach.y, reach.z]);
            let rows = all.centers.iter_mut().chain(&mut all.lengths).chain(&mut all.reaches);
            rows.zip(values).for_each(|(row, value)| row.0[lane] = value.to_bits());
        }
        all
    }

    /// As [`Shader::cluster_bounds`]. All must lie before the eye.
    #[inline(always)]
    pub fn project<S: Simd>(&self, simd: S, to_clip: &Mat4) -> GroupBounds<S> {
        let lanes = inlined!(|[x, y, z]: &[Row; 3]| Vec3s::new(x.f32s(simd), y.f32s(simd), z.f32s(simd)));
        let clip = *to_clip * lanes(&self.centers).extend(1.0);
        let (center, mut least_w) = (Vec2s::new(clip.x, clip.y) / clip.w, clip.w);
        // How a step in clip space changes x/w and y/w, times w, by the quotient rule.
        let mut change = inlined!(|step: Vec4s<S>| {
            least_w -= step.w.abs();
            Vec2s::new(step.x, step.y) - center * step.w
        });
        let shared = inlined!(|nth: usize| Vec4s::splat(simd, *to_clip * self.axes[nth].extend(0.0))
            * self.reaches[nth].f32s(simd));
        let (along, rest) = (
            change(*to_clip * lanes(&self.lengths).extend(0.0)),
            change(shared(0)).abs() + change(shared(1)).abs(),
        );
        let scale = least_w.recip();
        GroupBounds { center, axis: along * scale, reach: rest * scale }
    }

    pub fn prefetch(&self) {
        (0..size_of::<Self>())
            .step_by(size_of::<Row>())
            .for_each(|offset| prefetch(from_ref(self).wrapping_byte_add(offset)));
    }
}
