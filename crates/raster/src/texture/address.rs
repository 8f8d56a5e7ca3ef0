//! From texture coordinates to texels.

use rastrum_math::lanes::{
    ExtractToken, F32s, I32s, LaneMath, Mask, Select, Simd, SimdBase, SimdFloat, Vec2s,
};
use rastrum_math::{AddressMode, Sampler, UVec2, inlined, separately};

/// Places in a texture are fixed-point numbers, in which a texel is this long.
pub(super) const TEXEL: i32 = 1 << SUBTEXEL_BITS;
pub(super) const SUBTEXEL_BITS: u32 = 12;

/// A coordinate this close below a texel's edge counts as on it, so that rounding cannot choose the texel.
const EDGE_TOLERANCE: i32 = TEXEL / 512;

/// `uv` brought into 0..1 by the address modes.
#[inline(always)]
pub(super) fn wrap<S: Simd>(sampler: &Sampler, uv: Vec2s<S>, size: UVec2) -> Vec2s<S> {
    let uv = if sampler.in_texels { uv / size.as_vec2() } else { uv };
    let along = inlined!(|mode, coordinate: F32s<S>| match mode {
        AddressMode::Repeat => coordinate - coordinate.floor(),
        AddressMode::MirrorRepeat => (coordinate * 0.5).round_ties_even().mul_add(-2.0, coordinate).abs(),
        AddressMode::ClampToEdge => coordinate.saturate(),
    });
    Vec2s::new(along(sampler.address_mode_u, uv.x), along(sampler.address_mode_v, uv.y))
}

/// The first of the two texels around a wrapped coordinate, and the weight of the second out of [`TEXEL`].
///
/// `length` is in those same units. Texels count from 1; 0 and the one after the last are the border.
/// The lanes that `nearest` holds get the nearest texel alone.
#[inline(always)]
pub(super) fn locate<S: Simd>(
    mode: AddressMode,
    wrapped: F32s<S>,
    length: F32s<S>,
    nearest: Option<Mask<S>>,
) -> [I32s<S>; 2] {
    separately!(wrapped.token(), {
        let mut position: I32s<S> = wrapped.mul_add(length, TEXEL as f32 / 2.0 + 0.5).to_int();
        if let Some(nearest) = nearest {
            position = nearest.select((position + (TEXEL / 2 + EDGE_TOLERANCE)) & -TEXEL, position);
        }
        let length: I32s<S> = length.to_int();
        if mode != AddressMode::Repeat {
            position = position.max(TEXEL).min(length);
        } else if nearest.is_some() {
            position = position.simd_ge(length + TEXEL).select(position - length, position);
        }
        [position >> SUBTEXEL_BITS, position & (TEXEL - 1)]
    })
}
