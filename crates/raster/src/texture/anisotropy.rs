//! Anisotropic filtering: several trilinear probes along the long axis of a pixel's footprint, in the mip level of
//! its short axis (McCormack and others, "Feline", 1999, with equal weights).

use rastrum_math::lanes::{
    F32s, LaneMath, Level, Row, Select, Simd, SimdBase, SimdFloat, Vec2s, Vec4s, dispatch,
};
use rastrum_math::{UVec2, Vec2, Vec4};

use super::{Lookup, Taps, Texture};
use crate::Sampler;

const MOST_PROBES: usize = 16;

/// The probes of 16 samples.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Probes {
    first: [Row; 2],
    step: [Row; 2],
    level: Row,
    /// How many each sample takes, as floats, and the most of those.
    counts: Row,
    most: usize,
}

/// Room for the probes that go through each step of sampling together.
#[derive(Clone, Debug, Default)]
pub(crate) struct Scratch {
    lookups: [Lookup; MOST_PROBES],
    taps: [Taps; MOST_PROBES],
    colors: [[Row; 4]; MOST_PROBES],
}

impl Probes {
    #[inline(always)]
    pub fn new<S: Simd>(sampler: &Sampler, size: UVec2, [uv, ddx, ddy]: [Vec2s<S>; 3]) -> Self {
        let scale = if sampler.in_texels { Vec2::ONE } else { size.as_vec2() };
        let (u, v) = (Vec2s::new(ddx.x, ddy.x) * scale.x, Vec2s::new(ddx.y, ddy.y) * scale.y);
        // The footprint is an ellipse, whose axes are the eigenvectors of J Jᵀ for the Jacobian J.
        let (uu, uv_product, vv) = (u.dot(u), u.dot(v), v.dot(v));
        let (mean, lean) = ((uu + vv) * 0.5, (uu - vv) * 0.5);
        let spread = Vec2s::new(lean, uv_product).length();
        let axis = lean
            .simd_ge(0.0)
            .select(Vec2s::new(spread + lean, uv_product), Vec2s::new(uv_product, spread - lean));
        let major = (mean + spread).sqrt();
        let clamp = f32::from(sampler.anisotropy_clamp).min(MOST_PROBES as f32);
        let minor = (mean - spread).at_least(1.0).sqrt().max(major / clamp);
        // The slack spares a probe where the footprint is all but round.
        let counts = (major / minor - 0.1).ceil().at_least(1.0).min(clamp);
        let span = counts.simd_gt(1.0).select(axis.normalize() * (major - minor) / scale, Vec2::ZERO);
        let (first, step) = (uv - span * 0.5, span / (counts - 1.0).max(1.0));
        Self {
            first: [Row::of(first.x), Row::of(first.y)],
            step: [Row::of(step.x), Row::of(step.y)],
            level: Row::of(minor.simd_gt(1.0).select(minor.log2(), 0.0)),
            counts: Row::of(counts),
            most: counts.reduce_max() as usize,
        }
    }

    /// Writes a lookup for each probe. A sample that has no more repeats its last.
    #[inline(always)]
    fn place<S: Simd>(&self, simd: S, lookups: &mut [Lookup]) {
        let first = Vec2s::new(self.first[0].f32s(simd), self.first[1].f32s(simd));
        let step = Vec2s::new(self.step[0].f32s(simd), self.step[1].f32s(simd));
        for (nth, lookup) in lookups[..self.most].iter_mut().enumerate() {
            let steps = (self.counts.f32s(simd) - 1.0).min(nth as f32);
            *lookup = Lookup::at_level(step.mul_add(steps, first), self.level.f32s(simd));
        }
    }

    /// The mean of each sample's probes.
    #[inline(always)]
    fn mean<S: Simd>(&self, simd: S, colors: &[[Row; 4]]) -> [Row; 4] {
        let (counts, first) = (self.counts.f32s(simd), Vec4s::from_rows(simd, &colors[0]));
        // Summed as differences from the first, so that a constant texture stays exactly that.
        let mut sum = Vec4s::splat(simd, Vec4::ZERO);
        for (nth, color) in colors[..self.most].iter().enumerate().skip(1) {
            let weight: F32s<S> = counts.simd_gt(nth as f32).select(1.0, 0.0);
            sum = (Vec4s::from_rows(simd, color) - first).mul_add(weight, sum);
        }
        sum.mul_add(counts.recip(), first).rows()
    }
}

impl Texture {
    /// Finds the colours of each of `probes`.
    pub(crate) fn mix_probes(
        &self,
        level: Level,
        sampler: &Sampler,
        mut probes: &[Probes],
        scratch: &mut Scratch,
        colors: &mut [[Row; 4]],
    ) {
        let mut colors = colors.iter_mut();
        while !probes.is_empty() {
            let mut len = 0;
            let fitting = probes.iter().take_while(|group| {
                let fits = len + group.most <= MOST_PROBES;
                len += if fits { group.most } else { 0 };
                fits
            });
            let batch;
            (batch, probes) = probes.split_at(fitting.count());
            let starts = || {
                batch.iter().scan(0, |next, group| Some((std::mem::replace(next, *next + group.most), group)))
            };
            dispatch!(level, simd => for (start, group) in starts() {
                group.place(simd, &mut scratch.lookups[start..]);
            });
            self.find_taps(level, sampler, &scratch.lookups[..len], &mut scratch.taps[..len]);
            self.mix(level, &scratch.taps[..len], &mut scratch.colors[..len]);
            dispatch!(level, simd => for ((start, group), color) in starts().zip(&mut colors) {
                *color = group.mean(simd, &scratch.colors[start..]);
            });
        }
    }
}
