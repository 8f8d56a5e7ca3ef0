//! Joining and splitting vertices.

use bytemuck::Pod;
use hashbrown::HashMap;

use crate::classes::{Classes, bits};
use crate::memory::collect;
use crate::mesh::for_each_list;
use crate::{Indices, Mesh, Topology};

impl Mesh {
    /// Joins vertices that are equal in every list. The mesh looks the same, and has indices.
    pub fn weld(&mut self) {
        fn at<T: Copy + Default>(list: &[T], vertex: usize) -> T {
            list.get(vertex).copied().unwrap_or_default()
        }
        let Self { positions, normals, tangents, uvs, second_uvs, colors, .. } = &*self;
        let common = |vertex| (bits(positions[vertex]), bits(at(normals, vertex)), bits(at(uvs, vertex)));
        let classes = if !(tangents.is_empty() && second_uvs.is_empty() && colors.is_empty()) {
            Classes::by_key(positions.len(), self.expected_classes(), |vertex| {
                let rare =
                    (bits(at(tangents, vertex)), bits(at(second_uvs, vertex)), bits(at(colors, vertex)));
                (common(vertex), rare)
            })
        } else if normals.is_empty() && uvs.is_empty() {
            self.classes_by_position()
        } else {
            Classes::by_key(positions.len(), self.expected_classes(), common)
        };
        self.indices = Indices::narrowed(self.of_corners(classes.of_item));
        self.gather(&classes.firsts);
    }

    /// Joins each vertex to an earlier one that is no more than `tolerance` away, whatever else they
    /// hold, and drops the lines and triangles that collapse.
    ///
    /// The earlier vertex keeps its normal, UV and colour, so seams and hard edges are lost: this
    /// is for measuring, printing and making normals anew. A tolerance that is not above zero
    /// joins only equal positions.
    pub fn weld_positions(&mut self, tolerance: f32) {
        let classes = if tolerance > 0.0 {
            Classes::by_distance(&self.positions, tolerance.min(f32::MAX).into())
        } else {
            self.classes_by_position()
        };
        let corners = self.of_corners(classes.of_item);
        let whole = corners.chunks_exact(self.topology.corners()).filter(|primitive| match primitive {
            [a, b] => a != b,
            [a, b, c] => a != b && b != c && c != a,
            _ => true,
        });
        self.indices = whole.flatten().copied().collect();
        self.gather(&classes.firsts);
    }

    /// Gives each corner a vertex of its own, and drops the indices.
    pub fn unweld(&mut self) {
        if self.indices != Indices::None {
            self.gather(&collect(self.corners()));
            self.indices = Indices::None;
        }
    }

    /// A guess at the number of distinct vertices. A table that is too large falls out of the cache.
    fn expected_classes(&self) -> usize {
        let is_soup = self.indices == Indices::None && self.topology == Topology::Triangles;
        self.positions.len() / if is_soup { 4 } else { 1 }
    }

    pub(super) fn classes_by_position(&self) -> Classes {
        Classes::by_key(self.positions.len(), self.expected_classes(), |vertex| bits(self.positions[vertex]))
    }

    /// Numbers the distinct positions. Gives that number for each corner, and a vertex at each position.
    pub(super) fn corners_by_position(&self) -> (Vec<u32>, Vec<u32>) {
        let Classes { of_item, firsts } = self.classes_by_position();
        (self.of_corners(of_item), firsts)
    }

    /// Turns a number for each vertex into one for each corner.
    fn of_corners(&self, of_vertices: Vec<u32>) -> Vec<u32> {
        match self.indices {
            Indices::None => of_vertices,
            _ => collect(self.corners().map(|vertex| of_vertices[vertex as usize])),
        }
    }

    /// Gives the listed corners values of their own, where `values` has one for each vertex. The first to come to a
    /// vertex changes it, and each further value there gets a copy of the vertex.
    pub(crate) fn split_at<'a, T: Pod>(
        &mut self,
        mut values: Vec<T>,
        changes: impl Iterator<Item = (usize, &'a T)>,
    ) -> Vec<T> {
        let mut is_changed = vec![false; values.len()];
        let (mut copies, mut sources, mut corners) = (HashMap::new(), Vec::new(), None);
        for (corner, value) in changes {
            let (vertex, bytes) = (self.index(corner) as usize, bytemuck::bytes_of(value));
            if !std::mem::replace(&mut is_changed[vertex], true) {
                values[vertex] = *value;
            } else if bytemuck::bytes_of(&values[vertex]) != bytes {
                let copy = *copies.entry((vertex, bytes)).or_insert_with(|| {
                    sources.push(vertex);
                    values.push(*value);
                    values.len() as u32 - 1
                });
                corners.get_or_insert_with(|| collect(self.corners()))[corner] = copy;
            }
        }
        if let Some(corners) = corners {
            self.indices = Indices::narrowed(corners);
            for_each_list!(self, |list| if !list.is_empty() {
                list.reserve_exact(sources.len());
                sources.iter().for_each(|&source| list.push(list[source]));
            });
        }
        values
    }
}
