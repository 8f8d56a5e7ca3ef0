//! The closed shapes: watertight, and of the right area and volume.

use std::f64::consts::{PI, SQRT_2};

use rastrum_mesh::shapes::*;
use rastrum_mesh::{Indices, Mesh, Shape, Topology, Vec2, Vec3, Vec4, vec2, vec3};

use crate::checks::*;

#[track_caller]
fn assert_measures(shape: impl Shape, holes: i64, area: f64, volume: f64, tolerance: f64) {
    let mesh = shape.build().unwrap();
    assert_sound(&mesh);
    assert_solid(&mesh, holes);
    assert_near(mesh.area(), area, tolerance);
    assert_near(mesh.volume(), volume, tolerance);
    if !mesh.uvs.is_empty() {
        assert_readable(&mesh);
    }
    let clockwise = shape.clockwise().build().unwrap();
    assert_near(clockwise.volume(), -mesh.volume(), 1e-9);
    assert_eq!(clockwise.normals, mesh.normals);
}

#[test]
fn round_solids_converge_with_the_square_of_the_step() {
    for steps in [16, 128] {
        let (slices, stacks, tolerance) = (steps, steps / 2, 20.0 / f64::from(steps * steps));
        let sphere = Sphere { radius: 2.0, slices, stacks, ..Sphere::default() };
        assert_measures(sphere, 0, 16.0 * PI, 32.0 / 3.0 * PI, tolerance);
        let cylinder = Cylinder { slices, stacks, ..Cylinder::default() };
        assert_measures(cylinder, 0, 6.0 * PI, 2.0 * PI, tolerance);
        let frustum = Cylinder { top_radius: Some(4.0), height: 4.0, ..cylinder };
        assert_measures(frustum, 0, 42.0 * PI, 28.0 * PI, tolerance);
        let cone = Cone { radius: 3.0, height: 4.0, slices, stacks, base: true };
        assert_measures(cone, 0, 24.0 * PI, 12.0 * PI, tolerance);
        let capsule = Capsule { radius: 1.0, length: 3.0, slices, stacks };
        assert_measures(capsule, 0, 10.0 * PI, 13.0 / 3.0 * PI, tolerance);
        assert_measures(Capsule { length: 0.0, ..capsule }, 0, 4.0 * PI, 4.0 / 3.0 * PI, tolerance);
        let torus = Torus { radius: 3.0, tube_radius: 1.0, slices, sides: steps };
        assert_measures(torus, 1, 12.0 * PI * PI, 6.0 * PI * PI, tolerance);
    }
    assert_measures(Icosphere { radius: 2.0, subdivisions: 5 }, 0, 16.0 * PI, 32.0 / 3.0 * PI, 1e-3);
}

#[test]
fn round_solids_have_the_exact_normals() {
    let flat = |at: Vec3| vec3(at.x, 0.0, at.z).normalize();
    assert!(normal_error(&Icosphere::default().build().unwrap(), |at| at) < 1e-6);
    assert!(normal_error(&Torus::default().build().unwrap(), |at| at - flat(at) * 0.7) < 1e-6);
    assert!(
        normal_error(&Capsule::default().build().unwrap(), |at| at - Vec3::Y * at.y.clamp(-0.5, 0.5)) < 1e-6
    );
    let frustum = Cylinder { top_radius: Some(0.5), caps: false, ..Cylinder::default() };
    assert!(normal_error(&frustum.build().unwrap(), |at| flat(at) + Vec3::Y * 0.25) < 1e-6);
}

#[test]
fn platonic_solids_are_regular() {
    let (root3, root5) = (3_f64.sqrt(), 5_f64.sqrt());
    // The edge in a unit sphere; the area and volume for a unit edge.
    for (solid, triangles, edge, area, volume) in [
        (Solid::Tetrahedron, 4, (8.0_f64 / 3.0).sqrt(), root3, SQRT_2 / 12.0),
        (Solid::Hexahedron, 12, 2.0 / root3, 6.0, 1.0),
        (Solid::Octahedron, 8, SQRT_2, 2.0 * root3, SQRT_2 / 3.0),
        (
            Solid::Dodecahedron,
            36,
            (root5 - 1.0) / root3,
            3.0 * (25.0 + 10.0 * root5).sqrt(),
            (15.0 + 7.0 * root5) / 4.0,
        ),
        (Solid::Icosahedron, 20, 4.0 / (10.0 + 2.0 * root5).sqrt(), 5.0 * root3, 5.0 * (3.0 + root5) / 12.0),
    ] {
        let shape = Platonic { solid, radius: 1.0 };
        assert_eq!(shape.build().unwrap().primitive_count(), triangles);
        assert_measures(shape, 0, area * edge.powi(2), volume * edge.powi(3), 1e-6);
    }
    assert_eq!(counts(&Icosphere::default().build().unwrap()), (642, 1280));
}

#[test]
fn cubes_share_their_corners_or_not() {
    let shared = Cube { shared: true, ..Cube::default() };
    let mesh = shared.build().unwrap();
    assert_eq!(counts(&mesh), (8, 12));
    for (corner, position) in mesh.positions.iter().enumerate() {
        assert_eq!(position.cmpgt(Vec3::ZERO).bitmask() as usize, corner);
    }
    assert!(normal_error(&mesh, |at| at) < 1e-6);
    assert_measures(shared, 0, 24.0, 8.0, 1e-9);

    let brick = Cube { size: vec3(1.0, 2.0, 3.0), ..Cube::default() };
    assert_measures(brick, 0, 22.0, 6.0, 1e-9);
    let mesh = brick.build().unwrap();
    assert_eq!(counts(&mesh), (24, 12));
    for (triangle, corners) in mesh.triangles().zip(mesh.triangle_positions()) {
        assert_eq!(
            triangle.map(|vertex| mesh.normals[vertex as usize]),
            [face_normal(corners).normalize(); 3]
        );
    }
}

