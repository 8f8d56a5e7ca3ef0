//! From light to a picture's colours.

use rastrum_raster::prelude::*;

use crate::render::materials::color_from_bytes;
use crate::{Settings, ToneMap};

#[derive(Clone, Copy, Debug)]
pub(in crate::render) struct Film {
    pub exposure: f32,
    pub tone_map: ToneMap,
    /// Premultiplied.
    pub background: Vec4,
}

impl Film {
    pub fn new(settings: &Settings, is_linear: bool) -> Self {
        let color = color_from_bytes(settings.background, is_linear);
        let background = if settings.shows_environment && settings.surroundings().is_some() {
            Vec4::W
        } else {
            (color * color.w).with_w(color.w)
        };
        Self { exposure: settings.exposure, tone_map: settings.tone_map, background }
    }

    /// The colour of `light` that has been multiplied by the exposure.
    #[inline(always)]
    pub fn develop<S: Simd>(&self, light: Vec3s<S>) -> Vec3s<S> {
        let light = light.map(inlined!(|channel: F32s<S>| channel.at_least(0.0).min(1e18)));
        match self.tone_map {
            ToneMap::Neutral => neutral(light),
            ToneMap::Aces => aces(light),
            ToneMap::None => light,
        }
    }

    /// `color`, and the fraction `through` of the background. One alpha cannot tint what a clear picture is later laid
    /// over, so it is right for white.
    #[inline(always)]
    pub fn over_background<S: Simd>(&self, color: Vec3s<S>, through: Vec3s<S>) -> Vec4s<S> {
        separately!(color.x.token(), {
            let (clear, least) = (1.0 - self.background.w, through.min_element());
            let color = color + through * self.background.truncate() + (through - least) * clear;
            // A highlight hides what is behind it, or it would not survive the division by alpha.
            color.extend(least.mul_add(-clear, 1.0).max(color.max_element().min(1.0)))
        })
    }
}

/// Khronos PBR Neutral, from its specification's formula.
#[inline(always)]
fn neutral<S: Simd>(color: Vec3s<S>) -> Vec3s<S> {
    separately!(color.x.token(), {
        /// What every dielectric reflects, and so adds to its base colour.
        const REFLECTED: f32 = 0.04;
        const KNEE: f32 = 0.8 - REFLECTED;
        const DESATURATION: f32 = 0.15;

        let least = color.x.min(color.y).min(color.z).min(2.0 * REFLECTED);
        let color = color - least * least.mul_add(-1.0 / (4.0 * REFLECTED), 1.0);
        let peak = color.x.max(color.y).max(color.z);
        let is_bright = peak.simd_gt(KNEE);
        if !is_bright.any_true() {
            return color;
        }
        let new_peak = 1.0 - (1.0 - KNEE) * (1.0 - KNEE) / (peak + (1.0 - 2.0 * KNEE));
        let saturation = (peak - new_peak).mul_add(DESATURATION, 1.0).recip();
        Vec3s::select(
            is_bright,
            color * (new_peak / peak * saturation) + new_peak * (1.0 - saturation),
            color,
        )
    })
}

/// Stephen Hill's fit of the ACES reference rendering and output transforms, after the gain that three.js gives.
#[inline(always)]
fn aces<S: Simd>(light: Vec3s<S>) -> Vec3s<S> {
    const INTO: [f32; 9] = [0.59719, 0.076, 0.0284, 0.35458, 0.90834, 0.13383, 0.04823, 0.01566, 0.83777];
    const OUT_OF: [f32; 9] =
        [1.60475, -0.10208, -0.00327, -0.53108, 1.10813, -0.07276, -0.07367, -0.00605, 1.07602];
    separately!(light.x.token(), {
        let wide = (Mat3::from_cols_array(&INTO) / 0.6) * light;
        let curve = (wide * (wide + 0.024_578_6) - 0.000_090_537)
            / (wide * (wide * 0.983_729 + 0.432_951) + 0.238_081);
        (Mat3::from_cols_array(&OUT_OF) * curve).saturate()
    })
}
