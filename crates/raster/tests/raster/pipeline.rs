//! Random passes against the reference, at every vector level.

use fastrand::Rng;
use rastrum_raster::BlendFactor::*;
use rastrum_raster::BlendOperation::*;
use rastrum_raster::CompareFunction::*;
use rastrum_raster::prelude::*;
use rastrum_raster::{BlendComponent, DepthBias, FrontFace, Scissor, StencilFaceState, Topology, Viewport};

use crate::probe::*;
use crate::reference::Reference;

fn any_stencil(rng: &mut Rng) -> StencilState {
    use rastrum_raster::StencilOperation::*;
    let operations =
        [Keep, Zero, Replace, Invert, IncrementClamp, DecrementClamp, IncrementWrap, DecrementWrap];
    let [front, back] = [(); 2].map(|()| StencilFaceState {
        compare: pick(rng, &[Always, Always, Less, LessEqual, Greater, GreaterEqual, Equal, NotEqual, Never]),
        fail_op: pick(rng, &operations),
        depth_fail_op: pick(rng, &operations),
        pass_op: pick(rng, &operations),
    });
    let [read_mask, write_mask] = [(); 2].map(|()| pick(rng, &[0xff, 0xff, 0x0f, 0x82]));
    StencilState { front, back, reference: pick(rng, &[0, 1, 2, 255]), read_mask, write_mask }
}

/// Any state, with sizes that suit a target of `size`.
pub fn any_state(rng: &mut Rng, size: UVec2) -> State {
    let factors = [
        Zero,
        One,
        Src,
        OneMinusSrc,
        SrcAlpha,
        OneMinusSrcAlpha,
        Dst,
        OneMinusDst,
        DstAlpha,
        OneMinusDstAlpha,
    ];
    let mut component = || BlendComponent {
        src_factor: pick(rng, &factors),
        dst_factor: pick(rng, &factors),
        operation: pick(rng, &[Add, Add, Subtract, ReverseSubtract, Min, Max]),
    };
    let any_blend = BlendState { color: component(), alpha: component() };
    let [x, y, width, height] = [size.x, size.y, size.x, size.y].map(|side| rng.u32(..=side));
    let viewport = Viewport::new(x as f32 - 9.25, y as f32 - 9.0, width as f32 + 1.5, height as f32 + 1.0);
    State {
        topology: pick(
            rng,
            &[Topology::TriangleList, Topology::TriangleStrip, Topology::TriangleFan, Topology::PointList],
        ),
        cull_mode: pick(rng, &[CullMode::None, CullMode::None, CullMode::Front, CullMode::Back]),
        front_face: pick(rng, &[FrontFace::Ccw, FrontFace::Cw]),
        point_size: pick(rng, &[1.0, 1.5, 2.0, 7.0, 70.0]),
        viewport: pick(rng, &[None, None, Some(Viewport { min_depth: 0.75, max_depth: 0.25, ..viewport })]),
        scissor: pick(rng, &[None, None, Some(Scissor { x: x / 2, y: y / 2, width, height })]),
        depth_compare: pick(
            rng,
            &[Less, Less, Less, LessEqual, Greater, GreaterEqual, Equal, NotEqual, Always, Never],
        ),
        depth_write: rng.u8(..4) > 0,
        blend: pick(rng, &[None, None, None, Some(BlendState::ALPHA_BLENDING), Some(any_blend)]),
        color_write: rng.u8(..8) > 0,
        stencil: (rng.u8(..3) == 0).then(|| any_stencil(rng)),
        alpha_to_coverage: rng.u8(..6) == 0,
        further_blends: [
            pick(rng, &[None, None, Some(BlendState::ADDITIVE)]),
            None,
            None,
            None,
            None,
            None,
            None,
        ],
        ..State::default()
    }
}

/// The buffers and state of one draw.
struct Call {
    probe: Probe<'static>,
    state: State,
    vertices: Vec<Vertex>,
    /// One more than they should be, with a spare one at each end.
    indices: Vec<u16>,
    wide_indices: Vec<u32>,
    style: u8,
}

