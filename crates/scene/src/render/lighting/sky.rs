//! An environment as it stands around one picture, and what it does to a surface.

use rastrum_raster::prelude::*;

use super::openness::Openness;
use crate::render::materials::{Albedo, Bsdf, Lobe};
use crate::render::prepare::{Filtered, LUMINANCE, level_of};

#[derive(Clone, Copy)]
pub(in crate::render) struct Sky<'a> {
    pub filtered: &'a Filtered,
    /// From the world to the environment's own space.
    pub to_local: Mat3,
}

impl Sky<'_> {
    /// What the filtered maps' values are multiplied by.
    #[inline(always)]
    pub fn scale(&self) -> f32 {
        self.filtered.panorama.scale
    }

    /// The radiance of a white matte surface that faces `normal`.
    #[inline(always)]
    pub fn matte<S: Simd>(&self, normal: Vec3s<S>) -> Vec3s<S> {
        separately!(normal.x.token(), self.filtered.irradiance.at(self.to_local * normal) * self.scale())
    }

    /// The radiance from a `direction` of any length, blurred as by a surface of this `roughness`.
    #[inline(always)]
    pub fn blurred<S: Simd>(&self, direction: Vec3s<S>, roughness: F32s<S>) -> Vec3s<S> {
        separately!(roughness.token(), {
            self.filtered.reflections.sample_level(self.to_local * direction, level_of(roughness)).truncate()
                * self.scale()
        })
    }

    /// The radiance in a lobe.
    #[inline(always)]
    fn reflected<S: Simd>(&self, lobe: &Lobe<S>, view: Vec3s<S>) -> Vec3s<S> {
        separately!(view.x.token(), {
            let mut normal = lobe.normal;
            if let Some((along, strength)) = lobe.anisotropy {
                // Bent towards the eye, in the way that KHR_materials_anisotropy suggests.
                let across = normal.cross(along);
                let kept = strength.mul_add(lobe.roughness - 1.0, 1.0);
                normal =
                    across.cross(view).cross(across).lerp(normal, (kept * kept) * (kept * kept)).normalize();
            }
            // A rough lobe leans from the mirror direction towards the normal (Lagarde and de Rousiers, 2014).
            let (mirrored, alpha) = (normal.mul_add(normal.dot(view).max(0.0) * 2.0, -view), lobe.alpha());
            self.blurred(
                normal.lerp(mirrored, (1.0 - alpha) * ((1.0 - alpha).sqrt() + alpha)),
                lobe.roughness,
            )
        })
    }

    /// What `bsdf` sends to the eye of all this light, but for what comes through glass.
    #[inline(always)]
    pub(super) fn light<S: Simd>(
        &self,
        bsdf: &Bsdf<S>,
        albedo: &Albedo<S>,
        openness: &Openness<S>,
    ) -> Vec3s<S> {
        let unblocked = self.matte(bsdf.lobe.normal);
        let (irradiance, reflected) = (
            unblocked * openness.matte,
            inlined!(|lobe| match openness.blocker {
                Some(blocker) => (blocker * (self.filtered.irradiance.mean.dot(LUMINANCE) * self.scale()))
                    .lerp(self.reflected(lobe, bsdf.view), openness.glossy),
                None => self.reflected(lobe, bsdf.view) * openness.glossy,
            }),
        );
        let mut color =
            (bsdf.diffuse * irradiance).mul_add(albedo.beneath, reflected(&bsdf.lobe) * albedo.specular);
        if let Some(translucency) = bsdf.translucency {
            color += translucency * self.matte(-bsdf.lobe.normal) * openness.matte * albedo.beneath;
        }
        if let Some(sheen) = &bsdf.sheen {
            color =
                (sheen.color * irradiance - color * sheen.color.max_element()).mul_add(sheen.albedo, color);
        }
        if let Some(coat) = &bsdf.coat {
            color = color.lerp(reflected(&coat.lobe), coat.weight);
        }
        color
    }
}
