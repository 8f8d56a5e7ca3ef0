//! The operations on a [`Mesh`](crate::Mesh), a topic a file.

mod clip;
mod crease;
mod edges;
mod measure;
mod merge;
mod normals;
mod outline;
mod subdivide;
mod tangents;
mod transform;
mod weld;

pub(crate) use crease::{CREASE_SLACK, creased_normals};
pub(crate) use normals::unit_normal;
pub use outline::Outline;
