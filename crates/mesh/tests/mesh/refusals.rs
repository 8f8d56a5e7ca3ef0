//! Impossible shapes and broken meshes get an error that names the cause.

use rastrum_mesh::shapes::*;
use rastrum_mesh::{Indices, Mesh, Shape, Topology, Vec2, Vec3, vec2};

#[track_caller]
fn assert_refused(shape: impl Shape, expected: &str) {
    let mut mesh = Cube::default().build().unwrap();
    let message = shape.build_into(&mut mesh).unwrap_err().to_string();
    assert!(message.contains(expected), "{message}");
    mesh.validate().unwrap();
}

#[test]
fn impossible_options_are_named() {
    assert_refused(Sphere { slices: 2, ..Sphere::default() }, "slices must be at least 3, not 2");
    assert_refused(
        Sphere { radius: f32::NAN, ..Sphere::default() },
        "radius must be above 0 and below 1e18, not NaN",
    );
    assert_refused(Sphere { slice_range: Some(30..33), ..Sphere::default() }, "a part of 0..32, not 30..33");
    assert_refused(Sphere { stack_range: Some(3..3), ..Sphere::default() }, "stack range");
    assert_refused(Cube { size: Vec3::X, ..Cube::default() }, "size");
    assert_refused(Cone { height: f32::INFINITY, ..Cone::default() }, "height");
    assert_refused(Disc { inner_radius: 1.0, ..Disc::default() }, "inner radius");
    assert_refused(Torus { tube_radius: 2.0, ..Torus::default() }, "tube radius");
    assert_refused(TorusKnot { p: 2, q: 4, ..TorusKnot::default() }, "common factor");
    assert_refused(Plane { rows: 0, ..Plane::default() }, "rows");
    assert_refused(Tube { taper: &|t| 0.5 - t, ..Tube::default() }, "tapered radius");
    assert_refused(HeightField::new(|x, _| x.sqrt()), "NaN");
    assert_refused(HeightMap { heights: &[0.0; 7], width: 3, size: Vec2::ONE }, "rows of 3, not 7");
    assert_refused(Lathe { profile: &[Vec2::ONE, Vec2::NEG_ONE], ..Lathe::default() }, "radius");
}

#[test]
fn outlines_and_curves_need_an_extent() {
    for points in [&[][..], &[Vec3::X], &[Vec3::X; 5]] {
        for closed in [false, true] {
            assert_refused(
                Tube { curve: Curve::Points(points), closed, ..Tube::default() },
                "distinct points",
            );
        }
    }
    assert_refused(Lathe { profile: &[], ..Lathe::default() }, "distinct points");
    assert_refused(Extrusion::new(&[]), "with an area");
    assert_refused(Extrusion::new(&[Vec2::ZERO, Vec2::X, Vec2::X * 2.0]), "with an area");
    let outline = [Vec2::ZERO, Vec2::X * 4.0, Vec2::Y * 4.0];
    let outside = [vec2(9., 9.), vec2(10., 9.), vec2(9., 10.)];
    assert_refused(Extrusion { holes: &[&outside], ..Extrusion::new(&outline) }, "holes");
}

#[test]
fn huge_shapes_are_refused_before_any_work() {
    for many in [100_000, u32::MAX] {
        let limit = "vertices, and the limit is 50000000";
        assert_refused(Sphere { slices: many, stacks: many, ..Sphere::default() }, limit);
        assert_refused(Cylinder { slices: many, stacks: many, ..Cylinder::default() }, limit);
        assert_refused(Capsule { slices: many, stacks: many, ..Capsule::default() }, limit);
        assert_refused(Torus { slices: many, sides: many, ..Torus::default() }, limit);
        assert_refused(Tube { segments: many, sides: many, ..Tube::default() }, limit);
        assert_refused(Plane { columns: many, rows: many, ..Plane::default() }, limit);
        assert_refused(Icosphere { subdivisions: many, ..Icosphere::default() }, limit);
        assert_refused(PointCloud { count: many.saturating_mul(1000), ..PointCloud::default() }, limit);
    }
}

#[test]
fn validation_names_what_is_wrong() {
    let triangle = |indices| Mesh::new(Topology::Triangles, Vec3::AXES, indices);
    let message = |mesh: Mesh| mesh.validate().unwrap_err().to_string();
    assert_eq!(triangle(Indices::None).validate(), Ok(()));
    assert_eq!(message(triangle(Indices::U32(vec![0, 3, 1]))), "index 3 is out of range for 3 vertices");
    assert_eq!(
        message(triangle(Indices::U16(vec![0, 1]))),
        "2 indices do not make whole primitives of 3 corners"
    );
    assert_eq!(
        message(Mesh { uvs: vec![Vec2::X; 2], ..triangle(Indices::None) }),
        "there are 2 UVs for 3 vertices"
    );
}
