//! A mesh, with what is worked out from it once and kept until it changes.

use std::sync::OnceLock;

use rastrum_math::Bounds;
use rastrum_mesh::Mesh;

#[derive(Clone, Debug, Default)]
pub(crate) struct Geometry {
    mesh: Mesh,
    bounds: OnceLock<Bounds>,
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
        &mut self.mesh
    }

    pub fn bounds(&self) -> &Bounds {
        self.bounds.get_or_init(|| self.mesh.bounds())
    }
}
