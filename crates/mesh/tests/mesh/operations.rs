//! The operations on a mesh.

use std::f32::consts::PI;

use rastrum_mesh::shapes::{Cube, Cylinder, Icosphere, Plane, PointCloud, Sphere, Torus};
use rastrum_mesh::{Affine3A, Indices, Mesh, MeshError, Shape, Topology, Vec3, Vec4, vec3, vec4};

use crate::checks::*;

fn bare(shape: impl Shape) -> Mesh {
    let mesh = shape.build().unwrap();
    Mesh::new(mesh.topology, mesh.positions, mesh.indices)
}

#[test]
fn normals_stay_square_under_uneven_and_mirroring_scales() {
    for (scale, indexed) in [(vec3(1., 2., 3.), true), (vec3(-1., 2., 3.), true), (vec3(1., -2., 3.), false)]
    {
        let mut mesh = Sphere::default().build().unwrap();
        mesh.compute_tangents().unwrap();
        if !indexed {
            mesh.unweld();
        }
        let volume = mesh.volume();
        mesh.transform(Affine3A::from_translation(Vec3::X) * Affine3A::from_scale(scale));
        assert_sound(&mesh);
        assert!(normal_error(&mesh, |at| (at - Vec3::X) / (scale * scale)) < 1e-5);
        assert_near(mesh.volume(), 6.0 * volume, 1e-5);
        for (tangent, normal) in mesh.tangents.iter().zip(&mesh.normals) {
            assert!(tangent.truncate().dot(*normal).abs() < 1e-5);
            assert_eq!(tangent.w, scale.element_product().signum());
        }
    }
    assert_finite(&Sphere::default().build().unwrap().transformed(Affine3A::from_scale(vec3(1., 0., 1.))));
}

#[test]
fn flipping_turns_a_mesh_inside_out() {
    let mut mesh = Cube::default().build().unwrap();
    mesh.flip();
    assert_sound(&mesh);
    assert_eq!(mesh.volume(), -8.0);
}

#[test]
fn merging_fills_the_lists_that_one_mesh_lacks() {
    let mut red =
        bare(Cube { shared: true, ..Cube::default() }).transformed(Affine3A::from_translation(Vec3::X * 5.0));
    red.colors = vec![Vec4::X; 8];
    let textured = Cube::default().build().unwrap();
    for (mut mesh, other) in [(red.clone(), &textured), (textured.clone(), &red)] {
        mesh.merge(other).unwrap();
        assert_sound(&mesh);
        assert_near(mesh.volume(), 16.0, 1e-9);
        assert!(
            mesh.positions
                .iter()
                .zip(&mesh.colors)
                .all(|(at, &color)| color == if at.x > 2.0 { Vec4::X } else { Vec4::ONE })
        );
    }
    assert_eq!(
        red.merge(&textured.edges()),
        Err(MeshError::MixedTopology(Topology::Triangles, Topology::Lines))
    );
}

#[test]
fn merging_widens_the_indices() {
    let plane = Plane { columns: 200, rows: 200, ..Plane::default() }.build().unwrap();
    let mut mesh = plane.clone();
    mesh.merge(&plane).unwrap();
    assert_eq!(mesh.corners().max(), Some(2 * 201 * 201 - 1));
    assert!(matches!(Indices::narrowed(vec![65534]), Indices::U16(_)));
    assert!(matches!(Indices::narrowed(vec![65535]), Indices::U32(_)));
}

#[test]
fn welding_undoes_unwelding() {
    let mut coloured = Cube::default().build().unwrap();
    coloured.colors = (0..24).map(|vertex| Vec4::splat(vertex as f32)).collect();
    coloured.normals.clear();
    for (original, vertices) in
        [(Cube::default().build().unwrap(), 24), (bare(Cube::default()), 8), (coloured, 24)]
    {
        let mut mesh = original.clone();
        mesh.unweld();
        assert_eq!(counts(&mesh), (36, 12));
        mesh.weld();
        assert_eq!(counts(&mesh), (vertices, 12));
        assert!(mesh.triangle_positions().eq(original.triangle_positions()));
    }
    let mut zeros = Mesh::new(Topology::Points, [Vec3::ZERO, -Vec3::ZERO], Indices::None);
    zeros.weld();
    assert_eq!(zeros.positions.len(), 1);
}

#[test]
fn welding_by_distance_agrees_with_comparing_every_pair() {
    for (seed, tolerance) in [(1, 0.02), (2, 0.1), (3, 0.7), (4, 1e-40)] {
        let mut mesh = PointCloud { count: 3000, seed, ..PointCloud::default() }.build().unwrap();
        let before = mesh.positions.clone();
        mesh.weld_positions(tolerance);
        assert!(
            mesh.corners()
                .zip(&before)
                .all(|(vertex, at)| mesh.positions[vertex as usize].distance(*at) <= tolerance)
        );
        for (nth, kept) in mesh.positions.iter().enumerate() {
            assert!(mesh.positions[..nth].iter().all(|other| other.distance(*kept) > tolerance));
        }
    }
}

#[test]
fn edges_come_once_across_seams() {
    let mut mesh = Torus::default().build().unwrap();
    assert_eq!(counts(&mesh.edges()), (48 * 24, 3 * 48 * 24));
    mesh.unweld();
    assert_eq!(counts(&mesh.edges()), (48 * 24, 3 * 48 * 24));
    let edges = Cube::default().build().unwrap().edges();
    let length: f32 =
        edges.lines().map(|[a, b]| edges.positions[a as usize].distance(edges.positions[b as usize])).sum();
    assert_near(length.into(), 24.0 + 6.0 * 8_f64.sqrt(), 1e-6);
}

