//! Target formats, what a pass keeps, and targets as textures.

use rastrum_raster::prelude::*;

use crate::probe::*;

/// A strip over the columns from `left` to `right` of a target of `size`.
fn band(size: UVec2, left: f32, right: f32, depth: f32, color: Vec4) -> [Vertex; 4] {
    [(left, 0), (left, size.y), (right, 0), (right, size.y)]
        .map(|(x, y)| vertex_at(vec2(x, y as f32), size, depth, 1.0, color))
}

#[test]
fn each_format_stores_its_own_layout() {
    let vertices = cover_all(|_| vec4(1.5, 0.5, -0.2, 0.2));
    let expected = [
        (Format::Rgba8Unorm, vec![u32::from_le_bytes([255, 128, 0, 51])]),
        (Format::Rgba8Srgb, vec![u32::from_le_bytes([255, 188, 0, 51])]),
        (Format::Xrgb8Unorm, vec![0x00ff_8000]),
        (Format::Xrgb8Srgb, vec![0x00ff_bc00]),
        (Format::R32Float, vec![1.5_f32.to_bits()]),
        (Format::Rgba32Float, [1.5, 0.5, -0.2, 0.2].map(f32::to_bits).to_vec()),
    ];
    for (format, pixel) in expected {
        let size = uvec2(83, 3);
        let mut drawn = render(
            &mut Rasterizer::new(),
            size,
            format,
            Samples::One,
            &[Draw::new(Probe::default(), &vertices).state(strip())],
        );
        assert_eq!(drawn.words(), pixel.repeat(83 * 3), "{format:?}");
        let mut cleared = Canvas::new(size, format).unwrap();
        Rasterizer::new().render(Pass::new(cleared.target()).clear(vertices[0].color), &[]).unwrap();
        assert_eq!(cleared, drawn);
        // A draw that changes nothing still takes every tile in and out.
        let unseen = Draw::new(Probe::default(), &vertices).state(State { color_write: false, ..strip() });
        Rasterizer::new()
            .render(Pass::new(drawn.target()).keep_color().samples(Samples::Four), &[unseen])
            .unwrap();
        assert_eq!(cleared, drawn);
    }
}

#[test]
fn an_integer_target_keeps_every_bit_and_is_never_averaged() {
    let size = uvec2(20, 20);
    let (vertices, mut canvas) =
        (band(size, 0.0, 10.0, 0.5, Vec4::ONE), Canvas::new(size, Format::R32Uint).unwrap());
    let draw = Draw::new(showing(Show::Primitive), &vertices).state(strip());
    Rasterizer::new()
        .render(Pass::new(canvas.target()).clear_integer(0xffc0_0001).samples(Samples::Four), &[draw])
        .unwrap();
    for (pixel, &id) in pixels(size).zip(canvas.words()) {
        let sample = pixel.as_vec2() + vec2(0.375, 0.125);
        assert_eq!(
            id,
            if pixel.x >= 10 { 0xffc0_0001 } else { 1 + u32::from(2.0 * sample.x + sample.y > 20.0) }
        );
    }
}

#[test]
fn an_edge_resolves_to_premultiplied_colour_in_linear_light() {
    let size = uvec2(2, 1);
    let vertices = band(size, 0.0, 1.5, 0.5, Vec4::ONE);
    let half = |format| {
        render(
            &mut Rasterizer::new(),
            size,
            format,
            Samples::Four,
            &[Draw::new(Probe::default(), &vertices).state(strip())],
        )
        .rgba()[1]
    };
    assert_eq!(half(Format::Rgba8Srgb), [188, 188, 188, 128]);
    assert_eq!(half(Format::Rgba8Unorm), [128; 4]);
}

#[test]
fn a_second_pass_can_keep_the_colour_and_depth_of_the_first() {
    let size = uvec2(150, 70);
    let (near, far) = (band(size, 10.0, 50.0, 0.25, Vec4::X), band(size, 30.0, 100.0, 0.5, Vec4::Y));
    let draws = [&near, &far].map(|vertices| Draw::new(Probe::default(), vertices).state(strip()));
    let [mut color, mut depth] =
        [Format::Rgba8Unorm, Format::R32Float].map(|format| Canvas::new(size, format).unwrap());
    let mut rasterizer = Rasterizer::new();
    rasterizer.render(Pass::new(color.target()).depth(depth.target()), &draws[..1]).unwrap();
    rasterizer
        .render(Pass::new(color.target()).depth(depth.target()).keep_color().keep_depth(), &draws[1..])
        .unwrap();
    for (index, pixel) in pixels(size).enumerate() {
        let expected = match pixel.x {
            10..50 => ([255, 0, 0, 0], 0.25),
            50..100 => ([0, 255, 0, 0], 0.5),
            _ => ([0; 4], 1.0),
        };
        assert_eq!((color.rgba()[index], depth.floats()[index]), expected);
    }
}

