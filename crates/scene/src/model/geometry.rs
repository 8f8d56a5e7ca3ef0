//! A mesh, with what is worked out from it once and kept until it changes.

use std::sync::OnceLock;

use rastrum_math::Bounds;
use rastrum_mesh::Mesh;

use super::tree::TriangleTree;
use crate::once::{Prepared, get_or_make};

#[derive(Clone, Debug, Default)]
pub(crate) struct Geometry {
    mesh: Mesh,
    bounds: OnceLock<Bounds>,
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
        self.bounds.take();
        self.triangle_tree.take();
        self.prepared = Prepared::default();
        &mut self.mesh
    }

    pub fn bounds(&self) -> &Bounds {
        self.bounds.get_or_init(|| self.mesh.bounds())
    }

    pub fn triangle_tree(&self) -> &TriangleTree {
        get_or_make(&self.triangle_tree, || TriangleTree::new(&self.mesh, self.bounds()))
    }
}
