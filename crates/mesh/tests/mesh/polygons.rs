//! Triangulation.

use std::f32::consts::TAU;

use fastrand::Rng;
use rastrum_math::glam::IVec2;
use rastrum_math::{Quat, Vec2, Vec3, vec2, vec3};
use rastrum_mesh::shapes::Extrusion;
use rastrum_mesh::{Shape, Triangulator};

/// The triangles must all face along `normal` and add up to `area`: then none overlaps or strays.
fn assert_fills(outline: &[Vec3], normal: Vec3, area: f32) {
    let mut total = 0.0;
    for triangle in Triangulator::default().triangulate(outline) {
        let [a, b, c] = triangle.map(|corner| outline[corner as usize]);
        let share = (b - a).cross(c - a).dot(normal) / 2.0;
        assert!(share > -1e-5, "{triangle:?} of {outline:?} faces backwards");
        total += share;
    }
    assert!((total - area).abs() < 1e-4 * area, "{total} is not {area}");
}

#[test]
fn stars_are_filled_in_any_plane_from_any_corner() {
    for points in 2..12 {
        let step = TAU / (2 * points) as f32;
        let flat = (0..2 * points).map(|i| Vec2::from_angle(i as f32 * step) * [2.0, 0.5][i % 2]);
        for normal in [Vec3::X, -Vec3::X, Vec3::Y, -Vec3::Y, Vec3::Z, -Vec3::Z, vec3(1., -2., 3.).normalize()]
        {
            let turn = Quat::from_rotation_arc(Vec3::Z, normal);
            let mut outline: Vec<_> = flat.clone().map(|point| turn * point.extend(1.0)).collect();
            for _ in 0..2 {
                assert_fills(&outline, normal, points as f32 * step.sin());
                outline.rotate_left(1);
            }
        }
    }
}

#[test]
fn a_quad_is_cut_at_its_hollow_corner() {
    let mut dart = [vec3(0., 0., 0.), vec3(2., 1., 0.), vec3(4., 0., 0.), vec3(2., 4., 0.)];
    for _ in 0..4 {
        assert_fills(&dart, Vec3::Z, 6.0);
        dart.rotate_left(1);
    }
}

#[test]
fn a_repeated_point_hides_no_hollow_corner() {
    let ell = [[2., 0.], [2., 1.], [1., 1.], [1., 1.], [1., 2.], [0., 2.], [0., 0.]];
    assert_fills(&ell.map(|[x, y]| vec3(x, y, 0.0)), Vec3::Z, 3.0);
}

#[test]
fn outlines_without_an_area_give_fans() {
    let mut triangulator = Triangulator::default();
    assert!(triangulator.triangulate(&[Vec3::X, Vec3::Y]).is_empty());
    for odd in [Vec3::X * 4.0, Vec3::NAN, Vec3::INFINITY] {
        let outline = [Vec3::ZERO, Vec3::X, Vec3::X * 2.0, Vec3::X * 3.0, odd];
        assert_eq!(triangulator.triangulate(&outline), [[0, 1, 2], [0, 2, 3], [0, 3, 4]]);
    }
}

fn area(outline: &[Vec2]) -> f32 {
    outline.iter().zip(outline.iter().cycle().skip(1)).map(|(from, to)| from.perp_dot(*to)).sum::<f32>() / 2.0
}

/// The outline of cells that have grown from one, each over an edge. It has slits wherever two meet again.
fn grown_cells(random: &mut Rng) -> Vec<Vec2> {
    let mut outline = vec![IVec2::ZERO, IVec2::X, IVec2::ONE, IVec2::Y];
    let mut cells = vec![IVec2::ONE];
    for _ in 0..random.usize(1..120) {
        let edge = random.usize(..outline.len());
        let (from, to) = (outline[edge], outline[(edge + 1) % outline.len()]);
        let outwards = (from - to).perp();
        if !cells.contains(&(from + to + outwards)) {
            cells.push(from + to + outwards);
            outline.splice(edge + 1..edge + 1, [from + outwards, to + outwards]);
        }
    }
    outline.into_iter().map(IVec2::as_vec2).collect()
}

#[test]
fn outlines_that_touch_themselves_are_filled() {
    let mut random = Rng::with_seed(1);
    for _ in 0..1000 {
        let outline = grown_cells(&mut random);
        let flat: Vec<_> = outline.iter().map(|point| point.extend(0.0)).collect();
        assert_fills(&flat, Vec3::Z, area(&outline));
    }
}

#[test]
fn plates_with_holes_in_line_are_closed_and_of_the_right_volume() {
    let shapes: [&[[u8; 2]]; 4] = [
        &[[1, 1], [3, 1], [3, 3], [1, 3]],
        &[[2, 1], [3, 2], [2, 3], [1, 2]],
        &[[1, 1], [2, 1], [3, 1], [2, 2], [3, 3], [1, 3]],
        &[[1, 1], [3, 2], [1, 3], [2, 2]],
    ];
    let outline = [vec2(0., 0.), vec2(8., 0.), vec2(16., 0.), vec2(16., 16.), vec2(0., 16.), vec2(0., 7.)];
    let mut random = Rng::with_seed(2);
    for _ in 0..300 {
        let hole = |cell: u8| {
            let place = |&[x, y]: &[u8; 2]| vec2((cell % 5 * 3 + x).into(), (cell / 5 * 3 + y).into());
            shapes.get(random.usize(..8)).map(|shape| shape.iter().map(place).collect())
        };
        let holes: Vec<Vec<Vec2>> = (0..25).filter_map(hole).collect();
        let holes: Vec<&[Vec2]> = holes.iter().map(Vec::as_slice).collect();
        let plate = Extrusion { holes: &holes, depth: 1.0, ..Extrusion::new(&outline) }.build().unwrap();
        let expected = 256.0 - holes.iter().copied().map(area).sum::<f32>();
        assert!(plate.is_closed() && (plate.volume() - f64::from(expected)).abs() < 1e-3, "{holes:?}");
    }
}

#[test]
fn a_tangle_comes_to_an_end_with_no_more_triangles_than_corners() {
    let mut random = Rng::with_seed(3);
    let tangle: Vec<_> =
        (0..8192).map(|_| vec3(random.u8(..30).into(), random.u8(..30).into(), 0.0)).collect();
    assert!((1..=8190).contains(&Triangulator::default().triangulate(&tangle).len()));
}
