//! Blurs an environment by the GGX lobe, for reflections.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use rastrum_math::lanes::{Gather, LANES, dispatch};
use rastrum_raster::Error;
use rastrum_raster::prelude::*;
use rayon::prelude::*;

use super::Panorama;
use crate::render::materials::perpendicular;
use crate::render::vector_level;

/// The samples that make a texel of each blurred level, or half of them for a detailed environment.
const SAMPLES: [u32; 5] = [5, 21, 55, 89, 144];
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
pub(super) fn in_runs<T: Clone + Send>(
    side: u32,
    colors: impl Fn(&[Vec3]) -> [Vec4; LANES] + Sync,
    finish: fn(Vec<Vec4>) -> Vec<T>,
) -> Vec<T> {
    let directions = directions(side);
    let runs = directions
        .par_chunks(16 * LANES)
        .map(|run| finish(run.chunks(LANES).map(&colors).collect::<Vec<_>>().into_flattened()));
    runs.collect::<Vec<_>>().concat()
}

fn directions(side: u32) -> Vec<Vec3> {
    let mut directions = Vec::with_capacity((6 * side * side) as usize);
    // Twice as quick as `collect`, which would go in and out of the nested loops.
    CubeTexture::directions(side).for_each(|direction| directions.push(direction));
    directions
}

pub(super) fn encoded(colors: Vec<Vec4>) -> Vec<u32> {
    Format::Rgb9e5Ufloat.encode(&colors)
}

#[inline(always)]
pub(super) fn lanes_of<S: Simd>(color: Vec3s<S>) -> [Vec4; LANES] {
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
    let texels = directions(side).into_iter().zip(colors);
    texels.map(|(direction, color)| (direction, color.truncate(), solid_angle(direction))).collect()
}

/// A cube map whose first level is `sharp`, and whose others are blurred more and more.
pub(super) fn reflections(cube: &CubeTexture, sharp: Vec<u32>) -> Result<CubeTexture, Error> {
    let blurred = (1..).zip(SAMPLES).map(|(level, count)| {
        let taps = lobe(roughness_of(level), count * (cube.side() / 128).min(2), cube.side());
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
