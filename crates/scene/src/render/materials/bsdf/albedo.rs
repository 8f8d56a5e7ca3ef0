//! How much of an even light each lobe reflects. That lights a surface from a filtered environment (Karis, 2013),
//! and keeps its energy right.

use std::sync::LazyLock;

use rastrum_math::lanes::{LANES, dispatch, lane_numbers};
use rastrum_raster::prelude::*;
use rastrum_raster::{AddressMode, DataTexture};

use super::Bsdf;
use super::microfacet::{Lobe, on_sphere, schlick, sheen};
use crate::render::vector_level;

/// The rows and columns of the table.
const SIDE: usize = 2 * LANES;
/// The samples of each entry lie on a Fibonacci lattice.
const LATTICE: [u32; 2] = [144, 89];

/// By the root of the cosine and by roughness: what a perfect GGX reflector reflects, the part of that which is
/// weighted by Schlick's term, and what white fibres reflect.
static TABLE: LazyLock<Vec<Vec3>> = LazyLock::new(|| {
    let run = |first| dispatch!(vector_level(), simd => integrate(simd, first));
    (0..SIDE * SIDE).step_by(LANES).flat_map(run).collect()
});

/// The table's entries from `first` on.
#[inline(always)]
fn integrate<S: Simd>(simd: S, first: usize) -> [Vec3; LANES] {
    let (count, last) = (LATTICE[0], (SIDE - 1) as f32);
    let root = (lane_numbers(simd) + (first % SIDE) as u32).to_float::<F32s<S>>() / last;
    let view = on_sphere(F32s::splat(simd, 0.0), (root * root).max(1e-3));
    let lobe = Lobe::new(Vec3s::splat(simd, Vec3::Z), view, F32s::splat(simd, (first / SIDE) as f32 / last));
    let mut sum = Vec3s::splat(simd, Vec3::ZERO);
    for nth in 0..count {
        let random =
            Vec2s::splat(simd, (uvec2(nth * LATTICE[1] % count, nth).as_vec2() + 0.5) / count as f32);
        let half = lobe.visible_normal(view, random);
        let facets = lobe.facets(view, (-view).reflect(half), half, 0.0);
        let (reflected, even) = (facets.value() / facets.density(), on_sphere(random.x, random.y));
        let fibres = sheen(lobe.roughness, lobe.facing, even.z, (even + view).normalize().z) * 2.0;
        sum += Vec3s::new(reflected, reflected * schlick(view.dot(half)), fibres);
    }
    std::array::from_fn(|lane| sum.lane(lane) / count as f32)
}

#[inline(always)]
pub(super) fn look_up<S: Simd>(facing: F32s<S>, roughness: F32s<S>) -> Vec3s<S> {
    const SAMPLER: Sampler = Sampler::BILINEAR.with_address_mode(AddressMode::ClampToEdge);
    let table =
        DataTexture::new(&TABLE, UVec2::splat(SIDE as u32), Format::Rgb32Float).expect("it is square");
    separately!(facing.token(), {
        let place = Vec2s::new(facing.sqrt(), roughness) * (SIDE - 1) as f32 + 0.5;
        table.sample(&SAMPLER, place / SIDE as f32).truncate()
    })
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
            let Vec3s { x: whole, y: grazing, .. } = look_up(self.lobe.facing, self.lobe.roughness);
            let ([head_on, edge_on], [first, last]) = (self.fresnel, self.dielectric);
            let boost = (head_on.lerp(edge_on, MEAN_SCHLICK) * (whole - 1.0) + 1.0).recip();
            let dielectric = first.mul_add(whole - grazing, last * grazing)
                / first.lerp(last, MEAN_SCHLICK).mul_add(whole - 1.0, 1.0);
            let coat_boost = match &self.coat {
                Some(coat) => look_up(coat.lobe.facing, coat.lobe.roughness).x.recip(),
                None => whole,
            };
            let specular = head_on.mul_add(whole - grazing, edge_on * grazing) * boost;
            Albedo { specular, boost, coat_boost, beneath: (1.0 - dielectric).max(0.0) }
        })
    }
}
