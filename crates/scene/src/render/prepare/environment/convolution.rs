//! Blurs an environment: by the GGX lobe for reflections, and by the cosine for matte surfaces.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use rastrum_math::lanes::{Gather, LANES, dispatch};
use rastrum_raster::Error;
use rastrum_raster::prelude::*;
use rayon::prelude::*;

use super::Panorama;
use crate::render::materials::perpendicular;
use crate::render::vector_level;

/// The samples that make a texel of each blurred level.
const SAMPLES: [u32; 5] = [13, 34, 89, 144, 233];
/// The level of a roughness r is r × (`CURVE` - (`CURVE` - 1) × r) of the last, which spends most on the sharp end.
const CURVE: f32 = 1.7;

/// The level of the reflections that suits `roughness`.
#[inline(always)]
pub(in crate::render) fn level_of<S: Simd>(roughness: F32s<S>) -> F32s<S> {
    roughness * roughness.mul_add(1.0 - CURVE, CURVE) * SAMPLES.len() as f32
}

fn roughness_of(level: usize) -> f32 {
    let fraction = level as f32 / SAMPLES.len() as f32;
    (CURVE - (CURVE * CURVE - 4.0 * (CURVE - 1.0) * fraction).sqrt()) / (2.0 * (CURVE - 1.0))
}

/// A direction around +Z, the mip level that is read there, and its weight.
type Tap = (Vec3, f32, f32);

/// What `colors` makes of each 16 directions of a cube's level, in runs.
fn in_runs<T: Send>(
    side: u32,
    colors: impl Fn(&[Vec3]) -> [Vec4; LANES] + Sync,
    finish: fn(Vec<Vec4>) -> Vec<T>,
) -> Vec<T> {
    let directions: Vec<Vec3> = CubeTexture::directions(side).collect();
    let runs =
        directions.par_chunks(16 * LANES).map(|run| finish(run.chunks(LANES).flat_map(&colors).collect()));
    runs.collect::<Vec<_>>().into_iter().flatten().collect()
}

fn encoded(colors: Vec<Vec4>) -> Vec<u32> {
    Format::Rgb9e5Ufloat.encode(&colors)
}

#[inline(always)]
fn lanes_of<S: Simd>(color: Vec3s<S>) -> [Vec4; LANES] {
    std::array::from_fn(|lane| color.lane(lane).extend(1.0))
}

/// The texels of a cube map of `panorama`.
pub(super) fn to_cube(panorama: &Panorama, side: u32) -> Vec<u32> {
    let (level, angle) = (vector_level(), FRAC_PI_2 / side as f32);
    let colors = |run: &[Vec3]| dispatch!(level, simd => lanes_of(panorama.sample(Vec3::collect(simd, |lane| run[lane]), angle)));
    in_runs(side, colors, encoded)
}

/// The sums of `taps` around 16 `normals`.
fn convolved(cube: &CubeTexture, taps: &[Tap], normals: &[Vec3]) -> [Vec4; LANES] {
    dispatch!(vector_level(), simd => {
        let normal = Vec3::collect(simd, |lane| normals[lane]);
        let tangent = perpendicular(normal);
        let (bitangent, mut sum) = (normal.cross(tangent), Vec3s::splat(simd, Vec3::ZERO));
        for &(at, level, weight) in taps {
            sum += cube.sample_level(tangent * at.x + bitangent * at.y + normal * at.z, F32s::splat(simd, level)).truncate() * weight;
        }
        lanes_of(sum)
    })
}

/// The direction, the radiance and the solid angle of each texel in the level of `cube` with this `side`.
pub(super) fn texels(cube: &CubeTexture, side: u32) -> Vec<(Vec3, Vec3, f32)> {
    let tap = [(Vec3::Z, (cube.side() / side).ilog2() as f32, 1.0)];
    let colors = in_runs(side, |run| convolved(cube, &tap, run), |colors| colors);
    let solid_angle = |direction: Vec3| direction.abs().max_element().powi(3) * 4.0 / (side * side) as f32;
    let texels = CubeTexture::directions(side).zip(colors);
    texels.map(|(direction, color)| (direction, color.truncate(), solid_angle(direction))).collect()
}

