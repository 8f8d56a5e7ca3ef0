//! 3MF: the core specification, its materials and production extensions, and the projects of slicers.

mod assemble;
mod document;
mod package;
mod paint;
mod properties;
mod slicer;
mod surfaces;
mod write;
mod xml;

pub(crate) use assemble::read;
pub(crate) use write::write;
