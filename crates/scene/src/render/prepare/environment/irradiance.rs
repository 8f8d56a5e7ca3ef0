//! The light on a matte surface, for each way that it may face. Spherical harmonics would be quicker to read, but even
//! those of the fourth order are 7% off where a lamp's light ends.

use rastrum_math::lanes::{Gather, dispatch};
use rastrum_raster::Error;
use rastrum_raster::prelude::*;

use super::convolution::{encoded, in_runs, lanes_of, texels};
use crate::render::vector_level;

const SIDE: u32 = 16;

pub(in crate::render) struct Irradiance {
    /// Divided by pi: the radiance of a white surface.
    cube: CubeTexture,
    /// Directions, and what each brings of that to a surface that faces it.
    lights: Vec<(Vec3, Vec3)>,
    /// Of the radiance over all directions.
    pub mean: Vec3,
}

impl Irradiance {
    pub(super) fn of(cube: &CubeTexture) -> Result<Self, Error> {
        let texels = texels(cube, SIDE);
        let sphere: f32 = texels.iter().map(|texel| texel.2).sum();
        let lights: Vec<_> = texels
            .into_iter()
            .map(|(direction, color, size)| (direction, color * (4.0 * size / sphere)))
            .collect();
        let sums = |normals: &[Vec3]| {
            dispatch!(vector_level(), simd => {
                let (normal, mut sum) = (Vec3::collect(simd, |lane| normals[lane]), Vec3s::splat(simd, Vec3::ZERO));
                for &(direction, light) in &lights {
                    sum = Vec3s::splat(simd, light).mul_add(normal.dot(direction).max(0.0), sum);
                }
                lanes_of(sum)
            })
        };
        let cube = CubeTexture::from_levels(SIDE, Format::Rgb9e5Ufloat, &[in_runs(SIDE, sums, encoded)])?;
        Ok(Self { cube, mean: lights.iter().map(|(_, light)| light / 4.0).sum(), lights })
    }

    #[inline(always)]
    pub fn at<S: Simd>(&self, normal: Vec3s<S>) -> Vec3s<S> {
        self.cube.sample_level(normal, F32s::splat(normal.x.token(), 0.0)).truncate()
    }

    /// The same for one unit normal, roughly.
    pub fn roughly_at(&self, normal: Vec3) -> Vec3 {
        const STRIDE: usize = 7;
        let some = self.lights.iter().step_by(STRIDE);
        some.map(|(direction, light)| light * normal.dot(*direction).max(0.0)).sum::<Vec3>() * STRIDE as f32
    }
}
