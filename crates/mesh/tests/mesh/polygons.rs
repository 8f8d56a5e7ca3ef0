//! Triangulation.

use std::f32::consts::TAU;

use rastrum_math::{Quat, Vec2, Vec3, vec3};
use rastrum_mesh::Triangulator;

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