impl Call {
    fn new(rng: &mut Rng, size: UVec2, samples: Samples) -> Self {
        let state = any_state(rng, size);
        let (origin, extent) = state
            .viewport
            .map_or((Vec2::ZERO, size.as_vec2()), |v| (vec2(v.x, v.y), vec2(v.width, v.height)));
        // Corners lie on a grid, often a coarse one, so that many edges pass right through samples.
        let (grid, spread) = (pick(rng, &[2.0, 8.0, 256.0]), pick(rng, &[3.0, 12.0, 150.0]));
        // Each depth is exact and the same all over a primitive, so that ties are ties for both.
        let (mut middle, mut depth) = (Vec2::ZERO, 0.0);
        let vertices: Vec<Vertex> = (0..3 * rng.usize(..24))
            .map(|index| {
                if index == 0
                    || (index % 3 == 0
                        && matches!(state.topology, Topology::TriangleList | Topology::PointList))
                {
                    (middle, depth) = (
                        vec2(rng.f32(), rng.f32()) * size.as_vec2(),
                        pick(rng, &[0.0, 0.25, 0.5, 0.75, 1.0]),
                    );
                }
                let pixel =
                    ((middle + vec2(rng.f32() - 0.5, rng.f32() - 0.5) * spread) * grid).round() / grid;
                // Where a pixel's centre may lie outside its triangle, perspective would blow rounding up.
                let w = if samples == Samples::One { pick(rng, &[1.0, 2.0, 4.0]) } else { 2.0 };
                vertex_at(
                    (pixel - origin) / extent,
                    UVec2::ONE,
                    depth,
                    w,
                    vec4(rng.f32(), rng.f32(), rng.f32(), rng.f32()),
                )
            })
            .collect();
        let show = if samples == Samples::One && !state.alpha_to_coverage {
            pick(rng, &[Show::Color, Show::FlatColor, Show::Facing])
        } else {
            Show::FlatColor
        };
        let indices: Vec<u16> =
            [u16::MAX].into_iter().chain((1..=vertices.len() as u16).rev()).chain([u16::MAX]).collect();
        let wide_indices = indices.iter().map(|&index| index.into()).collect();
        let probe = Probe { show, holes: rng.u8(..4) == 0, ..Probe::default() };
        Self { probe, state, vertices, indices, wide_indices, style: rng.u8(..4) }
    }

    fn draw(&self) -> Draw<'_> {
        let (draw, used) =
            (Draw::new(self.probe, &self.vertices).state(self.state), 1..self.indices.len() - 1);
        match self.style {
            0 => draw,
            1 => draw.instances(3..5),
            2 => draw.indices(&self.indices).range(used).base_vertex(-1),
            _ => draw.indices(&self.wide_indices).range(used).base_vertex(-1),
        }
    }

    fn draw_slowly(&self, reference: &mut Reference) {
        let mut vertices = self.vertices.clone();
        if self.style >= 2 {
            vertices.reverse();
        }
        for instance in if self.style == 1 { 3..5 } else { 0..1 } {
            reference.draw(&self.probe, &self.state, &vertices, instance);
        }
    }
}

#[test]
fn random_passes_match_the_reference_at_every_level() {
    let mut rasterizers = rasterizers();
    for_seeds(250, |rng| {
        let (size, samples) =
            (uvec2(rng.u32(1..140), rng.u32(1..140)), pick(rng, &[Samples::One, Samples::Four]));
        let mut calls: Vec<Call> = (0..rng.usize(1..6)).map(|_| Call::new(rng, size, samples)).collect();
        let is_unorm = rng.bool();
        for blend in calls.iter_mut().filter_map(|call| call.state.blend.as_mut()) {
            // Other blends can multiply a rounding difference many times over.
            if is_unorm || blend.color.dst_factor == Dst || blend.alpha.dst_factor == Dst {
                *blend = BlendState::ALPHA_BLENDING;
            }
        }
        let (clear, clear_depth) = (vec4(0.2, 0.4, 0.6, 0.8), pick(rng, &[1.0, 1.0, 0.5, 0.0]));
        let clear_stencil = pick(rng, &[0, 1, 255]);
        let mut reference =
            Reference::new(size, samples, is_unorm, clear.as_dvec4(), clear_depth.into(), clear_stencil);
        calls.iter().for_each(|call| call.draw_slowly(&mut reference));

        let draws: Vec<Draw> = calls.iter().map(Call::draw).collect();
        let first_format = if is_unorm { Format::Rgba8Unorm } else { Format::Rgba32Float };
        let formats = [first_format, Format::Rgba32Float, Format::R32Float, Format::R32Uint];
        // Half of the time, the draws are split between two passes, which must change nothing.
        let split = rng.bool().then(|| rng.usize(..=draws.len()));
        let is_multisampled = split.is_some() && samples == Samples::Four;
        for rasterizer in &mut rasterizers {
            let make = if is_multisampled { Canvas::multisampled } else { Canvas::new };
            let [mut first, mut second, mut depth, mut stencil] =
                formats.map(|format| make(size, format).unwrap());
            let (earlier, later) = draws.split_at(split.unwrap_or(draws.len()));
            let pass = Pass::new(first.target()).clear(clear).color(second.target()).samples(samples);
            let pass = pass.depth(depth.target()).clear_depth(clear_depth);
            rasterizer.render(pass.stencil(stencil.target()).clear_stencil(clear_stencil), earlier).unwrap();
            let mut resolved = [0, 1].map(|target| Canvas::new(size, formats[target]).unwrap());
            if split.is_some() {
                let mut pass =
                    Pass::depth_only(depth.target()).keep_depth().stencil(stencil.target()).keep_stencil();
                for (color, resolved) in [&mut first, &mut second].into_iter().zip(&mut resolved) {
                    pass = pass.color(color.target()).keep_color();
                    pass = if is_multisampled { pass.resolve(resolved.target()) } else { pass };
                }
                rasterizer.render(pass, later).unwrap();
            }
            for (target, color) in if is_multisampled { resolved } else { [first, second] }.iter().enumerate()
            {
                for (index, expected) in reference.colors(target).enumerate() {
                    let found = Vec4::from_slice(&color.floats()[4 * index..]);
                    let is_rounded = color.format() == Format::Rgba8Unorm;
                    let tolerance =
                        if is_rounded { 2.0 / 255.0 } else { 0.004 * expected.abs().max_element().max(1.0) };
                    // Repeated blends may overflow, in the reference a little later.
                    let agrees = found.as_dvec4().abs_diff_eq(expected, tolerance)
                        || !expected.abs().cmplt([1e3; 4].into()).all();
                    assert!(
                        agrees,
                        "{rasterizer:?}: pixel {index} of {size} in {target} is {found}, not {expected}"
                    );
                }
            }
            for (index, expected) in reference.depths().zip(reference.stencil().map(u32::from)).enumerate() {
                let found = (f64::from(depth.floats()[index]), stencil.words()[index]);
                assert_eq!(found, expected, "{rasterizer:?}: pixel {index} of {size}");
            }
        }
    });
}

