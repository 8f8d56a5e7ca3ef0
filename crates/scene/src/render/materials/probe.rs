//! Finds the points from which shadow rays start.

use rastrum_raster::prelude::*;

use super::pbr::CATCHES_SHADOWS;
use super::surface::{SharedVaryings, Surface};
use crate::MapKind;
use crate::render::passes::shadows::pack_normal;
use crate::render::rays::ROUNDING;
use crate::render::sight::Sight;

/// Its first target gets a `Probe`, and its second a `Footing`.
pub(in crate::render) struct Prober<'a> {
    pub surface: Surface<'a>,
    /// How far rays start off it, in pixels.
    pub clearance: f32,
    pub sight: &'a Sight,
}

impl Shader for Prober<'_> {
    type Vertex = Vec3;
    /// With the position, and its product with the normal.
    type Varyings<S: Simd> = (SharedVaryings<S>, Vec3s<S>, F32s<S>);

    #[inline(always)]
    fn position<S: Simd>(&self, vertices: Vertices<'_, S, Vec3>) -> Vec4s<S> {
        self.surface.clip_position(vertices)
    }

    #[inline(always)]
    fn varyings<S: Simd>(&self, vertices: Vertices<'_, S, Vec3>) -> Self::Varyings<S> {
        let shared = self
            .surface
            .shared(vertices, self.may_discard() && self.surface.map(MapKind::BaseColor).is_some());
        let position = self.surface.position_from_eye(vertices);
        (shared, position, position.dot(shared.facing))
    }

    #[inline(always)]
    fn fragment<S: Simd>(&self, fragments: &mut Fragments<'_, S, Self>) -> Vec4s<S> {
        let (surface, simd, (shared, position, height)) =
            (&self.surface, fragments.simd(), fragments.fields());
        if self.may_discard() {
            let alpha = surface.base_color(fragments, shared).w;
            fragments.discard(alpha.simd_lt(if surface.material.has_alpha { CATCHES_SHADOWS } else { 0.4 }));
        }
        let (at, side) = (fragments.get(|_| position), surface.side(fragments));
        let face = (fragments.ddy(|_| position) * surface.flat_scale)
            .normalize()
            .cross(fragments.ddx(|_| position) * surface.flat_scale)
            .normalize();
        let (mut normal, mut lift) = (face, F32s::splat(simd, 0.0));
        if !surface.mesh.normals.is_empty() {
            // Up to the mean of the corners' tangent planes, or a coarse ball would shadow itself (Hanika, 2021).
            let smooth = fragments.get(|_| shared.facing);
            lift = ((fragments.get(|_| height) - at.dot(smooth)) * side / smooth.length()).at_least(0.0);
            normal = smooth.normalize() * side;
        }
        let clearance = (at.abs().max_element() + surface.flat_scale.recip())
            .mul_add(ROUNDING, self.sight.pixels_at(at) * self.clearance);
        let is_translucent = F32s::splat(simd, surface.material.source.diffuse_transmission);
        fragments.output(1, Vec4s::new(pack_normal(face), lift, clearance, is_translucent));
        at.extend(pack_normal(normal))
    }

    fn may_see(&self, cluster: usize, _: u32) -> bool {
        self.surface.may_see(cluster)
    }

    #[inline(always)]
    fn cluster_bounds<S: Simd>(&self, simd: S, cluster: usize, _: u32) -> Option<GroupBounds<S>> {
        self.surface.cluster_bounds(simd, cluster)
    }

    fn may_discard(&self) -> bool {
        self.surface.may_discard() || self.surface.material.is_faint_on(self.surface.mesh)
    }
}
