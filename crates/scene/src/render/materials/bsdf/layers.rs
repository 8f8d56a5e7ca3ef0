//! What the `KHR_materials_` extensions add to the metallic-roughness model. A plain material never comes here.

use rastrum_math::Affine2;
use rastrum_raster::prelude::*;

use super::albedo::FIBRES;
use super::iridescence::Film;
use super::microfacet::{Lobe, schlick};
use super::{Bsdf, DIELECTRIC};
use crate::MapKind;

type Maps<'a, S> = super::Maps<'a, S, &'a mut dyn FnMut(MapKind) -> Vec4s<S>>;

#[derive(Clone, Copy)]
pub(in crate::render) struct Glass<S: Simd> {
    /// The fraction of the light beneath the surface that goes on through it, tinted by the base colour.
    pub weight: F32s<S>,
    /// Of the lobe in which a thin wall lets light through. The less it refracts, the less it blurs.
    pub roughness: F32s<S>,
    /// In the world's units.
    pub thickness: F32s<S>,
}

#[derive(Clone, Copy)]
pub(in crate::render) struct Sheen<S: Simd> {
    pub color: Vec3s<S>,
    pub roughness: F32s<S>,
    /// The fraction of even light that white fibres reflect, and what their lobe is scaled by to keep that below 1.
    pub albedo: F32s<S>,
    pub scale: F32s<S>,
}

#[derive(Clone, Copy)]
pub(in crate::render) struct Coat<S: Simd> {
    pub lobe: Lobe<S>,
    /// The fraction of light that it reflects.
    pub weight: F32s<S>,
}

impl<S: Simd> Bsdf<S> {
    /// Completes what [`Self::new`] began. Were that to call this, all of the BSDF would be copied on its way out.
    #[inline(always)]
    pub fn add_layers(&mut self, maps: &mut super::Maps<S, impl FnMut(MapKind) -> Vec4s<S>>) {
        let (material, frame) = (maps.material, maps.frame);
        if material.is_layered {
            // Through a pointer, so that the layers are compiled once for all callers.
            let texels = &mut |kind| separately!(frame.side.token(), (maps.texels)(kind));
            self.add_each_layer(&mut Maps { material, texels, frame });
        }
    }

    #[inline(never)]
    fn add_each_layer(&mut self, maps: &mut Maps<S>) {
        let (source, metallic, simd) = (maps.material.source, self.metallic, self.metallic.token());
        separately!(simd, self.set_reflectance(maps, metallic));
        separately!(simd, self.add_transmission(maps, metallic));
        if let Some(tangent) = maps.frame.tangent.filter(|_| source.anisotropy != 0.0) {
            separately!(simd, self.add_anisotropy(maps, tangent));
        }
        if source.sheen_color != Vec3::ZERO {
            separately!(simd, self.add_sheen(maps));
        }
        if source.clearcoat > 0.0 {
            separately!(simd, self.add_coat(maps));
        }
    }

    /// The index of refraction, the specular colour and iridescence.
    #[inline(always)]
    fn set_reflectance(&mut self, maps: &mut Maps<S>, metallic: F32s<S>) {
        let (source, simd) = (maps.material.source, metallic.token());
        let strength = (maps.get(MapKind::Specular).w * source.specular).saturate();
        let color = source.specular_color * ((source.ior - 1.0) / (source.ior + 1.0)).powi(2);
        let head_on = (maps.get(MapKind::SpecularColor).truncate() * color).saturate();
        let mut dielectric = [head_on * strength, Vec3s::simd_from(simd, strength)];
        let mut metal = [self.base, Vec3s::splat(simd, Vec3::ONE)];
        if source.iridescence > 0.0 {
            let (least, most) = (source.iridescence_thickness_min, source.iridescence_thickness_max);
            let thickness = maps.get(MapKind::IridescenceThickness).y.mul_add(most - least, least);
            let weight = (maps.get(MapKind::Iridescence).x * source.iridescence).saturate();
            let (film, weight) = (
                Film::new(source.iridescence_ior, thickness, self.lobe.facing),
                thickness.simd_gt(0.0).select(weight, 0.0),
            );
            // The film's colour is found at the normal, and taken to hold over the whole lobe.
            for (fresnel, beneath, strength) in
                [(&mut dielectric, head_on, strength), (&mut metal, self.base, F32s::splat(simd, 1.0))]
            {
                let reflectance = film.reflectance(beneath) * strength;
                *fresnel = [fresnel[0].lerp(reflectance, weight), fresnel[1].lerp(reflectance, weight)];
            }
        }
        self.fresnel = [dielectric[0].lerp(metal[0], metallic), dielectric[1].lerp(metal[1], metallic)];
        self.dielectric = [dielectric[0].max_element(), dielectric[1].max_element()];
    }

