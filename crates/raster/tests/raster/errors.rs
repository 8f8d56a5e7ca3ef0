//! Bad input is a typed error, and leaves the target as it was.

use rastrum_raster::prelude::*;
use rastrum_raster::{Error, MAX_SIZE, Topology, VectorLevel, Viewport};

use crate::probe::*;

/// The error from drawing something sound and then `draw`.
fn refusal(format: Format, draw: Draw) -> Error {
    let (vertices, mut buffer) = (cover_all(|_| Vec4::ONE), [7_u32; 16]);
    let pass = Pass::new(Target::new(&mut buffer, uvec2(4, 4), format).unwrap());
    let error = Rasterizer::new().render(pass, &[Draw::new(Probe::default(), &vertices), draw]).unwrap_err();
    assert_eq!(buffer, [7; 16]);
    error
}

#[test]
fn unsound_draws_are_refused() {
    let vertices = cover_all(|_| Vec4::ONE);
    let draw = || Draw::new(Probe::default(), &vertices);
    let no_vertex = |vertex| Error::IndexOutOfRange { draw: 1, vertex, available: 4 };
    let with_viewport = |viewport| draw().state(State { viewport: Some(viewport), ..State::default() });
    let cases = [
        (draw().indices(&[0_u16, 1, 4]), no_vertex(4)),
        (draw().indices(&[0_u32, 1, 2]).base_vertex(-1), no_vertex(-1)),
        (draw().indices(&[0_u32, 1, u32::MAX]).base_vertex(2), no_vertex(i64::from(u32::MAX) + 2)),
        (
            Draw::new(Probe::default(), &[]).indices(&[0_u16; 3]),
            Error::IndexOutOfRange { draw: 1, vertex: 0, available: 0 },
        ),
        (draw().range(2..5), Error::Range { draw: 1, start: 2, end: 5, available: 4 }),
        (draw().indices(&[0_u16; 3]).range(0..4), Error::Range { draw: 1, start: 0, end: 4, available: 3 }),
        (draw().state(strip()).instances(0..u32::MAX), Error::TooManyPrimitives),
        (with_viewport(Viewport::new(0.0, 0.0, 0.0, 4.0)), Error::Viewport { draw: 1 }),
        (with_viewport(Viewport::new(f32::NAN, 0.0, 4.0, 4.0)), Error::Viewport { draw: 1 }),
        (
            draw().state(State { topology: Topology::PointList, point_size: 1e4, ..State::default() }),
            Error::Width { draw: 1, width: 1e4 },
        ),
    ];
    for (draw, expected) in cases {
        assert_eq!(refusal(Format::Rgba8Unorm, draw), expected);
    }
    assert_eq!(
        refusal(Format::R32Uint, draw().state(counting())),
        Error::Format { format: Format::R32Uint, purpose: "blended" }
    );
}

#[test]
fn unsound_targets_and_textures_are_refused() {
    for size in [uvec2(0, 4), uvec2(4, 0), uvec2(MAX_SIZE + 1, 1), UVec2::MAX] {
        assert_eq!(Canvas::new(size, Format::Rgba8Unorm), Err(Error::Size(size)));
        assert_eq!(Target::new(&mut [0_u32; 16], size, Format::Rgba32Float).unwrap_err(), Error::Size(size));
        assert_eq!(Texture::from_fn(size, ColorSpace::Srgb, |_, _| [0; 4]).unwrap_err(), Error::Size(size));
    }
    let (size, short) = (uvec2(4, 4), Error::BufferTooShort { needed: 64, found: 63 });
    assert_eq!(Target::new(&mut [0_u8; 63], size, Format::Xrgb8Unorm).unwrap_err(), short);
    assert_eq!(Texture::from_rgba(size, &[0; 63], ColorSpace::Unorm).unwrap_err(), short);
    assert_eq!(
        Target::with_stride(&mut [0_u8; 64], size, Format::R32Uint, 15).unwrap_err(),
        Error::Stride { stride: 15, row: 16 }
    );

    let [mut color, mut depth] = [size, uvec2(4, 5)].map(|size| Canvas::new(size, Format::R32Float).unwrap());
    let differ = Error::SizesDiffer { first: size, other: uvec2(4, 5) };
    assert_eq!(Rasterizer::new().render(Pass::new(color.target()).depth(depth.target()), &[]), Err(differ));
    let mut bytes = Canvas::new(size, Format::Rgba8Unorm).unwrap();
    assert!(matches!(
        Rasterizer::new().render(Pass::depth_only(bytes.target()), &[]),
        Err(Error::Format { .. })
    ));
    assert!(matches!(
        (bytes.as_data_texture(), Canvas::new(size, Format::R32Uint).unwrap().to_texture()),
        (Err(Error::Format { .. }), Err(Error::Format { .. }))
    ));
}

