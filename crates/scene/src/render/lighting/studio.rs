//! The built-in lighting: a room with a bright ceiling, a darker floor and a few soft lights.
//!
//! All of it is formulas whose blur follows roughness, so there is no environment map to ship or to filter
//! before the first picture.

use std::f32::consts::{PI, TAU};

use rastrum_raster::prelude::*;

/// The radiance of the walls at the horizon, and how much brighter or darker it gets straight up or down.
const WALLS: f32 = 0.42;
const GRADIENT: f32 = 0.1;
/// Half the step in radiance at the horizon, whose reflection is what makes a metal material like one.
const HORIZON: f32 = 0.17;

/// The fraction of the room that a matte surface is taken to see. There are no shadows, and with all of it forms look flat.
const OPENNESS: f32 = 0.6;

#[derive(Clone, Copy, Debug)]
struct Softbox {
    direction: Vec3,
    irradiance: f32,
    /// The square of its angular radius, roughly.
    spread: f32,
}

/// As the camera sees them: the key light, the fill light and the rim light.
const SOFTBOXES: [Softbox; 3] = [
    Softbox { direction: vec3(-0.48, 0.6, 0.64), irradiance: 2.1, spread: 0.03 },
    Softbox { direction: vec3(0.8, 0.0, 0.6), irradiance: 0.5, spread: 0.07 },
    Softbox { direction: vec3(0.36, 0.48, -0.8), irradiance: 0.6, spread: 0.05 },
];

#[derive(Clone, Debug)]
pub(in crate::render) struct Studio {
    up: Vec3,
    softboxes: [Softbox; 3],
}

impl Studio {
    /// The studio for a camera that is turned by `rotation`.
    pub fn new(rotation: Mat3) -> Self {
        // Tipped back a little, as a camera mostly looks down on its model.
        let up = rotation * vec3(0.0, 0.96, 0.28);
        Self {
            up,
            softboxes: SOFTBOXES
                .map(|softbox| Softbox { direction: rotation * softbox.direction, ..softbox }),
        }
    }

    pub fn key_direction(&self) -> Vec3 {
        self.softboxes[0].direction
    }

    /// The radiance of a white matte surface that faces `normal`.
    #[inline(always)]
    pub(in crate::render) fn diffuse<S: Simd>(&self, normal: Vec3s<S>) -> F32s<S> {
        let mut radiance = normal.dot(self.up).mul_add(HORIZON + GRADIENT * 2.0 / 3.0, WALLS) * OPENNESS;
        for softbox in &self.softboxes {
            // A wide light reaches a little way round.
            let facing = normal.dot(softbox.direction).mul_add(0.9, 0.1).max(0.0);
            radiance = facing.mul_add(softbox.irradiance / PI, radiance);
        }
        radiance
    }

    /// The radiance seen along `reflected`, blurred as by a surface whose squared roughness is `alpha`.
    #[inline(always)]
    pub(in crate::render) fn specular<S: Simd>(&self, reflected: Vec3s<S>, alpha: F32s<S>) -> F32s<S> {
        let (height, blur) = (reflected.dot(self.up), (alpha * alpha * 2.0).min(0.45));
        let horizon = height / height.mul_add(height, blur.mul_add(1.5, 0.002)).sqrt();
        let mut radiance = horizon.mul_add(HORIZON, height.mul_add(GRADIENT, WALLS));
        for softbox in &self.softboxes {
            // (1 - x / 4)^4 stands in for a Gaussian lobe; it is scaled to keep its energy as it widens.
            let sharpness = (blur + softbox.spread).recip();
            let root = ((reflected.dot(softbox.direction) - 1.0) * sharpness).mul_add(0.25, 1.0).max(0.0);
            radiance = ((root * root) * (root * root))
                .mul_add(sharpness * (softbox.irradiance * 1.25 / TAU), radiance);
        }
        radiance
    }
}

/// The fraction of even light from all sides that a surface reflects like a mirror: `f0 * scale + bias`.
///
/// This is Karis's fit (Physically Based Shading on Mobile, 2014) to the integral of the GGX lobe.
#[inline(always)]
pub(in crate::render) fn reflectance<S: Simd>(roughness: F32s<S>, facing: F32s<S>) -> [F32s<S>; 2] {
    let smoothness = 1.0 - roughness;
    let falloff = (smoothness * smoothness).min((facing * -9.28).exp2());
    let grazing = falloff.mul_add(smoothness, roughness.mul_add(-0.0275, 0.0425)) * 1.04;
    [roughness.mul_add(-0.572, 1.04) - grazing, roughness.mul_add(0.022, -0.04) + grazing]
}
