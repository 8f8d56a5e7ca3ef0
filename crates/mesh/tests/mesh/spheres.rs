//! The UV sphere's options.

use std::f32::consts::{PI, TAU};

use rastrum_mesh::shapes::{Axis, Order, Sphere, SphereLayout};
use rastrum_mesh::{Indices, Mesh, Shape, Vec2, Vec3, vec3};

use crate::checks::*;

const LAYOUTS: [SphereLayout; 3] = [SphereLayout::Tips, SphereLayout::Grid, SphereLayout::Quads];

fn classic() -> Sphere {
    Sphere { slices: 20, stacks: 10, ..Sphere::default() }
}

fn exact_position(uv: Vec2, seam: f32) -> Vec3 {
    let (theta, phi) = (uv.x * TAU + seam, uv.y * PI);
    vec3(phi.sin() * theta.sin(), phi.cos(), phi.sin() * theta.cos())
}

/// The triangles, in an order that does not depend on the mesh's.
fn sorted_triangles(mesh: &Mesh) -> Vec<String> {
    let describe = |vertex: u32| (mesh.positions[vertex as usize], mesh.uvs[vertex as usize]);
    let mut triangles: Vec<_> =
        mesh.triangles().map(|triangle| format!("{:?}", triangle.map(describe))).collect();
    triangles.sort();
    triangles
}

#[test]
fn every_layout_has_its_counts_and_follows_the_formula() {
    for (layout, expected) in LAYOUTS.into_iter().zip([(229, 360), (231, 400), (800, 400)]) {
        for (order, seam) in [(Order::StackMajor, 0.0), (Order::SliceMajor, 1.0)] {
            let mesh = Sphere { radius: 3.0, layout, order, seam, ..classic() }.build().unwrap();
            assert_eq!(counts(&mesh), expected);
            assert_sound(&mesh);
            assert_solid(&mesh, 0);
            assert_readable(&mesh);
            assert!(normal_error(&mesh, |at| at) < 1e-6);
            for (position, &uv) in mesh.positions.iter().zip(&mesh.uvs) {
                assert!(position.distance(exact_position(uv, seam) * 3.0) < 1e-5);
            }
        }
    }
}

#[test]
fn each_pole_triangle_has_an_area_and_its_own_tip_midway() {
    let mesh = classic().build().unwrap();
    assert!(mesh.triangle_positions().all(|corners| face_normal(corners).length() > 1e-3));
    let mut tips = 0;
    for triangle in mesh.triangles() {
        let uvs = triangle.map(|vertex| mesh.uvs[vertex as usize]);
        if let Some(tip) = uvs.iter().position(|uv| uv.y == 0.0 || uv.y == 1.0) {
            assert!((uvs[tip].x - uvs[(tip + 1) % 3].x.midpoint(uvs[(tip + 2) % 3].x)).abs() < 1e-6);
            tips += 1;
        }
    }
    assert_eq!(tips, 40);
}

#[test]
fn the_order_is_by_stack_or_by_slice() {
    for layout in LAYOUTS {
        let [by_stack, by_slice] = [Order::StackMajor, Order::SliceMajor]
            .map(|order| Sphere { layout, order, ..classic() }.build().unwrap());
        let cells = |mesh: &Mesh| -> Vec<_> {
            let middles = mesh
                .triangles()
                .map(|t| t.iter().map(|&vertex| mesh.uvs[vertex as usize]).sum::<Vec2>() / 3.0);
            middles.map(|uv| ((uv.x * 20.0) as u32, (uv.y * 10.0) as u32)).collect()
        };
        assert!(cells(&by_stack).is_sorted_by_key(|&(slice, stack)| (stack, slice)));
        assert!(cells(&by_slice).is_sorted());
        assert_eq!(sorted_triangles(&by_stack), sorted_triangles(&by_slice));
    }
    let grid = Sphere { layout: SphereLayout::Grid, order: Order::SliceMajor, ..classic() }.build().unwrap();
    assert!(grid.uvs.is_sorted_by_key(|uv| (uv.x, uv.y)));
}

#[test]
fn ranges_are_pieces_of_the_whole() {
    for (layout, order) in
        LAYOUTS.into_iter().flat_map(|layout| [(layout, Order::StackMajor), (layout, Order::SliceMajor)])
    {
        let whole = Sphere { layout, order, ..classic() };
        let mut pieces = Mesh::default();
        for slices in [0..1, 1..19, 19..20] {
            for stacks in [0..1, 1..4, 4..9, 9..10] {
                let piece =
                    Sphere { slice_range: Some(slices.clone()), stack_range: Some(stacks), ..whole.clone() };
                pieces.merge(&piece.build().unwrap()).unwrap();
            }
        }
        assert_eq!(sorted_triangles(&pieces), sorted_triangles(&whole.build().unwrap()));
    }
}

#[test]
fn the_pole_and_the_u_direction_can_change() {
    for (pole, north) in [(Axis::X, Vec3::X), (Axis::Y, Vec3::Y), (Axis::Z, Vec3::Z)] {
        let mesh = Sphere { pole, ..classic() }.build().unwrap();
        assert_eq!(mesh.positions[0], north);
        assert_sound(&mesh);
        assert_solid(&mesh, 0);
    }
    let mut sky = Sphere { reverse_u: true, ..classic() }.build().unwrap();
    sky.flip();
    assert_readable(&sky);
}

#[test]
fn wire_is_each_meridian_and_parallel_once() {
    for layout in LAYOUTS {
        let wire = Sphere { wire: true, layout, ..classic() };
        let mesh = wire.build().unwrap();
        assert_eq!(mesh.lines().len(), 20 * 10 + 20 * 9);
        assert!(
            mesh.lines().all(|[a, b]| mesh.positions[a as usize].distance(mesh.positions[b as usize]) > 0.05)
        );
        assert_eq!(
            Sphere { slice_range: Some(3..4), ..wire.clone() }.build().unwrap().lines().len(),
            2 * 10 + 9
        );
        assert_eq!(Sphere { stack_range: Some(3..4), ..wire }.build().unwrap().lines().len(), 3 * 20);
    }
}

#[test]
fn indices_widen_past_65535_vertices() {
    let grid =
        |slices, stacks| Sphere { slices, stacks, layout: SphereLayout::Grid, ..classic() }.build().unwrap();
    let (narrow, wide) = (grid(256, 254), grid(255, 255));
    assert_eq!([narrow.positions.len(), wide.positions.len()], [65535, 65536]);
    assert!(matches!((&narrow.indices, &wide.indices), (Indices::U16(_), Indices::U32(_))));
    assert!(narrow.is_closed() && wide.is_closed());
}
