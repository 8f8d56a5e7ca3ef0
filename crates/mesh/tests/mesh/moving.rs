//! Meshes that change each frame allocate nothing, and come out as if made anew.

use allocation_counter::measure;
use rastrum_mesh::shapes::{Curve, HeightField, Sphere, TorusKnot, Tube};
use rastrum_mesh::{Affine3A, Mesh, Shape, Vec3, vec3};

use crate::checks::*;

#[track_caller]
fn assert_no_allocation_after_first(mut frame: impl FnMut(f32)) {
    frame(0.0);
    assert_eq!(measure(|| (1..5).for_each(|time| frame(time as f32))).count_total, 0);
}

#[track_caller]
fn assert_rebuilds<S: Shape>(shape_at: impl Fn(f32) -> S) {
    let mut mesh = crate::builder::pyramid().build().unwrap();
    assert_no_allocation_after_first(|time| shape_at(time).build_into(&mut mesh).unwrap());
    assert_eq!(mesh, shape_at(4.0).build().unwrap());
}

#[test]
fn shapes_are_rebuilt_in_place() {
    assert!(measure(|| drop(Tube::default().build())).count_total > 0, "allocations are not counted");
    let curve =
        |time: f32| Curve::Bezier([Vec3::ZERO, vec3(time, 1., 0.), vec3(0., 2., -time), Vec3::Y * 3.0]);
    assert_rebuilds(|time| Tube { curve: curve(time), ..Tube::default() });
    assert_rebuilds(|time| Tube { curve: curve(time), uvs: false, sides: 3, ..Tube::default() });
    assert_rebuilds(|time| TorusKnot { radius: 1.0 + time, ..TorusKnot::default() });
    assert_rebuilds(|time| HeightField::new(move |x, z| (x * z + time).sin()));
    assert_rebuilds(|time| Sphere { seam: time, ..Sphere::default() });
}

#[test]
fn vertices_move_and_normals_follow() {
    for renew in [Mesh::compute_smooth_normals, Mesh::compute_flat_normals] {
        let mut mesh = Sphere::default().build().unwrap();
        assert_no_allocation_after_first(|_| {
            mesh.positions
                .iter_mut()
                .for_each(|position| *position = vec3(position.y, position.z, position.x));
            mesh.transform(Affine3A::from_scale(vec3(-1.0, 1.0, 1.0)));
            renew(&mut mesh);
        });
        assert!(normal_error(&mesh, |at| at) < 0.2);
    }
}

#[test]
fn a_builders_parts_follow_its_positions() {
    let mut builder = crate::builder::pyramid();
    let mut parts = builder.build_parts().unwrap();
    assert_no_allocation_after_first(|time| {
        builder.positions[0] = vec3(time.cos(), 2.0, time.sin());
        parts.iter_mut().for_each(|part| part.binding.update(&builder.positions, &mut part.mesh));
    });
    for (moved, fresh) in parts.iter().zip(builder.build_parts().unwrap()) {
        assert_eq!(moved.mesh.positions, fresh.mesh.positions);
        assert!(moved.mesh.normals.iter().zip(&fresh.mesh.normals).all(|(a, b)| a.distance(*b) < 1e-6));
    }
}
