//! Wavefront OBJ.
//!
//! Threads first count the vertices in their chunks of the text. Each then knows where its vertices go and what
//! a negative index means, and parses its chunk. Last, the faces are sorted into a mesh for each object and
//! material.

mod assemble;
mod census;
mod chunk;
mod polygons;
mod read;
mod write;

pub(crate) use read::read;
pub(crate) use write::write;
