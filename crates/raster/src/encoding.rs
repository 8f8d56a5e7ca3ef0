//! Between a shader's floats and the words that targets and textures store.

use rastrum_math::inlined;
use rastrum_math::lanes::{
    Bytes, ExtractToken, F32s, I32s, LaneMath, Simd, SimdBase, SimdFloat, SimdInt, U32s, Vec3s, Vec4s,
};
use rastrum_math::separately;

use crate::{ColorSpace, Format};

/// How a tile holds a colour. Bytes are always in the order red, green, blue, alpha.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Encoding {
    Bytes(ColorSpace),
    /// This many channels, a word each.
    Floats(u8),
    SharedExponent,
    Integer,
}

impl Encoding {
    pub const fn of(format: Format) -> Self {
        match format {
            Format::Rgba8Unorm | Format::Xrgb8Unorm => Self::Bytes(ColorSpace::Unorm),
            Format::Rgba8Srgb | Format::Xrgb8Srgb => Self::Bytes(ColorSpace::Srgb),
            Format::R32Float => Self::Floats(1),
            Format::Rg32Float => Self::Floats(2),
            Format::Rgb32Float => Self::Floats(3),
            Format::Rgba32Float => Self::Floats(4),
            Format::Rgb9e5Ufloat => Self::SharedExponent,
            Format::R32Uint => Self::Integer,
        }
    }

    /// How many of the four words that [`Self::encode`] gives are kept.
    #[inline(always)]
    pub const fn words(self) -> usize {
        if let Self::Floats(channels) = self { channels as usize } else { 1 }
    }

    #[inline(always)]
    pub fn encode<S: Simd>(self, color: Vec4s<S>) -> [U32s<S>; 4] {
        match self {
            Self::Bytes(space) => [pack(color, space); 4],
            Self::SharedExponent => [pack_shared_exponent(color.truncate()); 4],
            _ => [color.x.bitcast(), color.y.bitcast(), color.z.bitcast(), color.w.bitcast()],
        }
    }

    #[inline(always)]
    pub fn decode<S: Simd>(self, [x, y, z, w]: [U32s<S>; 4]) -> Vec4s<S> {
        let (zero, one) = (F32s::splat(x.token(), 0.0), F32s::splat(x.token(), 1.0));
        let channel = inlined!(|nth: usize, word: U32s<S>, absent| if nth < self.words() {
            word.bitcast()
        } else {
            absent
        });
        match self {
            Self::Bytes(space) => unpack(x, space),
            Self::SharedExponent => {
                let (mantissas, scale) = unpack_shared_exponent(x);
                (mantissas * scale).extend(one)
            }
            _ => Vec4s::new(x.bitcast(), channel(1, y, zero), channel(2, z, zero), channel(3, w, one)),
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

/// RGB9E5, as `EXT_texture_shared_exponent` defines it: a channel is its mantissa times 2^(exponent - 24).
#[inline(always)]
fn pack_shared_exponent<S: Simd>(color: Vec3s<S>) -> U32s<S> {
    separately!(color.x.token(), {
        let color = color.map(inlined!(|channel: F32s<S>| channel.at_least(0.0).min(65_408.0)));
        // Adding half of the ninth bit first carries into the exponent where the mantissa would round up to 512.
        let greatest: U32s<S> = color.max_element().max(1.0 / 65_536.0).bitcast();
        let exponent = ((greatest + (1 << 14)) >> 23) - (127 - 16);
        let scale: F32s<S> = ((127 + 24 - exponent) << 23).bitcast();
        let mantissa =
            inlined!(|channel: F32s<S>| channel.mul_add(scale, 8_388_608.0).bitcast::<U32s<S>>() & 0x1ff);
        mantissa(color.x) | (mantissa(color.y) << 9) | (mantissa(color.z) << 18) | (exponent << 27)
    })
}

/// The three mantissas, and what they are multiplied by.
#[inline(always)]
pub(crate) fn unpack_shared_exponent<S: Simd>(word: U32s<S>) -> (Vec3s<S>, F32s<S>) {
    let mantissa =
        inlined!(|shift: u32| ((word >> shift) & 0x1ff).bitcast::<I32s<S>>().to_float::<F32s<S>>());
    (Vec3s::new(mantissa(0), mantissa(9), mantissa(18)), (((word >> 27) + (127 - 24)) << 23).bitcast())
}

/// Between a tile's byte order and `format`'s, either way. A format without alpha gets `alpha` in its place.
#[inline(always)]
pub(crate) fn swizzled<S: Simd>(words: U32s<S>, format: Format, alpha: u32) -> U32s<S> {
    if format.is_xrgb() {
        ((words & 0xff) << 16) | (words & 0xff00) | ((words >> 16) & 0xff) | alpha
    } else {
        words
    }
}
