//! All that rays can meet in one picture: a tree over the trees of the placed meshes.

use std::collections::BinaryHeap;

use rastrum_math::glam::Vec3A;
use rastrum_math::{Affine3A, Allowance, Bounds, DAffine3, UVec2};
use rastrum_raster::tasks::PER_TASK;
use rayon::prelude::*;

use crate::model::pick::thickened;
use crate::model::seen::can_show;
use crate::model::tree::{Aabb, BoxTree, Link, TriangleTree};
use crate::render::check_time;
use crate::render::materials::Surface;
use crate::render::prepare::{Leaf, grow_trees};
use crate::render::view::View;
use crate::{DrawList, DrawPart, Error};

/// So many branches are added to the instances themselves.
const BRANCHES: usize = 2048;

/// A mesh with fewer triangles needs no stand-in.
const FINE: usize = 100_000;

/// A part of the scene, whether the camera sees it or not.
pub(in crate::render) struct Instance<'a> {
    pub part: DrawPart<'a>,
    pub surface: Surface<'a>,
    pub(super) tree: &'a TriangleTree,
    pub(super) leaves: &'a [Leaf],
    pub(super) to_tree: Affine3A,
    from_tree: Affine3A,
    /// Whether it stops all light.
    pub(super) is_solid: bool,
    /// Whether the camera's own rays meet it.
    pub is_seen: bool,
    /// Instances with the same one can be shaded together.
    pub batch: (usize, u32),
}

pub(in crate::render) struct World<'a> {
    pub instances: Vec<Instance<'a>>,
    /// Each item of `tree`: an instance, and a place in its tree.
    pub(super) branches: Vec<(u32, Link)>,
    pub(super) tree: BoxTree,
    pub bounds: Aabb,
}

impl<'a> World<'a> {
    /// Shapes that are smaller than so many pixels may be smoothed away.
    pub fn new(list: &'a DrawList<'a>, pixels: Option<u32>, allowance: &Allowance) -> Result<Self, Error> {
        let faces = list
            .all_parts()
            .filter(|part| part.has_faces() && can_show(part.mesh(), part.material(), part.to_world()));
        let parts: Vec<DrawPart> = faces
            .take_while(|_| !allowance.cancel.is_cancelled())
            .map(|part| pixels.map_or(part, |pixels| list.coarse(&part, pixels)))
            .collect();
        grow_trees(parts.iter().map(|part| part.geometry), allowance)?;
        let instances: Vec<_> = parts
            .into_par_iter()
            .with_min_len(PER_TASK)
            .filter_map(|part| Instance::new(list, part))
            .collect();
        let (branches, boxes) = branches(&instances);
        let bounds = boxes.iter().copied().fold(Aabb::EMPTY, Aabb::union);
        let tree = BoxTree::new(boxes.len(), 1, bounds, &allowance.cancel, &|nth| boxes[nth as usize]);
        check_time(&allowance.cancel).map(|()| Self { instances, branches, tree, bounds })
    }
}

