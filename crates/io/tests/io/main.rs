//! Tests of the public API, on small files of our own.

mod bounds;
mod exporters;
mod fuzz;
mod gltf;
mod identities;
mod mtl;
mod obj;
mod pictures;
mod ply;
mod references;
mod resolvers;
mod round_trips;
mod saving;
mod stl;
mod support;
mod three_mf;
