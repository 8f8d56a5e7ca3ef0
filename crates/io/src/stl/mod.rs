//! STL, text and binary. Its normals are often zero or wrong, so the corners alone decide the shading.

mod read;
mod write;

pub(crate) use read::read;
pub(crate) use write::write;

/// The bytes of a binary file's title, before the count of triangles.
const TITLE: usize = 80;
