//! A mesh, with what is worked out from it once and kept until it changes.

use std::sync::OnceLock;

use rastrum_math::{Bounds, DVec3};
use rastrum_mesh::{Mesh, Topology};

use crate::clusters::Cluster;
use crate::once::get_or_make;
use crate::pick::TriangleTree;

/// Making clusters costs about a frame, which a thumbnail or a mesh that moves would never earn back.
const FRAMES_WITHOUT_CLUSTERS: usize = 4;
/// Smaller meshes are culled well enough as wholes.
const LEAST_CLUSTERED: usize = 2048;

#[derive(Clone, Debug, Default)]
pub(crate) struct Geometry {
    mesh: Mesh,
    bounds: OnceLock<Bounds>,
    triangle_tree: OnceLock<TriangleTree>,
    clusters: OnceLock<Vec<Cluster>>,
    /// Set by each of the first few frames since the mesh changed.
    frames: [OnceLock<()>; FRAMES_WITHOUT_CLUSTERS],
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
        self.clusters.take();
        self.frames = Default::default();
        &mut self.mesh
    }

    pub fn bounds(&self) -> &Bounds {
        self.bounds.get_or_init(|| self.mesh.bounds())
    }

    /// The point of the mesh's box that is nearest the origin. Vertices are measured from it, and the rest is done
    /// in double precision, so that a model far from the origin does not twinkle.
    pub fn anchor(&self) -> DVec3 {
        DVec3::ZERO.max(self.bounds().min).min(self.bounds().max)
    }

    /// Counts a frame, and makes the clusters once they are likely to pay.
    pub fn count_frame(&self) {
        let is_large =
            self.mesh.topology == Topology::Triangles && self.mesh.primitive_count() >= LEAST_CLUSTERED;
        if is_large && self.clusters.get().is_none() && !self.frames.iter().any(|frame| frame.set(()).is_ok())
        {
            get_or_make(&self.clusters, || Cluster::of_mesh(&self.mesh, self.anchor().as_vec3a()));
        }
    }

    pub fn clusters(&self) -> Option<&[Cluster]> {
        self.clusters.get().map(Vec::as_slice)
    }

    pub fn triangle_tree(&self) -> &TriangleTree {
        get_or_make(&self.triangle_tree, || TriangleTree::new(&self.mesh, self.bounds()))
    }
}
