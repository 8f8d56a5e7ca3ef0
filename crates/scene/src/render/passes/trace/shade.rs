//! Shades up to 16 hits on one material, and chooses where their paths look next.

use rastrum_math::Affine2;
use rastrum_math::glam::Vec3A;
use rastrum_math::lanes::Gather;
use rastrum_raster::prelude::*;

use super::path::{Kind, Path};
use super::random::pair;
use crate::render::lighting::{Lights, SHADOWS, choose};
use crate::render::materials::{Binding, BoundMaterial, Bsdf, Frame, Maps};
use crate::render::prepare::LUMINANCE;
use crate::render::rays::{Hit, Instance, Point};
use crate::{MapKind, Shading};

/// After a lobe this rough, a path goes straight through glass, as shadow rays do, and finds no sharp reflection. That
/// gives up caustics, which are all noise at so few samples.
pub(super) const DIFFUSED: f32 = 0.35;

/// A path, and what it has met.
pub(super) struct Arrival<'a> {
    pub path: &'a Path,
    pub hit: Hit,
    pub instance: &'a Instance<'a>,
    pub point: Point,
}

/// A direction that a surface takes light from.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Look {
    pub direction: Vec3,
    /// What it multiplies that light by; for a light, with the light itself.
    pub value: Vec3,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Shaded {
    pub alpha: f32,
    pub emitted: Vec3,
    /// What a draft would show.
    pub guide: Vec3,
    /// How much more this sample's two directions would find of that, by chance, if nothing were in their way.
    pub luck: Vec3,
    /// With the BSDF's density there, and the environment's.
    pub sky: (Look, [f32; 2]),
    /// For each group of lights, with the distance of the one that was chosen.
    pub lamps: [(Look, f32); SHADOWS - 1],
    /// With its density, and the roughness of its lobe.
    pub scattered: (Look, [f32; 2]),
    pub transmitted: Look,
    /// The colour that the glass was bent for, if it spreads them.
    pub channel: u8,
}

/// A field of each arrival, in lanes. The last stands in for those that are missing.
macro_rules! lanes {
    ($simd:expr, $arrivals:expr, $Type:ty, |$arrival:pat_param| $field:expr) => {
        <$Type>::collect(
            $simd,
            inlined!(|lane: usize| {
                let $arrival = &$arrivals[lane.min($arrivals.len() - 1)];
                $field.into()
            }),
        )
    };
}

#[inline(always)]
pub(super) fn shade<S: Simd>(simd: S, lights: &Lights, arrivals: &[Arrival], results: &mut [Shaded]) {
    let material = arrivals[0].instance.surface.material;
    let width =
        lanes!(simd, arrivals, f32, |Arrival { path, hit, .. }| path.cone[0] + path.cone[1] * hit.distance);
    let has_uvs = !arrivals[0].instance.surface.mesh.uvs.is_empty();
    let sets = [
        lanes!(simd, arrivals, Vec3, |arrival| arrival.point.uvs[0]),
        lanes!(simd, arrivals, Vec3, |arrival| arrival.point.uvs[1]),
    ];
    let steps = inlined!(|map: &Binding| {
        let step = sets[usize::from(map.second_uvs)].z * width;
        [Vec2s::splat(simd, Vec2::X) * step, Vec2s::splat(simd, Vec2::Y) * step]
    });
    let sample = inlined!(|map: &Binding, texture: &Texture| separately!(simd, {
        let (transform, [across, down]) = (map.transform.unwrap_or_default(), steps(map));
        let (uv, linear) =
            (transform * sets[usize::from(map.second_uvs)].truncate(), Affine2::from_mat2(transform.matrix2));
        texture.sample(&map.sampler.with_anisotropy(1), uv, linear * across, linear * down)
    }));
    let texels = inlined!(|kind| match material.map(kind).filter(|_| has_uvs) {
        Some(map) => sample(map, map.texture),
        None => Vec4s::splat(simd, Vec4::ONE),
    });
    let (texel, factor) = (
        texels(MapKind::BaseColor),
        lanes!(simd, arrivals, Vec4, |arrival| arrival.point.color) * material.base_color,
    );
    let base = match (material.cutoff, material.map(MapKind::BaseColor).zip(material.cutout.as_deref())) {
        (Some(_), Some((map, cutout))) if has_uvs => {
            material.masked(texel, factor, Some((sample(map, &cutout.texture), steps(map))))
        }
        (Some(_), _) => material.masked(texel, factor, None),
        (None, _) => texel * factor,
    };
    let alpha = if material.has_alpha || material.cutoff.is_some() {
        base.w.saturate()
    } else {
        F32s::splat(simd, 1.0)
    };
    for (lane, result) in results.iter_mut().enumerate() {
        *result = Shaded { alpha: alpha[lane], emitted: base.lane(lane).truncate(), ..Shaded::default() };
    }
    if material.shading != Shading::Pbr || !alpha.simd_gt(0.0).any_true() {
        return;
    }
    let frame = frame(simd, arrivals);
    let mut maps = Maps { material, texels, frame: &frame };
    let mut bsdf = Bsdf::new(base.truncate(), &mut maps);
    bsdf.add_layers(&mut maps);
    // An occlusion map stands in for shadows, which are found here.
    bsdf.occlusion = F32s::splat(simd, 1.0);
    let is_diffused = lanes!(simd, arrivals, f32, |arrival| arrival.path.roughness).simd_ge(DIFFUSED);
    bsdf.roughen(is_diffused.select(DIFFUSED, 0.0));
    separately!(simd, look_around(&bsdf, material, lights, arrivals, is_diffused, results));
}