    #[inline(always)]
    fn add_transmission(&mut self, maps: &mut Maps<S>, metallic: F32s<S>) {
        let (source, mut rest) = (maps.material.source, 1.0 - metallic);
        if source.transmission > 0.0 {
            let weight = (maps.get(MapKind::Transmission).x * source.transmission).saturate() * rest;
            self.glass = Some(Glass {
                weight,
                roughness: self.lobe.roughness * (2.0 * source.ior - 2.0).clamp(0.0, 1.0).sqrt(),
                thickness: maps.get(MapKind::Thickness).y * source.thickness * maps.frame.scale,
            });
            rest -= weight;
        }
        if source.diffuse_transmission > 0.0 {
            let weight =
                (maps.get(MapKind::DiffuseTransmission).w * source.diffuse_transmission).saturate() * rest;
            let color =
                maps.get(MapKind::DiffuseTransmissionColor).truncate() * source.diffuse_transmission_color;
            // Light that is scattered within a volume is taken to go its whole thickness.
            let depth = maps.get(MapKind::Thickness).y * source.thickness * maps.frame.scale;
            self.translucency = Some(color * maps.material.attenuation(depth) * weight);
            rest -= weight;
        }
        self.diffuse = self.base * rest;
    }

    #[inline(always)]
    fn add_anisotropy(&mut self, maps: &mut Maps<S>, tangent: Vec4s<S>) {
        let (source, texel) = (maps.material.source, maps.get(MapKind::Anisotropy));
        let direction = match maps.material.map(MapKind::Anisotropy) {
            Some(_) => texel.truncate().truncate() * 2.0 - 1.0,
            None => Vec2s::splat(texel.x.token(), Vec2::X),
        };
        let along = maps.frame.in_plane(tangent, Affine2::from_angle(source.anisotropy_rotation) * direction);
        let along = self.lobe.normal.mul_add(-along.dot(self.lobe.normal), along).normalize();
        self.lobe.anisotropy = Some((along, (texel.z * source.anisotropy).saturate()));
    }

    #[inline(always)]
    fn add_sheen(&mut self, maps: &mut Maps<S>) {
        let source = maps.material.source;
        let roughness = (maps.get(MapKind::SheenRoughness).w * source.sheen_roughness).saturate();
        let albedo = FIBRES.at(self.lobe.facing, roughness).x;
        let color = (maps.get(MapKind::SheenColor).truncate() * source.sheen_color).saturate();
        self.sheen =
            Some(Sheen { color, roughness, albedo: albedo.min(1.0), scale: albedo.max(1.0).recip() });
    }

    #[inline(always)]
    fn add_coat(&mut self, maps: &mut Maps<S>) {
        let source = maps.material.source;
        let roughness = (maps.get(MapKind::ClearcoatRoughness).y * source.clearcoat_roughness).saturate();
        let lobe = Lobe::new(
            maps.normal(MapKind::ClearcoatNormal, source.clearcoat_normal_scale),
            self.view,
            roughness,
        );
        let fresnel = schlick(lobe.facing).mul_add(1.0 - DIELECTRIC, DIELECTRIC);
        let weight = (maps.get(MapKind::Clearcoat).x * source.clearcoat).saturate() * fresnel;
        self.emitted *= 1.0 - weight;
        self.coat = Some(Coat { lobe, weight });
    }

    /// The fraction of light that gets past the coat and the sheen, if there is either.
    #[inline(always)]
    pub fn beneath_layers(&self) -> F32s<S> {
        let mut fraction = F32s::splat(self.occlusion.token(), 1.0);
        if let Some(sheen) = &self.sheen {
            fraction = sheen.color.max_element().mul_add(-sheen.albedo, 1.0);
        }
        if let Some(coat) = &self.coat {
            fraction *= 1.0 - coat.weight;
        }
        fraction
    }
}
