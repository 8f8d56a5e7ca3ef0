//! Joining and splitting vertices.

use std::hash::{BuildHasher, Hash};

use bytemuck::Pod;
use hashbrown::{DefaultHashBuilder, HashMap, HashTable};
use rastrum_math::{DVec3, Vec3};

use crate::memory::collect;
use crate::mesh::for_each_list;
use crate::{Indices, Mesh, Topology};

/// Items sorted into classes, which are numbered in order of appearance.
pub(crate) struct Classes {
    /// The class of each item.
    pub of_item: Vec<u32>,
    /// The first item of each class.
    pub firsts: Vec<u32>,
}

impl Classes {
    /// Sorts the items `0..count` by `key`, with room for `expected` classes at first.
    pub fn by_key<K: Hash + Eq>(count: usize, expected: usize, key: impl Fn(usize) -> K) -> Self {
        let hasher = DefaultHashBuilder::default();
        let mut table = HashTable::<u32>::with_capacity(expected);
        let mut firsts: Vec<u32> = Vec::new();
        let of_item = (0..count).map(|item| {
            let wanted = key(item);
            let key_of = |class: &u32| key(firsts[*class as usize] as usize);
            let entry = table.entry(
                hasher.hash_one(&wanted),
                |class| key_of(class) == wanted,
                |class| hasher.hash_one(key_of(class)),
            );
            let class = *entry.or_insert(firsts.len() as u32).get();
            if class as usize == firsts.len() {
                firsts.push(item as u32);
            }
            class
        });
        Self { of_item: collect(of_item), firsts }
    }

    /// Puts each point in the class of an earlier first point within `tolerance`, if there is one.
    fn by_distance(points: &[Vec3], tolerance: f64) -> Self {
        // Most points are then clear of their cell's walls, yet a cell holds a bounded number of classes.
        const CELL_IN_TOLERANCES: f64 = 12.0;
        const END: u32 = u32::MAX;
        let scale = (CELL_IN_TOLERANCES * tolerance).recip();
        // Cells are centred on the axes, where flat models lie.
        let cell_of = |point: DVec3| (point * scale + 0.5).floor().to_array().map(f64::to_bits);

        let mut newest_in_cell = HashMap::<[u64; 3], u32>::with_capacity(points.len() / 4);
        let (mut older, mut firsts) = (Vec::<u32>::new(), Vec::<u32>::new());
        let of_item = points.iter().enumerate().map(|(item, point)| {
            let point = point.as_dvec3();
            let (low, high) = (cell_of(point - tolerance), cell_of(point + tolerance));
            let straddled =
                (0..3).filter(|&axis| low[axis] != high[axis]).fold(0, |bits, axis| bits | 1 << axis);
            for neighbour in (0..8).filter(|neighbour| neighbour & !straddled == 0) {
                let cell =
                    [0, 1, 2].map(|axis| if neighbour >> axis & 1 == 0 { low[axis] } else { high[axis] });
                let mut class = newest_in_cell.get(&cell).copied().unwrap_or(END);
                while class != END {
                    let first = points[firsts[class as usize] as usize].as_dvec3();
                    if first.distance_squared(point) <= tolerance * tolerance {
                        return class;
                    }
                    class = older[class as usize];
                }
            }
            let class = firsts.len() as u32;
            firsts.push(item as u32);
            let previous = point.is_finite().then(|| newest_in_cell.insert(cell_of(point), class));
            older.push(previous.flatten().unwrap_or(END));
            class
        });
        Self { of_item: collect(of_item), firsts }
    }
}

/// The bits of a vector, with both zeros alike.
#[inline]
pub(crate) fn bits<const N: usize>(vector: impl Into<[f32; N]>) -> [u32; N] {
    vector.into().map(|component| (component + 0.0).to_bits())
}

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
        self.indices =
            Indices::narrowed(collect(self.corners().map(|vertex| classes.of_item[vertex as usize])));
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
        let corners: Vec<u32> = self.corners().map(|vertex| classes.of_item[vertex as usize]).collect();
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

    fn classes_by_position(&self) -> Classes {
        Classes::by_key(self.positions.len(), self.expected_classes(), |vertex| bits(self.positions[vertex]))
    }

    /// Numbers the distinct positions. Gives that number for each corner, and a vertex at each position.
    pub(super) fn corners_by_position(&self) -> (Vec<u32>, Vec<u32>) {
        let Classes { of_item, firsts } = self.classes_by_position();
        (collect(self.corners().map(|vertex| of_item[vertex as usize])), firsts)
    }

    /// Turns a value for each corner into one for each vertex, by appending a copy of a vertex
    /// for each further value that its corners have. Vertices of no corner get `unused`.
    pub(crate) fn split_by<T: Pod>(&mut self, of_corners: &[T], unused: T) -> Vec<T> {
        let vertices = self.positions.len();
        let mut values: Vec<Option<&T>> = vec![None; vertices];
        let mut copies = HashMap::new();
        let mut sources = Vec::new();
        let corners = self.corners().zip(of_corners).map(|(vertex, value)| {
            let bytes = bytemuck::bytes_of(value);
            if bytemuck::bytes_of(*values[vertex as usize].get_or_insert(value)) == bytes {
                return vertex;
            }
            *copies.entry((vertex, bytes)).or_insert_with(|| {
                sources.push(vertex as usize);
                values.push(Some(value));
                values.len() as u32 - 1
            })
        });
        let corners: Vec<u32> = corners.collect();
        if !sources.is_empty() {
            self.indices = Indices::narrowed(corners);
            for_each_list!(self, |list| if !list.is_empty() {
                list.reserve_exact(sources.len());
                sources.iter().for_each(|&source| list.push(list[source]));
            });
        }
        values.into_iter().map(|value| value.copied().unwrap_or(unused)).collect()
    }
}