/// Enough overlapping triangles, small and large, for many jobs and for tiles that overflow with waiting batches.
pub fn crowded_vertices(size: UVec2) -> Vec<Vertex> {
    let mut rng = Rng::with_seed(1);
    let mut triangle = |number: usize| {
        let middle = if number.is_multiple_of(2) {
            vec2(rng.f32(), rng.f32()) * size.as_vec2()
        } else {
            Vec2::splat(30.0)
        };
        let spread = if number.is_multiple_of(100) { 300.0 } else { 12.0 };
        [(); 3].map(|()| {
            let (pixel, color) = (
                middle + (vec2(rng.f32(), rng.f32()) - 0.5) * spread,
                vec4(rng.f32(), rng.f32(), rng.f32(), 0.5),
            );
            vertex_at(pixel, size, between(&mut rng, -0.05, 1.05), between(&mut rng, 1.0, 3.0), color)
        })
    };
    (0..24_000).flat_map(&mut triangle).collect()
}

pub fn crowded_picture(rasterizer: &mut Rasterizer, samples: Samples) -> Canvas {
    let size = uvec2(333, 211);
    let vertices = crowded_vertices(size);
    let blended = State { blend: Some(BlendState::ALPHA_BLENDING), depth_write: false, ..State::default() };
    let draws = [
        Draw::new(Probe::default(), &vertices).range(0..60_000),
        Draw::new(Probe::default(), &vertices).range(60_000..66_000).state(blended),
        Draw::new(Probe { holes: true, ..Probe::default() }, &vertices).range(66_000..72_000),
    ];
    render(rasterizer, size, Format::Rgba8Srgb, samples, &draws)
}

#[test]
fn vector_levels_differ_by_rounding_alone() {
    let pictures: Vec<Canvas> =
        rasterizers().iter_mut().map(|rasterizer| crowded_picture(rasterizer, Samples::One)).collect();
    for picture in &pictures {
        // A corner that snaps the other way, or a near tie in depth, may change a pixel wholly.
        let changed = picture
            .rgba()
            .iter()
            .zip(pictures[0].rgba())
            .filter(|(a, b)| (0..4).any(|i| a[i].abs_diff(b[i]) > 1));
        assert!(changed.count() < 70);
    }
}

#[test]
fn a_tile_with_more_triangles_than_can_wait_still_shows_the_nearest() {
    let size = uvec2(40, 40);
    let layer = |number: u32| {
        let corner = vec2((number % 37) as f32, (number / 37 % 37) as f32);
        let depth = ((number * 7919) % 32768) as f32 / 32768.0;
        [Vec2::ZERO, vec2(4.0, 0.0), vec2(0.0, 4.0)]
            .map(|offset| vertex_at(corner + offset, size, depth, 1.0, Vec4::splat(depth)))
    };
    let vertices: Vec<Vertex> = (0..20_000).flat_map(layer).collect();
    let mut reference = Reference::new(size, Samples::One, false, Vec4::ZERO.as_dvec4(), 1.0, 0);
    reference.draw(&showing(Show::FlatColor), &State::default(), &vertices, 0);
    let found = floats(&mut Rasterizer::new(), size, Draw::new(Probe::default(), &vertices));
    assert!(found.iter().map(|color| color.as_dvec4()).eq(reference.colors(0)));
}

