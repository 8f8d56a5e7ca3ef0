//! What a mesh and its material say of the point that a ray has met.

use std::ops::{Add, Mul};

use rastrum_math::glam::Vec3A;
use rastrum_math::{Vec2, Vec3, Vec4};

use super::{Hit, Instance, Source};
use crate::MapKind;

#[derive(Clone, Copy, Debug, Default)]
pub(in crate::render) struct Point {
    pub position: Vec3A,
    /// The triangle's unit normal, on the side that the ray came from.
    pub face: Vec3A,
    /// The shading normal of the front side, at unit length.
    pub normal: Vec3A,
    /// Zero if there is none.
    pub tangent: Vec4,
    pub color: Vec4,
    /// For each set: the coordinates, and by how much they change over a unit of the world.
    pub uvs: [Vec3; 2],
    /// How far rays start off the triangle, and how much further up to the surface that its normals describe.
    pub clearance: f32,
    pub lift: f32,
}

/// A ray starts off its surface by this much of its position and of its mesh's size, or rounding might bring it back.
pub(in crate::render) const ROUNDING: f32 = 2e-6;

/// Like `map`, which the compiler leaves as a call.
#[inline(always)]
fn each<T, U>([a, b, c]: [T; 3], change: impl Fn(T) -> U) -> [U; 3] {
    [change(a), change(b), change(c)]
}

/// A triangle's vertices, and their weights in a point.
struct Corners([usize; 3], Vec3);

impl Corners {
    #[inline]
    fn of<T: Copy + Default>(&self, list: &[T]) -> [T; 3] {
        let at = |nth: usize| list.get(self.0[nth]).copied().unwrap_or_default();
        [at(0), at(1), at(2)]
    }

    #[inline]
    fn mix<T: Mul<f32, Output = T> + Add<Output = T>>(&self, [a, b, c]: [T; 3]) -> T {
        a * self.1.x + b * self.1.y + c * self.1.z
    }
}

impl Instance<'_> {
    #[inline]
    fn corners(&self, hit: &Hit) -> Corners {
        let vertices =
            each([0, 1, 2], |nth| self.surface.mesh.index(3 * hit.triangle as usize + nth) as usize);
        Corners(vertices, Vec3::new(1.0 - hit.weights.x - hit.weights.y, hit.weights.x, hit.weights.y))
    }

    /// The corners, from the eye, and the normal of the front, as long as twice the area over the mesh's size squared.
    #[inline]
    fn triangle(&self, corners: &Corners) -> ([Vec3A; 3], Vec3A) {
        let surface = &self.surface;
        let local = each(corners.of(&surface.mesh.positions), |at| Vec3A::from(at - surface.anchor));
        let edge = |nth: usize| surface.from_eye.matrix3 * (local[nth] - local[0]) * surface.flat_scale;
        (
            each(local, |at| surface.from_eye.transform_point3a(at)),
            edge(1).cross(edge(2)) * surface.handedness,
        )
    }

    /// The cosine at which a ray in `direction` meets `hit`.
    pub(super) fn facing(&self, hit: &Hit, direction: Vec3A) -> f32 {
        self.triangle(&self.corners(hit)).1.normalize_or_zero().dot(direction).abs()
    }

    pub fn point(&self, hit: &Hit) -> Point {
        let (surface, mesh, corners) = (&self.surface, self.surface.mesh, self.corners(hit));
        let ((positions, front), side) = (self.triangle(&corners), if hit.is_front { 1.0 } else { -1.0 });
        let (position, area, front) = (corners.mix(positions), front.length(), front.normalize_or(Vec3A::Z));
        let clearance = ROUNDING * (position.abs().max_element() + surface.flat_scale.recip());
        let mut point = Point {
            position,
            face: front * side,
            normal: front,
            color: Vec4::ONE,
            clearance,
            ..Point::default()
        };
        if !mesh.normals.is_empty() {
            let normals =
                each(corners.of(&mesh.normals), |normal| surface.normal_matrix.mul_vec3a(normal.into()));
            let (normal, length) = corners.mix(normals).normalize_and_length();
            if length > 0.0 {
                let heights = each([0, 1, 2], |nth| (positions[nth] - position).dot(normals[nth]));
                (point.normal, point.lift) = (normal, (corners.mix(heights) * side / length).max(0.0));
            }
        }
        if surface.uses_tangents() {
            let tangent = corners.mix(corners.of(&mesh.tangents));
            point.tangent =
                (surface.from_eye.matrix3 * Vec3A::from_vec4(tangent)).extend(tangent.w * surface.handedness);
        }
        if !mesh.colors.is_empty() {
            point.color = corners.mix(corners.of(&mesh.colors));
        }
        let set = |list: &[Vec2]| {
            let [a, b, c] = corners.of(list);
            corners.mix([a, b, c]).extend(((b - a).perp_dot(c - a).abs() / area).sqrt() * surface.flat_scale)
        };
        if !mesh.uvs.is_empty() {
            let first = set(&mesh.uvs);
            point.uvs = [first, if mesh.second_uvs.is_empty() { first } else { set(&mesh.second_uvs) }];
        }
        point
    }

    /// The fraction of a source's light that passes `hit` straight, against `direction`.
    pub(super) fn transmittance(&self, hit: &Hit, direction: Vec3A, source: Source) -> Vec3A {
        let (surface, material, factors) =
            (&self.surface, self.surface.material, self.surface.material.source);
        let glows = factors.emission() != Vec3::ZERO && factors.emissive_map.is_none();
        if source == Source::Lamp
            && (glows || (hit.is_front && !material.double_sided && !material.is_volume()))
        {
            return Vec3A::ONE;
        }
        if self.is_solid {
            return Vec3A::ZERO;
        }
        let (corners, mesh) = (self.corners(hit), surface.mesh);
        let texel = |kind| {
            let Some(map) = surface.map(kind) else { return Vec4::ONE };
            let uv = corners.mix(corners.of(if surface.uses_second_uvs(kind) {
                &mesh.second_uvs
            } else {
                &mesh.uvs
            }));
            map.texture.sample_one(
                &map.sampler,
                map.transform.map_or(uv, |transform| transform.transform_point2(uv)),
            )
        };
        let mut base = material.base_color * texel(MapKind::BaseColor);
        if !mesh.colors.is_empty() {
            base *= corners.mix(corners.of(&mesh.colors));
        }
        let alpha = match material.cutoff {
            Some(cutoff) => f32::from(base.w >= cutoff),
            None if material.has_alpha => base.w.clamp(0.0, 1.0),
            None => 1.0,
        };
        let mut through = Vec3::ZERO;
        if material.is_glass() {
            let metallic = if factors.metallic > 0.0 {
                factors.metallic * texel(MapKind::MetallicRoughness).z
            } else {
                0.0
            };
            let facing = self.facing(hit, direction);
            let weight = factors.transmission
                * texel(MapKind::Transmission).x
                * (1.0 - metallic)
                * 0.96
                * (1.0 - (1.0 - facing).powi(5));
            // Each of a volume's two sides takes half of its tint.
            through =
                weight * if material.is_volume() { base.truncate().map(f32::sqrt) } else { base.truncate() };
        }
        Vec3A::ONE.lerp(through.into(), alpha).clamp(Vec3A::ZERO, Vec3A::ONE)
    }
}
