//! Shapes on the screen, kept until they are shaded.

use rastrum_math::lanes::{Row, Simd};

use super::Projected;

/// Where the corners of 16 shapes came from.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Source {
    /// The primitive's number, from the start of its run, and its vertices.
    pub number: Row,
    pub vertices: [Row; 3],
    /// At each corner, the barycentric weights of the second and third vertex. A corner need not be a vertex: clipping
    /// makes new ones, and so does widening a line.
    pub barycentrics: [[Row; 2]; 3],
}

/// A [`Projected`] in memory, with its source.
#[derive(Clone, Debug, Default)]
pub(crate) struct Shapes {
    pub source: Source,
    pub x: [Row; 3],
    pub y: [Row; 3],
    pub depth: [Row; 3],
    pub inverse_w: [Row; 3],
    pub area: Row,
    pub first: [Row; 2],
    pub last: [Row; 2],
    pub live: u16,
    pub front: u16,
}

/// A list whose elements are written in place, as they are too large to move.
#[derive(Debug, Default)]
pub(crate) struct ShapeList {
    slots: Vec<Shapes>,
    len: usize,
}

impl ShapeList {
    pub fn as_slice(&self) -> &[Shapes] {
        &self.slots[..self.len]
    }

    pub fn truncate(&mut self, len: usize) {
        self.len = self.len.min(len);
    }

    #[inline(always)]
    pub fn push<S: Simd>(&mut self, shapes: &Projected<S>, source: &Source) {
        if self.len == self.slots.len() {
            self.grow();
        }
        let slot = &mut self.slots[self.len];
        self.len += 1;
        slot.source.number = source.number;
        for corner in 0..3 {
            slot.source.vertices[corner] = source.vertices[corner];
            slot.source.barycentrics[corner] = source.barycentrics[corner];
            (slot.x[corner], slot.y[corner]) = (Row::of(shapes.x[corner]), Row::of(shapes.y[corner]));
            (slot.depth[corner], slot.inverse_w[corner]) =
                (Row::of(shapes.depth[corner]), Row::of(shapes.inverse_w[corner]));
        }
        for axis in 0..2 {
            (slot.first[axis], slot.last[axis]) = (Row::of(shapes.first[axis]), Row::of(shapes.last[axis]));
        }
        (slot.area, slot.live, slot.front) = (Row::of(shapes.area), shapes.live, shapes.front);
    }

    #[cold]
    fn grow(&mut self) {
        self.slots.push(Shapes::default());
    }
}
