//! From the faces of a file to the vertices and triangles of a mesh.

use std::io;

use bytemuck::Zeroable;
use rastrum_math::Vec3;
use rastrum_mesh::{Indices, Mesh, Triangulator};

use crate::Cause;
use crate::parallel::tabulate;

/// Stands for an index that is absent.
pub(crate) const NONE: u32 = u32::MAX;

/// Cutting a polygon can take quadratic time, so the sum of this over a file is limited.
#[inline]
pub(crate) fn effort(sides: usize) -> u64 {
    /// Up to so many corners, the time for each stays under a microsecond.
    const FEW: usize = 256;
    if sides > FEW { (sides.min(MOST_SIDES) as u64).pow(2) } else { 0 }
}

pub(crate) fn check_effort(total: u64) -> Result<(), Cause> {
    const MOST_LARGEST: u64 = 16;
    if total > MOST_LARGEST * effort(MOST_SIDES) {
        return Err(Cause::unsupported(format_args!(
            "its large polygons are past the limit, which is the work of {MOST_LARGEST} with {MOST_SIDES} corners; \
             export them as triangles"
        )));
    }
    Ok(())
}

pub(crate) const MOST_SIDES: usize = 1 << 15;

#[cold]
pub(crate) fn too_many_sides() -> Cause {
    Cause::invalid(format_args!("a polygon is past the limit of {MOST_SIDES} corners"))
}

/// Cuts polygons into two triangles fewer than they have corners, so that room can be made beforehand.
#[derive(Default)]
pub(crate) struct Cutter {
    triangulator: Triangulator,
    outline: Vec<Vec3>,
    order: Vec<u32>,
}

impl Cutter {
    /// For each corner of each triangle, which of the polygon's `vertices` it is.
    pub fn cut(&mut self, vertices: &[u32], positions: &[Vec3]) -> &[u32] {
        self.outline.clear();
        self.outline.extend(vertices.iter().map(|&vertex| positions[vertex as usize]));
        self.order.clear();
        self.order.extend(self.triangulator.triangulate(&self.outline).as_flattened());
        // Repeated corners make triangles without area, which the triangulator leaves out.
        self.order.resize(3 * vertices.len().saturating_sub(2), 0);
        &self.order
    }
}

/// Finds the corners that can share a vertex. Keep one for all the meshes over a list of positions.
pub(crate) struct Sharing {
    /// For each position, the latest vertex that was made there.
    latest: Vec<u32>,
}

/// Vertices for a list of corners.
pub(crate) struct Shared {
    /// The vertex of each corner.
    pub indices: Vec<u32>,
    /// The first corner of each vertex.
    pub firsts: Vec<u32>,
}

impl Sharing {
    /// Bounds the search at a position where thousands of different corners meet.
    const MOST_TRIES: usize = 16;

    pub fn new(positions: usize) -> Self {
        Self { latest: vec![NONE; positions] }
    }

    /// Gives one vertex to the corners that have the same entry in `positions` and the same `rest`.
    pub fn share<K: PartialEq>(
        &mut self,
        positions: &[u32],
        rest: impl Fn(usize) -> K,
    ) -> io::Result<Shared> {
        let mut indices = crate::memory::zeroed(positions.len())?;
        let (mut firsts, mut earlier) = (Vec::<u32>::new(), Vec::<u32>::new());
        for (corner, (index, &position)) in indices.iter_mut().zip(positions).enumerate() {
            let (latest, key) = (&mut self.latest[position as usize], rest(corner));
            let (mut vertex, mut tries) = (*latest, 1);
            while vertex != NONE && rest(firsts[vertex as usize] as usize) != key {
                vertex = if tries < Self::MOST_TRIES { earlier[vertex as usize] } else { NONE };
                tries += 1;
            }
            if vertex == NONE {
                vertex = firsts.len() as u32;
                firsts.push(corner as u32);
                earlier.push(std::mem::replace(latest, vertex));
            }
            *index = vertex;
        }
        firsts.iter().for_each(|&corner| self.latest[positions[corner as usize] as usize] = NONE);
        Ok(Shared { indices, firsts })
    }
}

impl Shared {
    /// For each vertex, the entry of `list` that `of_corners` names; or nothing, if either is empty.
    pub fn gather<T>(&self, list: &[T], of_corners: &[u32]) -> io::Result<Vec<T>>
    where
        T: Zeroable + Copy + Send + Sync,
    {
        let len = if list.is_empty() || of_corners.is_empty() { 0 } else { self.firsts.len() };
        tabulate(len, |vertex| list[of_corners[self.firsts[vertex] as usize] as usize])
    }
}

/// `vertices` with `indices`, less the vertices that none names, as they would count in the bounds.
pub(crate) fn with_indices(mut vertices: Mesh, mut indices: Vec<u32>) -> Mesh {
    fn keep<T>(list: &mut Vec<T>, is_used: &[bool]) {
        let mut is_used = is_used.iter();
        list.retain(|_| is_used.next() == Some(&true));
    }
    let mut is_used = vec![false; vertices.positions.len()];
    indices.iter().for_each(|&index| is_used[index as usize] = true);
    if is_used.contains(&false) {
        let counted =
            is_used.iter().scan(0, |next, &used| Some(std::mem::replace(next, *next + u32::from(used))));
        let renumbered: Vec<u32> = counted.collect();
        indices.iter_mut().for_each(|index| *index = renumbered[*index as usize]);
        keep(&mut vertices.positions, &is_used);
        keep(&mut vertices.normals, &is_used);
        keep(&mut vertices.uvs, &is_used);
        keep(&mut vertices.colors, &is_used);
    }
    Mesh { indices: Indices::U32(indices), ..vertices }
}
