//! Interference in a thin film, by Belcour and Barla (2017), in the simplified form of `KHR_materials_iridescence`.

use std::f32::consts::{PI, TAU};

use rastrum_raster::prelude::*;

use super::microfacet::schlick;

/// Gaussians that fit the Fourier transforms of the eye's sensitivities: for each its channel of XYZ, its
/// amplitude, and its mean and variance in waves per metre.
const SENSITIVITIES: [(usize, f32, f32, f32); 4] = [
    (0, 5.4856e-13, 1.6810e6, 4.3278e9),
    (0, 9.7470e-14, 2.2399e6, 4.5282e9),
    (1, 4.4201e-13, 1.7953e6, 9.3046e9),
    (2, 5.2481e-13, 2.2084e6, 6.6121e9),
];
const LUMINANCE_INTEGRAL: f32 = 1.0685e-7;
const XYZ_TO_RGB: Mat3 = Mat3::from_cols_array(&[
    3.240_454_2,
    -0.969_266,
    0.055_643_4,
    -1.537_138_5,
    1.876_010_8,
    -0.204_025_9,
    -0.498_531_4,
    0.041_556,
    1.057_225_2,
]);

pub(super) struct Film<S: Simd> {
    ior: f32,
    /// What its top reflects, and the cosine of the light within it.
    top: F32s<S>,
    cosine: F32s<S>,
    /// The colours of the first and the second order of interference, without a shift of phase.
    orders: [Vec3s<S>; 2],
}

impl<S: Simd> Film<S> {
    /// A film of a `thickness` in nanometres, seen at the cosine `facing`.
    #[inline(always)]
    pub fn new(ior: f32, thickness: F32s<S>, facing: F32s<S>) -> Self {
        let (simd, ior) = (facing.token(), ior.max(1.0));
        let cosine = (facing.mul_add(facing, -1.0) / (ior * ior) + 1.0).sqrt();
        let phase = thickness * cosine * (2.0 * ior * TAU * 1e-9);
        let order = inlined!(|phase: F32s<S>| separately!(simd, {
            let mut xyz = [F32s::splat(simd, 0.0); 3];
            for (channel, amplitude, mean, variance) in SENSITIVITIES {
                let scale = amplitude * (2.0 * PI * variance).sqrt() / LUMINANCE_INTEGRAL;
                xyz[channel] += (phase * mean).cos() * (phase * phase * -variance).exp() * scale;
            }
            XYZ_TO_RGB * Vec3s::from_array(xyz)
        }));
        let head_on = ((ior - 1.0) / (ior + 1.0)).powi(2);
        Self {
            ior,
            top: schlick(facing).mul_add(1.0 - head_on, head_on),
            cosine,
            orders: [order(phase), order(phase * 2.0)],
        }
    }

    /// What it reflects on top of a material that would reflect `beneath` when seen head on.
    #[inline(always)]
    pub fn reflectance(&self, beneath: Vec3s<S>) -> Vec3s<S> {
        separately!(self.top.token(), {
            let root = beneath.clamp(0.0, 0.9999).sqrt();
            let ior = (1.0 + root) / (1.0 - root);
            let amplitude = (ior - self.ior) / (ior + self.ior);
            let bottom = (amplitude * amplitude).lerp(1.0, schlick(self.cosine));
            let (round_trip, through) = ((bottom * self.top).clamp(1e-5, 0.9999), 1.0 - self.top);
            let incoherent = bottom * (through * through) / (1.0 - round_trip);
            // Reflection off what is denser shifts the phase by half a wave, as at the top.
            let step = round_trip.sqrt().copysign(-amplitude);
            let fringes = (self.orders[1] * step + self.orders[0]) * step * (incoherent - through);
            (fringes * 2.0 + incoherent + self.top).saturate()
        })
    }
}