impl<'a> DrawList<'a> {
    /// `part`, or a stand-in for it if it is much finer than so many `pixels`.
    pub(in crate::render) fn coarse(&self, part: &DrawPart<'a>, pixels: u32) -> DrawPart<'a> {
        let (camera, mut coarse) = (&self.view.camera, *part);
        if part.mesh().primitive_count() > FINE && self.materials[part.bound].is_solid_on(part.mesh()) {
            let (bounds, axes) = (part.geometry.bounds(), part.to_world().matrix3);
            let scale = axes.x_axis.length().max(axes.y_axis.length()).max(axes.z_axis.length());
            // The same from all sides, so that the stand-in does not change in a turntable.
            let distance = part.to_world().transform_point3(bounds.center()).distance(camera.eye())
                - 0.5 * bounds.radius() * scale;
            let pixel = if camera.projection.is_parallel() { 1.0 } else { distance.max(0.0) }
                / camera.projection.intrinsics(self.view.size).0.y;
            coarse.geometry = part.geometry.proxy(f64::from(pixels) * pixel / scale).unwrap_or(part.geometry);
        }
        coarse
    }
}

impl<'a> Instance<'a> {
    fn new(list: &'a DrawList<'a>, part: DrawPart<'a>) -> Option<Self> {
        let (material, tree) = (&list.materials[part.bound], part.geometry.triangle_tree());
        let from_tree = DAffine3::from_translation(-list.view.camera.eye())
            * thickened(*part.to_world())
            * tree.to_mesh();
        let (to_tree, from_tree) = (from_tree.inverse().as_affine3a(), from_tree.as_affine3a());
        let surface = list.view.surface(&part, material, false);
        let lists = [surface.mesh.uvs.is_empty(), surface.uses_tangents(), surface.is_tangent_made];
        let scale = if material.source.diffuse_transmission > 0.0 { surface.scale().to_bits() } else { 0 };
        (to_tree.is_finite() && from_tree.is_finite() && !tree.boxes.leaves.is_empty()).then(|| Self {
            surface,
            batch: (lists.into_iter().fold(part.bound, |key, bit| key << 1 | usize::from(bit)), scale),
            tree,
            leaves: part.geometry.leaves(),
            to_tree,
            from_tree,
            is_solid: material.is_solid_on(part.mesh()),
            is_seen: false,
            part,
        })
    }

    /// Shows `visit` the first pixels and the ends of rectangles that hold it, and are `size` wide where they can be.
    pub fn cover(&self, view: &View, size: u32, visit: &mut dyn FnMut([UVec2; 2])) {
        let (eye, mut waiting) = (view.camera.eye(), vec![self.tree.boxes.root()]);
        while let Some(node) = waiting.pop() {
            for (Aabb { min, max }, link) in self.children(node) {
                match view
                    .pixels_around([Bounds { min: eye + min.as_dvec3(), max: eye + max.as_dvec3() }], 0.5)
                {
                    Some([first, end]) if !link.is_leaf() && (end - first).max_element() > size => {
                        waiting.push(link)
                    }
                    rectangle => rectangle.into_iter().for_each(&mut *visit),
                }
            }
        }
    }

    /// The boxes, in the world, of a node's children.
    fn children(&self, node: Link) -> impl Iterator<Item = (Aabb, Link)> {
        self.tree.boxes.nodes[node.index()].children().map(|(bounds, link)| {
            let center = self.from_tree.transform_point3a(bounds.center());
            let half = self.from_tree.matrix3.abs() * (bounds.max - bounds.min) * 0.5;
            let half = half + Vec3A::splat(4e-7 * (center.abs() + half).max_element());
            (Aabb { min: center - half, max: center + half }, link)
        })
    }
}

/// The items of the world's tree, and their boxes. Meshes overlap, as the walls and the floors of a building do, so the
/// largest are taken apart into their branches (Benthin and others, 2017).
fn branches(instances: &[Instance]) -> (Vec<(u32, Link)>, Vec<Aabb>) {
    let whole = |instance: &Instance| {
        let root = instance.tree.boxes.root();
        (instance.children(root).fold(Aabb::EMPTY, |all, child| all.union(child.0)), root)
    };
    let mut items: Vec<_> = (0..).zip(instances.iter().map(whole)).map(Some).collect();
    let size = |nth: usize, (_, (bounds, _)): &(u32, (Aabb, Link))| (bounds.area().to_bits(), nth);
    let mut largest: BinaryHeap<_> =
        items.iter().flatten().enumerate().map(|(nth, item)| size(nth, item)).collect();
    let most = instances.len() + BRANCHES.min(16 * instances.len().saturating_sub(1));
    while items.len() < most
        && let Some((_, nth)) = largest.pop()
    {
        let Some((instance, (_, node))) = items[nth].take_if(|(_, (_, link))| !link.is_leaf()) else {
            continue;
        };
        for child in instances[instance as usize].children(node) {
            largest.push(size(items.len(), &(instance, child)));
            items.push(Some((instance, child)));
        }
    }
    items.into_iter().flatten().map(|(instance, (bounds, link))| ((instance, link), bounds)).unzip()
}
