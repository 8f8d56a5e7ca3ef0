//! A coarse stand-in for a mesh, by vertex clustering (Rossignac and Borrel, 1993). Shadows are soft, and from a
//! stand-in they cost the same however fine the mesh is.

use hashbrown::{HashMap, HashSet};
use rastrum_math::glam::Vec3A;
use rastrum_math::{Bounds, Vec3, Vec4};
use rastrum_mesh::{Indices, Mesh, Topology};
use rayon::prelude::*;

/// The triangles of one task.
const TASK: usize = 3 << 14;

/// The triangles of `mesh` whose corners lie in three cells of a grid, with one vertex for each cell. There are at most
/// 1024 `cells` along the longest side of its `bounds`.
///
/// `None` if many cells hold opposite faces, as of fins or thin walls. Those would cross, and cast blotches.
pub(super) fn of(mesh: &Mesh, bounds: &Bounds, cells: u32) -> Option<Mesh> {
    let (origin, scale) =
        (bounds.min.as_vec3a(), (f64::from(cells) * 0.999 / bounds.size().max_element()) as f32);
    let cell = |at: Vec3| {
        // Adding 2^23 leaves the whole part in a float's lowest bits.
        let [x, y, z] =
            (((Vec3A::from(at) - origin) * scale - 0.5).max(Vec3A::ZERO) + 8_388_608.0).to_array();
        (x.to_bits() & 1023) | (y.to_bits() & 1023) << 10 | (z.to_bits() & 1023) << 20
    };
    let survivor = |a: u32, b: u32, c: u32| {
        let at = |vertex: u32| mesh.positions.get(vertex as usize).copied();
        let (a, b, c) = (at(a)?, at(b)?, at(c)?);
        let cells = [cell(a), cell(b), cell(c)];
        let is_whole = (cells[0] != cells[1]) & (cells[1] != cells[2]) & (cells[2] != cells[0]);
        (is_whole && (a + b + c).is_finite()).then_some((cells, [a, b, c]))
    };
    let end = 3 * mesh.primitive_count();
    let runs = (0..end).into_par_iter().step_by(TASK).map(|first| {
        match (&mesh.indices, first..end.min(first + TASK)) {
            (Indices::U32(all), run) => {
                all[run].as_chunks().0.iter().filter_map(|&[a, b, c]| survivor(a, b, c)).collect()
            }
            (Indices::None, run) => {
                run.step_by(3).filter_map(|a| survivor(a as u32, a as u32 + 1, a as u32 + 2)).collect()
            }
            (_, run) => run
                .step_by(3)
                .filter_map(|a| survivor(mesh.index(a), mesh.index(a + 1), mesh.index(a + 2)))
                .collect(),
        }
    });
    let runs: Vec<Vec<_>> = runs.collect();

    let count = runs.iter().map(Vec::len).sum::<usize>().min(1 << 20);
    let (mut vertices, mut known) = (HashMap::with_capacity(count / 2), HashSet::with_capacity(count));
    let (mut sums, mut indices) = (Vec::<(Vec4, Vec3)>::new(), Vec::new());
    for (cells, corners) in runs.into_iter().flatten() {
        let (mut triangle, [a, b, c]) = ([0; 3], corners);
        let normal = ((b - a) * scale).cross((c - a) * scale).normalize_or_zero();
        for (vertex, (cell, corner)) in triangle.iter_mut().zip(cells.into_iter().zip(corners)) {
            *vertex = *vertices.entry(cell).or_insert(sums.len() as u32);
            sums.resize(vertices.len(), Default::default());
            let sum = &mut sums[*vertex as usize];
            *sum = (sum.0 + (corner - Vec3::from(origin)).extend(1.0), sum.1 + normal);
        }
        let lowest = (0..3).min_by_key(|&nth| triangle[nth]).unwrap_or_default();
        triangle.rotate_left(lowest);
        if known.insert(triangle) {
            indices.extend(triangle);
        }
    }
    if sums.iter().filter(|(sum, normals)| normals.length() < 0.5 * sum.w).count() * 25 >= sums.len() {
        return None;
    }
    let positions: Vec<Vec3> =
        sums.into_iter().map(|(sum, _)| sum.truncate() / sum.w + Vec3::from(origin)).collect();
    let mut proxy = Mesh::new(Topology::Triangles, positions, Indices::U32(indices));
    proxy.compute_smooth_normals();
    Some(proxy)
}
