//! The ways of sparing work, none of which may change a pixel.

use rastrum_raster::prelude::*;
use rastrum_raster::{CLUSTER, DepthPyramid};

use crate::probe::*;

fn reversed() -> State {
    State::default().with_reversed_depth()
}

fn triangles(rng: &mut fastrand::Rng, count: usize, size: UVec2, spread: f32) -> Vec<Vertex> {
    let mut triangle = |_| {
        let (middle, color) =
            (vec2(rng.f32(), rng.f32()) * size.as_vec2(), vec4(rng.f32(), rng.f32(), rng.f32(), 1.0));
        [(); 3].map(|()| {
            vertex_at(middle + (vec2(rng.f32(), rng.f32()) - 0.5) * spread, size, rng.f32(), 1.0, color)
        })
    };
    (0..count).flat_map(&mut triangle).collect()
}

#[test]
fn a_pyramid_hides_no_box_that_a_sample_lies_behind_and_most_that_are_well_hidden() {
    let (mut rasterizer, mut well_hidden, mut found) = (Rasterizer::new(), 0, 0);
    for_seeds(20, |rng| {
        let (size, samples) =
            (uvec2(rng.u32(1..300), rng.u32(1..200)), pick(rng, &[Samples::One, Samples::Four]));
        let vertices = triangles(rng, 30, size, 600.0);
        let draws = [Draw::new(Probe::default(), &vertices).state(reversed())];
        let make = if samples == Samples::One { Canvas::new } else { Canvas::multisampled };
        let (mut depth, mut pyramid) =
            (make(size, Format::R32Float).unwrap(), DepthPyramid::new(size).unwrap());
        rasterizer.render(Pass::depth_only(depth.target()).clear_depth(0.0), &draws).unwrap();
        rasterizer.render(Pass::occluders(&mut pyramid).samples(samples), &draws).unwrap();
        for _ in 0..30 {
            let center = vec3(between(rng, -1.0, 1.0), between(rng, -1.0, 1.0), rng.f32());
            let reach = vec3(rng.f32(), rng.f32(), rng.f32()).powf(3.0) * 0.3;
            let farthest_within = |margin: f32| {
                let middle = (vec2(center.x, -center.y) + 1.0) * size.as_vec2() / 2.0;
                let limit = reach.truncate() * size.as_vec2() / 2.0 + margin;
                let all = pixels(size).collect::<Vec<_>>().into_iter().cycle().zip(depth.floats());
                let within =
                    all.filter(|(pixel, _)| (pixel.as_vec2() + 0.5 - middle).abs().cmple(limit).all());
                within.fold(1.0, |least, (_, &depth)| depth.min(least))
            };
            let (nearest, is_hidden) =
                (center.z + reach.z, pyramid.hides(&Mat4::IDENTITY, center, reach, 2.0));
            assert!(!is_hidden || farthest_within(2.5) > nearest, "{center} {reach}");
            if farthest_within(16.0) > nearest + 0.05 {
                (well_hidden, found) = (well_hidden + 1, found + u32::from(is_hidden));
            }
        }
    });
    assert!(well_hidden > 100 && 10 * found > 9 * well_hidden, "{found} of {well_hidden}");
}

#[test]
fn a_pyramid_hides_nothing_that_reaches_behind_the_eye_or_is_not_a_number() {
    let (wall, mut pyramid) = (cover_all(|_| Vec4::ONE), DepthPyramid::new(uvec2(37, 21)).unwrap());
    let draw = Draw::new(Probe::default(), &wall).state(strip().with_reversed_depth());
    Rasterizer::new().render(Pass::occluders(&mut pyramid), &[draw]).unwrap();
    // Depth is one over the distance, so the wall is 2 away.
    let to_clip = Mat4::from_cols(Vec4::X, Vec4::Y, Vec4::NEG_W, Vec4::Z);
    let hides = |center, reach| pyramid.hides(&to_clip, center, Vec3::splat(reach), 0.0);
    assert!(hides(Vec3::NEG_Z * 9.0, 6.0));
    assert!(!hides(Vec3::NEG_Z * 9.0, 7.5) && !hides(Vec3::NEG_Z * 9.0, 20.0) && !hides(Vec3::Z * 9.0, 1.0));
    assert!(!hides(vec3(f32::NAN, 0.0, -9.0), 1.0) && !hides(Vec3::NEG_Z * 9.0, f32::NAN));
}

