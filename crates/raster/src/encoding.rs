//! Between a shader's floats and the words that targets and textures store.

use rastrum_math::inlined;
use rastrum_math::lanes::{
    Bytes, ExtractToken, F32s, I32s, Simd, SimdBase, SimdFloat, SimdInt, U32s, Vec3s, Vec4s,
};
use rastrum_math::separately;

use crate::{ColorSpace, Format};

/// How a tile holds a colour. Bytes are always in the order red, green, blue, alpha.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Encoding {
    Bytes(ColorSpace),
    Float,
    Floats,
    Integer,
}

impl Encoding {
    pub fn of(format: Format) -> Self {
        match format {
            Format::Rgba8Unorm | Format::Xrgb8Unorm => Self::Bytes(ColorSpace::Unorm),
            Format::Rgba8Srgb | Format::Xrgb8Srgb => Self::Bytes(ColorSpace::Srgb),
            Format::R32Float => Self::Float,
            Format::Rgba32Float => Self::Floats,
            Format::R32Uint => Self::Integer,
        }
    }

    /// How many of the four words that [`Self::encode`] gives are kept.
    #[inline(always)]
    pub fn words(self) -> usize {
        if self == Self::Floats { 4 } else { 1 }
    }

    #[inline(always)]
    pub fn encode<S: Simd>(self, color: Vec4s<S>) -> [U32s<S>; 4] {
        match self {
            Self::Bytes(space) => [pack(color, space); 4],
            _ => [color.x.bitcast(), color.y.bitcast(), color.z.bitcast(), color.w.bitcast()],
        }
    }

    #[inline(always)]
    pub fn decode<S: Simd>(self, [x, y, z, w]: [U32s<S>; 4]) -> Vec4s<S> {
        let zero = F32s::splat(x.token(), 0.0);
        match self {
            Self::Bytes(space) => unpack(x, space),
            Self::Floats => Vec4s::new(x.bitcast(), y.bitcast(), z.bitcast(), w.bitcast()),
            Self::Float | Self::Integer => Vec3s::new(x.bitcast(), zero, zero).extend(1.0),
        }
    }
}

/// Clamps, encodes and rounds a colour to four bytes.
#[inline(always)]
pub(crate) fn pack<S: Simd>(color: Vec4s<S>, space: ColorSpace) -> U32s<S> {
    separately!(color.x.token(), {
        let color = color.saturate();
        let rgb =
            if space == ColorSpace::Srgb { color.truncate().linear_to_srgb() } else { color.truncate() };
        // Adding 2^23 rounds to a whole number, and leaves it in the float's lowest byte.
        let byte = inlined!(|channel: F32s<S>| channel.mul_add(255.0, 8_388_608.0).bitcast::<U32s<S>>());
        (byte(rgb.x) & 0xff) | (byte(rgb.y) << 8) | (byte(rgb.z) << 16) | (byte(color.w) << 24)
    })
}

/// The colour in four bytes, in linear light if they are sRGB.
#[inline(always)]
pub(crate) fn unpack<S: Simd>(word: U32s<S>, space: ColorSpace) -> Vec4s<S> {
    separately!(word.token(), {
        let channel =
            inlined!(|shift: u32| ((word >> shift) & 0xff).bitcast::<I32s<S>>().to_float::<F32s<S>>()
                * (1.0 / 255.0));
        let rgb = Vec3s::new(channel(0), channel(8), channel(16));
        if space == ColorSpace::Srgb { rgb.srgb_to_linear() } else { rgb }.extend(channel(24))
    })
}
