//! Sorted fragments, against the same layers drawn from the farthest on.

use rastrum_raster::Error;
use rastrum_raster::math::Cancel;
use rastrum_raster::prelude::*;

use crate::probe::*;

fn blended(sort_fragments: bool) -> State {
    State {
        blend: Some(BlendState::ALPHA_BLENDING),
        depth_write: sort_fragments,
        sort_fragments,
        ..State::default()
    }
}

#[test]
fn triangles_in_any_order_and_any_draws_blend_as_if_drawn_from_the_farthest_on() {
    let mut rasterizers = rasterizers();
    for_seeds(40, |rng| {
        let (size, samples, count) = (
            uvec2(rng.u32(1..140), rng.u32(1..90)),
            pick(rng, &[Samples::One, Samples::Four]),
            rng.usize(1..60),
        );
        let mut triangles: Vec<[Vertex; 3]> = (0..count)
            .map(|nth| {
                let color = vec4(rng.f32(), rng.f32(), rng.f32(), pick(rng, &[0.1, 0.5, 0.9, 1.0]));
                let depth = 0.9 - nth as f32 / 100.0;
                [(); 3]
                    .map(|()| vertex_at(vec2(rng.f32(), rng.f32()) * size.as_vec2(), size, depth, 1.0, color))
            })
            .collect();
        let (level, probe) = (rng.usize(..rasterizers.len()), showing(Show::FlatColor));
        let in_order = [Draw::new(probe, triangles.as_flattened()).state(blended(false))];
        let expected = render(&mut rasterizers[level], size, Format::Rgba32Float, samples, &in_order);
        drop(in_order);

        rng.shuffle(&mut triangles);
        let draws: Vec<_> = triangles
            .chunks(7)
            .map(|some| Draw::new(probe, some.as_flattened()).state(blended(true)))
            .collect();
        let found = render(&mut rasterizers[level], size, Format::Rgba32Float, samples, &draws);
        assert!(found.floats().iter().zip(expected.floats()).all(|(a, b)| (a - b).abs() < 1e-5));
    });
}

#[test]
fn crossing_panes_swap_order_where_they_cross_and_a_later_plain_draw_lies_on_top() {
    let size = uvec2(40, 8);
    let pane = |slope: f32, color: Vec4| {
        cover_all(|_| color).map(|vertex| Vertex {
            position: vertex.position.with_z(0.5 + slope * vertex.position.x),
            ..vertex
        })
    };
    let (red, blue, green) = (
        pane(0.3, vec4(1.0, 0.0, 0.0, 0.5)),
        pane(-0.3, vec4(0.0, 0.0, 1.0, 0.5)),
        pane(0.0, vec4(0.0, 1.0, 0.0, 0.5)),
    );
    let draw = |vertices, sorted| {
        Draw::new(Probe::default(), vertices).state(State { topology: strip().topology, ..blended(sorted) })
    };
    let draws = [draw(&red, true), draw(&blue, true), draw(&green, false)];
    let picture = render(&mut Rasterizer::new(), size, Format::Rgba32Float, Samples::One, &draws);
    assert_eq!(
        [&picture.floats()[4 * 19..][..3], &picture.floats()[4 * 20..][..3]],
        [[0.25, 0.5, 0.125], [0.125, 0.5, 0.25]]
    );
}

#[test]
fn more_layers_than_are_kept_still_all_count_and_other_blends_are_refused() {
    let faint = cover_all(|_| vec4(1.0, 1.0, 1.0, 0.01));
    let state = State { topology: strip().topology, ..blended(true) };
    let draw = Draw::new(Probe::default(), &faint).instances(0..200);
    let found = floats(&mut Rasterizer::new(), uvec2(5, 5), draw.clone().state(state));
    assert!(found.iter().all(|color| (color.w - (1.0 - 0.99_f32.powi(200))).abs() < 1e-4));

    let mut canvas = Canvas::new(uvec2(5, 5), Format::Rgba8Unorm).unwrap();
    let additive = [draw.clone().state(State { blend: Some(BlendState::ADDITIVE), ..state })];
    assert_eq!(
        Rasterizer::new().render(Pass::new(canvas.target()), &additive),
        Err(Error::Sorting { draw: 0 })
    );
    let cancel = Cancel::new();
    cancel.cancel();
    assert_eq!(
        Rasterizer::new().render(Pass::new(canvas.target()).cancel(&cancel), &[draw]),
        Err(Error::Cancelled)
    );
}
