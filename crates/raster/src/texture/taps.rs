//! The first half of sampling: which texels are read, and how much each counts.

use rastrum_math::lanes::fearless_simd::u16x32;
use rastrum_math::lanes::{
    Bytes, F32s, I32s, LaneMath, Level, Mask, Row, Simd, SimdBase, SimdFloat, SimdMask, Squares, Vec2s,
    dispatch,
};
use rastrum_math::{UVec2, Vec2, inlined};

use super::Texture;
use super::address::{SUBTEXEL_BITS, locate, wrap};
use super::filter::high_product;
use super::layout::STRIDE;
use crate::picker::Picker;
use crate::{FilterMode, Sampler};

/// What the weights of a sample's texels add up to. They are whole numbers that fit 16 bits, and their sum
/// is exact, so a constant texture filters to that constant.
pub(super) const WHOLE: i32 = 1 << WHOLE_BITS;
const WHOLE_BITS: u32 = 14;

/// What 16 samples ask for.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Lookup {
    uv: [Row; 2],
    /// The mip level, in units of 1 / [`WHOLE`], and not below 0.
    level: Row,
}

impl Lookup {
    #[inline(always)]
    pub fn at_level<S: Simd>(uv: Vec2s<S>, level: F32s<S>) -> Self {
        let level: I32s<S> = (level.at_least(0.0).min(16.0) * WHOLE as f32).to_int();
        Self { uv: [Row::of(uv.x), Row::of(uv.y)], level: Row::of(level) }
    }

    /// In the level of a texture of `size` where a pixel spans one texel, to within 0.004 of a level.
    #[inline(always)]
    pub fn with_derivatives<S: Simd>(sampler: &Sampler, size: UVec2, [uv, ddx, ddy]: [Vec2s<S>; 3]) -> Self {
        let scale = if sampler.in_texels { Vec2::ONE } else { size.as_vec2() };
        let (ddx, ddy) = (ddx * scale, ddy * scale);
        // The level is half the logarithm of the longer one's square. Read as an integer, a float is its own
        // logarithm in straight pieces, and a parabola rounds those off.
        let straight = ddx.dot(ddx).max(ddy.dot(ddy)).bitcast::<I32s<S>>().max(0x3f80_0000) - 0x3f80_0000;
        let piece = (straight >> 12) & 2047;
        Self {
            uv: [Row::of(uv.x), Row::of(uv.y)],
            level: Row::of((straight >> 10) + ((piece * (2048 - piece) * 355) >> 19)),
        }
    }
}

/// The four texels that each of 16 samples reads in one level.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Footprint {
    pub squares: Squares<STRIDE>,
    /// For the left and the right pair: the upper one's weight in the low 16 bits, and the lower one's above.
    pub weights: [Row; 2],
}

/// All that 16 samples read. It holds for any texture of the same size and levels.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Taps {
    pub(super) finer: Footprint,
    pub(super) coarser: Footprint,
    /// Whether `coarser` counts.
    pub(super) is_between: bool,
}

impl Texture {
    /// Finds the taps of each of `lookups`.
    pub(crate) fn find_taps(&self, level: Level, sampler: &Sampler, lookups: &[Lookup], taps: &mut [Taps]) {
        dispatch!(level, simd => {
            let mut find = inlined!(|sampler: &Sampler| for (lookup, taps) in lookups.iter().zip(&mut *taps) {
                self.taps_of(simd, sampler, lookup, taps);
            });
            // The usual sampler is spelled out, so that it is compiled with its choices made.
            if sampler.with_anisotropy(1) == Sampler::TRILINEAR { find(&Sampler::TRILINEAR) } else { find(sampler) }
        });
    }

    #[inline(always)]
    fn taps_of<S: Simd>(&self, simd: S, sampler: &Sampler, lookup: &Lookup, taps: &mut Taps) {
        let uv = wrap(sampler, Vec2s::new(lookup.uv[0].f32s(simd), lookup.uv[1].f32s(simd)), self.size);
        let level = lookup.level.i32s(simd);
        let nearest = match (sampler.mag_filter, sampler.min_filter) {
            (FilterMode::Linear, FilterMode::Linear) => None,
            (FilterMode::Linear, FilterMode::Nearest) => Some(level.simd_gt(0)),
            (FilterMode::Nearest, FilterMode::Linear) => Some(level.simd_eq(0)),
            (FilterMode::Nearest, FilterMode::Nearest) => Some(Mask::splat(simd, true)),
        };
        let level = match sampler.mipmap_filter {
            Some(FilterMode::Linear) => level,
            Some(FilterMode::Nearest) => (level + WHOLE / 2) & -WHOLE,
            None => I32s::splat(simd, 0),
        };
        let last = self.layout.last_level as i32;
        let level = level.min(last * WHOLE);
        let (whole, fraction) = (level >> WHOLE_BITS, level & (WHOLE - 1));
        taps.finer = self.footprint(sampler, uv, nearest, whole, WHOLE - fraction);
        taps.is_between = fraction.simd_ne(0).any_true();
        if taps.is_between {
            taps.coarser = self.footprint(sampler, uv, nearest, (whole + 1).min(last), fraction);
        }
    }

    /// The texels around a wrapped `uv` in `level`, with weights that add up to `weight`.
    #[inline(always)]
    fn footprint<S: Simd>(
        &self,
        sampler: &Sampler,
        uv: Vec2s<S>,
        nearest: Option<Mask<S>>,
        level: I32s<S>,
        weight: I32s<S>,
    ) -> Footprint {
        let (squares, right_fraction, lower_fraction) = Picker::new(level.bitcast()).specialised(
            #[inline(always)]
            |levels| {
                let [width, height] = self.layout.sizes(levels);
                let [x, right_fraction] = locate(sampler.address_mode_u, uv.x, width, nearest);
                let [y, lower_fraction] = locate(sampler.address_mode_v, uv.y, height, nearest);
                (self.layout.squares(levels, x, y), right_fraction, lower_fraction)
            },
        );
        let lower = (weight * lower_fraction) >> SUBTEXEL_BITS;
        let both: u16x32<S> = ((weight - lower) | (lower << 16)).bitcast();
        let fraction = right_fraction << (16 - SUBTEXEL_BITS);
        let right = high_product(both, (fraction | (fraction << 16)).bitcast());
        Footprint {
            squares: Squares::new(squares, self.faces * self.layout.len),
            weights: [Row::of(both - right), Row::of(right)],
        }
    }
}
