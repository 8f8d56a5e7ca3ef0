//! The tree over one mesh's triangles.

use rastrum_math::glam::Vec3A;
use rastrum_math::{Bounds, Cancel, DAffine3, DVec3, Ray, TriangleHit, Vec3};
use rastrum_mesh::{Indices, Mesh};

use super::{Aabb, BoxTree, Link, WIDTH};
use crate::model::seen::has_area;

/// Covers the rounding of a corner in the tree's space.
const SLACK: f32 = 2e-7;

/// Its boxes lie in a space of its own, in which the mesh is centred and about one unit large. So single precision
/// serves a mesh of any size, anywhere.
#[derive(Clone, Debug)]
pub(crate) struct TriangleTree {
    pub boxes: BoxTree,
    center: Vec3A,
    scale: f32,
}

/// The corners of `triangle`, if the mesh has it and all its vertices.
#[inline(always)]
fn corners(mesh: &Mesh, triangle: u32) -> Option<[Vec3; 3]> {
    let first = 3 * triangle as usize;
    let vertices = match &mesh.indices {
        Indices::None => [first, first + 1, first + 2],
        Indices::U16(all) => {
            all.as_chunks().0.get(triangle as usize).map(|&[a, b, c]| [a.into(), b.into(), c.into()])?
        }
        Indices::U32(all) => {
            all.as_chunks().0.get(triangle as usize).map(|&[a, b, c]| [a as usize, b as usize, c as usize])?
        }
    };
    let corner = |nth: usize| mesh.positions.get(vertices[nth]).copied();
    Some([corner(0)?, corner(1)?, corner(2)?])
}

impl TriangleTree {
    pub fn new(mesh: &Mesh, bounds: &Bounds, cancel: &Cancel) -> Self {
        let scale = (bounds.size().max_element().recip() as f32).clamp(f32::MIN_POSITIVE, f32::MAX);
        let mut tree = Self { boxes: BoxTree::default(), center: bounds.center().as_vec3a(), scale };
        let whole = Aabb { min: Vec3A::splat(-0.5), max: Vec3A::splat(0.5) };
        tree.boxes = BoxTree::new(mesh.primitive_count(), WIDTH, whole, cancel, &|triangle| {
            let [a, b, c] = tree.corners(mesh, triangle);
            let slack = if corners(mesh, triangle).is_some_and(has_area) { SLACK } else { f32::NAN };
            Aabb { min: a.min(b).min(c) - slack, max: a.max(b).max(c) + slack }
        });
        tree
    }

    /// The corners of a triangle in the tree's space. They are not numbers if there is no such triangle.
    #[inline(always)]
    pub fn corners(&self, mesh: &Mesh, triangle: u32) -> [Vec3A; 3] {
        let Some([a, b, c]) = corners(mesh, triangle) else { return [Vec3A::NAN; 3] };
        let placed = |at| (Vec3A::from(at) - self.center) * self.scale;
        [placed(a), placed(b), placed(c)]
    }

    /// From the tree's space to the mesh's.
    pub fn to_mesh(&self) -> DAffine3 {
        DAffine3::from_translation(self.center.as_dvec3())
            * DAffine3::from_scale(DVec3::ONE / f64::from(self.scale))
    }

    /// The nearest triangle of `mesh` that `ray` meets before `reach`, in double precision.
    pub fn nearest(
        &self,
        mesh: &Mesh,
        ray: &Ray,
        mut reach: f64,
        both_sides: bool,
    ) -> Option<(usize, TriangleHit)> {
        let (in_tree, mut found) = (ray.transformed(&self.to_mesh().inverse()), None);
        let mut waiting: Vec<(f64, Link)> = vec![(0.0, self.boxes.root())];
        while let Some((distance, link)) = waiting.pop() {
            if distance >= reach {
                continue;
            }
            if !link.is_leaf() {
                let first = waiting.len();
                waiting.extend(self.boxes.nodes[link.index()].children().filter_map(
                    |(Aabb { min, max }, link)| {
                        Some((
                            in_tree.hit_bounds(&Bounds { min: min.as_dvec3(), max: max.as_dvec3() })?,
                            link,
                        ))
                    },
                ));
                waiting[first..].sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
                continue;
            }
            for triangle in self.boxes.leaves[link.index()] {
                let hit = corners(mesh, triangle)
                    .and_then(|corners| ray.hit_triangle(corners.map(|at| at.as_dvec3())));
                if let Some(hit) = hit.filter(|hit| hit.distance < reach && (hit.front || both_sides)) {
                    (reach, found) = (hit.distance, Some((triangle as usize, hit)));
                }
            }
        }
        found
    }
}
