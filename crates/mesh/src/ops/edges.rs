//! Which triangles meet along which edges.

use crate::memory::room;
use crate::{Indices, Mesh, Topology};

/// One side of one triangle.
#[derive(Clone, Copy, Default)]
pub(super) struct Side {
    /// The greater of the vertices at its ends.
    high: u32,
    /// The corner that it starts from, as a place in the index list.
    pub corner: u32,
}

/// The corner that follows `corner` around its triangle.
pub(super) fn next_corner(corner: usize) -> usize {
    if corner % 3 == 2 { corner - 2 } else { corner + 1 }
}

/// Calls `visit` once for each edge of the triangles in `corners`, with its ends (the lesser first)
/// and the sides that lie along it. A counting sort by the lesser end beats hashing several times.
pub(super) fn for_each_edge(corners: &[u32], vertices: usize, mut visit: impl FnMut([u32; 2], &[Side])) {
    let triangles = corners.as_chunks().0;
    let ends =
        |&[a, b, c]: &[u32; 3]| [(a, b), (b, c), (c, a)].map(|(from, to)| (from.min(to), from.max(to)));

    let mut cursors = vec![0_u32; vertices];
    for triangle in triangles {
        for (low, _) in ends(triangle) {
            cursors[low as usize] += 1;
        }
    }
    let mut total = 0;
    for cursor in &mut cursors {
        total += std::mem::replace(cursor, total);
    }
    let mut sides = room(total as usize);
    sides.resize(total as usize, Side::default());
    for (nth, triangle) in triangles.iter().enumerate() {
        for (side, (low, high)) in ends(triangle).into_iter().enumerate() {
            let cursor = &mut cursors[low as usize];
            sides[*cursor as usize] = Side { high, corner: (3 * nth + side) as u32 };
            *cursor += 1;
        }
    }

    let mut start = 0;
    for (low, &end) in cursors.iter().enumerate() {
        let bucket = &mut sides[start..end as usize];
        bucket.sort_unstable_by_key(|side| side.high);
        for edge in bucket.chunk_by(|a, b| a.high == b.high) {
            visit([low as u32, edge[0].high], edge);
        }
        start = end as usize;
    }
}

impl Mesh {
    /// The edges of the triangles, each once, as a mesh of lines with positions alone.
    ///
    /// Vertices at the same position count as one, so a seam is not drawn twice. A mesh of points
    /// or lines has no edges.
    pub fn edges(&self) -> Mesh {
        if self.topology != Topology::Triangles {
            return Mesh { topology: Topology::Lines, ..Mesh::default() };
        }
        let (corners, places) = self.corners_by_position();
        let mut lines = room(corners.len());
        for_each_edge(&corners, places.len(), |ends, _| {
            if ends[0] != ends[1] {
                lines.extend(ends);
            }
        });
        let positions: Vec<_> = places.iter().map(|&vertex| self.positions[vertex as usize]).collect();
        Mesh::new(Topology::Lines, positions, Indices::narrowed(lines))
    }

    /// Whether the triangles enclose a volume: every edge has as many running along it one way as
    /// the other. A hole, or a triangle wound against its neighbours, gives false.
    ///
    /// Vertices at exactly the same position count as one; [`Self::weld_positions`] closes gaps
    /// that rounding has left.
    pub fn is_closed(&self) -> bool {
        if self.triangles().len() == 0 {
            return false;
        }
        let (corners, places) = self.corners_by_position();
        let mut closed = true;
        for_each_edge(&corners, places.len(), |[low, high], sides| {
            let rising = sides.iter().filter(|side| corners[side.corner as usize] == low).count();
            closed &= low == high || 2 * rising == sides.len();
        });
        closed
    }
}