#[test]
fn a_finished_picture_is_a_texture() {
    let size = uvec2(31, 17);
    let vertices = cover_all(|corner| corner.extend(0.5).extend(1.0));
    let picture = |show| {
        render(
            &mut Rasterizer::new(),
            size,
            Format::Rgba8Srgb,
            Samples::One,
            &[Draw::new(showing(show), &vertices).state(strip())],
        )
    };
    let first = picture(Show::Color);
    assert_eq!(picture(Show::Texture(&first.to_texture().unwrap(), Sampler::NEAREST)), first);
}

#[test]
fn a_shadow_map_darkens_the_floor_where_geometry_says() {
    let (size, map_size) = (uvec2(96, 96), uvec2(512, 512));
    let parallel = |height| Projection::Orthographic { height, near: 0.0, far: 20.0 };
    // The sun shines down at 45 degrees from +X, and the camera looks straight down on 8 by 8 units.
    let sun = Camera::look_at(dvec3(6.0, 6.0, 0.0), DVec3::ZERO, DVec3::Y, parallel(12.0))
        .to_clip(map_size)
        .as_mat4();
    let camera = Camera::look_at(dvec3(0.0, 9.0, 0.0), DVec3::ZERO, DVec3::NEG_Z, parallel(8.0))
        .to_clip(size)
        .as_mat4();
    let square = |half: f32, y: f32, to_clip: Mat4| {
        [(-half, -half), (-half, half), (half, -half), (half, half)].map(|(x, z)| {
            let in_map = sun.project_point3(vec3(x, y, z)) * vec3(0.5, -0.5, 1.0) + vec3(0.5, 0.5, 0.0);
            Vertex { position: to_clip * vec4(x, y, z, 1.0), color: in_map.extend(0.0) }
        })
    };
    let casters = [square(4.0, 0.0, sun), square(1.0, 2.0, sun)];
    let depth_bias = rastrum_raster::DepthBias { constant: 2.0, slope_scale: 2.0, clamp: 0.0 };
    let draws = casters
        .each_ref()
        .map(|vertices| Draw::new(Probe::default(), vertices).state(State { depth_bias, ..strip() }));
    let mut map = Canvas::new(map_size, Format::R32Float).unwrap();
    Rasterizer::new().render(Pass::depth_only(map.target()), &draws).unwrap();

    let (floor, show) =
        (square(4.0, 0.0, camera), Show::Shadow(map.as_data_texture().unwrap(), Sampler::BILINEAR));
    for (pixel, light) in pixels(size).zip(floats(
        &mut Rasterizer::new(),
        size,
        Draw::new(showing(show), &floor).state(strip()),
    )) {
        let outside = ((pixel.as_vec2() + 0.5) / 12.0 - 4.0 - vec2(-2.0, 0.0)).abs().max_element() - 1.0;
        assert!(outside.abs() < 0.05 || light.x == f32::from(outside > 0.0), "{pixel}: {light}");
    }
}

#[test]
fn a_target_without_alpha_blends_as_if_it_were_opaque_and_can_be_a_texture() {
    use rastrum_raster::{BlendComponent, BlendFactor};
    let under = BlendComponent::sum(BlendFactor::DstAlpha, BlendFactor::OneMinusDstAlpha);
    let state = State { blend: Some(BlendState { color: under, alpha: under }), ..strip() };
    let vertices = cover_all(|_| vec4(1.0, 0.2, 0.0, 0.0));
    let canvas = render(
        &mut Rasterizer::new(),
        UVec2::ONE,
        Format::Xrgb8Unorm,
        Samples::One,
        &[Draw::new(Probe::default(), &vertices).state(state)],
    );
    assert_eq!(canvas.words(), [0x00ff_3300]);
    assert!(
        canvas
            .to_texture()
            .unwrap()
            .sample_one(&Sampler::BILINEAR, Vec2::ZERO)
            .abs_diff_eq(vec4(1.0, 0.2, 0.0, 1.0), 1e-6)
    );
}

#[test]
fn an_integer_target_is_read_back_exactly_and_clamped_at_its_edges() {
    use rastrum_raster::math::lanes::{Level, dispatch};
    let ids = [7, u32::MAX, 0x7fa0_0000, 1];
    let texture = rastrum_raster::DataTexture::new(&ids, uvec2(2, 2), Format::R32Uint).unwrap();
    let found = dispatch!(Level::new(), simd => *texture.load_integer(I32s::from_fn(simd, |lane| lane as i32 % 4 - 1), I32s::from_fn(simd, |lane| lane as i32 / 4)));
    assert_eq!(found[..12], [0, 0, 1, 1, 2, 2, 3, 3, 2, 2, 3, 3].map(|index| ids[index]));
}

