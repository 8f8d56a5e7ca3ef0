//! The shader of glTF's materials. The colour that it gives is premultiplied.

use rastrum_raster::prelude::*;

use super::bsdf::{Bsdf, Frame, Maps};
use super::stage::Stage;
use super::surface::{SharedVaryings, Surface};
use crate::MapKind;

/// A surface with at least this alpha is the one whose shadows are found, and not what lies behind it.
pub(super) const CATCHES_SHADOWS: f32 = 0.75;

pub(in crate::render) struct Pbr<'a> {
    pub surface: Surface<'a>,
    pub stage: &'a Stage<'a>,
    /// Whether it gives only the factor by which glass dims what is behind.
    pub is_tint: bool,
}

varyings! {
    pub(in crate::render) struct PbrVaryings<S> {
        shared: SharedVaryings<S>,
        /// The set that `shared` does not have.
        other_uv: Vec2s<S>,
        /// From the eye.
        position: Vec3s<S>,
        tangent: Vec4s<S>,
    }
}

impl Shader for Pbr<'_> {
    type Vertex = Vec3;
    type Varyings<S: Simd> = PbrVaryings<S>;

    #[inline(always)]
    fn position<S: Simd>(&self, vertices: Vertices<'_, S, Vec3>) -> Vec4s<S> {
        self.surface.clip_position(vertices)
    }

    #[inline(always)]
    fn varyings<S: Simd>(&self, vertices: Vertices<'_, S, Vec3>) -> PbrVaryings<S> {
        let (surface, mesh) = (&self.surface, self.surface.mesh);
        let shared = surface.shared(vertices, !mesh.uvs.is_empty());
        let position = surface.position_from_eye(vertices);
        let tangent = Vec4s::splat(vertices.simd(), Vec4::ZERO);
        let mut varyings = PbrVaryings { shared, other_uv: shared.uv, position, tangent };
        if !mesh.second_uvs.is_empty() {
            varyings.other_uv = surface.uvs(vertices, !surface.uses_second_uvs(MapKind::BaseColor));
        }
        if surface.uses_tangents() {
            let tangent = vertices.fetch(&mesh.tangents);
            let direction = Mat3::from(surface.from_eye.matrix3) * tangent.truncate();
            varyings.tangent = direction.extend(tangent.w * surface.handedness);
        }
        varyings
    }

    #[inline(always)]
    fn fragment<S: Simd>(&self, fragments: &mut Fragments<'_, S, Self>) -> Vec4s<S> {
        let (surface, stage, simd, fields) =
            (&self.surface, self.stage, fragments.simd(), fragments.fields());
        let (material, lights) = (surface.material, stage.lights);
        let base = surface.base_color(fragments, fields.shared);
        if fragments.are_all_discarded() {
            return base;
        }
        let position = fragments.get(|_| fields.position);
        let mut frame = Frame {
            normal: surface.normal(fragments, fields.shared),
            tangent: None,
            is_tangent_made: surface.is_tangent_made,
            side: surface.side(fragments),
            view: stage.sight.towards_eye(position),
            scale: F32s::splat(simd, if material.is_layered { surface.scale() } else { 1.0 }),
            least_facing: lights.least_facing(),
        };
        if surface.uses_tangents() {
            frame.tangent = Some(fragments.get(|_| fields.tangent));
        }
        let texels = inlined!(|kind| {
            let is_basic = surface.uses_second_uvs(kind) == surface.uses_second_uvs(MapKind::BaseColor);
            surface.texel(fragments, kind, if is_basic { fields.shared.uv } else { fields.other_uv })
        });
        let mut maps = Maps { material, texels, frame: &frame };
        let mut bsdf = Bsdf::new(base.truncate(), &mut maps);
        bsdf.add_layers(&mut maps);
        let albedo = if lights.sky.is_some() || bsdf.glass.is_some() { Some(&bsdf.albedo()) } else { None };
        let visibility = match stage.shadows.filter(|_| surface.catches_shadows()) {
            Some(shadows) => {
                let is_caught = base.w.simd_ge(if material.has_alpha { CATCHES_SHADOWS } else { 0.0 });
                Some(&shadows.at(
                    fragments.position() + stage.origin,
                    position,
                    frame.normal * frame.side,
                    is_caught,
                ))
            }
            None => None,
        };
        let mut light = lights.shade(&bsdf, albedo, position, visibility);

        if let Some((glass, albedo)) = bsdf.glass.as_ref().zip(albedo) {
            let tint = bsdf.base
                * material.attenuation(glass.thickness)
                * (glass.weight * albedo.beneath * bsdf.beneath_layers());
            if self.is_tint {
                let tint = tint.lerp(1.0, 1.0 - base.w).extend(1.0);
                fragments.output(1, tint);
                return tint;
            }
            if let Some(behind) = stage.behind {
                let [seen, through] = behind.seen(stage, surface, &bsdf, glass, position);
                light = light * stage.film.exposure + seen * tint;
                let color = surface.highlighted(stage.film.develop(light));
                return stage.film.over_background(color, through * tint * (1.0 - surface.highlight.w))
                    * base.w;
            }
        }
        light *= stage.film.exposure;
        if surface.glass_depth.is_some() {
            // Its second target counts what covers the background.
            fragments.output(1, Vec4s::splat(simd, Vec4::W) * base.w);
        } else {
            light = stage.film.develop(light);
        }
        surface.highlighted(light).extend(1.0) * base.w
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
