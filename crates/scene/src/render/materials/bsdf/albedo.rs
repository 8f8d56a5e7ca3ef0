//! How much of an even light each lobe reflects. That lights a surface from a filtered environment (Karis, 2013),
//! and keeps its energy right.

use std::sync::LazyLock;

use rastrum_math::lanes::{LANES, dispatch, gather_words, lane_numbers};
use rastrum_raster::prelude::*;

use super::Bsdf;
use super::microfacet::{Lobe, on_sphere, schlick, sheen};
use crate::render::vector_level;

/// The rows and columns of the table.
const SIDE: usize = 2 * LANES;
/// The samples of each entry lie on a Fibonacci lattice.
const LATTICE: [u32; 2] = [144, 89];

/// What a perfect GGX reflector reflects, and the part of that which is weighted by Schlick's term.
static MICROFACETS: LazyLock<Table> = LazyLock::new(|| Table::new(false));
/// What white fibres reflect, which their fitted masking lets exceed 1.
pub(super) static FIBRES: LazyLock<Table> = LazyLock::new(|| Table::new(true));

/// Two numbers, by the root of the cosine and by roughness. Each cell has those of its four corners, in 16 bits each,
/// so that one load serves a lane.
pub(super) struct Table(Vec<[u32; 4]>);

/// What the greatest of those bits stand for.
const RANGE: f32 = 8.0;

impl Table {
    fn new(is_fibres: bool) -> Self {
        let run = |first| dispatch!(vector_level(), simd => integrate(simd, first, is_fibres));
        let packed = |pair: Vec2| {
            (pair * (65535.0 / RANGE)).round().min(Vec2::splat(65535.0)).as_uvec2().dot(uvec2(1, 1 << 16))
        };
        let corners: Vec<u32> = (0..SIDE * SIDE).step_by(LANES).flat_map(run).map(packed).collect();
        Self(corners.windows(SIDE + 2).map(|from| [from[0], from[1], from[SIDE], from[SIDE + 1]]).collect())
    }

    #[inline(always)]
    pub fn at<S: Simd>(&self, facing: F32s<S>, roughness: F32s<S>) -> Vec2s<S> {
        separately!(facing.token(), {
            let place = Vec2s::new(facing.sqrt(), roughness).saturate() * (SIDE as f32 - 1.001);
            let Vec2s { x, y } = place.floor();
            let [a, b, c, d] = gather_words(&self.0, y.mul_add(SIDE as f32, x).to_int::<I32s<S>>().bitcast());
            let pair = inlined!(|word: U32s<S>| {
                Vec2s::new(
                    (word & 0xffff).bitcast::<I32s<S>>().to_float(),
                    (word >> 16).bitcast::<I32s<S>>().to_float(),
                )
            });
            pair(a).lerp(pair(b), place.x - x).lerp(pair(c).lerp(pair(d), place.x - x), place.y - y)
                * (RANGE / 65535.0)
        })
    }
}

/// A table's corners from `first` on.
#[inline(always)]
fn integrate<S: Simd>(simd: S, first: usize, is_fibres: bool) -> [Vec2; LANES] {
    let (count, last) = (LATTICE[0], (SIDE - 1) as f32);
    let root = (lane_numbers(simd) + (first % SIDE) as u32).to_float::<F32s<S>>() / last;
    let view = on_sphere(F32s::splat(simd, 0.0), (root * root).max(1e-3));
    let lobe = Lobe::new(Vec3s::splat(simd, Vec3::Z), view, F32s::splat(simd, (first / SIDE) as f32 / last));
    let mut sum = Vec2s::splat(simd, Vec2::ZERO);
    for nth in 0..count {
        let random =
            Vec2s::splat(simd, (uvec2(nth * LATTICE[1] % count, nth).as_vec2() + 0.5) / count as f32);
        if is_fibres {
            // Denser towards the horizon, where their light comes from.
            let light = on_sphere(random.x * 0.5, random.y * random.y);
            sum.x +=
                sheen(lobe.roughness, lobe.facing, light.z, (light + view).normalize().z) * random.y * 4.0;
        } else {
            let half = lobe.visible_normal(view, random);
            let facets = lobe.facets(view, (-view).reflect(half), half, 0.0);
            sum += Vec2s::new(F32s::splat(simd, 1.0), schlick(view.dot(half)))
                * (facets.value() / facets.density());
        }
    }
    std::array::from_fn(|lane| sum.lane(lane) / count as f32)
}

#[derive(Clone, Copy)]
pub(in crate::render) struct Albedo<S: Simd> {
    /// What the main lobe reflects.
    pub specular: Vec3s<S>,
    /// By how much further bounces between its facets multiply the first (Fdez-Agüera, 2019).
    pub(super) boost: Vec3s<S>,
    /// The same for the coat.
    pub(super) coat_boost: F32s<S>,
    /// The fraction that goes on to the matte layer or the glass.
    pub beneath: F32s<S>,
}

impl<S: Simd> Bsdf<S> {
    #[inline(always)]
    pub fn albedo(&self) -> Albedo<S> {
        /// The mean of Schlick's term over the hemisphere.
        const MEAN_SCHLICK: f32 = 1.0 / 21.0;
        separately!(self.occlusion.token(), {
            let Vec2s { x: whole, y: grazing } = MICROFACETS.at(self.lobe.facing, self.lobe.mean_roughness());
            let ([head_on, edge_on], [first, last]) = (self.fresnel, self.dielectric);
            let (once, mean) =
                (head_on.mul_add(whole - grazing, edge_on * grazing), head_on.lerp(edge_on, MEAN_SCHLICK));
            let (dielectric_once, dielectric_mean) =
                (first.mul_add(whole - grazing, last * grazing), first.lerp(last, MEAN_SCHLICK));
            let dielectric = dielectric_once / dielectric_mean.mul_add(whole - 1.0, 1.0);
            // Further bounces stay within the metal or within the dielectric, so each share has its own boost.
            let (metallic, rest) = (self.metallic.max(1e-4), 1.0 - self.metallic);
            let metal_mean = ((mean - dielectric_mean * rest) / metallic).saturate();
            let metal_once = (once - dielectric_once * rest).max(0.0);
            let specular = (metal_once / (metal_mean * (whole - 1.0) + 1.0))
                + (once - metal_once) * dielectric_mean.mul_add(whole - 1.0, 1.0).recip();
            let boost = specular / once.max(1e-6);
            let coat_boost = match &self.coat {
                Some(coat) => MICROFACETS.at(coat.lobe.facing, coat.lobe.roughness).x.recip(),
                None => whole,
            };
            Albedo { specular, boost, coat_boost, beneath: (1.0 - dielectric).max(0.0) }
        })
    }
}
