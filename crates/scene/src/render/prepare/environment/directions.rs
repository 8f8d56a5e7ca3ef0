//! The directions in which rays look for an environment's light.

use std::f32::consts::PI;
use std::ops::{Add, Div};

use rastrum_math::{Vec3, Vec4};
use rastrum_raster::CubeTexture;

use super::LUMINANCE;
use super::convolution::texels;

const COUNT: usize = 1 << 14;
/// This much of the mean is added everywhere, so that a surface which faces only dim parts gets rays too.
const EVEN_SHARE: f32 = 0.3;

/// Directions that are as dense as the light is strong. They follow a space-filling curve, so those at equal steps
/// through the list are spread evenly too.
pub(in crate::render) struct Directions {
    pub directions: Vec<Vec3>,
    /// The radiance that comes from each, and in w [`Self::density`].
    pub light: Vec<Vec4>,
    mean: f32,
}

impl Directions {
    pub(super) fn new(cube: &CubeTexture) -> Self {
        let side = (cube.side() / 2).min(128);
        let texels = texels(cube, side);
        let total: f32 = texels
            .chunks(256)
            .map(|run| run.iter().map(|(_, color, size)| color.dot(LUMINANCE) * size).sum::<f32>())
            .sum();
        let mut list =
            Self { directions: Vec::new(), light: Vec::new(), mean: (total / (4.0 * PI)).max(1e-20) };
        let mut owed = 0.5;
        for nth in 0..texels.len() as u32 {
            let (face, place) = (nth / (side * side), nth % (side * side));
            let (center, color, size) =
                texels[((face * side + even_bits(place >> 1)) * side + even_bits(place)) as usize];
            let density = list.density(color.dot(LUMINANCE));
            owed += density / PI * size * COUNT as f32;
            while owed >= 1.0 {
                // Somewhere in the texel, by an additive recurrence.
                let offset = (Vec3::new(0.819_172_5, 0.671_043_6, 0.549_700_5) * list.light.len() as f32)
                    .fract()
                    - 0.5;
                list.directions.push((center + offset * size.sqrt()).normalize());
                list.light.push(color.extend(density));
                owed -= 1.0;
            }
        }
        list
    }

    /// How dense, times pi, the directions are where the radiance has this `luminance`.
    #[inline(always)]
    pub fn density<T: Div<f32, Output = T> + Add<f32, Output = T>>(&self, luminance: T) -> T {
        (luminance / self.mean + EVEN_SHARE) / (4.0 + 4.0 * EVEN_SHARE)
    }
}

/// Every other bit, packed: one coordinate of a place on the Morton curve.
fn even_bits(place: u32) -> u32 {
    let steps = [(1, 0x3333), (2, 0x0f0f), (4, 0x00ff)];
    steps.iter().fold(place & 0x5555, |bits, (shift, mask)| (bits | bits >> shift) & mask)
}
