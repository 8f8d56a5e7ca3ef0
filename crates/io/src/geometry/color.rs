//! Vertex colours: sRGB in files, and linear in meshes.

use rastrum_math::{Vec4, linear_to_srgb, srgb_byte_to_linear, srgb_to_linear};

use crate::parallel::{blocks_mut, map_blocks};

/// Turns sRGB `colors` into linear ones. They run to `full`, or else to the first of 1, 255 and 65535 that holds them.
pub(crate) fn decode(colors: &mut [Vec4], full: Option<f32>) {
    let greatest = colors.iter().fold(Vec4::ZERO, |greatest, &color| color.max(greatest));
    // Rounding may leave a colour a little above 1.
    let full_for = |greatest: f32| {
        full.or([1.0, 255.0].into_iter().find(|full| greatest < 2.0 * full)).unwrap_or(65535.0)
    };
    let (full, full_alpha) = (full_for(greatest.truncate().max_element()), full_for(greatest.w));
    let linear = |value: f32| {
        let byte = value as u8;
        if full == 255.0 && f32::from(byte) == value {
            srgb_byte_to_linear(byte)
        } else {
            srgb_to_linear(unit(value / full))
        }
    };
    map_blocks(blocks_mut(colors), |(_, block)| {
        for color in block {
            // Alpha that is zero throughout was of no use to the exporter.
            let alpha = if greatest.w > 0.0 { unit(color.w / full_alpha) } else { 1.0 };
            *color = color.truncate().map(linear).extend(alpha);
        }
    });
}

/// A linear `color` as sRGB in 0..1.
pub(crate) fn encode(color: Vec4) -> Vec4 {
    color.truncate().map(|value| linear_to_srgb(unit(value))).extend(unit(color.w))
}

/// `value` within 0..1, and 0 for NaN.
pub(crate) fn unit(value: f32) -> f32 {
    if value > 0.0 { value.min(1.0) } else { 0.0 }
}