/// A cube map whose first level is `sharp`, and whose others are blurred more and more.
pub(super) fn reflections(cube: &CubeTexture, sharp: Vec<u32>) -> Result<CubeTexture, Error> {
    let blurred = (1..).zip(SAMPLES).map(|(level, count)| {
        let taps = lobe(roughness_of(level), count, cube.side());
        in_runs(cube.side() >> level, |run| convolved(cube, &taps, run), encoded)
    });
    CubeTexture::from_levels(
        cube.side(),
        Format::Rgb9e5Ufloat,
        &[sharp].into_iter().chain(blurred).collect::<Vec<_>>(),
    )
}

/// Taps for the lobe that is seen head on. Each reads the mip level whose texels fill the gaps between them (Křivánek
/// and Colbert, 2008), so that a small lamp is neither missed nor repeated.
fn lobe(roughness: f32, count: u32, side: u32) -> Vec<Tap> {
    let (squared, texel) = (roughness.powi(4), 4.0 * PI / (6 * side * side) as f32);
    let tap = |nth: u32| {
        let fraction = (nth as f32 + 0.5) / count as f32;
        let aligned = (1.0 - fraction) / (1.0 + (squared - 1.0) * fraction);
        let density = squared / (4.0 * PI * (1.0 + (squared - 1.0) * aligned).powi(2));
        let (height, around) = (2.0 * aligned - 1.0, Vec2::from_angle(nth as f32 * 0.618_034 * TAU));
        let level = 0.5 * (count as f32 * density * texel).recip().log2();
        (height > 0.0).then(|| ((around * (1.0 - height * height).sqrt()).extend(height), level, height))
    };
    let taps: Vec<Tap> = (0..count).filter_map(tap).collect();
    let total: f32 = taps.iter().map(|tap| tap.2).sum();
    taps.into_iter().map(|(at, level, weight)| (at, level, weight / total)).collect()
}

/// The radiance of a white matte surface, as a quadratic in its normal (Ramamoorthi and Hanrahan, 2001).
#[derive(Clone, Copy, Debug)]
pub(in crate::render) struct Harmonics {
    constant: Vec3,
    /// Each column is a colour: for x, y and z; for their squares; and for xy, yz and zx.
    terms: [Mat3; 3],
}

impl Harmonics {
    pub(super) fn of(cube: &CubeTexture) -> Self {
        // Up to the second order, the clamped cosine c over pi is (3 + 16 c + 15 c²) / 32π.
        let (texels, mut sum) = (texels(cube, 16), Self { constant: Vec3::ZERO, terms: [Mat3::ZERO; 3] });
        let sphere: f32 = texels.iter().map(|texel| texel.2).sum();
        for (at, color, solid_angle) in texels {
            let (light, next) = (color * solid_angle / (8.0 * sphere), vec3(at.y, at.z, at.x));
            sum.constant += light * 3.0;
            for (term, factors) in sum.terms.iter_mut().zip([at * 16.0, at * at * 15.0, at * next * 30.0]) {
                *term += Mat3::from_cols(light * factors.x, light * factors.y, light * factors.z);
            }
        }
        sum
    }

    /// The mean over all directions.
    pub fn mean(&self) -> Vec3 {
        self.constant * (8.0 / 3.0)
    }

    #[inline(always)]
    pub fn at<S: Simd>(&self, normal: Vec3s<S>) -> Vec3s<S> {
        let (next, [linear, squares, products]) = (Vec3s::new(normal.y, normal.z, normal.x), self.terms);
        (linear * normal + squares * (normal * normal) + products * (normal * next) + self.constant).max(0.0)
    }
}
