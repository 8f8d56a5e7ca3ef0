//! The builder.

use rastrum_mesh::shapes::Cube;
use rastrum_mesh::{Indices, MeshBuilder, Normals, Vec2, Vec3, Vec4, Winding, vec2, vec3};

use crate::checks::*;

/// Clockwise, with gradients on its sides and a repeating texture on its base.
pub fn pyramid() -> MeshBuilder {
    let corners = [Vec3::Y * 3.0, vec3(-1., 0., 1.), vec3(1., 0., 1.), vec3(1., 0., -1.), vec3(-1., 0., -1.)];
    let mut builder = MeshBuilder::new(corners);
    builder.colors = vec![Vec4::X, Vec4::Y, Vec4::Z];
    builder.uvs = vec![vec2(0., 0.), vec2(2., 0.), vec2(2., 2.), vec2(0., 2.)];
    (builder.winding, builder.shading) = (Winding::Clockwise, Normals::Flat);
    for side in [[0, 2, 1], [0, 3, 2], [0, 4, 3], [0, 1, 4]] {
        builder.face(side).colors([0, 1, 2]).material(7);
    }
    builder.face([1, 2, 3, 4]).uvs([0, 1, 2, 3]).material(2);
    builder
}

fn cube(shading: Normals) -> MeshBuilder {
    let mut builder = MeshBuilder::new(Cube::CORNERS);
    builder.shading = shading;
    for (material, quad) in Cube::QUADS.into_iter().enumerate() {
        builder.face(quad.map(u32::from)).material(material);
    }
    builder
}

#[test]
fn faces_index_each_list_on_their_own() {
    let mesh = pyramid().build().unwrap();
    assert_eq!(counts(&mesh), (16, 6));
    assert!(matches!(mesh.indices, Indices::U16(_)));
    assert_sound(&mesh);
    assert_solid(&mesh, 0);
    assert_near(mesh.volume(), 4.0, 1e-9);
    for vertex in 0..16 {
        let (at, on_base) = (mesh.positions[vertex], mesh.normals[vertex] == Vec3::NEG_Y);
        assert_eq!(mesh.colors[vertex] == Vec4::ONE, on_base);
        assert_eq!(mesh.colors[vertex] == Vec4::X, at.y == 3.0);
        assert_eq!(mesh.uvs[vertex], if on_base { vec2(1.0 + at.x, 1.0 - at.z) } else { Vec2::ZERO });
    }
}

#[test]
fn each_material_gets_a_mesh_with_the_lists_that_it_uses() {
    let [base, sides] = &pyramid().build_parts().unwrap()[..] else { panic!("there are two materials") };
    assert_eq!(
        (base.material, counts(&base.mesh), base.mesh.colors.len(), base.mesh.uvs.len()),
        (2, (4, 2), 0, 4)
    );
    assert_eq!(
        (sides.material, counts(&sides.mesh), sides.mesh.colors.len(), sides.mesh.uvs.len()),
        (7, (12, 4), 12, 0)
    );
}

#[test]
fn normals_are_flat_smooth_or_creased() {
    let bare = cube(Normals::Given).build().unwrap();
    assert_eq!((bare.positions.len(), bare.normals.len()), (8, 0));
    for shading in [Normals::Flat, Normals::Creased(1.5)] {
        let mesh = cube(shading).build().unwrap();
        assert_eq!(counts(&mesh), (24, 12));
        assert!(
            mesh.normals.iter().zip(&mesh.positions).all(|(normal, at)| (normal.dot(*at) - 1.0).abs() < 1e-6)
        );
    }
    for shading in [Normals::Smooth, Normals::Creased(1.6)] {
        assert_eq!(counts(&cube(shading).build().unwrap()), (8, 12));
        for part in cube(shading).build_parts().unwrap() {
            assert!(normal_error(&part.mesh, |at| at) < 1e-6);
        }
    }
}

#[test]
fn given_normals_are_made_unit_and_missing_ones_flat() {
    let mut builder = MeshBuilder::new([Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z]);
    builder.normals = vec![vec3(0.0, 3.0, 4.0)];
    builder.face([0, 1, 2]).normals([0; 3]);
    builder.face([0, 2, 3]);
    let normals = builder.build().unwrap().normals;
    assert!(normals[..3].iter().all(|normal| normal.distance(vec3(0.0, 0.6, 0.8)) < 1e-6));
    assert_eq!(normals[3..], [Vec3::X; 3]);
}

#[test]
fn collinear_faces_give_no_nan() {
    for shading in [Normals::Flat, Normals::Smooth, Normals::Creased(0.5)] {
        let mut builder = MeshBuilder::new([Vec3::ZERO, Vec3::X, Vec3::X * 2.0, Vec3::Y]);
        builder.shading = shading;
        builder.face([0, 1, 3]);
        builder.face([0, 2, 1]);
        builder.face([2, 2, 2, 2, 2]);
        let mesh = builder.build().unwrap();
        assert_finite(&mesh);
        assert_eq!(mesh.normals[..3], [Vec3::Z; 3]);
    }
}

#[test]
fn the_face_that_is_wrong_is_named() {
    let message = |add: fn(&mut MeshBuilder)| {
        let mut builder = pyramid();
        builder.positions.push(Vec3::NAN);
        add(&mut builder);
        builder.build().unwrap_err().to_string()
    };
    assert_eq!(message(|b| _ = b.face([0, 1])), "face 5 has 2 corners, and needs at least 3");
    assert_eq!(message(|b| _ = b.face([0, 1, 6])), "face 5 names position 6, but there are only 6");
    assert_eq!(message(|b| _ = b.face([0, 1, 2]).color(3)), "face 5 names colour 3, but there are only 3");
    assert_eq!(message(|b| _ = b.face([0, 1, 2]).uvs([0, 1])), "face 5 has 3 corners but 2 UV indices");
    assert!(message(|b| _ = b.face([0, 1, 5])).starts_with("face 5 names position 5, which is not"));
}
