//! The colours and textures that the demos share.

use rastrum_math::{UVec2, Vec3, Vec4, srgb_to_linear, vec2};
use rastrum_scene::{Image, Material};

/// sRGB colours that go together, as `0xRRGGBB`.
pub const PALETTE: [u32; 6] = [0xef5b5b, 0xf7a541, 0xf4e06d, 0x5fc98a, 0x4aa8e8, 0xa97be8];

/// The channels of `0xRRGGBB`, from 0 to 1.
pub fn srgb(hex: u32) -> Vec3 {
    let [_, red, green, blue] = hex.to_be_bytes().map(f32::from);
    Vec3::new(red, green, blue) / 255.0
}

/// `0xRRGGBB` in linear light, as meshes and materials take it.
pub fn linear(hex: u32) -> Vec4 {
    srgb(hex).map(srgb_to_linear).extend(1.0)
}

/// A smooth plastic of one colour.
pub fn plastic(hex: u32) -> Material {
    Material { base_color: linear(hex), roughness: 0.4, ..Material::default() }
}

fn texel(color: Vec3) -> [u8; 4] {
    (color.extend(1.0) * 255.0).round().to_array().map(|channel| channel as u8)
}

/// Glazed tiles, four by four, each with a round inlay.
pub fn tiles() -> Image {
    Image::from_fn("tiles", UVec2::splat(256), |x, y| {
        let (column, row) = (x as usize / 64, y as usize / 64);
        let from_middle = vec2((x % 64) as f32, (y % 64) as f32) - 31.5;
        let (glaze, cream) = (srgb(PALETTE[(column + 2 * row) % PALETTE.len()]), srgb(0xfaf3e3));
        let inlay = (3.5 - (from_middle.length() - 15.0).abs()).clamp(0.0, 1.0);
        let grout = (from_middle.abs().max_element() - 29.0).clamp(0.0, 1.0);
        texel(glaze.lerp(cream, inlay.max(grout)))
    })
}
