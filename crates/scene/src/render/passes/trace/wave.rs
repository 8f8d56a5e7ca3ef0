//! Follows many paths a step at a time, so that their hits can be sorted by material and shaded in lanes.

use rastrum_math::glam::Vec3A;
use rastrum_math::lanes::{Gather, LANES, dispatch};
use rastrum_raster::prelude::*;

use super::path::{Kind, Path, share};
use super::pixel::Sample;
use super::random::derive;
use super::shade::{Arrival, DIFFUSED, Look, Shaded, shade};
use crate::Shading;
use crate::render::materials::{Stage, background_share};
use crate::render::prepare::LUMINANCE;
use crate::render::rays::{Fill, Hit, Ray, Searcher, Source, World};
use crate::render::vector_level;

/// What a step costs of a path's 255: so it may scatter 6 times, or pass 31 sides of glass.
const SCATTERING: u8 = 40;
const REFRACTION: u8 = 8;
/// Light that has bounced counts for at most this many times white in one sample, or it would leave sparks.
const BRIGHTEST_BOUNCE: f32 = 12.0;
/// A shadow ray that could bring less than this of white is sent only by chance.
const LEAST_LIGHT: f32 = 0.004;

pub(super) struct Wave<'a> {
    stage: &'a Stage<'a>,
    world: &'a World<'a>,
    searcher: Searcher<'a>,
    fill: Fill,
    /// Those that have yet to take their next step.
    pub paths: Vec<Path>,
    pub samples: Vec<Sample>,
}

impl<'a> Wave<'a> {
    pub fn new(stage: &'a Stage<'a>, world: &'a World<'a>) -> Self {
        Self {
            stage,
            world,
            searcher: Searcher::new(world),
            fill: Fill::new(stage.lights, world, &stage.sight),
            paths: Vec::new(),
            samples: Vec::new(),
        }
    }

