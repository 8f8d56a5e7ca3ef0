//! Procedural meshes for any renderer.

mod mesh;

pub use mesh::{Indices, Mesh, Topology};
