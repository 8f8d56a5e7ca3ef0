//! glTF's material at 16 points of a surface: the one description that every quality lights.

mod albedo;
mod iridescence;
mod layers;
mod microfacet;
mod sample;
mod scatter;

use rastrum_math::Affine2;
use rastrum_raster::prelude::*;

pub(in crate::render) use self::albedo::Albedo;
pub(in crate::render) use self::layers::Glass;
use self::layers::{Coat, Sheen};
pub(in crate::render) use self::microfacet::{Lobe, on_sphere, perpendicular};
use super::BoundMaterial;
use crate::MapKind;

/// What a dielectric with an index of 1.5 reflects when seen head on.
const DIELECTRIC: f32 = 0.04;

/// What the mesh says of the points.
#[derive(Clone, Copy)]
pub(in crate::render) struct Frame<S: Simd> {
    /// Of the front side, at unit length.
    pub normal: Vec3s<S>,
    pub tangent: Option<Vec4s<S>>,
    /// Whether the tangent was made from the coordinates, and so must follow their transform.
    pub is_tangent_made: bool,
    /// 1 where the front is seen, and -1 where the back is.
    pub side: F32s<S>,
    /// The unit direction to the eye.
    pub view: Vec3s<S>,
    /// The world's units to one of the mesh's.
    pub scale: F32s<S>,
    /// Bumps are kept from facing the eye at a lesser cosine than this. A real one hides its far side; drawn flat, that
    /// side would mirror an environment as a bright rim.
    pub least_facing: Option<f32>,
}

pub(in crate::render) struct Bsdf<S: Simd> {
    pub view: Vec3s<S>,
    pub lobe: Lobe<S>,
    pub base: Vec3s<S>,
    metallic: F32s<S>,
    /// The colour of the matte layer.
    pub diffuse: Vec3s<S>,
    /// What the lobe reflects head on, and at 90°.
    pub fresnel: [Vec3s<S>; 2],
    /// The same for the dielectric's share, at its strongest channel. The rest goes on to the layers beneath.
    dielectric: [F32s<S>; 2],
    pub emitted: Vec3s<S>,
    /// From the occlusion map: the fraction of ambient light that arrives.
    pub occlusion: F32s<S>,
    pub glass: Option<Glass<S>>,
    /// The colour of the matte light that comes through from behind.
    pub translucency: Option<Vec3s<S>>,
    pub sheen: Option<Sheen<S>>,
    pub coat: Option<Coat<S>>,
}

/// The maps of one material, of which those that it lacks are white.
pub(in crate::render) struct Maps<'a, S: Simd, T> {
    pub material: &'a BoundMaterial<'a>,
    /// Samples one that it has.
    pub texels: T,
    pub frame: &'a Frame<S>,
}

impl<S: Simd> Bsdf<S> {
    /// The metallic-roughness model, for [`Self::add_layers`] to complete. `base` is the base colour, with its map and
    /// the vertices' colours.
    #[inline(always)]
    pub fn new(base: Vec3s<S>, maps: &mut Maps<S, impl FnMut(MapKind) -> Vec4s<S>>) -> Self {
        let (material, source, frame, simd) =
            (maps.material, maps.material.source, maps.frame, base.x.token());
        let packed = maps.get(MapKind::MetallicRoughness);
        let (metallic, roughness) =
            ((packed.z * source.metallic).saturate(), (packed.y * source.roughness).saturate());
        let occlusion = if material.has_packed_occlusion { packed } else { maps.get(MapKind::Occlusion) }.x;
        Self {
            view: frame.view,
            lobe: Lobe::new(maps.normal(MapKind::Normal, source.normal_scale), frame.view, roughness),
            base,
            metallic,
            diffuse: base * (1.0 - metallic),
            fresnel: [(base - DIELECTRIC) * metallic + DIELECTRIC, Vec3s::splat(simd, Vec3::ONE)],
            dielectric: [F32s::splat(simd, DIELECTRIC), F32s::splat(simd, 1.0)],
            emitted: maps.get(MapKind::Emissive).truncate() * material.emission,
            occlusion: (occlusion - 1.0).mul_add(source.occlusion_strength, 1.0),
            glass: None,
            translucency: None,
            sheen: None,
            coat: None,
        }
    }
}

impl<S: Simd, T: FnMut(MapKind) -> Vec4s<S>> Maps<'_, S, T> {
    #[inline(always)]
    fn get(&mut self, kind: MapKind) -> Vec4s<S> {
        match self.material.map(kind) {
            Some(_) => (self.texels)(kind),
            None => Vec4s::splat(self.frame.side.token(), Vec4::ONE),
        }
    }

    /// The normal of the side that is seen, tilted by a normal map.
    #[inline(always)]
    fn normal(&mut self, kind: MapKind, scale: f32) -> Vec3s<S> {
        let frame = self.frame;
        let Some((map, tangent)) = self.material.map(kind).zip(frame.tangent) else {
            return frame.normal * frame.side;
        };
        let texel = (self.texels)(kind);
        separately!(texel.x.token(), {
            let mut tilt = texel.truncate().truncate() * (2.0 * scale) - scale;
            if let Some(transform) = map.transform.filter(|_| frame.is_tangent_made) {
                // A slope is a covector, so it turns by the transpose. In the map, y runs against v.
                let [u, v] =
                    [0, 1].map(|row| transform.matrix2.row(row).normalize_or_zero() * vec2(1.0, -1.0));
                tilt = Affine2::from_cols(u, -v, Vec2::ZERO) * tilt;
            }
            let tilted = frame.normal.mul_add(texel.z.mul_add(2.0, -1.0), frame.in_plane(tangent, tilt));
            let normal = tilted.normalize() * frame.side;
            let Some(least_facing) = frame.least_facing else { return normal };
            let least_facing = (frame.normal.dot(frame.view) * frame.side).min(least_facing);
            frame.view.mul_add((least_facing - normal.dot(frame.view)).max(0.0), normal).normalize()
        })
    }
}

impl<S: Simd> Frame<S> {
    /// The vector that goes `along` the tangent and the bitangent.
    #[inline(always)]
    fn in_plane(&self, tangent: Vec4s<S>, along: Vec2s<S>) -> Vec3s<S> {
        let direction = tangent.truncate().normalize();
        direction.mul_add(along.x, self.normal.cross(direction) * (along.y * tangent.w))
    }
}
