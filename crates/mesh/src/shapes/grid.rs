//! What the generators share: rows of vertices, the bands of triangles between them, and circles.

use std::cell::Cell;
use std::f64::consts::TAU;
use std::thread::LocalKey;

use rastrum_math::{DVec2, Vec2};

use super::MOST_VERTICES;
use crate::memory::restart;
use crate::mesh::for_each_list;
use crate::{Mesh, MeshError, Topology};

pub(super) fn check_size(vertices: u64) -> Result<(), MeshError> {
    if vertices > MOST_VERTICES {
        return Err(MeshError::TooLarge { what: "vertices", count: vertices, limit: MOST_VERTICES });
    }
    Ok(())
}

/// The vertices of a grid of so many cells.
pub(super) fn grid_vertices(columns: u32, rows: u32) -> u64 {
    (u64::from(columns) + 1).saturating_mul(u64::from(rows) + 1)
}

/// Empties the vertex lists, and keeps their memory.
pub(super) fn clear_vertices(mesh: &mut Mesh) {
    for_each_list!(mesh, |list| list.clear());
}

/// Empties `mesh`, and makes room for a grid of up to `vertices` with normals and UVs.
pub(super) fn begin(mesh: &mut Mesh, vertices: u64) -> Result<(), MeshError> {
    check_size(vertices)?;
    let vertices = vertices as usize;
    clear_vertices(mesh);
    mesh.topology = Topology::Triangles;
    restart(&mut mesh.positions, vertices);
    restart(&mut mesh.normals, vertices);
    restart(&mut mesh.uvs, vertices);
    mesh.indices.restart(vertices, 6 * vertices);
    Ok(())
}

/// A row of vertices, which runs left to right as seen from the front.
#[derive(Clone, Copy)]
pub(super) struct Row {
    pub first: u32,
    /// The row is a single point, with a vertex for each column rather than on each side of it.
    pub is_tip: bool,
}

impl Row {
    /// The row whose vertices are added to `mesh` next.
    pub fn next_in(mesh: &Mesh) -> Self {
        Self { first: mesh.positions.len() as u32, is_tip: false }
    }
}

/// The two triangles of a cell, from its corners in reading order.
pub(super) fn cell_triangles([a, b, c, d]: [u32; 4]) -> [u32; 6] {
    [a, c, d, a, d, b]
}

/// Adds the triangles of `columns` cells between two rows.
#[inline]
pub(super) fn add_band(mesh: &mut Mesh, upper: Row, lower: Row, columns: u32) {
    let (a, c) = (upper.first, lower.first);
    match (upper.is_tip, lower.is_tip) {
        (false, false) => mesh.indices.extend_stepping(cell_triangles([a, a + 1, c, c + 1]), columns),
        (true, false) => mesh.indices.extend_stepping([a, c, c + 1], columns),
        (false, true) => mesh.indices.extend_stepping([a, c, a + 1], columns),
        (true, true) => {}
    }
}

/// The cosines and sines of `start`, `start + step` and so on. Turning a vector in double precision
/// is as exact as `f32` can show, and far quicker than a sine each.
pub(super) fn angles(start: f64, step: f64) -> impl Iterator<Item = Vec2> + Clone {
    let turn = DVec2::from_angle(step);
    let exact = std::iter::successors(Some(DVec2::from_angle(start)), move |at| Some(turn.rotate(*at)));
    // Right angles give exact zeros, so that poles close and files are tidy.
    exact.map(|at| at.as_vec2().map(|part| if part.abs() < 1e-8 { 0.0 } else { part }))
}

/// Lends `work` a list that its thread keeps, so that a shape made again allocates nothing.
pub(super) fn with_scratch<T, R>(
    key: &'static LocalKey<Cell<Vec<T>>>,
    work: impl FnOnce(&mut Vec<T>) -> R,
) -> R {
    const MOST_KEPT: usize = 1 << 20;
    let mut list = key.take();
    list.clear();
    let result = work(&mut list);
    if list.capacity() <= MOST_KEPT {
        key.set(list);
    }
    result
}

/// A direction across a circle, and its texture coordinate.
#[derive(Clone, Copy)]
pub(super) struct Spoke {
    pub cos: f32,
    pub sin: f32,
    pub u: f32,
}

/// Lends `work` the `slices + 1` spokes of a turn from `start`. The last lies exactly on the first.
pub(super) fn with_circle<R>(slices: u32, start: f32, work: impl FnOnce(&[Spoke]) -> R) -> R {
    thread_local!(static CIRCLE: Cell<Vec<Spoke>> = const { Cell::new(Vec::new()) });
    with_scratch(&CIRCLE, |circle| {
        let directions = angles(start.into(), TAU / f64::from(slices));
        let spoke = |(nth, at): (u32, Vec2)| Spoke { cos: at.x, sin: at.y, u: nth as f32 / slices as f32 };
        circle.extend((0..slices).zip(directions).map(spoke));
        circle.push(Spoke { u: 1.0, ..circle[0] });
        work(circle)
    })
}
