//! Sends shadow rays from probes.
//!
//! The sixteen probes of each square of four by four share out one set of directions (Keller and Heidrich, 2001), and
//! smoothing gives each of them all. The set is fixed to the light, so shadows neither crawl nor flicker.

use std::f32::consts::{PI, TAU};

use bytemuck::{Pod, Zeroable};
use rastrum_math::glam::Vec3A;
use rastrum_math::lanes::{Gather, LANES, dispatch};
use rastrum_raster::prelude::*;

use super::map::{Grid, PackedNormal, Probe};
use crate::render::lighting::{Lights, PunctualLight, choose};
use crate::render::prepare::LUMINANCE;
use crate::render::rays::{Fill, Ray, Searcher, Source};
use crate::render::vector_level;

/// The order of the places in a square, in which neighbours are far apart: Bayer's matrix.
const PLACES: [[usize; 4]; 4] = [[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]];
const GOLDEN: f32 = 0.618_034;
const MOST_TURNS: usize = 8;
/// How far, in radians, the rays that look for a mirror image spread.
const MIRROR_BLUR: f32 = 0.15;

/// What a probe's rays need beside the probe.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub(in crate::render) struct Footing {
    /// Of its triangle.
    pub face: PackedNormal,
    /// The height above that of the surface that the normals describe.
    pub lift: f32,
    /// How far off it rays start.
    pub clearance: f32,
    /// Above 0 if light from behind counts too.
    pub translucency: f32,
}

/// A direction in which the surroundings are looked for.
#[derive(Clone, Copy)]
struct Bearing {
    direction: Vec3A,
    /// What comes from there if nothing is in the way, and what would from something white that is.
    weight: f32,
    bounce: f32,
    /// What [`Fill::reaches`] is multiplied by, and whether that for a lamp applies.
    reach: (f32, bool),
}

pub(super) struct Caster<'a> {
    pub lights: &'a Lights<'a>,
    pub grid: Grid,
    /// Those of the first place, then those of the second, and so on.
    bearings: Vec<Bearing>,
    /// `None` on the ground, whose rays have no end and which mirrors nothing.
    fill: Option<Fill>,
}

impl<'a> Caster<'a> {
    /// Each probe gets `count` directions all round, of which about half lie above its surface.
    pub fn new(lights: &'a Lights<'a>, grid: Grid, count: usize, fill: Option<Fill>) -> Self {
        let count = if lights.sky.is_some() || lights.ambient > 0.0 { count } else { 0 };
        let bearing = |nth: usize| {
            let rank = nth % count * LANES + nth / count;
            let (fraction, other) =
                ((rank as f32 + 0.5) / (count * LANES) as f32, (rank as f32 * GOLDEN).fract());
            let spread = Fill::spread((other * 7.0).fract());
            let Some(sky) = &lights.sky else {
                let height = 2.0 * fraction - 1.0;
                let direction =
                    (Vec2::from_angle(other * TAU) * (1.0 - height * height).sqrt()).extend(height);
                return Bearing {
                    direction: direction.into(),
                    weight: 1.0,
                    bounce: 1.0,
                    reach: (spread, false),
                };
            };
            let list = sky.filtered.directions();
            let index = (fraction * list.light.len() as f32) as usize;
            let (light, direction) = (list.light[index], sky.to_local.transpose() * list.directions[index]);
            let is_lamp = light.w > 0.75;
            let facing = -list.directions[index];
            let sunlight = sky
                .filtered
                .suns
                .iter()
                .map(|sun| sun.irradiance * (sun.direction.dot(facing).max(0.0) / (PI * sky.scale())));
            let bounce = (sky.filtered.irradiance.roughly_at(facing) + sunlight.sum::<Vec3>()).dot(LUMINANCE)
                / light.w;
            Bearing {
                direction: direction.into(),
                weight: light.truncate().dot(LUMINANCE) / light.w,
                bounce,
                reach: (spread, is_lamp),
            }
        };
        Self { lights, grid, bearings: (0..count * LANES).map(bearing).collect(), fill }
    }

