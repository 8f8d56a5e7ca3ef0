//! Cutting each primitive into smaller ones.

use super::edges::for_each_edge;
use crate::mesh::{check_nameable, for_each_list};
use crate::{Indices, Mesh, MeshError, Topology};

impl Mesh {
    /// Cuts each triangle into four, or each line into two, at the middles of the edges.
    ///
    /// The shape stays the same. The new vertices follow the old, blend the ends of their edges,
    /// and are shared wherever those are. Points are left as they are.
    pub fn subdivide(&mut self) -> Result<(), MeshError> {
        let (vertices, indices) = (self.positions.len(), self.index_count() as u64);
        let mut edges: Vec<[u32; 2]> = Vec::new();
        let mut corners = Vec::new();
        match self.topology {
            Topology::Points => return Ok(()),
            Topology::Lines => {
                check_nameable(vertices as u64 + indices / 2, 2 * indices)?;
                edges.extend(self.lines());
                for (&[from, to], middle) in edges.iter().zip(vertices as u32..) {
                    corners.extend([from, middle, middle, to]);
                }
            }
            Topology::Triangles => {
                check_nameable(vertices as u64 + indices, 4 * indices)?;
                let old: Vec<u32> = self.corners().collect();
                let mut middles = vec![0; old.len()];
                for_each_edge(&old, vertices, |ends, sides| {
                    for side in sides {
                        middles[side.corner as usize] = (vertices + edges.len()) as u32;
                    }
                    edges.push(ends);
                });
                corners.reserve_exact(4 * old.len());
                for (&[a, b, c], &[ab, bc, ca]) in old.as_chunks().0.iter().zip(middles.as_chunks().0) {
                    corners.extend([a, ab, ca, b, bc, ab, c, ca, bc, ab, bc, ca]);
                }
            }
        }
        self.indices = Indices::narrowed(corners);

        for_each_list!(self, |list| if !list.is_empty() {
            list.reserve_exact(edges.len());
            for &[from, to] in &edges {
                list.push(list[from as usize].midpoint(list[to as usize]));
            }
        });
        for (middle, &[from, _]) in (vertices..).zip(&edges) {
            if let Some(&end) = self.normals.get(from as usize) {
                self.normals[middle] = self.normals[middle].normalize_or(end);
            }
            if let Some(&end) = self.tangents.get(from as usize) {
                self.tangents[middle] =
                    self.tangents[middle].truncate().normalize_or(end.truncate()).extend(end.w);
            }
        }
        Ok(())
    }
}
