//! From the premultiplied colour that blending and resolving need to the straight alpha that files hold.

use rastrum_math::{linear_to_srgb, srgb_byte_to_linear};
use rastrum_raster::{Format, Target};
use rayon::prelude::*;

/// Divides each pixel's colour by its alpha, in the space in which it was multiplied.
pub(super) fn unpremultiply(target: &mut Target, background: [u8; 4]) {
    let is_linear = match target.format() {
        Format::Rgba8Srgb => true,
        Format::Rgba8Unorm => false,
        _ => return,
    };
    let rows: Vec<&mut [u8]> = target.rows_mut().collect();
    rows.into_par_iter().with_min_len(128).for_each(|row| {
        for pixel in row.as_chunks_mut::<4>().0.iter_mut().filter(|pixel| pixel[3] < 255) {
            if pixel[3] <= background[3] {
                // Nothing covers it, and multiplying by a small alpha has cost the colour its precision.
                *pixel = background;
                continue;
            }
            let scale = 255.0 / f32::from(pixel[3]);
            for byte in &mut pixel[..3] {
                let straight = match is_linear {
                    true => 255.0 * linear_to_srgb(srgb_byte_to_linear(*byte) * scale),
                    false => f32::from(*byte) * scale,
                };
                *byte = (straight + 0.5) as u8;
            }
        }
    });
}