    /// Fills in the sums of a run of up to 16 probes in the row `y`, which starts at a multiple of four. `shares` tells
    /// what fraction of its neighbours each will be mixed with.
    pub fn cast(
        &self,
        searcher: &mut Searcher,
        y: usize,
        (probes, footings): (&[Probe], &[Footing]),
        shares: &dyn Fn(usize) -> f32,
        sums: &mut [Vec4],
    ) {
        let (place, shadows) = (|lane: usize| PLACES[y % 4][lane % 4], sums.len() / probes.len());
        let feet: [_; LANES] = std::array::from_fn(|lane| Foot::new(probes.get(lane)?, footings.get(lane)?));
        if feet.iter().all(Option::is_none) {
            return;
        }
        let present = || feet.iter().enumerate().filter_map(|(lane, foot)| Some((lane, foot.as_ref()?)));
        for (lane, foot) in present() {
            // At an edge or in fine detail, a probe takes over the directions of the neighbours that it lacks.
            let turns = ((0.9 / shares(lane)) as usize).clamp(1, MOST_TURNS).next_power_of_two();
            let places = (0..turns).map(|turn| (place(lane) + turn * LANES / turns) % LANES);
            sums[lane * shadows] =
                places.map(|place| self.look_around(searcher, foot, place)).sum::<Vec4>() / turns as f32;
        }
        for (shadow, group) in (1..).zip(self.lights.groups()) {
            let source = Source::of(&group[0]);
            let aims = aims(group, probes, &std::array::from_fn(place));
            for (lane, foot) in present() {
                let (direction, distance, weight) = aims[lane];
                if weight > 0.0 {
                    // The floor keeps a side that faces away dark, where a normal map would turn it to the light.
                    let found =
                        foot.look(searcher, direction.into(), distance * Source::SHORT_OF_LAMP, source);
                    sums[lane * shadows + shadow] = found.max(Vec4::W * 1e-3) * weight;
                }
            }
        }
    }
}

impl Caster<'_> {
    /// What the directions of one `place` find: the three fractions that `Openness` takes, times the fourth.
    fn look_around(&self, searcher: &mut Searcher, foot: &Foot, place: usize) -> Vec4 {
        let (count, mut sum) = (self.bearings.len() / LANES, Vec4::ZERO);
        let bearings = &self.bearings[place * count..][..count];
        let reaches = self.fill.map_or([f32::INFINITY; 2], |fill| fill.reaches(foot.origins.0));
        for Bearing { direction, weight, bounce, reach } in bearings {
            let found =
                foot.look(searcher, *direction, reach.0 * reaches[usize::from(reach.1)], Source::Environment);
            let open = found.truncate().dot(LUMINANCE);
            sum += vec4(open * weight, (found.w - open) * bounce, 0.0, found.w * weight);
        }
        if self.lights.sky.is_some() && self.fill.is_some() && sum.w > 0.0 {
            let jitter =
                (bearings[place * 5 % count].direction * MIRROR_BLUR).reject_from_normalized(foot.normal);
            let mirrored =
                (self.grid.sight.direction_to(foot.origins.0).reflect(foot.normal) + jitter).normalize();
            let found = foot.look(searcher, mirrored, 2.0 * reaches[0], Source::Environment);
            sum.z = sum.w * if found.w > 0.0 { found.truncate().dot(LUMINANCE) / found.w } else { 1.0 };
        }
        sum
    }
}

/// For each probe: the direction to one of `lights`, its distance, and the brightness of all.
fn aims(lights: &[PunctualLight], probes: &[Probe], places: &[usize; LANES]) -> [(Vec3, f32, f32); LANES] {
    dispatch!(vector_level(), simd => {
        let position = Vec3::collect(simd, |lane| probes.get(lane).map_or(Vec3::ZERO, |probe| probe.position));
        let place = f32::collect(simd, |lane| places[lane] as f32);
        let random = Vec2s::new((place * GOLDEN).fract(), (place + 0.5) / LANES as f32);
        let (chosen, aim) = choose(lights, position, (random.y * 7.0).fract(), random);
        let brightness = chosen.radiance.dot(LUMINANCE);
        std::array::from_fn(|lane| (aim.lane(lane), chosen.distance[lane], brightness[lane]))
    })
}

/// A probe, ready to send rays.
struct Foot {
    /// For rays to the front, and to the back if there are any.
    origins: (Vec3A, Option<Vec3A>),
    normal: Vec3A,
}

impl Foot {
    fn new(probe: &Probe, footing: &Footing) -> Option<Self> {
        let (position, normal, face) =
            (Vec3A::from(probe.position), probe.normal.get()?, footing.face.get()?);
        let off = face * footing.clearance;
        let back = (footing.translucency > 0.0).then_some(position - off);
        // Normals that contradict their triangle would send all rays into it.
        let normal = if normal.dot(face) > 0.0 { normal } else { -normal };
        Some(Self { origins: (position + off + face * footing.lift, back), normal })
    }

    /// The light that comes from `direction`, and in w what could.
    #[inline]
    fn look(&self, searcher: &mut Searcher, direction: Vec3A, reach: f32, source: Source) -> Vec4 {
        let cosine = self.normal.dot(direction);
        let Some(origin) = (if cosine > 0.0 { Some(self.origins.0) } else { self.origins.1 }) else {
            return Vec4::ZERO;
        };
        searcher.transmittance(&Ray { origin, direction, reach }, source).extend(1.0) * cosine.abs()
    }
}
