//! Lines, wire triangles and points.

use rastrum_raster::prelude::*;
use rastrum_raster::{PolygonMode, Topology};

use crate::probe::*;

const SIZE: UVec2 = uvec2(100, 90);

fn path(points: &[Vec2]) -> Vec<Vertex> {
    points.iter().map(|&point| vertex_at(point, SIZE, 0.5, 1.0, Vec4::ONE)).collect()
}

fn lines(topology: Topology, line_width: f32) -> State {
    State { topology, line_width, ..counting() }
}

fn counts(vertices: &[Vertex], state: State, samples: Samples) -> Vec<f32> {
    let draw = Draw::new(showing(Show::FlatColor), vertices).state(state);
    render(&mut Rasterizer::new(), SIZE, Format::R32Float, samples, &[draw]).floats().to_vec()
}

#[test]
fn a_thin_line_has_one_pixel_in_each_column_or_row_and_it_is_the_nearest() {
    for_seeds(60, |rng| {
        let [from, to] =
            [(); 2].map(|()| (vec2(between(rng, 2.0, 98.0), between(rng, 2.0, 88.0)) * 16.0).round() / 16.0);
        let major = usize::from((to - from).y.abs() > (to - from).x.abs());
        let mut along = Vec::new();
        for (pixel, count) in
            pixels(SIZE).zip(counts(&path(&[from, to]), lines(Topology::LineList, 1.0), Samples::One))
        {
            if count > 0.0 {
                let center = pixel.as_vec2() + 0.5;
                let on_line = from.lerp(to, (center - from)[major] / (to - from)[major]);
                assert!(count == 1.0 && (on_line - center)[1 - major].abs() < 0.51);
                along.push(pixel[major]);
            }
        }
        along.sort_unstable();
        let is_between =
            |step: &u32| (0.0..1.0).contains(&((*step as f32 + 0.5 - from[major]) / (to - from)[major]));
        assert_eq!(along, (0..100).filter(is_between).collect::<Vec<_>>());
    });
}

#[test]
fn a_closed_strip_through_pixel_centres_has_no_gap_and_no_double() {
    let corners = [vec2(10.5, 10.5), vec2(70.5, 10.5), vec2(70.5, 80.5), vec2(10.5, 80.5), vec2(10.5, 10.5)];
    for (pixel, count) in
        pixels(SIZE).zip(counts(&path(&corners), lines(Topology::LineStrip, 1.0), Samples::One))
    {
        let within =
            |low: u32| (10 + low..=70 - low).contains(&pixel.x) && (10 + low..=80 - low).contains(&pixel.y);
        assert_eq!(count, f32::from(within(0) && !within(1)), "{pixel}");
    }
}

#[test]
fn a_wide_line_is_a_rectangle() {
    let (from, to, width) = (vec2(15.3, 70.1), vec2(80.7, 20.9), 9.0);
    let (middle, direction) = (from.midpoint(to), (to - from).normalize());
    for (pixel, count) in
        pixels(SIZE).zip(counts(&path(&[from, to]), lines(Topology::LineList, width), Samples::One))
    {
        let offset = pixel.as_vec2() + 0.5 - middle;
        let outside = (offset.dot(direction).abs() - from.distance(to) / 2.0)
            .max(offset.perp_dot(direction).abs() - width / 2.0);
        assert!(outside.abs() < 0.01 || count == f32::from(outside < 0.0), "{pixel}");
    }
    let area: f32 = counts(&path(&[from, to]), lines(Topology::LineList, 1.0), Samples::Four).iter().sum();
    assert!((area - from.distance(to)).abs() < 2.0, "{area}");
}

#[test]
fn a_line_that_reaches_behind_the_camera_is_cut_and_keeps_its_varyings() {
    // The eye is at the origin and the near plane at w = 1. Red is the distance from the eye.
    let at =
        |x: f32, w: f32| Vertex { position: vec4(x, 0.01 * w, (w - 1.0) * 0.5, w), color: Vec4::splat(w) };
    let vertices = [at(0.5, 10.0), at(0.5, -10.0)];
    let found = floats(
        &mut Rasterizer::new(),
        SIZE,
        Draw::new(Probe::default(), &vertices).state(lines(Topology::LineList, 1.0)),
    );
    for (pixel, color) in pixels(SIZE).zip(found).filter(|(pixel, _)| pixel.x != 52) {
        let w = 0.5 / ((pixel.x as f32 + 0.5) / 50.0 - 1.0);
        let expected = if pixel.y == 44 && (1.0..10.0).contains(&w) { w } else { 0.0 };
        assert!((color.x - expected).abs() < 0.01, "{pixel}: {color}");
    }
}

#[test]
fn a_wire_triangle_is_its_three_lines_and_is_culled_like_a_filled_one() {
    let corners = [vec2(10.2, 10.7), vec2(30.1, 80.3), vec2(90.6, 40.4)];
    let mut vertices = path(&corners);
    (0..3).for_each(|corner| vertices[corner].color = Vec4::AXES[corner]);
    let wire = |cull_mode| State { polygon_mode: PolygonMode::Line, cull_mode, ..counting() };
    let draw = |state| Draw::new(Probe::default(), &vertices).state(state);
    let outline = floats(
        &mut Rasterizer::new(),
        SIZE,
        draw(lines(Topology::LineStrip, 1.0)).indices(&[0_u16, 1, 2, 0]),
    );
    let found = floats(&mut Rasterizer::new(), SIZE, draw(wire(CullMode::Back)));
    assert!(found.iter().filter(|color| **color != Vec4::ZERO).count() > 200);
    assert!(found.iter().zip(outline).all(|(found, expected)| found.abs_diff_eq(expected, 1e-4)));
    let huge: Vec<_> = vertices
        .iter()
        .map(|&vertex| Vertex { position: vertex.position * 2.0_f32.powi(60), ..vertex })
        .collect();
    assert_eq!(
        counts(&huge, wire(CullMode::Back), Samples::One),
        counts(&vertices, wire(CullMode::Back), Samples::One)
    );
    assert!(counts(&vertices, wire(CullMode::Front), Samples::One).iter().all(|&count| count == 0.0));
}

#[test]
fn a_point_knows_the_place_in_its_square_and_shows_from_past_the_edge() {
    let (vertices, state) = (
        path(&[vec2(-2.0, 14.0)]),
        State { topology: Topology::PointList, point_size: 8.0, ..State::default() },
    );
    for (pixel, color) in pixels(SIZE).zip(floats(
        &mut Rasterizer::new(),
        SIZE,
        Draw::new(showing(Show::Barycentric), &vertices).state(state),
    )) {
        let place = (pixel.as_vec2() + 0.5 - vec2(-6.0, 10.0)) / 8.0;
        let expected = if place == place.saturate() { place.extend(0.0).extend(1.0) } else { Vec4::ZERO };
        assert!(color.abs_diff_eq(expected, 1e-5), "{pixel}");
    }
}
