//! Making one mesh of several.

use rastrum_math::{Vec2, Vec4};

use crate::mesh::check_nameable;
use crate::{Indices, Mesh, MeshError, Topology};

impl Mesh {
    /// Appends `other`, which must have the same topology unless either mesh is empty.
    ///
    /// Both look as they did. Where only one has colours or UVs, the other gets white or zero;
    /// triangles without normals get flat ones. Tangents, and the normals of points and lines,
    /// are kept only if both have them.
    pub fn merge(&mut self, other: &Mesh) -> Result<(), MeshError> {
        if other.positions.is_empty() {
            return Ok(());
        }
        if self.positions.is_empty() {
            self.clone_from(other);
            return Ok(());
        }
        if self.topology != other.topology {
            return Err(MeshError::MixedTopology(self.topology, other.topology));
        }
        if self.topology == Topology::Triangles && self.normals.is_empty() != other.normals.is_empty() {
            if other.normals.is_empty() {
                let mut faceted = other.clone();
                faceted.compute_flat_normals();
                return self.append(&faceted);
            }
            self.compute_flat_normals();
        }
        self.append(other)
    }

    fn append(&mut self, other: &Mesh) -> Result<(), MeshError> {
        let first = self.positions.len();
        let total = first + other.positions.len();
        check_nameable(total as u64, self.index_count() as u64 + other.index_count() as u64)?;

        if self.indices == Indices::None && other.indices != Indices::None {
            self.indices = self.corners().collect();
        }
        if self.indices != Indices::None {
            self.indices.widen_for(total);
            self.indices.extend(other.corners().map(|vertex| first as u32 + vertex));
        }
        self.positions.extend(&other.positions);
        append_if_both(&mut self.normals, &other.normals);
        append_if_both(&mut self.tangents, &other.tangents);
        append_padded(&mut self.uvs, &other.uvs, first, total, Vec2::ZERO);
        append_padded(&mut self.second_uvs, &other.second_uvs, first, total, Vec2::ZERO);
        append_padded(&mut self.colors, &other.colors, first, total, Vec4::ONE);
        Ok(())
    }
}

fn append_if_both<T: Copy>(list: &mut Vec<T>, more: &[T]) {
    if list.is_empty() || more.is_empty() { list.clear() } else { list.extend_from_slice(more) }
}

fn append_padded<T: Copy>(list: &mut Vec<T>, more: &[T], first: usize, total: usize, padding: T) {
    if !(list.is_empty() && more.is_empty()) {
        list.resize(first, padding);
        list.extend_from_slice(more);
        list.resize(total, padding);
    }
}
