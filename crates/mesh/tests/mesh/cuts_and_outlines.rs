//! Clipping and outlines, against exact geometry.

use std::f32::consts::{PI, TAU};

use rastrum_mesh::glam::DVec4;
use rastrum_mesh::shapes::{Cube, Cylinder, Sphere};
use rastrum_mesh::{Indices, Mesh, Shape, Topology, Vec3, vec3, vec4};

const CREASE: f32 = 0.5;

fn length(lines: &Mesh) -> f32 {
    lines.lines().map(|[a, b]| lines.positions[a as usize].distance(lines.positions[b as usize])).sum()
}

#[test]
fn a_cube_has_twelve_edges_however_it_is_wound_or_doubled() {
    let mut cube = Cube::default().build().unwrap();
    cube.unweld();
    cube.positions.swap(0, 1);
    let twins: Vec<_> = cube.positions.iter().chain(cube.positions.iter().rev()).copied().collect();
    for mesh in [cube, Mesh::new(Topology::Triangles, twins, Indices::None)] {
        let outline = mesh.outline(CREASE);
        assert_eq!(outline.sharp.primitive_count(), 12);
        assert_eq!(outline.silhouette(vec4(3.0, 4.0, 5.0, 1.0)).primitive_count(), 0);
    }
}

#[test]
fn a_cylinder_has_two_rims_and_two_sides() {
    let cylinder = Cylinder::default().build().unwrap();
    let (outline, size) = (cylinder.outline(CREASE), cylinder.bounds().size().as_vec3());
    assert!((length(&outline.sharp) / (2.0 * PI * size.x) - 1.0).abs() < 0.01);
    for eye in [vec4(3.0, 1.0, 7.0, 1.0), vec4(0.3, 0.2, 1.0, 0.0), vec4(0.0, 0.0, 1.0, 0.0)] {
        assert!((length(&outline.silhouette(eye)) - 2.0 * size.y).abs() < 1e-5, "{eye}");
    }
}

#[test]
fn a_flat_face_has_no_line_at_a_t_junction() {
    let positions =
        [(0, 0), (4, 0), (4, 4), (0, 4), (1, 1), (3, 3)].map(|(x, y)| vec3(x as f32, y as f32, 0.0));
    let halves = vec![0, 1, 2, 0, 4, 3, 4, 5, 3, 5, 2, 3];
    let with_sliver = [&halves[..], &[0, 2, 4]].concat();
    for corners in [halves, with_sliver] {
        assert_eq!(
            length(&Mesh::new(Topology::Triangles, positions, Indices::U16(corners)).outline(CREASE).sharp),
            16.0
        );
    }
}

#[test]
fn a_clipped_ball_is_a_zone_with_a_round_rim() {
    let ball = Sphere { slices: 128, stacks: 64, ..Sphere::default() }.build().unwrap();
    let radius = ball.bounds().max.y as f32;
    // The second plane goes through a ring of vertices.
    for height in [0.3 * radius, 0.0] {
        let (zone, rim) = ball.clipped(DVec4::new(0.0, 1.0, 0.0, -f64::from(height)));
        zone.validate().unwrap();
        // Archimedes: a zone's area is that of the cylinder around it.
        assert!((zone.area() as f32 / (TAU * radius * (radius + height)) - 1.0).abs() < 2e-3);
        let disc: f32 = rim.iter().map(|[start, end]| start.cross(*end).y / 2.0).sum();
        assert!((disc / (PI * (radius * radius - height * height)) - 1.0).abs() < 2e-3, "{disc}");
        assert!(
            zone.positions.iter().zip(&zone.normals).all(|(at, normal)| at.normalize().dot(*normal) > 0.9999)
        );
    }
}

#[test]
fn lines_and_points_are_clipped_too() {
    let (positions, plane) =
        ([Vec3::ZERO, Vec3::X * 4.0, Vec3::X * 2.0, Vec3::NEG_X], DVec4::new(1.0, 0.0, 0.0, -1.0));
    assert_eq!(length(&Mesh::new(Topology::Lines, positions, Indices::None).clipped(plane).0), 3.0);
    assert_eq!(
        Mesh::new(Topology::Points, positions, Indices::None).clipped(plane).0.positions,
        [Vec3::ZERO, Vec3::NEG_X]
    );
}
