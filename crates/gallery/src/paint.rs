//! The colours and textures that the demos share.

use std::f32::consts::{PI, TAU};

use rastrum_math::{UVec2, Vec3, Vec4, srgb_to_linear, vec2};
use rastrum_scene::{Image, Material, Scene};

/// The background of every demo, as `0xRRGGBB`.
pub const BACKGROUND: u32 = 0x33404d;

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

/// The size of the texture that [`tile`] paints.
pub const TILES: UVec2 = UVec2::splat(256);

/// A texel of glazed tiles, four by four, each with a round inlay.
pub fn tile(x: u32, y: u32) -> [u8; 4] {
    let (column, row) = (x as usize / 64, y as usize / 64);
    let from_middle = vec2((x % 64) as f32, (y % 64) as f32) - 31.5;
    let (glaze, cream) = (srgb(PALETTE[(column + 2 * row) % PALETTE.len()]), srgb(0xfaf3e3));
    let inlay = (3.5 - (from_middle.length() - 15.0).abs()).clamp(0.0, 1.0);
    let grout = (from_middle.abs().max_element() - 29.0).clamp(0.0, 1.0);
    texel(glaze.lerp(cream, inlay.max(grout)))
}

/// A material of those tiles, with its image added to `scene`.
pub fn tiled(scene: &mut Scene) -> Material {
    let image = scene.add_image(Image::from_fn("tiles", TILES, tile));
    Material { base_color_map: Some(image.into()), ..Material::default() }
}

/// Hills and valleys from about -1 to 1: ever finer and fainter waves, each bent by the one before.
pub fn hills(mut place: Vec3) -> f32 {
    let (mut height, mut strength) = (0.0, 0.6);
    for _ in 0..5 {
        let waves = place.map(f32::sin);
        height += strength * (waves.x * waves.y + waves.y * waves.z + waves.z * waves.x);
        place = 1.9 * Vec3::new(0.8 * place.y + 0.6 * place.z, 0.8 * place.z - 0.6 * place.y, place.x)
            + 0.5 * waves
            + 1.3;
        strength *= 0.5;
    }
    height
}

/// The colour at `height` among `stops`, which are rising heights with their colours as `0xRRGGBB`.
pub fn gradient(stops: &[(f32, u32)], height: f32) -> Vec3 {
    stops.windows(2).fold(srgb(stops[0].1), |color, pair| {
        color.lerp(srgb(pair[1].1), ((height - pair[0].0) / (pair[1].0 - pair[0].0)).clamp(0.0, 1.0))
    })
}

/// The colours of an island, from the sea bed to the snow.
pub const LAND: &[(f32, u32)] = &[
    (-0.6, 0x164a8c),
    (-0.12, 0x2283c4),
    (-0.01, 0x5fd0dc),
    (0.01, 0xeedfa8),
    (0.1, 0x6dbb58),
    (0.4, 0x35803f),
    (0.65, 0x8a7a66),
    (0.85, 0xffffff),
];

/// The map of an invented planet. Arrows along the equator point the way that u runs.
pub fn planet() -> Image {
    let size = UVec2::new(768, 384);
    Image::from_fn("planet", size, |x, y| {
        let (around, down) = (TAU * x as f32 / size.x as f32, PI * y as f32 / size.y as f32);
        let place = Vec3::new(down.sin() * around.sin(), down.cos(), down.sin() * around.cos());
        let ground = gradient(LAND, hills(2.4 * place + 0.7) + 0.02 + 1.2 * place.y.powi(40));
        let from_equator = (y as f32 + 0.5 - size.y as f32 / 2.0).abs();
        let arrow = (2.5 - ((x % 48) as f32 - 30.0 + from_equator).abs()).min(9.0 - from_equator);
        texel(ground.lerp(Vec3::ONE, arrow.clamp(0.0, 1.0)))
    })
}
