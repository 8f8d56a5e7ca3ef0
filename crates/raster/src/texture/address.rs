//! From texture coordinates to texels.

use rastrum_math::UVec2;
use rastrum_math::lanes::{
    ExtractToken, F32s, I32s, LaneMath, Mask, Select, Simd, SimdBase, SimdFloat, SimdInt, Vec2s,
};
use rastrum_math::separately;

use super::{AddressMode, Sampler};

/// A coordinate this close below a texel's edge counts as on it, so that rounding cannot choose the texel.
const EDGE_TOLERANCE: f32 = 1.0 / 512.0;

impl Sampler {
    /// `uv` brought into 0..1 by the address modes.
    #[inline(always)]
    pub(super) fn fold<S: Simd>(&self, uv: Vec2s<S>, size: UVec2) -> Vec2s<S> {
        let uv = if self.in_texels { uv / size.as_vec2() } else { uv };
        Vec2s::new(self.address_mode_u.fold(uv.x), self.address_mode_v.fold(uv.y))
    }
}

impl AddressMode {
    #[inline(always)]
    fn fold<S: Simd>(self, coordinate: F32s<S>) -> F32s<S> {
        match self {
            Self::Repeat => coordinate - coordinate.floor(),
            Self::MirrorRepeat => (coordinate * 0.5).round_ties_even().mul_add(-2.0, coordinate).abs(),
            Self::ClampToEdge => coordinate.saturate(),
        }
    }

    /// The first of the two texels around a folded coordinate, and the share of the second.
    ///
    /// Texels count from 1; 0 and `length + 1` stand for the ones that repeating brings. The lanes that
    /// `nearest` holds get the nearest texel alone.
    #[inline(always)]
    pub(super) fn locate<S: Simd>(
        self,
        folded: F32s<S>,
        length: F32s<S>,
        nearest: Option<Mask<S>>,
    ) -> (I32s<S>, F32s<S>) {
        separately!(folded.token(), {
            let mut position = folded.mul_add(length, 0.5);
            if let Some(nearest) = nearest {
                position = nearest.select((position + (0.5 + EDGE_TOLERANCE)).floor(), position);
            }
            if self != Self::Repeat {
                position = position.max(1.0).min(length);
            } else if nearest.is_some() {
                position = position.simd_ge(length + 1.0).select(position - length, position);
            }
            let first: I32s<S> = position.to_int();
            (first, position - first.to_float::<F32s<S>>())
        })
    }
}
