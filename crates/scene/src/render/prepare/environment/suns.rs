//! Finds small, bright lights in a panorama. No filtered map can hold one: it would turn into sparks and rings, and
//! cast no sharp shadow. So each becomes a directional light.

use std::f32::consts::PI;

use rastrum_math::{UVec2, Vec3};

use super::LUMINANCE;
use crate::model::environment::directions;

/// Each gets a shadow of its own, as the first two lights of a picture do.
const MOST_SUNS: usize = 2;
/// A sun is what lies within this many radians of the brightest texel, and above this many times the mean radiance.
const REACH: f32 = 0.06;
const CONTRAST: f32 = 30.0;
/// It must bring this fraction of all light.
const LEAST_SHARE: f32 = 0.05;

#[derive(Clone, Copy, Debug)]
pub(in crate::render) struct Sun {
    pub direction: Vec3,
    pub irradiance: Vec3,
    /// In radians.
    pub radius: f32,
}

/// Takes the suns out of `radiance`.
pub(super) fn extract(size: UVec2, radiance: &mut [Vec3]) -> Vec<Sun> {
    let (width, step) = (size.x as usize, PI / size.y as f32);
    let solid_angle = |row: usize| ((row as f32 + 0.5) * step).sin() * step * 2.0 * PI / width as f32;
    let rows = radiance.chunks(width).enumerate();
    let total: f32 =
        rows.map(|(row, texels)| texels.iter().sum::<Vec3>().dot(LUMINANCE) * solid_angle(row)).sum();
    let floor = CONTRAST * total / (4.0 * PI);
    let is_bright = |(color, _): &(&mut Vec3, _)| color.dot(LUMINANCE) > floor;
    if !radiance.iter().any(|color| color.dot(LUMINANCE) > floor) {
        return Vec::new();
    }
    let mut bright: Vec<_> =
        radiance.iter_mut().zip(directions(size).enumerate()).filter(is_bright).collect();

    let next = || {
        let brightest = bright.iter().max_by(|a, b| a.0.dot(LUMINANCE).total_cmp(&b.0.dot(LUMINANCE)));
        let (_, (_, peak)) = *brightest?;
        let mut near: Vec<_> =
            bright.extract_if(.., |(_, (_, direction))| direction.distance(peak) < REACH).collect();
        let kept = |color: Vec3| color * (floor / color.dot(LUMINANCE));
        let lights = near.iter().map(|(color, (texel, direction))| {
            ((**color - kept(**color)) * solid_angle(texel / width), *direction)
        });
        let irradiance: Vec3 = lights.clone().map(|(light, _)| light).sum();
        let weighted =
            lights.map(|(light, direction)| (light.dot(LUMINANCE) / irradiance.dot(LUMINANCE), direction));
        let direction =
            weighted.clone().map(|(weight, direction)| direction * weight).sum::<Vec3>().normalize();
        // The mean square of the distance from a disc's centre is half that of its radius.
        let spread: f32 = weighted.map(|(weight, from)| weight * from.distance_squared(direction)).sum();
        (irradiance.dot(LUMINANCE) > LEAST_SHARE * total).then(|| {
            near.iter_mut().for_each(|(color, _)| **color = kept(**color));
            Sun { direction, irradiance, radius: (2.0 * spread + step * step / PI).sqrt() }
        })
    };
    std::iter::from_fn(next).take(MOST_SUNS).collect()
}
