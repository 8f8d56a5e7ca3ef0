//! glTF 2.0's metallic-roughness model. The colour that it gives is premultiplied.

use rastrum_math::Affine2;
use rastrum_raster::Field;
use rastrum_raster::prelude::*;

use super::surface::{SharedVaryings, Surface};
use crate::render::lighting::{Lights, PunctualLight, Studio, reflectance, tone};
use crate::{MapKind, ToneMap};

/// What a dielectric reflects when seen head on.
const DIELECTRIC: f32 = 0.04;

pub(in crate::render) struct Pbr<'a> {
    pub surface: Surface<'a>,
    pub lights: &'a Lights,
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

/// A point on a surface, ready to be lit.
struct ShadingPoint<S: Simd> {
    base: Vec3s<S>,
    metallic: F32s<S>,
    roughness: F32s<S>,
    /// The fraction of what is behind that shows through.
    transparency: F32s<S>,
    position: Vec3s<S>,
    normal: Vec3s<S>,
    /// The unit direction to the eye, and its cosine with the normal.
    view: Vec3s<S>,
    facing: F32s<S>,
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
        if self.uses_tangents() {
            let tangent = vertices.fetch(&mesh.tangents);
            let direction = Mat3::from(surface.from_eye.matrix3) * tangent.truncate();
            varyings.tangent = direction.extend(tangent.w * surface.handedness);
        }
        varyings
    }

    #[inline(always)]
    fn fragment<S: Simd>(&self, fragments: &mut Fragments<'_, S, Self>) -> Vec4s<S> {
        let (surface, material, lights, simd) =
            (&self.surface, self.surface.material, self.lights, fragments.simd());
        let shared = fragments.fields().shared;
        let base = surface.base_color(fragments, shared);
        if fragments.are_all_discarded() {
            return base;
        }
        let packed = self.texel(fragments, MapKind::MetallicRoughness);
        let position = fragments.get(|varyings| varyings.position);
        let view = match lights.parallel_view {
            Some(view) => Vec3s::splat(simd, view),
            None => (-position).normalize(),
        };
        let smooth = surface.normal(fragments, shared);
        let mut normal = surface.face_forward(fragments, smooth);
        if surface.map(MapKind::Normal).is_some() {
            let least_facing = normal.dot(view).min(0.3);
            let texel = self.texel(fragments, MapKind::Normal).truncate();
            normal = surface.face_forward(fragments, self.bumped(fragments, smooth, texel));
            if lights.studio.is_some() {
                // A real bump hides its far side. Drawn flat, that side would mirror the room as a bright rim.
                normal = view.mul_add((least_facing - normal.dot(view)).max(0.0), normal).normalize();
            }
        }
        let mut point = ShadingPoint {
            base: base.truncate(),
            metallic: (packed.z * material.metallic).saturate(),
            roughness: (packed.y * material.roughness).saturate(),
            transparency: F32s::splat(simd, 0.0),
            position,
            normal,
            view,
            facing: normal.dot(view).abs().max(1e-4),
        };
        if material.transmission > 0.0 {
            point.transparency =
                point.transparency_of(self.texel(fragments, MapKind::Transmission).x * material.transmission);
        }

        let occluded =
            if material.has_packed_occlusion { packed } else { self.texel(fragments, MapKind::Occlusion) }.x;
        let surroundings = match &lights.studio {
            Some(studio) => point.in_studio(studio),
            None => point.base * ((1.0 - point.transparency) * lights.ambient),
        };
        let emitted = self.texel(fragments, MapKind::Emissive).truncate() * material.emissive;
        let mut color =
            surroundings.mul_add((occluded - 1.0).mul_add(material.occlusion_strength, 1.0), emitted);
        for punctual in &lights.punctual {
            color += point.under(punctual);
        }
        color = (color * lights.exposure).map(
            #[inline(always)]
            |channel| channel.max_precise(0.0),
        );
        if lights.tone_map == ToneMap::Neutral {
            color = tone::neutral(color);
        }
        color = surface.highlighted(color);
        if !material.is_blended {
            return color.extend(1.0);
        }
        // A highlight on glass hides what is behind it, so that it survives on a transparent background.
        let color = color.saturate();
        color.extend((1.0 - point.transparency).max(color.x.max(color.y).max(color.z))) * base.w
    }

    fn may_see(&self, cluster: usize, _: u32) -> bool {
        self.surface.may_see(cluster)
    }

    fn may_discard(&self) -> bool {
        self.surface.material.may_discard()
    }
}

