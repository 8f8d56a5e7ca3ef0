//! Anisotropic filtering against the exact mean over each pixel's footprint.

use std::f32::consts::TAU;

use rastrum_raster::math::glam::Mat2;
use rastrum_raster::prelude::*;

use crate::probe::*;

const SIDE: u32 = 256;

/// Stripes along v, which are finer than the footprints are long, and broader ones across them.
fn waves(texel: Vec2) -> f32 {
    0.5 + 0.25 * (TAU * texel.x / 16.0).sin() + 0.25 * (TAU * texel.y / 8.0).sin()
}

/// The root mean square error of a picture in which a step of one pixel is `to_texels`.
fn error(rasterizer: &mut Rasterizer, texture: &Texture, sampler: Sampler, to_texels: Mat2) -> f32 {
    let size = uvec2(24, 24);
    let vertices =
        cover_all(|corner| Vec4::from((to_texels * (corner * size.as_vec2()) / SIDE as f32, Vec2::ZERO)));
    let found = floats(
        rasterizer,
        size,
        Draw::new(showing(Show::Texture(texture, sampler)), &vertices).state(strip()),
    );
    let squares = pixels(size).zip(found).map(|(pixel, found)| {
        let points = pixels(uvec2(32, 32)).map(|point| pixel.as_vec2() + (point.as_vec2() + 0.5) / 32.0);
        (found.x - points.map(|point| waves(to_texels * point)).sum::<f32>() / 1024.0).powi(2)
    });
    (squares.sum::<f32>() / size.element_product() as f32).sqrt()
}

#[test]
fn a_slanted_texture_keeps_the_detail_across_its_footprint() {
    let texels: Vec<f32> = pixels(UVec2::splat(SIDE)).map(|texel| waves(texel.as_vec2() + 0.5)).collect();
    let texture = Texture::new(UVec2::splat(SIDE), Format::R32Float, &texels).unwrap();
    for mut rasterizer in rasterizers() {
        // The long axis lies along the screen's y, and then along its diagonal.
        for turn in [0.0, 0.8] {
            let to_texels = Mat2::from_diagonal(vec2(1.0, 16.0)) * Mat2::from_angle(turn);
            let [plain, four, sixteen] = [1, 4, 16].map(|samples| {
                error(&mut rasterizer, &texture, Sampler::TRILINEAR.with_anisotropy(samples), to_texels)
            });
            assert!(
                sixteen < 0.015 && sixteen < four && four < 0.06 && plain > 0.12,
                "{turn}: {plain} {four} {sixteen}"
            );
        }
        let round = Mat2::from_angle(0.3) * 3.0;
        let [plain, sixteen] = [1, 16].map(|samples| {
            error(&mut rasterizer, &texture, Sampler::TRILINEAR.with_anisotropy(samples), round)
        });
        assert!((plain - sixteen).abs() < 1e-3, "{plain} {sixteen}");
    }
}