#[test]
fn a_wire_cube_has_the_edges_of_the_quads() {
    let sorted = |mesh: Mesh| {
        mesh.lines().map(|[a, b]| (a.min(b), a.max(b))).collect::<std::collections::BTreeSet<_>>()
    };
    let wire = Cube { wire: true, ..Cube::default() }.build().unwrap();
    assert_eq!(counts(&wire), (8, 12));
    assert!(wire.lines().all(|[a, b]| (a ^ b).is_power_of_two()));
    assert_eq!(
        sorted(wire),
        sorted(Mesh::new(Topology::Lines, Cube::CORNERS, Indices::from_outlines(&Cube::QUADS)))
    );
}

#[test]
fn cubes_are_coloured_by_corner_or_by_face() {
    for shared in [false, true] {
        let colors = CubeColors::PerCorner(Cube::CORNERS.map(|corner| corner.extend(1.0)));
        let mesh = Cube { shared, colors, ..Cube::default() }.build().unwrap();
        assert_eq!(mesh.colors.iter().map(|color| color.truncate()).collect::<Vec<_>>(), mesh.positions);

        let colors = CubeColors::PerFace([Vec4::X, -Vec4::X, Vec4::Y, -Vec4::Y, Vec4::Z, -Vec4::Z]);
        let mesh = Cube { shared, colors, ..Cube::default() }.build().unwrap();
        for (triangle, corners) in mesh.triangles().zip(mesh.triangle_positions()) {
            let facing = face_normal(corners).normalize().extend(0.0);
            assert_eq!(triangle.map(|vertex| mesh.colors[vertex as usize]), [facing; 3]);
        }
    }
}

#[test]
fn pyramids_have_the_classic_counts() {
    let pyramid = Pyramid { width: 6.0, height: 4.0, ..Pyramid::default() };
    assert_measures(pyramid, 0, 96.0, 48.0, 1e-9);
    let shared = Pyramid { shared: true, ..pyramid }.build().unwrap();
    assert_eq!(counts(&shared), (5, 6));
    assert_solid(&shared, 0);
    assert_eq!(shared.positions[0], Vec3::Y * 4.0);
    let open = Pyramid { base: false, ..pyramid }.build().unwrap();
    assert_eq!(counts(&open), (12, 4));
    assert!(!open.is_closed());
}

#[test]
fn a_lathe_takes_its_profile_in_either_direction() {
    let mut pipe = [vec2(1., 0.), vec2(2., 0.), vec2(2., 0.), vec2(2., 1.), vec2(1., 1.), vec2(1., 0.)];
    let mut ball: Vec<_> = (0..=64)
        .map(|step| Vec2::from_angle(step as f32 / 64.0 * PI as f32))
        .map(|at| vec2(at.y, at.x))
        .collect();
    for _ in 0..2 {
        assert_measures(
            Lathe { profile: &pipe, slices: 128, ..Lathe::default() },
            1,
            12.0 * PI,
            3.0 * PI,
            1e-3,
        );
        let round = Lathe { profile: &ball, slices: 128, ..Lathe::default() };
        assert_measures(round, 0, 4.0 * PI, 4.0 / 3.0 * PI, 2e-3);
        assert!(normal_error(&round.build().unwrap(), |at| at) < 1e-4);
        pipe.reverse();
        ball.reverse();
    }
    assert_solid(&Lathe::default().build().unwrap(), 0);
}

fn square(x: f32, y: f32, side: f32) -> [Vec2; 4] {
    [vec2(x, y), vec2(x + side, y), vec2(x + side, y + side), vec2(x, y + side)]
}

#[test]
fn extrusions_may_be_concave_and_have_points_in_line() {
    let mut ell = [[0., 0.], [1., 0.], [2., 0.], [2., 1.], [1., 1.], [1., 2.], [0., 2.], [0., 1.], [0., 0.]]
        .map(Vec2::from);
    for _ in 0..2 {
        assert_measures(Extrusion { depth: 2.0, ..Extrusion::new(&ell) }, 0, 22.0, 6.0, 1e-9);
        ell.reverse();
    }
}

#[test]
fn extrusions_are_watertight_around_any_pattern_of_aligned_holes() {
    for pattern in 0..512_u32 {
        let places = (0..9).filter(|place| pattern >> place & 1 == 1);
        let holes: Vec<_> =
            places.map(|place| square((place % 3 * 2 + 1) as f32, (place / 3 * 2 + 1) as f32, 1.0)).collect();
        let holes: Vec<&[Vec2]> = holes.iter().map(|hole| &hole[..]).collect();
        let (outline, count) = (square(0.0, 0.0, 7.0), f64::from(pattern.count_ones()));
        let plate = Extrusion { holes: &holes, depth: 1.0, ..Extrusion::new(&outline) };
        assert_measures(plate, count as i64, 126.0 + 2.0 * count, 49.0 - count, 1e-9);
    }
}