    /// Follows all paths to their ends.
    pub fn run(&mut self) {
        let (world, mut paths, mut hits, mut escaped, mut arrivals) =
            (self.world, Vec::new(), Vec::new(), Vec::new(), [Shaded::default(); LANES]);
        while !self.paths.is_empty() {
            std::mem::swap(&mut paths, &mut self.paths);
            for (nth, path) in paths.iter().enumerate() {
                match self.searcher.nearest(&path.ray, path.after, &|hit| self.world.stops(path, hit)) {
                    Some((hit, rank)) => {
                        hits.push((world.instances[hit.instance as usize].batch, nth, hit, rank))
                    }
                    None if path.kind == Kind::Sight => {
                        self.samples[usize::from(path.slot)].open += path.weight.x
                    }
                    None => escaped.push(nth),
                }
            }
            hits.sort_by_key(|hit| hit.0);
            for batch in hits.chunk_by(|a, b| a.0 == b.0).flat_map(|alike| alike.chunks(LANES)) {
                let arrive = |(_, nth, hit, _): &'_ (_, usize, Hit, _)| {
                    let instance = &world.instances[hit.instance as usize];
                    Arrival { path: &paths[*nth], hit: *hit, instance, point: instance.point(hit) }
                };
                let (all, shaded): (Vec<_>, _) =
                    (batch.iter().map(arrive).collect(), &mut arrivals[..batch.len()]);
                dispatch!(vector_level(), simd => shade(simd, self.stage.lights, &all, shaded));
                for ((arrival, shaded), (.., rank)) in all.iter().zip(&*shaded).zip(batch) {
                    self.arrive(arrival, shaded, *rank);
                }
            }
            escaped.chunks(LANES).for_each(|batch| self.escape(&paths, batch));
            hits.clear();
            escaped.clear();
            paths.clear();
        }
    }

    fn arrive(&mut self, arrival: &Arrival, shaded: &Shaded, rank: u64) {
        let (path, surface) = (arrival.path, &arrival.instance.surface);
        if shaded.alpha < 1.0 {
            let onwards = path.branch(path.weight * (1.0 - shaded.alpha), 1, 1);
            self.paths.extend(onwards.map(|onwards| Path { after: rank, ..onwards }));
        }
        let mut weight = path.weight * shaded.alpha;
        if path.absorption != Vec3A::ZERO {
            weight *= (path.absorption * -arrival.hit.distance).map(f32::exp2);
        }
        if weight == Vec3A::ZERO {
            return;
        }
        let (sample, is_lit) =
            (&mut self.samples[usize::from(path.slot)], surface.material.shading == Shading::Pbr);
        if path.kind == Kind::Sight {
            sample.flat += weight * surface.highlight.w * Vec3A::from_vec4(surface.highlight);
            weight *= 1.0 - surface.highlight.w;
            if !is_lit {
                sample.flat += weight * Vec3A::from(shaded.emitted);
                return;
            }
            sample.see(weight.x, [shaded.guide.into(), shaded.luck.into()], &arrival.point);
        }
        self.add(path, weight * Vec3A::from(shaded.emitted));
        if is_lit {
            self.look_for_lights(arrival, shaded, weight);
            self.go_on(arrival, shaded, weight);
        }
    }

    fn look_for_lights(&mut self, arrival: &Arrival, shaded: &Shaded, weight: Vec3A) {
        let (sky, [own, of_sky]) = shaded.sky;
        let from_sky =
            (Look { value: sky.value * share(of_sky, own), ..sky }, self.reach(arrival), Source::Environment);
        let groups = self.stage.lights.groups().zip(shaded.lamps);
        let lamps = groups
            .map(|(group, (look, distance))| (look, distance * Source::SHORT_OF_LAMP, Source::of(&group[0])));
        for (purpose, (look, reach, source)) in (8..).zip([from_sky].into_iter().chain(lamps)) {
            let (least, seed) = (LEAST_LIGHT / self.stage.film.exposure, derive(arrival.path.seed, purpose));
            if let Some(light) = arrival.path.roulette(weight * Vec3A::from(look.value), least, seed) {
                let direction = look.direction.into();
                let ray = Ray { origin: arrival.origin(arrival.is_beyond(direction)), direction, reach };
                let light = light * self.searcher.transmittance(&ray, source);
                self.add(arrival.path, light);
            }
        }
    }

    /// How far from a point the light all around can be blocked.
    #[inline]
    fn reach(&self, Arrival { point, path, .. }: &Arrival) -> f32 {
        self.fill.reaches(point.position)[1] * Fill::spread(path.random(derive(path.seed, 7)))
    }

    fn go_on(&mut self, arrival: &Arrival, shaded: &Shaded, weight: Vec3A) {
        let (path, material) = (arrival.path, arrival.instance.surface.material);
        let width = path.cone[0] + path.cone[1] * arrival.hit.distance;
        let ray = |look: Look, is_beyond| Ray {
            origin: arrival.origin(is_beyond),
            direction: look.direction.into(),
            reach: f32::INFINITY,
        };

        let (look, [density, roughness]) = shaded.scattered;
        let is_inside = material.is_volume() && !arrival.hit.is_front;
        if let Some(next) =
            path.branch(weight * Vec3A::from(look.value), if is_inside { REFRACTION } else { SCATTERING }, 2)
        {
            let is_beyond =
                material.source.diffuse_transmission > 0.0 && arrival.is_beyond(look.direction.into());
            self.paths.push(Path {
                ray: Ray {
                    reach: if roughness < DIFFUSED { f32::INFINITY } else { self.reach(arrival) },
                    ..ray(look, is_beyond)
                },
                after: 0,
                kind: Kind::Scattered,
                least_weight: if path.kind == Kind::Scattered {
                    path.least_weight
                } else {
                    1.5 * next.weight.max_element()
                },
                density,
                roughness: roughness.max(path.roughness),
                cone: [width, path.cone[1] + 0.2 * roughness * roughness],
                ..next
            });
        }

        // Where normals are bent, the triangle itself says whether the path has come through.
        let (look, stays) =
            (shaded.transmitted, Vec3A::from(shaded.transmitted.direction).dot(arrival.point.face) > 0.0);
        let (mut weight, mut channel) = (weight * Vec3A::from(look.value), path.channel);
        if material.is_volume() && material.source.dispersion > 0.0 && channel.is_none() {
            (weight, channel) =
                (weight * Vec3A::AXES[usize::from(shaded.channel)] * 3.0, Some(shaded.channel));
        }
        if path.steps < REFRACTION && is_inside {
            // Glass can pipe a path along for ever, but it would come out somewhere.
            self.add(path, weight * Vec3A::from(self.stage.lights.typical_radiance()));
        } else if let Some(next) = path.branch(weight, REFRACTION, 3) {
            let absorption = match (material.is_volume() && !stays, arrival.hit.is_front) {
                (true, true) => material.absorption.into(),
                (true, false) => Vec3A::ZERO,
                (false, _) => path.absorption,
            };
            let kind = if path.kind == Kind::Sight { Kind::Refracted } else { path.kind };
            self.paths.push(Path {
                ray: ray(look, !stays),
                after: 0,
                kind,
                absorption,
                channel,
                cone: [width, path.cone[1]],
                ..next
            });
        }
    }

    /// Ends some of `paths`, which have met nothing.
    fn escape(&mut self, paths: &[Path], batch: &[usize]) {
        let (Stage { lights, backdrop, sight, .. }, path) =
            (self.stage, |lane: usize| &paths[batch[lane.min(batch.len() - 1)]]);
        let is_seen = |lane| path(lane).kind == Kind::Refracted;
        let Some(sky) = &lights.sky else {
            for lane in 0..batch.len() {
                match is_seen(lane) {
                    true => self.samples[usize::from(path(lane).slot)].through += path(lane).weight,
                    false => self.add(path(lane), path(lane).weight * lights.ambient),
                }
            }
            return;
        };
        let backdrop = backdrop.filter(|_| (0..batch.len()).any(is_seen));
        let found: [_; LANES] = dispatch!(vector_level(), simd => {
            let direction = Vec3::collect(simd, |lane| path(lane).ray.direction.into());
            let first = Vec3::collect(simd, |lane| self.samples[usize::from(path(lane).slot)].direction.into());
            let (local, background) = (sky.to_local * direction, background_share(direction.dot(first)));
            let light = sky.filtered.panorama.sample(local, 0.0);
            let shown = if let Some(backdrop) = backdrop { backdrop.sample(local, sight.pixel_angle()) * backdrop.scale } else { light };
            std::array::from_fn(|lane| (light.lane(lane), shown.lane(lane), background[lane]))
        });
        for (lane, (light, shown, background)) in found.into_iter().enumerate().take(batch.len()) {
            let path = path(lane);
            let radiance = match (is_seen(lane), backdrop) {
                (false, _) => {
                    light
                        * sky.scale()
                        * share(path.density, sky.filtered.directions().density(light.dot(LUMINANCE)))
                }
                (true, Some(_)) => shown,
                (true, None) => {
                    self.samples[usize::from(path.slot)].through += path.weight * background;
                    light * sky.scale() * (1.0 - background)
                }
            };
            self.add(path, path.weight * Vec3A::from(radiance));
        }
    }

    #[inline]
    fn add(&mut self, path: &Path, light: Vec3A) {
        let is_direct =
            path.steps > u8::MAX - SCATTERING || (path.steps == u8::MAX - SCATTERING && path.roughness < 0.1);
        let excess = light.max_element() * self.stage.film.exposure / BRIGHTEST_BOUNCE;
        if light.is_finite() {
            self.samples[usize::from(path.slot)].light +=
                if is_direct || excess < 1.0 { light } else { light / excess };
        }
    }
}

impl World<'_> {
    /// Whether `hit` is more than a surface that the eye looks through.
    fn stops(&self, path: &Path, hit: &Hit) -> bool {
        let (instance, material) =
            (&self.instances[hit.instance as usize], self.instances[hit.instance as usize].surface.material);
        let is_shown = hit.is_front || material.double_sided;
        match path.kind {
            Kind::Sight => is_shown && instance.is_seen,
            Kind::Refracted => is_shown || material.is_volume(),
            Kind::Scattered => true,
        }
    }
}
