//! What a surface sends to the eye of the light from one direction: its BSDF, times the light's cosine and pi.

use rastrum_raster::prelude::*;

use super::microfacet::{Lobe, schlick, sheen};
use super::{Albedo, Bsdf};

impl<S: Simd> Bsdf<S> {
    /// All but what comes through glass. `blur` is half the light's angular radius.
    ///
    /// Without `albedo` this is the BRDF in appendix B of glTF 2.0, by which files expect their lights to shine. With
    /// it, the layers share an even light without gain or loss, as they do that of an environment.
    #[inline(always)]
    pub fn scatter(&self, light: Vec3s<S>, blur: f32, albedo: Option<&Albedo<S>>) -> Vec3s<S> {
        separately!(light.x.token(), {
            let (half, cosine) = ((self.view + light).normalize(), self.lobe.normal.dot(light));
            let grazing = schlick(self.view.dot(half).abs());
            let mut specular = self.fresnel[0].lerp(self.fresnel[1], grazing)
                * self.lobe.facets(self.view, light, half, blur).value();
            let mut beneath = 1.0 - self.dielectric[0].lerp(self.dielectric[1], grazing);
            if let Some(albedo) = albedo {
                (specular, beneath) = (specular * albedo.boost, albedo.beneath);
            }
            let color = self.diffuse.mul_add(beneath * cosine.max(0.0), specular);
            if self.translucency.is_some() || self.sheen.is_some() || self.coat.is_some() {
                return self.scatter_layers(color, [light, half], blur, albedo);
            }
            color
        })
    }

    #[inline(never)]
    fn scatter_layers(
        &self,
        mut color: Vec3s<S>,
        [light, half]: [Vec3s<S>; 2],
        blur: f32,
        albedo: Option<&Albedo<S>>,
    ) -> Vec3s<S> {
        separately!(light.x.token(), {
            let (Lobe { normal, facing, .. }, cosine) = (self.lobe, self.lobe.normal.dot(light));
            if let Some(translucency) = self.translucency {
                let beneath = if let Some(albedo) = albedo { albedo.beneath } else { self.beneath_surface() };
                color = translucency.mul_add(beneath * (-cosine).max(0.0), color);
            }
            if let Some(fibres) = &self.sheen {
                let value = sheen(fibres.roughness, facing, cosine.max(0.0), normal.dot(half)) * fibres.scale;
                color = fibres
                    .color
                    .mul_add(value, color * fibres.color.max_element().mul_add(-fibres.albedo, 1.0));
            }
            if let Some(coat) = &self.coat {
                let value = coat.lobe.facets(self.view, light, half, blur).value();
                color = color.lerp(
                    if let Some(albedo) = albedo { value * albedo.coat_boost } else { value },
                    coat.weight,
                );
            }
            color
        })
    }

    /// What comes through glass of a light behind it: the lobe of the light's mirror image, as for a thin wall.
    #[inline(never)]
    pub fn transmit(&self, light: Vec3s<S>, blur: f32) -> Vec3s<S> {
        separately!(light.x.token(), {
            let Some(glass) = &self.glass else { return Vec3s::splat(light.x.token(), Vec3::ZERO) };
            let (lobe, mirrored) =
                (Lobe { roughness: glass.roughness, ..self.lobe }, light.reflect(self.lobe.normal));
            let value = lobe.facets(self.view, mirrored, (self.view + mirrored).normalize(), blur).value();
            self.base * (glass.weight * value * self.beneath_surface() * self.beneath_layers())
        })
    }

    /// The fraction of light that a smooth dielectric lets in.
    #[inline(always)]
    fn beneath_surface(&self) -> F32s<S> {
        1.0 - self.dielectric[0].lerp(self.dielectric[1], schlick(self.lobe.facing))
    }
}
