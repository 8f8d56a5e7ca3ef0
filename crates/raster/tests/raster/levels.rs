//! Textures whose mip levels the caller supplies.

use rastrum_raster::Error;
use rastrum_raster::prelude::*;

use crate::probe::*;

#[test]
fn supplied_levels_are_read_as_they_are_in_every_format_and_the_last_goes_on() {
    let colors = [vec4(1.0, 0.0, 0.0, 1.0), vec4(0.0, 1.0, 0.0, 1.0), vec4(1.0, 1.0, 0.0, 1.0)];
    let formats =
        [Format::Rgba8Srgb, Format::Xrgb8Unorm, Format::Rg32Float, Format::Rgb32Float, Format::Rgb9e5Ufloat];
    for (format, mut rasterizer) in formats.into_iter().zip(std::iter::repeat_with(rasterizers).flatten()) {
        let levels =
            [0, 1, 2].map(|level| format.encode(&vec![colors[level]; (37 >> level) * (18 >> level)]));
        let texture = Texture::from_levels(uvec2(37, 18), format, &levels).unwrap();
        let inputs = [0.0, 1.0, 1.25, 2.0, 9.0].map(|level| vec4(0.99, 0.0, level, 0.0));
        let expected = [colors[0], colors[1], colors[1].lerp(colors[2], 0.25), colors[2], colors[2]];
        let found = sample_at(&mut rasterizer, Show::Level(&texture, Sampler::TRILINEAR), &inputs);
        assert!(
            found.iter().zip(expected).all(|(found, expected)| found.abs_diff_eq(expected, 1e-4)),
            "{format:?}: {found:?}"
        );
    }
}

#[test]
fn levels_that_do_not_fit_are_refused() {
    let refusal =
        |levels: &[&[f32]]| Texture::from_levels(uvec2(2, 1), Format::R32Float, levels).unwrap_err();
    assert_eq!(refusal(&[]), Error::Levels { found: 0, most: 2 });
    assert_eq!(refusal(&[&[0.0; 2], &[0.0], &[0.0]]), Error::Levels { found: 3, most: 2 });
    assert_eq!(refusal(&[&[0.0; 2], &[]]), Error::BufferTooShort { needed: 4, found: 0 });
}

#[test]
fn a_float_mipmap_keeps_the_energy_of_one_bright_texel() {
    let mut texels = vec![Vec4::ZERO; 32 * 32];
    texels[77] = vec4(51_200.0, 1024.0, 0.0, 1.0);
    for format in [Format::Rgba32Float, Format::Rgb9e5Ufloat] {
        let texture = Texture::new(uvec2(32, 32), format, &format.encode(&texels)).unwrap();
        let found = sample_at(
            &mut Rasterizer::new(),
            Show::Level(&texture, Sampler::TRILINEAR),
            &[vec4(0.3, 0.8, 5.0, 0.0)],
        );
        assert!(found[0].truncate().abs_diff_eq(vec3(50.0, 1.0, 0.0), 1e-3), "{format:?}: {found:?}");
    }
}
