//! Tangents for normal maps.

use bevy_mikktspace::{Geometry, TangentSpace};
use rastrum_math::{Vec3, Vec4};

use super::normals::unit_normal;
use crate::{Mesh, MeshError, Topology};

impl Mesh {
    /// Makes tangents from the normals and UVs by the MikkTSpace method, which glTF asks for and
    /// normal maps are baked with. Vertices are split where the texture is mirrored.
    ///
    /// The tangent points along +u. `normal.cross(tangent) * w` points up the picture, along -v.
    pub fn compute_tangents(&mut self) -> Result<(), MeshError> {
        if self.topology != Topology::Triangles {
            return Err(MeshError::Missing("triangles"));
        }
        if self.normals.is_empty() {
            return Err(MeshError::Missing("normals"));
        }
        if self.uvs.is_empty() {
            return Err(MeshError::Missing("UVs"));
        }
        let mut corners = Corners { mesh: self, tangents: vec![Vec4::ZERO; self.index_count()] };
        // It has no way to fail, and corners that it gave up on would be mended below.
        _ = bevy_mikktspace::generate_tangents(&mut corners);
        let tangents = corners.tangents;

        self.tangents = self.split_by(&tangents, Vec4::ZERO);
        for (tangent, &normal) in self.tangents.iter_mut().zip(&self.normals) {
            if !tangent.truncate().is_normalized() {
                *tangent = unit_normal(normal).any_orthonormal_vector().extend(1.0);
            }
        }
        Ok(())
    }
}

struct Corners<'a> {
    mesh: &'a Mesh,
    tangents: Vec<Vec4>,
}

impl Corners<'_> {
    fn vertex(&self, face: usize, corner: usize) -> usize {
        self.mesh.index(3 * face + corner) as usize
    }
}

/// MikkTSpace sorts vertices, and NaN has no place in an order.
fn finite(vector: Vec3) -> [f32; 3] {
    if vector.is_finite() { vector.into() } else { [0.0; 3] }
}

impl Geometry for Corners<'_> {
    fn num_faces(&self) -> usize {
        self.mesh.primitive_count()
    }

    fn num_vertices_of_face(&self, _face: usize) -> usize {
        3
    }

    fn position(&self, face: usize, corner: usize) -> [f32; 3] {
        finite(self.mesh.positions[self.vertex(face, corner)])
    }

    fn normal(&self, face: usize, corner: usize) -> [f32; 3] {
        finite(self.mesh.normals[self.vertex(face, corner)])
    }

    fn tex_coord(&self, face: usize, corner: usize) -> [f32; 2] {
        // MikkTSpace has v run up the picture.
        let [u, v, _] = finite(self.mesh.uvs[self.vertex(face, corner)].extend(0.0));
        [u, -v]
    }

    fn set_tangent(&mut self, space: Option<TangentSpace>, face: usize, corner: usize) {
        self.tangents[3 * face + corner] = space.map_or(Vec4::ZERO, |space| space.tangent_encoded().into());
    }
}
