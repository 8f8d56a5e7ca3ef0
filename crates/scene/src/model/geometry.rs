//! A mesh, with what is worked out from it once and kept until it changes.

use std::sync::OnceLock;

use rastrum_math::{Bounds, Cancel, Vec3};
use rastrum_mesh::Mesh;
use rayon::prelude::*;

use super::seen;
use super::tree::TriangleTree;
use crate::once::{Prepared, get_or_make};

#[derive(Clone, Debug, Default)]
pub(crate) struct Geometry {
    mesh: Mesh,
    /// The vertices that can be seen, unless all can, and their box.
    seen: OnceLock<(Option<Vec<Vec3>>, Bounds)>,
    triangle_tree: OnceLock<TriangleTree>,
    pub prepared: Prepared,
}

impl Geometry {
    pub fn new(mesh: Mesh) -> Self {
        Self { mesh, ..Self::default() }
    }

    pub fn mesh(&self) -> &Mesh {
        &self.mesh
    }

    pub fn mesh_mut(&mut self) -> &mut Mesh {
        self.seen.take();
        self.triangle_tree.take();
        self.prepared = Prepared::default();
        &mut self.mesh
    }

    /// The box around [`Self::seen_vertices`].
    pub fn bounds(&self) -> &Bounds {
        &self.seen().1
    }

    pub fn seen_vertices(&self) -> &[Vec3] {
        self.seen().0.as_ref().unwrap_or(&self.mesh.positions)
    }

    fn seen(&self) -> &(Option<Vec<Vec3>>, Bounds) {
        get_or_make(&self.seen, || {
            let vertices = seen::vertices(&self.mesh, 0.0);
            let runs = vertices.as_ref().unwrap_or(&self.mesh.positions).par_chunks(1 << 16);
            let bounds = runs
                .map(|run| Bounds::of_points(run.iter().copied()))
                .reduce(|| Bounds::EMPTY, Bounds::union);
            (vertices, bounds)
        })
    }

    pub fn triangle_tree(&self) -> &TriangleTree {
        get_or_make(&self.triangle_tree, || TriangleTree::new(&self.mesh, self.bounds(), &Cancel::default()))
    }

    /// Makes [`Self::triangle_tree`] now, unless that is cancelled.
    #[cfg(feature = "render")]
    pub fn grow_tree(&self, cancel: &Cancel) {
        let tree =
            self.triangle_tree.get().is_none().then(|| TriangleTree::new(&self.mesh, self.bounds(), cancel));
        tree.filter(|_| !cancel.is_cancelled()).map(|tree| self.triangle_tree.set(tree));
    }

    /// Of the mesh's lists.
    pub fn bytes(&self) -> usize {
        let Mesh { positions, normals, tangents, uvs, second_uvs, colors, indices, .. } = &self.mesh;
        12 * (positions.len() + normals.len())
            + 16 * (tangents.len() + colors.len())
            + 8 * (uvs.len() + second_uvs.len())
            + indices.as_bytes().len()
    }
}
