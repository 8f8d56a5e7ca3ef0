//! Draws with arbitrary state, indices and floats. `RASTRUM_FUZZ_CASES` sets how many.

use fastrand::Rng;
use rastrum_raster::prelude::*;
use rastrum_raster::{DataTexture, DepthBias, PolygonMode, Scissor, Topology, Viewport};

use crate::pipeline::any_state;
use crate::probe::*;
use crate::sampling::any_sampler;

fn any_float(rng: &mut Rng) -> f32 {
    match rng.u8(..16) {
        0 => f32::from_bits(rng.u32(..)),
        1 => pick(
            rng,
            &[0.0, -0.0, 1.0, -1.0, f32::NAN, f32::INFINITY, f32::NEG_INFINITY, f32::MAX, f32::MIN, 1e-40],
        ),
        2 => between(rng, -1e4, 1e4),
        _ => between(rng, -1.0, 2.0),
    }
}

fn any_vector(rng: &mut Rng) -> Vec4 {
    Vec4::from_array([(); 4].map(|()| any_float(rng)))
}

/// `usual`, or now and then `odd`.
fn mostly<T>(rng: &mut Rng, usual: T, odd: impl FnOnce(&mut Rng) -> T) -> T {
    if rng.u8(..12) == 0 { odd(rng) } else { usual }
}

fn wild_state(rng: &mut Rng, size: UVec2) -> State {
    let state = any_state(rng, size);
    let [x, y, width, height] = (any_vector(rng) * 30.0).to_array();
    State {
        topology: pick(rng, &[state.topology, state.topology, Topology::LineList, Topology::LineStrip]),
        polygon_mode: pick(rng, &[PolygonMode::Fill, PolygonMode::Fill, PolygonMode::Line]),
        point_size: mostly(rng, state.point_size, any_float),
        line_width: mostly(rng, state.point_size, |rng| any_float(rng) * 512.0),
        viewport: mostly(rng, state.viewport, |rng| {
            Some(Viewport { x, y, width, height, min_depth: any_float(rng), max_depth: 1.0 })
        }),
        scissor: mostly(rng, state.scissor, |rng| {
            Some(Scissor { x: rng.u32(..9), y: rng.u32(..), width: rng.u32(..), height: rng.u32(..) })
        }),
        depth_bias: mostly(rng, DepthBias::default(), |_| DepthBias {
            constant: x,
            slope_scale: y,
            clamp: width,
        }),
        ..state
    }
}

#[test]
fn any_draw_is_drawn_or_refused_and_stays_within_its_target() {
    let cases = std::env::var("RASTRUM_FUZZ_CASES").map_or(2000, |cases| cases.parse().unwrap());
    let textures = [ColorSpace::Unorm, ColorSpace::Srgb]
        .map(|space| Texture::from_rgb(uvec2(5, 3), &[99; 45], space).unwrap());
    let data = [Format::R32Float, Format::Rgba32Float]
        .map(|format| DataTexture::new(&[0.5_f32; 24], uvec2(3, 2), format).unwrap());
    let formats = [
        Format::Rgba8Unorm,
        Format::Rgba8Srgb,
        Format::Xrgb8Srgb,
        Format::R32Float,
        Format::Rgba32Float,
        Format::R32Uint,
        Format::Rg32Float,
        Format::Rgb32Float,
        Format::Rgb9e5Ufloat,
    ];
    let (mut rasterizers, mut drawn) = (rasterizers(), 0);
    for_seeds(cases, |rng| {
        let (size, format) = (uvec2(rng.u32(1..80), rng.u32(1..20)), pick(rng, &formats));
        let vertices: Vec<Vertex> = (0..rng.usize(..30))
            .map(|_| Vertex { position: any_vector(rng), color: any_vector(rng) })
            .collect();
        let mut wide: Vec<u32> =
            (0..rng.usize(..40)).map(|_| rng.u32(..vertices.len().max(1) as u32)).collect();
        wide.extend(mostly(rng, None, |rng| Some(rng.u32(..))));
        let narrow: Vec<u16> = wide.iter().map(|&index| index as u16).collect();
        let draws = [(); 2].map(|()| {
            let (texture, data, sampler) = (&textures[rng.usize(..2)], pick(rng, &data), any_sampler(rng));
            let shows = [
                Show::Color,
                Show::Texture(texture, sampler),
                Show::Level(texture, sampler),
                Show::Data(data, sampler),
                Show::Shadow(data, sampler),
            ];
            let probe = Probe {
                show: pick(rng, &shows),
                step: any_vector(rng),
                holes: rng.bool(),
                ..Probe::default()
            };
            let draw = Draw::new(probe, &vertices)
                .state(wild_state(rng, size))
                .instances(rng.u32(..2)..rng.u32(..4));
            let draw =
                draw.indices(pick(rng, &[rastrum_raster::Indices::None, (&wide).into(), (&narrow).into()]));
            let draw = draw.base_vertex(mostly(rng, 0, |rng| pick(rng, &[-1, 1, i32::MIN, i32::MAX])));
            if rng.u8(..12) == 0 { draw.range(rng.usize(..9)..pick(rng, &[5, 20, usize::MAX])) } else { draw }
        });

        // The target starts at an odd address, and has a gap after each row.
        let row = size.x as usize * format.bytes_per_pixel();
        let mut buffer = vec![0xa5_u8; 1 + (row + 5) * size.y as usize];
        let pass = Pass::new(Target::with_stride(&mut buffer[1..], size, format, row + 5).unwrap());
        let pass = if rng.bool() { pass.keep_color() } else { pass.clear(any_vector(rng)) };
        let pass = pass.clear_depth(any_float(rng)).samples(pick(rng, &[Samples::One, Samples::Four]));
        let level = rng.usize(..rasterizers.len());
        let is_drawn = rasterizers[level].render(pass, &draws).is_ok();
        let untouched = |line: &[u8]| line[if is_drawn { row } else { 0 }..].iter().all(|&byte| byte == 0xa5);
        assert!(buffer[0] == 0xa5 && buffer[1..].chunks(row + 5).all(untouched));
        drawn += u64::from(is_drawn);
    });
    assert!(drawn > cases / 3, "only {drawn} passes were sound");
}
