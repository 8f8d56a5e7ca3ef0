//! Tests of the public API, on small files of our own.

mod fuzz;
mod gltf;
mod mtl;
mod obj;
mod pictures;
mod ply;
mod references;
mod resolvers;
mod saving;
mod stl;
mod support;
