//! A mesh, with what is worked out from it once and kept until it changes.

use std::sync::OnceLock;

use rastrum_math::Bounds;
use rastrum_mesh::Mesh;

use crate::pick::TriangleTree;

#[derive(Clone, Debug, Default)]
pub(crate) struct Geometry {
    mesh: Mesh,
    bounds: OnceLock<Bounds>,
    triangle_tree: OnceLock<TriangleTree>,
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
        &mut self.mesh
    }

    pub fn bounds(&self) -> &Bounds {
        self.bounds.get_or_init(|| self.mesh.bounds())
    }

    pub fn triangle_tree(&self) -> &TriangleTree {
        // Built outside the lock: while the pool works, this thread may take up another pick of this mesh.
        self.triangle_tree.get().unwrap_or_else(|| {
            let tree = TriangleTree::new(&self.mesh, self.bounds());
            self.triangle_tree.get_or_init(|| tree)
        })
    }
}