impl Pbr<'_> {
    #[inline(always)]
    fn uses_tangents(&self) -> bool {
        let mesh = self.surface.mesh;
        !mesh.tangents.is_empty() && !mesh.normals.is_empty() && self.surface.map(MapKind::Normal).is_some()
    }

    /// The coordinates that a map uses.
    #[inline(always)]
    fn uv<S: Simd>(&self, fragments: &Fragments<'_, S, Self>, kind: MapKind) -> Field<Vec2s<S>> {
        let is_basic = self.surface.uses_second_uvs(kind) == self.surface.uses_second_uvs(MapKind::BaseColor);
        if is_basic { fragments.fields().shared.uv } else { fragments.fields().other_uv }
    }

    #[inline(always)]
    fn texel<S: Simd>(&self, fragments: &mut Fragments<'_, S, Self>, kind: MapKind) -> Vec4s<S> {
        let uv = self.uv(fragments, kind);
        self.surface.texel(fragments, kind, uv)
    }

    /// `normal`, tilted by a `texel` of the normal map.
    #[inline(always)]
    fn bumped<S: Simd>(
        &self,
        fragments: &Fragments<'_, S, Self>,
        normal: Vec3s<S>,
        texel: Vec3s<S>,
    ) -> Vec3s<S> {
        separately!(fragments.simd(), {
            let (tangent, sign) = match self.surface.map(MapKind::Normal).filter(|_| !self.uses_tangents()) {
                None => {
                    let tangent = fragments.get(|varyings| varyings.tangent);
                    (tangent.truncate(), tangent.w)
                }
                Some(map) => {
                    // The directions in which u grows and v falls, from how both change across the screen.
                    let uv = self.uv(fragments, MapKind::Normal);
                    let linear = Affine2::from_mat2(map.transform.unwrap_or_default().matrix2);
                    let (uv_x, uv_y) = (linear * fragments.ddx(|_| uv), linear * fragments.ddy(|_| uv));
                    let (along_x, along_y) = (
                        fragments.ddx(|varyings| varyings.position),
                        fragments.ddy(|varyings| varyings.position),
                    );
                    let scale = self.surface.flat_scale / uv_x.x.mul_sub(uv_y.y, uv_x.y * uv_y.x);
                    let scale = scale.is_finite().select(scale, F32s::splat(fragments.simd(), 0.0));
                    let right = along_x.mul_add(uv_y.y, along_y * -uv_x.y) * scale;
                    let up = along_x.mul_add(uv_y.x, along_y * -uv_x.x) * scale;
                    let tangent = normal.mul_add(-normal.dot(right), right);
                    (tangent, F32s::splat(fragments.simd(), 1.0).copysign(normal.cross(tangent).dot(up)))
                }
            };
            let (tangent, scale) = (tangent.normalize(), self.surface.material.normal_scale);
            let (x, y) = (texel.x.mul_add(2.0 * scale, -scale), texel.y.mul_add(2.0 * scale, -scale));
            tangent
                .mul_add(x, normal.cross(tangent).mul_add(y * sign, normal * texel.z.mul_add(2.0, -1.0)))
                .normalize()
        })
    }
}