#[test]
fn a_hole_or_a_reversed_triangle_is_not_closed() {
    let mut mesh = bare(Cube::default());
    mesh.unweld();
    assert!(mesh.is_closed());
    mesh.positions.swap(0, 1);
    assert!(!mesh.is_closed());
    mesh.positions.drain(..3);
    assert!(!mesh.is_closed() && !Mesh::default().is_closed());
}

#[test]
fn subdividing_keeps_the_shape() {
    let mut mesh = Cube::default().build().unwrap();
    mesh.subdivide().unwrap();
    assert_eq!(counts(&mesh), (54, 48));
    assert_sound(&mesh);
    assert_solid(&mesh, 0);
    assert_readable(&mesh);
    assert_eq!((mesh.area(), mesh.volume()), (24.0, 8.0));
    let mut wire = Cube { wire: true, ..Cube::default() }.build().unwrap();
    wire.subdivide().unwrap();
    assert_eq!(counts(&wire), (20, 24));
}

#[test]
fn smooth_normals_converge_at_any_scale() {
    for (subdivisions, radius, tolerance) in
        [(2, 1.0, 0.03), (5, 1.0, 0.004), (2, 1e-12, 0.03), (2, 1e15, 0.03)]
    {
        let mut mesh = bare(Icosphere { radius, subdivisions });
        mesh.compute_smooth_normals();
        assert!(normal_error(&mesh, |at| at / radius) < tolerance);
    }
}

#[test]
fn smooth_normals_match_the_plain_sum_for_any_triangles() {
    for (count, seed) in (3..40).zip(0..) {
        let positions = PointCloud { count, seed, ..PointCloud::default() }.build().unwrap().positions;
        let picks =
            PointCloud { count: 2 * count, seed: !seed, ..PointCloud::default() }.build().unwrap().positions;
        let picks =
            picks.iter().flat_map(|pick| pick.to_array()).map(|pick| (pick.abs() * count as f32) as u32);
        let mut mesh = Mesh::new(Topology::Triangles, positions, picks.collect());
        let mut sums = vec![Vec3::ZERO; count as usize];
        for (triangle, corners) in mesh.triangles().zip(mesh.triangle_positions()) {
            triangle.iter().for_each(|&vertex| sums[vertex as usize] += face_normal(corners));
        }
        mesh.compute_smooth_normals();
        assert_finite(&mesh);
        assert!(
            mesh.normals.iter().zip(sums).all(|(normal, sum)| (*normal * sum.length()).distance(sum) < 1e-5)
        );
    }
}

#[test]
fn creased_normals_split_rims_and_hide_seams() {
    let exact = Cylinder::default().build().unwrap();
    let mut mesh = exact.clone();
    mesh.weld_positions(0.0);
    mesh.compute_creased_normals(0.5);
    assert_eq!(mesh.positions.len(), 4 * 32 + 2);
    for (found, wanted) in mesh.corners().zip(exact.corners()) {
        assert!(mesh.normals[found as usize].distance(exact.normals[wanted as usize]) < 1e-5);
    }
    let mut globe = Sphere::default().build().unwrap();
    let vertices = globe.positions.len();
    globe.compute_creased_normals(PI);
    assert_eq!(globe.positions.len(), vertices);
    assert!(normal_error(&globe, |at| at) < 0.01);
}

#[test]
fn faces_without_area_or_with_nan_leave_everything_finite() {
    for odd in [Vec3::X * 2.0, Vec3::ZERO, Vec3::NAN, Vec3::INFINITY] {
        let positions = [Vec3::ZERO, Vec3::X, Vec3::Y, odd, Vec3::ONE];
        let creased: fn(&mut Mesh) = |mesh| mesh.compute_creased_normals(1.0);
        for compute in [Mesh::compute_smooth_normals, Mesh::compute_flat_normals, creased] {
            let mut mesh = Mesh::new(Topology::Triangles, positions, Indices::U16(vec![0, 1, 2, 1, 0, 3]));
            compute(&mut mesh);
            assert!(mesh.normals.iter().all(|normal| normal.is_normalized()));
            assert_eq!(mesh.normals[if odd.is_finite() { 0 } else { 2 }], Vec3::Z, "beside {odd}");
            mesh.uvs = mesh.positions.iter().map(|at| at.truncate()).collect();
            mesh.compute_tangents().unwrap();
            assert!(mesh.tangents.iter().all(|tangent| tangent.truncate().is_normalized()));
        }
    }
}

#[test]
fn tangents_follow_u_and_split_where_the_texture_mirrors() {
    let mut mesh = Plane { columns: 2, ..Plane::default() }.build().unwrap();
    mesh.compute_tangents().unwrap();
    // Y × X is -Z, where the top of the picture is.
    assert!(mesh.tangents.iter().all(|tangent| tangent.abs_diff_eq(vec4(1., 0., 0., 1.), 1e-6)));
    mesh.uvs.iter_mut().for_each(|uv| uv.x = (uv.x - 0.5).abs());
    mesh.compute_tangents().unwrap();
    assert_eq!(counts(&mesh), (8, 4));
    for (triangle, corners) in mesh.triangles().zip(mesh.triangle_positions()) {
        let side = corners.iter().sum::<Vec3>().x.signum();
        assert!(
            triangle
                .iter()
                .all(|&vertex| mesh.tangents[vertex as usize].abs_diff_eq(vec4(side, 0., 0., side), 1e-6))
        );
    }
    assert_eq!(Icosphere::default().build().unwrap().compute_tangents(), Err(MeshError::Missing("UVs")));
}
