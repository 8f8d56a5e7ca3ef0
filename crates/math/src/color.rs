//! The sRGB transfer function of IEC 61966-2-1.

use std::sync::LazyLock;

/// Decodes one sRGB channel in 0..1 to linear light.
pub fn srgb_to_linear(encoded: f32) -> f32 {
    if encoded <= 0.04045 { encoded / 12.92 } else { ((encoded + 0.055) / 1.055).powf(2.4) }
}

/// Decodes one sRGB byte to linear light, from a table.
#[inline]
pub fn srgb_byte_to_linear(byte: u8) -> f32 {
    static TABLE: LazyLock<[f32; 256]> =
        LazyLock::new(|| std::array::from_fn(|byte| srgb_to_linear(byte as f32 / 255.0)));
    TABLE[usize::from(byte)]
}

/// Encodes one channel of linear light in 0..1 as sRGB.
pub fn linear_to_srgb(linear: f32) -> f32 {
    if linear <= 0.003_130_8 { linear * 12.92 } else { 1.055 * linear.powf(1.0 / 2.4) - 0.055 }
}
