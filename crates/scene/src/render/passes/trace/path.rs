//! A path of light, followed from the eye.

use rastrum_math::glam::Vec3A;

use super::random::derive;
use crate::render::rays::Ray;

/// A path that weighs less than this, before it has scattered, goes on only by chance.
const LEAST_WEIGHT: f32 = 0.08;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// It is still the line of sight.
    Sight,
    /// It has only gone through glass.
    Refracted,
    Scattered,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Path {
    pub ray: Ray,
    /// The rank of the last hit of this ray, if it went on through a hole.
    pub after: u64,
    pub kind: Kind,
    /// What the light that it finds is multiplied by.
    pub weight: Vec3A,
    pub least_weight: f32,
    /// Of the volume that it is in.
    pub absorption: Vec3A,
    /// The one colour that it carries, once glass has spread it.
    pub channel: Option<u8>,
    /// With which its direction was chosen, times pi. It is infinite if no shadow ray could have gone that way.
    pub density: f32,
    /// The most of the lobes that it has scattered in.
    pub roughness: f32,
    /// Of the cone around it, by which textures are filtered: its width, and how that grows with distance.
    pub cone: [f32; 2],
    /// How many more surfaces it may meet.
    pub steps: u8,
    /// Where its light is added.
    pub slot: u16,
    pub seed: u32,
    /// The number of its sample, with the bits reversed.
    pub sample: u32,
}

impl Path {
    pub fn new(ray: Ray, cone: [f32; 2], slot: u16, [seed, sample]: [u32; 2]) -> Self {
        Self {
            ray,
            after: 0,
            kind: Kind::Sight,
            weight: Vec3A::ONE,
            least_weight: LEAST_WEIGHT,
            absorption: Vec3A::ZERO,
            channel: None,
            density: f32::INFINITY,
            roughness: 0.0,
            cone,
            steps: u8::MAX,
            slot,
            seed,
            sample,
        }
    }

    /// The path that goes on from this one with `weight`, at the cost of some `steps`, if it survives Russian roulette.
    /// `purpose` tells it from others that do.
    #[inline]
    pub fn branch(&self, weight: Vec3A, steps: u8, purpose: u32) -> Option<Self> {
        let (seed, steps) = (derive(self.seed, purpose), self.steps.checked_sub(steps)?);
        let weight = self.roulette(weight, self.least_weight, seed)?;
        Some(Self { weight, steps, seed, ..*self })
    }

    /// `value`, or if it is below `least`, either that much or nothing, to the same mean.
    #[inline]
    pub fn roulette(&self, value: Vec3A, least: f32, seed: u32) -> Option<Vec3A> {
        let chance = (value.max_element() / least).min(1.0);
        (self.random(seed) < chance && value.is_finite()).then(|| value / chance)
    }

    /// A number below 1. Those of a pixel's samples with one `seed` are evenly spread.
    #[inline]
    pub fn random(&self, seed: u32) -> f32 {
        (self.sample.wrapping_add(seed) >> 8) as f32 / (1 << 24) as f32
    }
}

/// The share of a way of finding light that has the `density` where the other way has `other`: the power heuristic of
/// Veach and Guibas (1995).
#[inline]
pub(super) fn share(density: f32, other: f32) -> f32 {
    (1.0 + (other / density).powi(2)).recip()
}