#[test]
fn one_shader_fills_targets_of_each_width_and_gives_zeros_to_those_that_it_skips() {
    let (size, color) = (uvec2(83, 66), vec4(0.25, 0.5, 0.75, 2.0));
    let vertices = band(size, 10.0, 70.0, 0.5, color);
    let draws = [Draw::new(Probe::default(), &vertices).state(strip())];
    for mut rasterizer in rasterizers() {
        let formats = [Format::Rg32Float, Format::Rgb32Float, Format::R32Float, Format::R32Uint];
        let [mut two, mut three, mut skipped, mut ids] =
            formats.map(|format| Canvas::new(size, format).unwrap());
        let pass = Pass::new(two.target()).color(three.target()).clear(vec4(7.0, 8.0, 9.0, 0.0));
        let pass = pass.color(skipped.target()).clear(Vec4::ONE).color(ids.target()).clear_integer(9);
        rasterizer.render(pass, &draws).unwrap();
        for (index, pixel) in pixels(size).enumerate() {
            let found =
                (&two.floats()[2 * index..][..2], &three.floats()[3 * index..][..3], skipped.floats()[index]);
            if (10..70).contains(&pixel.x) {
                assert_eq!(found, (&[0.25, 0.5][..], &[2.0, 0.75, 0.5][..], 0.0));
                assert!((1..=2).contains(&ids.words()[index]));
            } else {
                assert_eq!((found, ids.words()[index]), ((&[0.0; 2][..], &[7.0, 8.0, 9.0][..], 1.0), 9));
            }
        }
    }
}

#[test]
fn a_canvas_of_any_format_reads_as_bytes_and_as_floats() {
    let (color, size) = (vec4(1.0, 0.215_860_5, 0.0, 1.0), uvec2(19, 3));
    for (format, green) in [
        (Format::Rgba8Srgb, 128),
        (Format::Xrgb8Srgb, 128),
        (Format::Xrgb8Unorm, 55),
        (Format::Rgba32Float, 128),
        (Format::Rgb9e5Ufloat, 128),
    ] {
        let mut canvas = Canvas::new(size, format).unwrap();
        assert_eq!((canvas.floats()[0], canvas.rgba()[0][0]), (0.0, 0));
        Rasterizer::new().render(Pass::new(canvas.target()).clear(color), &[]).unwrap();
        assert!(
            canvas
                .rgba()
                .iter()
                .all(|pixel| pixel[0] == 255 && pixel[1].abs_diff(green) <= 1 && pixel[2..] == [0, 255])
        );
        assert_eq!((canvas.rgba().len(), canvas.floats().len()), (57, 4 * 57));
        assert!(
            canvas.floats().chunks(4).all(|found| Vec4::from_slice(found).abs_diff_eq(color, 2e-3)),
            "{format:?}"
        );
    }
}

#[test]
fn a_shared_exponent_holds_the_values_of_its_specification() {
    let word =
        |red: u32, green: u32, blue: u32, exponent: u32| red | green << 9 | blue << 18 | exponent << 27;
    let cases = [
        (vec3(1.0, 0.5, 0.25), word(256, 128, 64, 16)),
        (vec3(1.999, 0.0, -3.0), word(256, 0, 0, 17)),
        (vec3(1e9, f32::NAN, 128.0), word(511, 0, 1, 31)),
        (vec3(0.0, 0.0, 2.0_f32.powi(-24)), word(0, 0, 1, 0)),
    ];
    assert_eq!(
        Format::Rgb9e5Ufloat.encode(&cases.map(|(color, _)| color.extend(1.0))),
        cases.map(|(_, word)| word)
    );
}

#[test]
fn counters_follow_the_primitives_and_the_pixels_that_are_seen() {
    let size = uvec2(100, 80);
    let (near, far) = (band(size, 10.0, 50.0, 0.25, Vec4::X), band(size, 30.0, 100.0, 0.5, Vec4::Y));
    let outside = band(size, 200.0, 300.0, 0.5, Vec4::Z);
    let draws = [&far, &near, &outside].map(|vertices| Draw::new(Probe::default(), vertices).state(strip()));
    let mut rasterizer = Rasterizer::new();
    render(&mut rasterizer, size, Format::Rgba8Unorm, Samples::One, &draws);
    rasterizer.start_counting();
    for _ in 0..2 {
        render(&mut rasterizer, size, Format::Rgba8Unorm, Samples::One, &draws);
    }
    let counters = rasterizer.stop_counting();
    assert_eq!(
        [counters.passes, counters.draws, counters.primitives, counters.culled(), counters.binned],
        [2, 6, 12, 4, 8]
    );
    assert_eq!(counters.shaded, 2 * 90 * 80);
    assert!(
        [counters.binning, counters.rasterizing, counters.shading, counters.storing]
            .iter()
            .all(|time| !time.is_zero())
    );
    assert_eq!(rasterizer.stop_counting(), rastrum_raster::Counters::default());
}
