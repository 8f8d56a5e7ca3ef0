//! Parametric surfaces, height fields, flat shapes and point clouds.

use std::f32::consts::{PI, TAU};

use rastrum_mesh::shapes::{Disc, HeightField, HeightMap, Plane, PointCloud, Region, Surface};
use rastrum_mesh::{Shape, Vec3, vec2, vec3};

use crate::checks::*;

#[test]
fn a_parametric_spheres_normals_converge_even_at_the_poles() {
    let point = |u: f32, v: f32| {
        vec3((v * PI).sin() * (u * TAU).sin(), (v * PI).cos(), (v * PI).sin() * (u * TAU).cos())
    };
    for steps in [16, 128] {
        let mut mesh =
            Surface { columns: steps, rows: steps, closed_u: true, ..Surface::new(point) }.build().unwrap();
        assert_readable(&mesh);
        assert!(normal_error(&mesh, |at| at) < 1.6 / steps as f32);
        mesh.weld_positions(1e-5);
        assert_solid(&mesh, 0);
    }
}

#[test]
fn a_surface_closed_both_ways_has_no_seam() {
    let around = |u: f32| vec3((u * TAU).sin(), 0.0, (u * TAU).cos());
    let point = |u: f32, v: f32| around(u) * (3.0 + (v * TAU).cos()) - Vec3::Y * (v * TAU).sin();
    let mesh = Surface { closed_u: true, closed_v: true, ..Surface::new(point) }.build().unwrap();
    assert_solid(&mesh, 1);
    assert!(normal_error(&mesh, |at| at - at.with_y(0.0).normalize() * 3.0) < 1e-4);
}

#[test]
fn a_height_fields_normals_converge_on_its_gradient() {
    for steps in [16, 128] {
        let field = HeightField { columns: steps, rows: 2 * steps, ..HeightField::new(|x, z| x.sin() * z) };
        let mesh = field.build().unwrap();
        assert_sound(&mesh);
        assert!(normal_error(&mesh, |at| vec3(-at.x.cos() * at.z, 1.0, -at.x.sin())) < 1.0 / steps as f32);
    }
}

#[test]
fn a_height_map_has_a_vertex_for_each_height() {
    let mesh =
        HeightMap { heights: &[0., 1., 2., 3., 4., 5.], width: 3, size: vec2(4.0, 2.0) }.build().unwrap();
    let expected = [[-2., 0., -1.], [0., 1., -1.], [2., 2., -1.], [-2., 3., 1.], [0., 4., 1.], [2., 5., 1.]];
    assert_eq!(mesh.positions, expected.map(Vec3::from));
}

#[test]
fn flat_shapes_face_up_with_the_texture_upright() {
    let ring = Disc { inner_radius: 0.5, slices: 256, ..Disc::default() };
    let shapes: [(&dyn Shape, f32); 3] = [
        (&Plane { columns: 3, ..Plane::default() }, 4.0),
        (&ring, 0.75 * PI),
        (&Disc { inner_radius: 0.0, ..ring }, PI),
    ];
    for (shape, area) in shapes {
        let mesh = shape.build().unwrap();
        assert_sound(&mesh);
        assert!(normal_error(&mesh, |_| Vec3::Y) < 1e-6);
        assert_near(mesh.area(), area.into(), 2e-4);
        assert!(
            mesh.positions
                .iter()
                .zip(&mesh.uvs)
                .all(|(at, uv)| uv.distance(vec2(at.x, at.z) / 2.0 + 0.5) < 1e-6)
        );
    }
}

#[test]
fn point_clouds_are_even_and_follow_their_seed() {
    // The share of each region that is within 1 of the middle, and that is above y = 1.
    for (region, inner, upper) in
        [(Region::Cube, PI / 48.0, 0.25), (Region::Ball, 0.125, 5.0 / 32.0), (Region::Sphere, 0.0, 0.25)]
    {
        let cloud = PointCloud { count: 20_000, region, radius: 2.0, seed: 7 };
        let points = cloud.build().unwrap().positions;
        let share = |holds: fn(&&Vec3) -> bool| points.iter().filter(holds).count() as f32 / 20_000.0;
        assert!((share(|point| point.length() < 1.0) - inner).abs() < 0.01);
        assert!((share(|point| point.y > 1.0) - upper).abs() < 0.01);
        assert_eq!(points, cloud.build().unwrap().positions);
        assert_ne!(points, PointCloud { seed: 8, ..cloud }.build().unwrap().positions);
    }
    // SplitMix64 begins with 0xe220a8397b1dcdaf for a seed of 0.
    assert_eq!(PointCloud::default().build().unwrap().positions[0].x, 0xe2_20a8 as f32 / 8_388_608.0 - 1.0);
}
