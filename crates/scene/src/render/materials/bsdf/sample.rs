//! Chooses the directions in which a path goes on, in proportion to what each brings.

use rastrum_raster::prelude::*;

use super::microfacet::{Lobe, on_sphere, schlick};
use super::{Albedo, Bsdf, Glass};

/// The chance with which each lobe is chosen.
pub(in crate::render) struct Odds<S: Simd> {
    specular: F32s<S>,
    coat: F32s<S>,
    matte: F32s<S>,
    translucent: F32s<S>,
}

impl<S: Simd> Bsdf<S> {
    /// Makes each lobe at least this rough.
    #[inline(always)]
    pub fn roughen(&mut self, least: F32s<S>) {
        self.lobe.roughness = self.lobe.roughness.max(least);
        if let Some(coat) = &mut self.coat {
            coat.lobe.roughness = coat.lobe.roughness.max(least);
        }
    }

    #[inline(always)]
    pub fn odds(&self, albedo: &Albedo<S>) -> Odds<S> {
        let (zero, beneath) = (F32s::splat(self.occlusion.token(), 0.0), self.beneath_layers());
        // A reflection brings less than the matte layer, but varies more.
        let specular = (albedo.specular.max_element() * beneath).mul_add(2.0, 1e-6);
        let coat = if let Some(coat) = &self.coat { coat.weight * 2.0 } else { zero };
        let translucent =
            if let Some(color) = self.translucency { color.max_element() * beneath } else { zero };
        let mut matte = self.diffuse.max_element() * albedo.beneath * beneath;
        if let Some(sheen) = &self.sheen {
            matte += sheen.color.max_element() * sheen.albedo;
        }
        let scale = (specular + coat + matte + translucent).recip();
        Odds {
            specular: specular * scale,
            coat: coat * scale,
            matte: matte * scale,
            translucent: translucent * scale,
        }
    }

    /// A direction from which [`Self::scatter`] takes light, and the roughness of the lobe that chose it.
    #[inline(always)]
    pub fn sample(&self, odds: &Odds<S>, choice: F32s<S>, random: Vec2s<S>) -> (Vec3s<S>, F32s<S>) {
        separately!(choice.token(), {
            let mirrored =
                inlined!(|lobe: &Lobe<S>| (-self.view).reflect(lobe.visible_normal(self.view, random)));
            // A point on a sphere that touches the surface lies in a direction of Lambert's cosine.
            let side = choice.simd_gt(1.0 - odds.translucent).select(-1.0, 1.0);
            let matte =
                self.lobe.normal.mul_add(side, on_sphere(random.x, random.y.mul_add(2.0, -1.0))).normalize();
            let is_specular = choice.simd_lt(odds.specular);
            let mut chosen = (
                is_specular.select(mirrored(&self.lobe), matte),
                is_specular.select(self.lobe.roughness, 1.0),
            );
            if let Some(coat) = &self.coat {
                let is_coat = !is_specular & choice.simd_lt(odds.specular + odds.coat);
                chosen = (
                    is_coat.select(mirrored(&coat.lobe), chosen.0),
                    is_coat.select(coat.lobe.roughness, chosen.1),
                );
            }
            chosen
        })
    }

    /// The density, times pi, with which [`Self::sample`] gives `light`.
    #[inline(always)]
    pub fn density(&self, odds: &Odds<S>, light: Vec3s<S>) -> F32s<S> {
        separately!(light.x.token(), {
            let (half, cosine) = ((self.view + light).normalize(), self.lobe.normal.dot(light));
            let mut density = cosine.max(0.0).mul_add(odds.matte, (-cosine).max(0.0) * odds.translucent);
            density += self.lobe.facets(self.view, light, half, 0.0).density() * odds.specular;
            if let Some(coat) = &self.coat {
                density += coat.lobe.facets(self.view, light, half, 0.0).density() * odds.coat;
            }
            density
        })
    }

    /// The direction in which a path goes on through a thin wall of `glass`.
    #[inline(always)]
    pub fn through_wall(&self, glass: &Glass<S>, random: Vec2s<S>) -> Vec3s<S> {
        let lobe = Lobe { roughness: glass.roughness, ..self.lobe };
        let mirrored = (-self.view).reflect(lobe.visible_normal(self.view, random));
        lobe.normal.mul_add(-(mirrored.dot(lobe.normal) + mirrored.dot(lobe.normal).abs()), mirrored)
    }

    /// The same into or out of a volume, where `eta` is the index that the path leaves over the one that it enters.
    /// Also tells where it is reflected instead: a way out reflects more than [`Self::albedo`] has allowed for.
    #[inline(always)]
    pub fn through_boundary(&self, eta: F32s<S>, choice: F32s<S>, random: Vec2s<S>) -> (Vec3s<S>, Mask<S>) {
        let facet = self.lobe.visible_normal(self.view, random);
        let refracted = (-self.view).refract(facet, eta);
        let (before, after) = (schlick(self.view.dot(facet)), schlick(refracted.dot(facet).abs()));
        let is_reflected = (choice * (1.0 - before)).simd_lt(after - before);
        (is_reflected.select((-self.view).reflect(facet), refracted), is_reflected)
    }
}