impl<S: Simd> ShadingPoint<S> {
    /// Glass is drawn by blending, which can neither tint nor blur: dark or frosted glass lets less through.
    #[inline(always)]
    fn transparency_of(&self, transmission: F32s<S>) -> F32s<S> {
        let lightness = self.base.dot(Vec3::splat(0.7 / 3.0)) + 0.25;
        let clear = transmission.saturate() * (1.0 - self.metallic) * self.roughness.mul_add(-0.4, 1.0);
        (clear * lightness * (1.0 - fifth_power(1.0 - self.facing))).saturate()
    }

    /// The radiance that `punctual` sends to the eye, by the BRDF in appendix B of glTF 2.0: the GGX distribution
    /// (Walter and others, 2007), Smith's height-correlated visibility (Heitz, 2014) and Schlick's Fresnel term.
    #[inline(always)]
    fn under(&self, punctual: &PunctualLight) -> Vec3s<S> {
        separately!(self.facing.token(), {
            let simd = self.facing.token();
            let (light, strength) = match punctual.local {
                None => (Vec3s::splat(simd, punctual.back), F32s::splat(simd, 1.0)),
                Some(local) => {
                    let offset = -self.position + local.position;
                    let squared = offset.dot(offset).max(f32::MIN_POSITIVE);
                    let (light, reach) =
                        (offset * squared.sqrt().recip(), squared * local.inverse_range_squared);
                    let cone = light.dot(punctual.back).mul_add(local.cone[0], local.cone[1]).saturate();
                    (light, reach.mul_add(-reach, 1.0).saturate() * cone * cone / squared)
                }
            };
            let half = (self.view + light).normalize();
            let (lit, aligned) = (self.normal.dot(light).max(0.0), self.normal.dot(half).max(0.0));
            let alpha = (self.roughness * self.roughness).max(2e-3);
            let (squared, rest) = (alpha * alpha, alpha.mul_add(-alpha, 1.0));
            let lobe = (aligned * aligned).mul_add(-rest, 1.0);
            let shadowing = lit * (self.facing * self.facing).mul_add(rest, squared).sqrt();
            let masking = self.facing.mul_add((lit * lit).mul_add(rest, squared).sqrt(), shadowing);
            let specular = 0.5 * squared / (lobe * lobe * masking);

            let schlick = fifth_power(1.0 - self.view.dot(half).abs());
            let fresnel = schlick.mul_add(1.0 - DIELECTRIC, DIELECTRIC);
            let tinted =
                ((1.0 - fresnel) * (1.0 - self.transparency)).lerp((1.0 - schlick) * specular, self.metallic);
            let white = fresnel.lerp(schlick, self.metallic) * specular;
            (self.base * tinted + white) * (lit * strength) * punctual.radiance
        })
    }

    /// The light that the studio sends to the eye by way of this point.
    #[inline(always)]
    fn in_studio(&self, studio: &Studio) -> Vec3s<S> {
        separately!(self.facing.token(), {
            let alpha = self.roughness * self.roughness;
            // A rough lobe leans from the mirror direction towards the normal.
            let mirrored = self.normal.mul_add(self.normal.dot(self.view).max(0.0) * 2.0, -self.view);
            let specular = studio.specular(mirrored.lerp(self.normal, alpha * 0.9).normalize(), alpha);
            let diffuse = studio.diffuse(self.normal);
            let [scale, bias] = reflectance(self.roughness, self.facing);
            let coat = scale.mul_add(DIELECTRIC, bias).saturate();
            let dielectric =
                self.base * (diffuse * (1.0 - coat) * (1.0 - self.transparency)) + specular * coat;
            // What one bounce loses on a rough metal comes back, tinted again, from further ones.
            let once = self.base * scale + bias;
            let metal =
                once.mul_add(specular, once * self.base * (diffuse * (1.0 - scale - bias) / (scale + bias)));
            dielectric.lerp(metal, self.metallic)
        })
    }
}

#[inline(always)]
fn fifth_power<S: Simd>(value: F32s<S>) -> F32s<S> {
    (value * value) * (value * value) * value
}
