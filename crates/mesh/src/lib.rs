//! Procedural meshes for any renderer.

mod error;
mod indices;
mod mesh;
mod ops;
mod polygon;

pub use error::MeshError;
pub use indices::Indices;
pub use mesh::{Mesh, Topology};
pub use polygon::Triangulator;