#[test]
fn a_pass_cannot_keep_what_was_never_stored() {
    let size = uvec2(70, 9);
    let vertices = cover_all(|_| Vec4::ONE);
    let draws = [Draw::new(Probe::default(), &vertices).state(strip())];
    let refusal = |pass: Pass| Rasterizer::new().render(pass, &draws).unwrap_err();
    let [mut color, mut depth] =
        [Format::Rgba8Unorm, Format::R32Float].map(|format| Canvas::new(size, format).unwrap());
    let mut samples = Canvas::multisampled(size, Format::Rgba8Srgb).unwrap();

    assert_eq!(refusal(Pass::new(color.target()).keep_depth()), Error::MissingTarget("depth"));
    assert_eq!(refusal(Pass::new(color.target()).keep_stencil()), Error::MissingTarget("stencil"));
    assert_eq!(refusal(Pass::depth_only(depth.target()).clear(Vec4::ZERO)), Error::MissingTarget("colour"));
    let first_sample_only =
        Pass::new(color.target()).samples(Samples::Four).depth(depth.target()).keep_depth();
    assert!(matches!(refusal(first_sample_only), Error::Samples(_)));
    assert!(matches!(refusal(Pass::new(samples.target()).samples(Samples::One)), Error::Samples(_)));
    assert!(matches!(refusal(Pass::new(depth.target()).resolve(color.target())), Error::Samples(_)));
    assert!(matches!(refusal(Pass::new(samples.target()).resolve(color.target())), Error::Format { .. }));
    assert!(matches!(samples.to_texture(), Err(Error::Samples(_))));

    let mut distances = vec![7.5_f32; size.element_product() as usize];
    let distances = Target::new(&mut distances, size, Format::R32Float).unwrap();
    assert_eq!(refusal(Pass::new(color.target()).depth(distances).keep_depth()), Error::NotDepth);

    let mut many = vec![color; rastrum_raster::MAX_TARGETS + 1];
    let pass =
        many.iter_mut().fold(Pass::depth_only(depth.target()), |pass, canvas| pass.color(canvas.target()));
    assert_eq!(refusal(pass), Error::TooManyTargets);
}

#[test]
fn a_discard_that_was_not_declared_is_reported() {
    let (vertices, mut canvas) =
        (cover_all(|_| Vec4::ONE), Canvas::new(uvec2(8, 8), Format::Rgba8Unorm).unwrap());
    let draw = Draw::new(Probe { holes: true, hides_holes: true, ..Probe::default() }, &vertices);
    assert_eq!(
        Rasterizer::new().render(Pass::new(canvas.target()), &[draw]),
        Err(Error::UndeclaredDiscard { draw: 0 })
    );
}

#[test]
fn levels_are_named_in_any_letter_case() {
    assert_eq!(" AVX2".parse(), Ok(VectorLevel::Avx2));
    assert!(VectorLevel::available().all(|level| level.to_string().parse() == Ok(level)));
    assert_eq!("mmx".parse::<VectorLevel>(), Err(Error::UnknownLevel("mmx".into())));
}
