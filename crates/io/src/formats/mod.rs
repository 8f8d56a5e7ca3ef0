//! The file formats. Each is a module that imports no other.

#[cfg(feature = "scene")]
pub(crate) mod gltf;
pub(crate) mod meshes;
#[cfg(feature = "scene")]
pub(crate) mod mtl;
mod obj;
mod ply;
mod stl;

pub use meshes::{PlacedMesh, encode_mesh, read_meshes, write_mesh};
#[cfg(feature = "archives")]
pub(crate) mod three_mf;
