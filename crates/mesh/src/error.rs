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
    /// A shape's option is impossible.
    #[error("{name} must be {expected}, not {value}")]
    Parameter {
        /// The option's name.
        name: &'static str,
        /// What it may be.
        expected: String,
        /// What it is.
        value: String,
    },
    /// A face of a [`MeshBuilder`](crate::MeshBuilder) is wrong.
    #[error("face {face} {fault}")]
    Face {
        /// The face's number, from 0 in the order of adding.
        face: usize,
        /// What is wrong with it.
        fault: FaceFault,
    },
    /// Meshes of different topologies cannot be merged.
    #[error("{0:?} and {1:?} cannot share a mesh")]
    MixedTopology(Topology, Topology),
    /// An operation needs something that the mesh lacks.
    #[error("the mesh has no {0}")]
    Missing(&'static str),
}

/// What is wrong with a face of a [`MeshBuilder`](crate::MeshBuilder).
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum FaceFault {
    /// It has fewer than three corners.
    #[error("has {0} corners, and needs at least 3")]
    TooFewCorners(usize),
    /// It has indices into a list, but not one for each corner.
    #[error("has {corners} corners but {indices} {list} indices")]
    IndexCount {
        /// What the list holds.
        list: &'static str,
        /// How many indices the face has into it.
        indices: usize,
        /// How many corners the face has.
        corners: usize,
    },
    /// An index is past the end of its list.
    #[error("names {list} {index}, but there are only {length}")]
    IndexRange {
        /// What the list holds.
        list: &'static str,
        /// The index.
        index: u32,
        /// The list's length.
        length: usize,
    },
    /// It names an entry that is infinite or NaN, or a normal of no length.
    #[error("names {list} {index}, which is not a usable number or direction")]
    Unusable {
        /// What the list holds.
        list: &'static str,
        /// The entry.
        index: u32,
    },
}
