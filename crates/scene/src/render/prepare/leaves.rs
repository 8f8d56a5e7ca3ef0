//! The triangles of a tree's leaves, laid out so that a ray is tested against a whole leaf at once.

use rastrum_mesh::Mesh;
use rayon::prelude::*;

use crate::model::tree::{TriangleTree, WIDTH};

/// A larger mesh has more triangles than a picture has rays, so each ray lays out the leaves that it meets.
const MOST_TRIANGLES: usize = 300_000;

/// The x, y and z of each triangle's three corners, in the tree's space.
#[derive(Clone, Copy, Debug)]
#[repr(C, align(32))]
pub(in crate::render) struct Leaf(pub [[[f32; WIDTH]; 3]; 3]);

impl Leaf {
    /// About the most memory that making a tree over `mesh`, and its leaves, takes.
    pub(super) fn most_bytes(mesh: &Mesh) -> u64 {
        mesh.primitive_count() as u64 * if mesh.primitive_count() <= MOST_TRIANGLES { 160 } else { 64 }
    }

    pub(super) fn of_tree(tree: &TriangleTree, mesh: &Mesh) -> Vec<Self> {
        let leaves = if mesh.primitive_count() <= MOST_TRIANGLES { &tree.boxes.leaves[..] } else { &[] };
        leaves.par_iter().with_min_len(1024).map(|triangles| Self::new(tree, mesh, triangles)).collect()
    }

    pub fn new(tree: &TriangleTree, mesh: &Mesh, triangles: &[u32; WIDTH]) -> Self {
        let mut leaf = Self([[[0.0; WIDTH]; 3]; 3]);
        for (nth, &triangle) in triangles.iter().enumerate() {
            for (stored, corner) in leaf.0.iter_mut().zip(tree.corners(mesh, triangle)) {
                [stored[0][nth], stored[1][nth], stored[2][nth]] = corner.to_array();
            }
        }
        leaf
    }
}