#[test]
fn drawing_the_nearest_first_gives_the_same_picture_for_less_shading() {
    let size = uvec2(150, 100);
    let vertices = triangles(&mut fastrand::Rng::with_seed(3), 3000, size, 40.0);
    let flat = |corners: &[Vertex]| {
        corners
            .iter()
            .map(|it| Vertex { position: it.position.with_z(corners[0].position.z), ..*it })
            .collect::<Vec<_>>()
    };
    let mut vertices: Vec<_> = vertices.chunks(3).flat_map(flat).collect();
    // Of two at one depth, the first stays.
    vertices.extend(vertices[..300].to_vec().iter().map(|vertex| Vertex { color: Vec4::ONE, ..*vertex }));
    for (state, clear) in [(State::default(), 1.0), (reversed(), 0.0)] {
        let [(plain, more), (sorted, fewer)] = [false, true].map(|nearest_first| {
            let (mut rasterizer, mut canvas) =
                (Rasterizer::new(), Canvas::new(size, Format::Rgba8Unorm).unwrap());
            let draw = Draw::new(Probe { holes: true, ..Probe::default() }, &vertices)
                .state(State { nearest_first, ..state });
            rasterizer.start_counting();
            rasterizer.render(Pass::new(canvas.target()).clear_depth(clear), &[draw]).unwrap();
            (canvas, rasterizer.stop_counting().shaded)
        });
        assert!(plain == sorted && 3 * fewer < 2 * more, "{fewer} of {more}");
    }
}

#[test]
fn the_order_stays_where_it_would_show() {
    let size = uvec2(60, 40);
    let vertices = triangles(&mut fastrand::Rng::with_seed(4), 100, size, 40.0);
    let plain = State::default();
    for state in [
        counting(),
        State { depth_write: false, ..plain },
        State { blend: Some(BlendState::ADDITIVE), ..plain },
        State { depth_compare: CompareFunction::Always, ..plain },
    ] {
        let [given, asked] = [false, true].map(|nearest_first| {
            let draw = Draw::new(Probe { holes: true, ..Probe::default() }, &vertices);
            floats(&mut Rasterizer::new(), size, draw.state(State { nearest_first, ..state }))
        });
        assert!(given == asked, "{state:?}");
    }
}

/// Gives each eight triangles the bounds that are listed for them.
struct Bounded<'a>(&'a [[Vec2; 3]]);

impl Shader for Bounded<'_> {
    type Vertex = Vertex;
    type Varyings<S: Simd> = F32s<S>;

    fn position<S: Simd>(&self, vertices: Vertices<'_, S, Vertex>) -> Vec4s<S> {
        vertices.read(|vertex| vertex.position)
    }

    fn varyings<S: Simd>(&self, vertices: Vertices<'_, S, Vertex>) -> F32s<S> {
        F32s::splat(vertices.simd(), 0.0)
    }

    fn fragment<S: Simd>(&self, fragments: &mut Fragments<'_, S, Self>) -> Vec4s<S> {
        Vec4s::splat(fragments.simd(), Vec4::ONE) * (fragments.primitive() + 1).to_float::<F32s<S>>()
    }

    fn cluster_bounds<S: Simd>(&self, simd: S, cluster: usize, _: u32) -> Option<GroupBounds<S>> {
        let groups = self.0.get(16 * cluster..16 * cluster + 16)?;
        let lanes = |nth: usize| {
            Vec2s::new(
                F32s::from_fn(simd, |lane| groups[lane][nth].x),
                F32s::from_fn(simd, |lane| groups[lane][nth].y),
            )
        };
        Some(GroupBounds { center: lanes(0), axis: lanes(1), reach: lanes(2) })
    }
}

#[test]
fn bounds_skip_triangles_only_if_they_hold_no_sample() {
    let (size, mut rng) = (uvec2(23, 17), fastrand::Rng::with_seed(5));
    let mut spread = move || vec2(rng.f32(), rng.f32()) * 2.0 - 1.0;
    let bounds: Vec<_> =
        (0..70 * CLUSTER / 8 + 3).map(|_| [spread(), spread() * 0.07, spread().abs() * 0.01]).collect();
    let mut corner = |&[center, axis, reach]: &[Vec2; 3]| {
        let Vec2 { x: along, y: depth } = spread();
        let at = center + axis * along + reach * spread().signum();
        Vertex { position: at.extend(depth.abs()).extend(1.0), color: Vec4::ONE }
    };
    let groups: Vec<_> = bounds.iter().map(|bounds| [bounds; 24].map(&mut corner)).collect();
    for (mut rasterizer, samples) in [Samples::One, Samples::Four]
        .into_iter()
        .flat_map(|samples| rasterizers().into_iter().map(move |it| (it, samples)))
    {
        let mut picture = |bounds: &[[Vec2; 3]]| {
            render(
                &mut rasterizer,
                size,
                Format::R32Float,
                samples,
                &[Draw::new(Bounded(bounds), groups.as_flattened())],
            )
        };
        let (all, corners) = (picture(&[]), vec![[Vec2::NEG_ONE, Vec2::ZERO, Vec2::ZERO]; bounds.len()]);
        assert!(picture(&bounds) == all && picture(&vec![[Vec2::NAN; 3]; bounds.len()]) == all);
        // A pixel's corner holds no sample, so these false bounds lose triangles.
        assert!(picture(&corners) != all);
    }
}