#[inline(always)]
fn frame<S: Simd>(simd: S, arrivals: &[Arrival]) -> Frame<S> {
    let (surface, view) =
        (&arrivals[0].instance.surface, -lanes!(simd, arrivals, Vec3, |arrival| arrival.path.ray.direction));
    let normal = lanes!(simd, arrivals, Vec3, |arrival| arrival.point.normal);
    let side = normal.dot(lanes!(simd, arrivals, Vec3, |arrival| arrival.point.face)).signum();
    Frame {
        // Near its outline, a coarse mesh has normals that face away.
        normal: view.mul_add((normal.dot(view) * -side + 0.02).max(0.0) * side, normal).normalize(),
        tangent: if surface.uses_tangents() {
            Some(lanes!(simd, arrivals, Vec4, |arrival| arrival.point.tangent))
        } else {
            None
        },
        is_tangent_made: surface.is_tangent_made,
        side,
        view,
        scale: F32s::splat(simd, if surface.material.is_layered { surface.scale() } else { 1.0 }),
        least_facing: Some(0.05),
    }
}

#[inline(always)]
fn look_around<S: Simd>(
    bsdf: &Bsdf<S>,
    material: &BoundMaterial,
    lights: &Lights,
    arrivals: &[Arrival],
    is_diffused: Mask<S>,
    results: &mut [Shaded],
) {
    let (simd, albedo) = (is_diffused.token(), bsdf.albedo());
    let (odds, position) =
        (bsdf.odds(&albedo), lanes!(simd, arrivals, Vec3, |arrival| arrival.point.position));
    let (seeds, samples) = (
        lanes!(simd, arrivals, u32, |arrival| arrival.path.seed),
        lanes!(simd, arrivals, u32, |arrival| arrival.path.sample),
    );
    let (choices, mut guide) = (pair(seeds, samples, 0), Vec3s::splat(simd, Vec3::ZERO));
    let (is_seen, mut luck) = (arrivals.iter().any(|arrival| arrival.path.kind == Kind::Sight), guide);
    let (scattered, roughness) = bsdf.sample(&odds, choices.x, pair(seeds, samples, 1));
    let own_density = bsdf.density(&odds, scattered);
    if is_seen {
        guide = lights.shade(bsdf, Some(&albedo), position, None);
    }
    let look = inlined!(|direction: &Vec3s<S>, value: &Vec3s<S>, lane| Look {
        direction: direction.lane(lane),
        value: value.lane(lane)
    });

    if let Some(sky) = &lights.sky {
        let list = sky.filtered.directions();
        let index = (choices.y * list.light.len() as f32).to_int();
        let (direction, light) = (
            sky.to_local.transpose() * Vec3::gather(&list.directions, index),
            Vec4::gather(&list.light, index),
        );
        let value = bsdf.scatter(direction, 0.0, Some(&albedo)) * light.truncate() * (sky.scale() / light.w);
        let density = bsdf.density(&odds, direction);
        for (lane, result) in results.iter_mut().enumerate() {
            result.sky = (look(&direction, &value, lane), [density[lane], light.w[lane]]);
        }
        if is_seen {
            // The matte layer's light is known exactly, so this error can be taken out (Heitz and others, 2018).
            let escaped = sky.filtered.panorama.sample(sky.to_local * scattered, 0.0);
            let weight = inlined!(|direction: Vec3s<S>, own: F32s<S>, other: F32s<S>| {
                bsdf.lobe.normal.dot(direction).max(0.0) * own / own.mul_add(own, other * other)
            });
            let other_density = list.density(escaped.dot(LUMINANCE));
            let found = light.truncate() * weight(direction, light.w, density)
                + escaped * weight(scattered, own_density, other_density);
            luck = (found * sky.scale() - sky.matte(bsdf.lobe.normal))
                * bsdf.diffuse
                * (albedo.beneath * bsdf.beneath_layers());
        }
    }
    for (nth, group) in lights.groups().enumerate() {
        let (chosen, aim) = choose(group, position, pair(seeds, samples, 4).x, pair(seeds, samples, 5));
        let value = bsdf.under(&group[0], chosen.direction, Some(&albedo)) * chosen.radiance;
        for (lane, result) in results.iter_mut().enumerate() {
            result.lamps[nth] = (look(&aim, &value, lane), chosen.distance[lane]);
        }
    }
    if let Some(glass) = &bsdf.glass {
        let (chances, random) = (pair(seeds, samples, 2), pair(seeds, samples, 3));
        let channel = lanes!(simd, arrivals, f32, |arrival| arrival.path.channel.map_or(-1.0, f32::from));
        let channel = channel.simd_lt(0.0).select((chances.y * 3.0).floor(), channel);
        let mut tint = bsdf.base;
        let mut direction = bsdf.through_wall(glass, random);
        if material.is_volume() {
            let indices = material.indices();
            let ior = channel.mul_add(indices.y - indices.x, indices.x);
            let enters = lanes!(simd, arrivals, u32, |arrival| arrival.hit.is_front).simd_ne(0);
            let stays;
            (direction, stays) = bsdf.through_boundary(enters.select(ior.recip(), ior), chances.x, random);
            // Each of its two sides takes half of the tint.
            tint = (stays & !is_diffused).select(Vec3::ONE, tint.sqrt());
        }
        let (direction, weight) = (
            is_diffused.select(-bsdf.view, direction),
            glass.weight * albedo.beneath * bsdf.beneath_layers(),
        );
        guide += bsdf.base * weight * lights.typical_radiance();
        let value = tint * weight;
        for (lane, result) in results.iter_mut().enumerate() {
            (result.transmitted, result.channel) = (look(&direction, &value, lane), channel[lane] as u8);
        }
    }
    let value = bsdf.scatter(scattered, 0.0, Some(&albedo)) / own_density;
    for (lane, result) in results.iter_mut().enumerate() {
        result.scattered = (look(&scattered, &value, lane), [own_density[lane], roughness[lane]]);
        (result.emitted, result.guide, result.luck) =
            (bsdf.emitted.lane(lane), guide.lane(lane), luck.lane(lane));
    }
}

impl Arrival<'_> {
    /// Where a ray starts, on the side that the path came from or on the other.
    #[inline]
    pub fn origin(&self, is_beyond: bool) -> Vec3A {
        let point = &self.point;
        point.position + point.face * if is_beyond { -point.clearance } else { point.clearance + point.lift }
    }

    /// Whether light from `direction` arrives on the far side.
    #[inline]
    pub fn is_beyond(&self, direction: Vec3A) -> bool {
        let factors = self.instance.surface.material.source;
        factors.diffuse_transmission + factors.transmission > 0.0 && direction.dot(self.point.face) < 0.0
    }
}
