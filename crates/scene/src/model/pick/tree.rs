//! A tree of boxes over a mesh's triangles.
//!
//! The triangles are sorted along a Morton curve and boxed in runs, then the boxes likewise, and so
//! on. A tree made by surface area would be quicker to search, but a pointer sends one ray a frame:
//! it is the wait for the first answer that shows.

use rastrum_math::glam::Vec3A;
use rastrum_math::{Bounds, Ray, TriangleHit, Vec3};
use rastrum_mesh::Mesh;
use rayon::prelude::*;

/// How many triangles or smaller boxes a box holds.
const FAN: usize = 8;

/// Fewer triangles than this are not worth a task.
const TASK: usize = 4096;

/// The bits of each coordinate in a place on the curve.
const BITS: u32 = 21;

/// The least and greatest corner of a box.
type Corners = [Vec3; 2];

#[derive(Clone, Debug)]
pub(crate) struct TriangleTree {
    /// The triangles' numbers, along the curve.
    order: Vec<u32>,
    /// Boxes around runs of `order`, then around runs of those. The last level has at most one.
    levels: Vec<Vec<Corners>>,
}

/// The corners of `triangle`, if it can be drawn.
fn corners(mesh: &Mesh, triangle: usize) -> Option<[Vec3; 3]> {
    let corner = |nth| mesh.positions.get(mesh.index(3 * triangle + nth) as usize).copied();
    Some([corner(0)?, corner(1)?, corner(2)?]).filter(|corners| corners.iter().all(|at| at.is_finite()))
}

fn enclose(points: impl Iterator<Item = Vec3>) -> Corners {
    let empty = [Vec3A::INFINITY, Vec3A::NEG_INFINITY];
    points.map(Vec3A::from).fold(empty, |[min, max], at| [min.min(at), max.max(at)]).map(Vec3::from)
}

/// Puts two zeros between each two bits of `cell`.
fn spread(cell: u32) -> u64 {
    const STEPS: [(u32, u64); 5] = [
        (32, 0x001f_0000_0000_ffff),
        (16, 0x001f_0000_ff00_00ff),
        (8, 0x100f_00f0_0f00_f00f),
        (4, 0x10c3_0c30_c30c_30c3),
        (2, 0x1249_2492_4924_9249),
    ];
    STEPS.iter().fold(cell.into(), |bits: u64, (shift, mask)| (bits | bits << shift) & mask)
}

impl TriangleTree {
    pub fn new(mesh: &Mesh, bounds: &Bounds) -> Self {
        let origin = bounds.min.as_vec3();
        let scale = (f64::from((1 << BITS) - 2) / bounds.size().max_element()) as f32;
        let place = |triangle: u32| {
            let [a, b, c] = corners(mesh, triangle as usize)?;
            let cell = (((a + b + c) / 3.0 - origin) * scale).as_uvec3();
            Some((spread(cell.x) | spread(cell.y) << 1 | spread(cell.z) << 2, triangle))
        };
        let triangles = (0..mesh.primitive_count() as u32).into_par_iter().with_min_len(TASK);
        let mut places: Vec<_> = triangles.map(|triangle| place(triangle).unwrap_or((u64::MAX, 0))).collect();
        places.par_sort_unstable_by_key(|&(place, _)| place);
        let drawn = places.iter().take_while(|&&(place, _)| place != u64::MAX);
        let order: Vec<u32> = drawn.map(|&(_, triangle)| triangle).collect();

        let leaves = order.par_chunks(FAN).with_min_len(TASK / FAN).map(|run| {
            enclose(run.iter().filter_map(|&triangle| corners(mesh, triangle as usize)).flatten())
        });
        let levels = std::iter::successors(Some(leaves.collect()), |below: &Vec<Corners>| {
            let boxes = below.chunks(FAN).map(|run| enclose(run.iter().flatten().copied()));
            (below.len() > 1).then(|| boxes.collect())
        });
        Self { levels: levels.collect(), order }
    }

    /// The nearest triangle of `mesh` that `ray` meets before `reach`.
    pub fn nearest(
        &self,
        mesh: &Mesh,
        ray: &Ray,
        reach: f64,
        both_sides: bool,
    ) -> Option<(usize, TriangleHit)> {
        let mut search = Search { tree: self, mesh, ray, both_sides, reach, found: None };
        search.visit(self.levels.len(), 0);
        search.found
    }
}

struct Search<'a> {
    tree: &'a TriangleTree,
    mesh: &'a Mesh,
    ray: &'a Ray,
    both_sides: bool,
    reach: f64,
    found: Option<(usize, TriangleHit)>,
}

impl Search<'_> {
    /// Searches the `nth` run of triangles, or of the boxes that lie `height` levels above them.
    fn visit(&mut self, height: usize, nth: usize) {
        let Some(level) = height.checked_sub(1) else {
            for &triangle in self.tree.order.iter().skip(nth * FAN).take(FAN) {
                self.try_triangle(triangle as usize);
            }
            return;
        };
        let mut entries = [(f64::INFINITY, 0); FAN];
        let boxes = self.tree.levels[level].iter().enumerate().skip(nth * FAN);
        for (entry, (child, [min, max])) in entries.iter_mut().zip(boxes) {
            let bounds = Bounds { min: min.as_dvec3(), max: max.as_dvec3() };
            *entry = (self.ray.hit_bounds(&bounds).unwrap_or(f64::INFINITY), child);
        }
        entries.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        for (distance, child) in entries {
            if distance < self.reach {
                self.visit(level, child);
            }
        }
    }

    fn try_triangle(&mut self, triangle: usize) {
        let corners = corners(self.mesh, triangle).map(|corners| corners.map(|at| at.as_dvec3()));
        if let Some(hit) = corners.and_then(|corners| self.ray.hit_triangle(corners))
            && hit.distance < self.reach
            && (hit.front || self.both_sides)
        {
            self.reach = hit.distance;
            self.found = Some((triangle, hit));
        }
    }
}
