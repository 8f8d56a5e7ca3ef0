//! The operations on a [`Mesh`](crate::Mesh), a topic a file.

mod crease;
mod edges;
mod measure;
mod merge;
mod normals;
mod subdivide;
mod tangents;
mod transform;
mod weld;

pub(crate) use crease::{CREASE_SLACK, creased_normals};
pub(crate) use normals::unit_normal;
