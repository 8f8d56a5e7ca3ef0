//! Tone mapping.

use rastrum_raster::prelude::*;

/// Khronos PBR Neutral, from its specification's formula.
#[inline(always)]
pub(in crate::render) fn neutral<S: Simd>(color: Vec3s<S>) -> Vec3s<S> {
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
