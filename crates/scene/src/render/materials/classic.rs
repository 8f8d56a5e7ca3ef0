//! The unlit, half-Lambert and normals modes.

use rastrum_raster::prelude::*;

use super::surface::{SharedVaryings, Surface};
use crate::{MapKind, Shading};

pub(in crate::render) struct Classic<'a> {
    pub surface: Surface<'a>,
    /// The unit direction towards the light.
    pub light: Vec3,
}

impl Shader for Classic<'_> {
    type Vertex = Vec3;
    type Varyings<S: Simd> = SharedVaryings<S>;

    #[inline(always)]
    fn position<S: Simd>(&self, vertices: Vertices<'_, S, Vec3>) -> Vec4s<S> {
        self.surface.clip_position(vertices)
    }

    #[inline(always)]
    fn varyings<S: Simd>(&self, vertices: Vertices<'_, S, Vec3>) -> SharedVaryings<S> {
        let surface = &self.surface;
        surface.shared(vertices, surface.map(MapKind::BaseColor).or(surface.map(MapKind::Emissive)).is_some())
    }

    #[inline(always)]
    fn fragment<S: Simd>(&self, fragments: &mut Fragments<'_, S, Self>) -> Vec4s<S> {
        let (surface, shared) = (&self.surface, fragments.fields());
        // This long chain comes first, so that finding the colour overlaps it.
        let mut light = F32s::splat(fragments.simd(), 1.0);
        if surface.shading == Shading::HalfLambert {
            let normal = surface.facing(fragments, shared);
            let cosine = normal.dot(self.light) * surface.side(fragments) * normal.inverse_length();
            light = cosine.mul_add(0.5, 0.5);
        }
        let base = surface.base_color(fragments, shared);
        let mut color = base.truncate() * light;
        if surface.shading == Shading::Normals {
            color = surface.face_forward(fragments, surface.normal(fragments, shared)) * 0.5 + 0.5;
        } else if surface.material.shading == Shading::Pbr {
            // These are points or lines without normals, which glTF leaves unlit but lets glow.
            color +=
                surface.texel(fragments, MapKind::Emissive, shared.uv).truncate() * surface.material.emission;
        }
        if surface.glass_depth.is_some() {
            fragments.output(1, Vec4s::splat(fragments.simd(), Vec4::W) * base.w);
        }
        surface.highlighted(color).extend(base.w)
    }

    fn may_see(&self, cluster: usize, _: u32) -> bool {
        self.surface.may_see(cluster)
    }

    #[inline(always)]
    fn cluster_bounds<S: Simd>(&self, simd: S, cluster: usize, _: u32) -> Option<GroupBounds<S>> {
        self.surface.cluster_bounds(simd, cluster)
    }

    fn may_discard(&self) -> bool {
        self.surface.may_discard()
    }
}
