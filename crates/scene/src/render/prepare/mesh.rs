//! What is prepared from a mesh.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rastrum_math::DVec3;
use rastrum_mesh::Topology;

use super::clusters::Cluster;
use crate::model::Geometry;
use crate::once::get_or_make;

/// Making clusters costs about a frame, which a thumbnail or a mesh that moves would never earn back.
const FRAMES_WITHOUT_CLUSTERS: usize = 4;
/// Smaller meshes are culled well enough as wholes.
const LEAST_CLUSTERED: usize = 2048;

#[derive(Default)]
struct PreparedMesh {
    clusters: OnceLock<Vec<Cluster>>,
    /// Since the mesh last changed.
    frames: AtomicUsize,
}

impl Geometry {
    /// The point of the mesh's box that is nearest the origin. Vertices are measured from it, and the rest is done
    /// in double precision, so that a model far from the origin does not twinkle.
    pub(in crate::render) fn anchor(&self) -> DVec3 {
        DVec3::ZERO.max(self.bounds().min).min(self.bounds().max)
    }

    /// Counts a frame, and makes the clusters once they are likely to pay.
    pub(in crate::render) fn count_frame(&self) {
        let Some(prepared) = self.clustered() else { return };
        if prepared.frames.fetch_add(1, Relaxed) >= FRAMES_WITHOUT_CLUSTERS {
            get_or_make(&prepared.clusters, || Cluster::of_mesh(self.mesh(), self.anchor().as_vec3a()));
        }
    }

    pub(in crate::render) fn clusters(&self) -> Option<&[Cluster]> {
        self.clustered()?.clusters.get().map(Vec::as_slice)
    }

    fn clustered(&self) -> Option<&PreparedMesh> {
        let is_large =
            self.mesh().topology == Topology::Triangles && self.mesh().primitive_count() >= LEAST_CLUSTERED;
        is_large.then(|| self.prepared.get())
    }
}
