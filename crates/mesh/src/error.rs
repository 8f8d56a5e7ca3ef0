//! What can be wrong with a mesh, or with the request for one.

use crate::Topology;

/// Why a mesh is not valid, or cannot be made.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum MeshError {
    /// A list is neither empty nor as long as the positions.
    #[error("there are {length} {list} for {vertices} vertices")]
    ListLength {
        /// The list's name.
        list: &'static str,
        /// Its length.
        length: usize,
        /// The number of positions.
        vertices: usize,
    },
    /// An index names no vertex.
    #[error("index {index} is out of range for {vertices} vertices")]
    IndexRange {
        /// The greatest index.
        index: u32,
        /// The number of vertices.
        vertices: usize,
    },
    /// Indices are left over after the last line or triangle.
    #[error("{indices} indices do not make whole primitives of {corners} corners")]
    PartialPrimitive {
        /// The number of indices.
        indices: usize,
        /// How many make a primitive.
        corners: usize,
    },
    /// The mesh would be past a limit.
    #[error("the mesh needs {count} {what}, and the limit is {limit}")]
    TooLarge {
        /// What there would be too many of.
        what: &'static str,
        /// How many.
        count: u64,
        /// The most that is allowed.
        limit: u64,
    },
    /// Meshes of different topologies cannot be merged.
    #[error("{0:?} and {1:?} cannot share a mesh")]
    MixedTopology(Topology, Topology),
    /// An operation needs something that the mesh lacks.
    #[error("the mesh has no {0}")]
    Missing(&'static str),
}
