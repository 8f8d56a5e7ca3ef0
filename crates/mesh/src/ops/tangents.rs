//! Tangents for normal maps.

use rastrum_math::glam::Vec3A;
use rastrum_math::{Vec2, Vec4};

use super::normals::unit_normal;
use crate::classes::{Classes, bits};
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
        // As in Mikkelsen's "Simulation of Wrinkled Surfaces Revisited" (2008): equal vertices share the mean of their
        // triangles' tangents, weighted by angle, and mirrored triangles are kept apart from the others.
        let Self { positions, normals, uvs, .. } = &*self;
        let key = |vertex: usize| (bits(positions[vertex]), bits(normals[vertex]), bits(uvs[vertex]));
        let Classes { of_item: classes, firsts } = Classes::by_key(positions.len(), positions.len(), key);
        let mut sums = vec![[Vec3A::ZERO; 2]; firsts.len()];
        let mut add = |triangle: [u32; 3]| {
            let vertices = triangle.map(|vertex| vertex as usize);
            let corners = vertices.map(|vertex| Vec3A::from(positions[vertex]));
            let (along_u, is_mirrored) = face_tangent(corners, vertices.map(|vertex| uvs[vertex]))?;
            for (nth, vertex) in vertices.into_iter().enumerate() {
                let flat = |direction: Vec3A| {
                    direction.reject_from_normalized(normals[vertex].into()).normalize_or_zero()
                };
                let [next, last] = [1, 2].map(|step| flat(corners[(nth + step) % 3] - corners[nth]));
                let angle = next.dot(last).clamp(-1.0, 1.0).acos();
                sums[classes[vertex] as usize][usize::from(is_mirrored)] += flat(along_u) * angle;
            }
            Some(is_mirrored)
        };
        let mirrored: Vec<Option<bool>> = self.triangles().map(&mut add).collect();

        let tangent = |(corner, vertex): (usize, u32)| {
            let sums = sums[classes[vertex as usize] as usize];
            // A triangle without area sides with its neighbours.
            let is_mirrored = mirrored
                .get(corner / 3)
                .copied()
                .flatten()
                .unwrap_or(sums[0] == Vec3A::ZERO && sums[1] != Vec3A::ZERO);
            sums[usize::from(is_mirrored)].normalize_or_zero().extend(if is_mirrored { -1.0 } else { 1.0 })
        };
        let tangents: Vec<Vec4> = self.corners().enumerate().map(tangent).collect();
        self.tangents = self.split_at(vec![Vec4::ZERO; self.positions.len()], tangents.iter().enumerate());
        for (tangent, &normal) in self.tangents.iter_mut().zip(&self.normals) {
            if !tangent.truncate().is_normalized() {
                *tangent = unit_normal(normal).any_orthonormal_vector().extend(1.0);
            }
        }
        Ok(())
    }
}

/// The unit direction in which u grows on a triangle, and whether the texture is mirrored on it.
fn face_tangent([a, b, c]: [Vec3A; 3], [uv_a, uv_b, uv_c]: [Vec2; 3]) -> Option<(Vec3A, bool)> {
    let (to_b, to_c) = (uv_b - uv_a, uv_c - uv_a);
    let area = Some(to_b.perp_dot(to_c)).filter(|area| area.is_normal())?;
    // As v runs down the picture, a texture that is the right way round has a negative area.
    Some(((((b - a) * to_c.y - (c - a) * to_b.y) * area.signum()).try_normalize()?, area > 0.0))
}
