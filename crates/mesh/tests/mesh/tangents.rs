//! Tangents, against a port of the reference implementation of MikkTSpace.

use bevy_mikktspace::{Geometry, TangentSpace, generate_tangents};
use rastrum_math::{Vec4, vec2, vec3};
use rastrum_mesh::shapes::{Cube, Plane, Sphere, Torus};
use rastrum_mesh::{Mesh, Shape};

struct Corners<'a>(&'a Mesh, Vec<Vec4>);

impl Corners<'_> {
    fn vertex(&self, face: usize, corner: usize) -> usize {
        self.0.index(3 * face + corner) as usize
    }
}

impl Geometry for Corners<'_> {
    fn num_faces(&self) -> usize {
        self.0.primitive_count()
    }

    fn num_vertices_of_face(&self, _: usize) -> usize {
        3
    }

    fn position(&self, face: usize, corner: usize) -> [f32; 3] {
        self.0.positions[self.vertex(face, corner)].into()
    }

    fn normal(&self, face: usize, corner: usize) -> [f32; 3] {
        self.0.normals[self.vertex(face, corner)].into()
    }

    fn tex_coord(&self, face: usize, corner: usize) -> [f32; 2] {
        // MikkTSpace has v run up the picture.
        (self.0.uvs[self.vertex(face, corner)] * vec2(1.0, -1.0)).into()
    }

    fn set_tangent(&mut self, space: Option<TangentSpace>, face: usize, corner: usize) {
        self.1[3 * face + corner] = space.unwrap().tangent_encoded().into();
    }
}

#[test]
fn tangents_are_those_of_mikktspace() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut crumpled = Plane { columns: 12, rows: 12, ..Plane::default() }.build().unwrap();
    crumpled.positions.iter_mut().for_each(|at| *at += 0.05 * vec3(random.f32(), random.f32(), random.f32()));
    crumpled.uvs.iter_mut().for_each(|uv| *uv = vec2((uv.x - 0.5).abs(), uv.y + 0.03 * random.f32()));
    crumpled.compute_smooth_normals();
    let mut soup = crumpled.clone();
    soup.unweld();
    let shapes = [Sphere::default().build(), Torus::default().build(), Cube::default().build()];
    for mut mesh in shapes.into_iter().map(Result::unwrap).chain([crumpled, soup]) {
        mesh.compute_tangents().unwrap();
        let mut expected = Corners(&mesh, vec![Vec4::ZERO; mesh.index_count()]);
        generate_tangents(&mut expected).unwrap();
        for (vertex, expected) in mesh.corners().zip(expected.1) {
            let found = mesh.tangents[vertex as usize];
            assert!(found.abs_diff_eq(expected, 1e-4), "{found} is not {expected}");
        }
    }
}