#[test]
fn instances_are_drawn_in_order_with_their_own_numbers() {
    let size = uvec2(8, 1);
    let vertices = [vertex_at(vec2(-1.5, 0.5), size, 0.5, 1.0, Vec4::ONE)];
    let probe = Probe { show: Show::Position, step: vec4(0.25, 0.0, 0.0, 0.0), ..Probe::default() };
    let state =
        State { topology: Topology::PointList, point_size: 3.0, depth_compare: Always, ..State::default() };
    let found =
        floats(&mut Rasterizer::new(), size, Draw::new(probe, &vertices).state(state).instances(3..7));
    assert_eq!(
        found.iter().map(|color| color.w).collect::<Vec<_>>(),
        [3.0, 4.0, 5.0, 6.0, 6.0, 6.0, 0.0, 0.0]
    );
    assert_eq!(found[2], vec4(2.5, 0.5, 0.5, 5.0));
}

#[test]
fn depth_bias_follows_its_constant_slope_and_clamp() {
    let size = uvec2(16, 16);
    let mut vertices = cover_all(|_| Vec4::ONE);
    // From 0.25 on the left to 0.75 on the right: a 32nd for each pixel.
    vertices.iter_mut().for_each(|vertex| vertex.position.z += vertex.position.x / 4.0);
    let depth_with = |constant, slope_scale, clamp| {
        let mut depth = Canvas::new(size, Format::R32Float).unwrap();
        let state = State { depth_bias: DepthBias { constant, slope_scale, clamp }, ..strip() };
        Rasterizer::new()
            .render(Pass::depth_only(depth.target()), &[Draw::new(Probe::default(), &vertices).state(state)])
            .unwrap();
        depth.floats()[8] - (0.25 + 8.5 / 32.0)
    };
    assert_eq!(depth_with(0.0, 0.0, 0.0), 0.0);
    assert_eq!(depth_with(1024.0, 0.0, 0.0), 1024.0 * 2.0_f32.powi(-24));
    assert_eq!(depth_with(0.0, -2.0, 0.0), -2.0 / 32.0);
    assert_eq!(depth_with(0.0, 2.0, 1.0 / 64.0), 1.0 / 64.0);
    assert_eq!(depth_with(0.0, -2.0, -1.0 / 64.0), -1.0 / 64.0);
}

#[test]
fn closures_serve_as_a_shader_beside_others_in_one_pass() {
    let size = uvec2(37, 21);
    let vertices = cover_all(|corner| corner.extend(0.0).extend(1.0));
    let closures = ScalarShader::new(
        |vertex: &Vertex| (vertex.position, [vertex.color.x, vertex.color.y]),
        |[u, v]| vec4(0.0, 0.0, u * v, 0.0),
    );
    let added = State { topology: Topology::TriangleStrip, ..counting() };
    let draws =
        [Draw::new(Probe::default(), &vertices).state(strip()), Draw::new(closures, &vertices).state(added)];
    let canvas = render(&mut Rasterizer::new(), size, Format::Rgba32Float, Samples::One, &draws);
    for (pixel, found) in pixels(size).zip(canvas.floats().chunks(4)) {
        let uv = (pixel.as_vec2() + 0.5) / size.as_vec2();
        assert!(Vec4::from_slice(found).abs_diff_eq(vec4(uv.x, uv.y, uv.x * uv.y, 1.0), 1e-5));
    }
}

#[test]
fn a_shader_can_skip_one_cluster_and_no_more() {
    // So many that a job ends in the middle of the cluster.
    let size = uvec2(700, 400);
    let vertices: Vec<Vertex> =
        pixels(size).map(|pixel| vertex_at(pixel.as_vec2() + 0.5, size, 0.5, 1.0, Vec4::ONE)).collect();
    let state = State { topology: Topology::PointList, ..State::default() };
    let draw = Draw::new(Probe { unseen: Some(17), ..Probe::default() }, &vertices).state(state);
    for (index, color) in floats(&mut Rasterizer::new(), size, draw).into_iter().enumerate() {
        assert_eq!(color.x, f32::from(index / rastrum_raster::CLUSTER != 17));
    }
}
