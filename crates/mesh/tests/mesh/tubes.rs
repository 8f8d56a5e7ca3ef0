//! Tubes and knots.

use std::f32::consts::TAU;
use std::f64::consts::PI;

use rastrum_mesh::shapes::{Curve, TorusKnot, Tube};
use rastrum_mesh::{Mesh, Shape, Vec3, vec3};

use crate::checks::*;

/// How far each ring is turned about the tube from the one before, in radians.
fn twists(mesh: &Mesh, sides: usize) -> Vec<f32> {
    let rings: Vec<_> = mesh.normals.chunks(sides + 1).collect();
    let twist =
        |pair: &[&[Vec3]]| (pair[1][0].dot(pair[0][sides / 4]) - pair[1][sides / 4].dot(pair[0][0])) / 2.0;
    rings.windows(2).map(twist).collect()
}

#[test]
fn an_open_tube_has_the_classic_counts() {
    let tube = Tube { segments: 30, sides: 6, caps: false, radius: 0.1, ..Tube::default() };
    assert_eq!(counts(&Tube { uvs: false, ..tube }.build().unwrap()), (186, 360));
    assert_eq!(counts(&tube.build().unwrap()), (217, 360));
    for uvs in [false, true] {
        let capped = Tube { caps: true, uvs, ..tube }.build().unwrap();
        assert_sound(&capped);
        assert_solid(&capped, 0);
    }
    assert_readable(&Tube::default().build().unwrap());
}

#[test]
fn a_bezier_tube_passes_through_the_curves_points() {
    let curve = Curve::Bezier([Vec3::ZERO, Vec3::Y, vec3(1., 1., 0.), vec3(1., 0., 1.)]);
    let mesh =
        Tube { curve, segments: 2, sides: 4, caps: false, uvs: false, ..Tube::default() }.build().unwrap();
    for (ring, exact) in mesh.positions.chunks(4).zip([Vec3::ZERO, vec3(0.5, 0.75, 0.125), vec3(1., 0., 1.)])
    {
        assert!(ring.iter().all(|point| (point.distance(exact) - 0.2).abs() < 1e-6));
    }
}

#[test]
fn a_helix_has_the_volume_of_its_length_and_no_twist() {
    let helix = |t: f32| vec3((t * 2.0 * TAU).cos(), t * 3.0, (t * 2.0 * TAU).sin());
    let tube = Tube { curve: Curve::Function(&helix), segments: 256, sides: 128, ..Tube::default() };
    let length = (4.0 * PI).hypot(3.0);
    assert_near(tube.build().unwrap().volume(), PI * 0.04 * length, 2e-3);
    let open = Tube { caps: false, ..tube }.build().unwrap();
    assert_near(open.area(), PI * 0.4 * length, 2e-3);
    assert!(twists(&open, 128).iter().all(|twist| twist.abs() < 1e-4));
}

#[test]
fn a_closed_tube_spreads_its_leftover_turn() {
    let knot = TorusKnot { segments: 400, ..TorusKnot::default() }.build().unwrap();
    assert_sound(&knot);
    assert_solid(&knot, 1);
    let twists = twists(&knot, 12);
    assert!(twists.iter().sum::<f32>().abs() > 0.5, "this knot has no leftover turn to spread");
    assert!(twists.iter().all(|twist| twist.abs() < 0.015));
}

#[test]
fn a_loop_closes_whether_or_not_its_end_repeats_its_start() {
    let square = [Vec3::ZERO, Vec3::X * 2.0, vec3(2., 0., 2.), Vec3::Z * 2.0, Vec3::ZERO];
    for (points, uvs) in
        [(&square[..], true), (&square[..4], true), (&square[..], false), (&square[..4], false)]
    {
        let frame = Tube { curve: Curve::Points(points), closed: true, sides: 128, uvs, ..Tube::default() };
        let mesh = frame.build().unwrap();
        assert_sound(&mesh);
        assert_solid(&mesh, 1);
        // Only mitred corners keep the full thickness.
        assert_near(mesh.volume(), PI * 0.04 * 8.0, 1e-3);
    }
    let circle = |t: f32| vec3((t * TAU).sin(), 0.0, (t * TAU).cos());
    let ring = Tube { curve: Curve::Function(&circle), closed: true, ..Tube::default() }.build().unwrap();
    assert_eq!(counts(&ring), (49 * 17, 2 * 48 * 16));
    assert!(normal_error(&ring, |at| at - at.with_y(0.0).normalize()) < 1e-4);
}

#[test]
fn the_normals_of_a_taper_are_square_to_the_surface() {
    let arc = |t: f32| vec3((2.0 * t).cos(), (2.0 * t).sin(), 0.0);
    let horn =
        Tube { curve: Curve::Function(&arc), radius: 0.6, taper: &|t| 1.0 - 0.8 * t, ..Tube::default() };
    let mesh = Tube { segments: 200, caps: false, ..horn }.build().unwrap();
    for vertex in 17..mesh.positions.len() - 17 {
        let along = (mesh.positions[vertex + 17] - mesh.positions[vertex - 17]).normalize();
        assert!(mesh.normals[vertex].dot(along).abs() < 2e-3);
    }
    assert_solid(&Tube { taper: &|t| (t * PI as f32).sin(), ..horn }.build().unwrap(), 0);
}

#[test]
fn repeated_points_and_hairpins_give_no_nan() {
    let build = |curve| Tube { curve, ..Tube::default() }.build().unwrap();
    let repeated = [Vec3::ZERO, Vec3::ZERO, Vec3::Y, Vec3::Y, Vec3::Y, Vec3::Y * 2.0, Vec3::Y * 2.0];
    let mesh = build(Curve::Points(&repeated));
    assert_sound(&mesh);
    assert_solid(&mesh, 0);
    for direction in [Vec3::X, Vec3::Y, Vec3::NEG_Y, Vec3::ONE] {
        let hairpin = [Vec3::ZERO, direction, Vec3::ZERO, direction * 2.0];
        assert_finite(
            &Tube { curve: Curve::Points(&hairpin), taper: &|t| 1.0 + t, ..Tube::default() }.build().unwrap(),
        );
        assert_finite(&build(Curve::Bezier([Vec3::ZERO, direction, direction, Vec3::ZERO])));
        assert_sound(&build(Curve::Bezier([Vec3::ZERO, Vec3::ZERO, direction, direction])));
    }
}
