//! The stock shaders. Each is compiled once, and asks at run time what its mesh and material have:
//! the answer is the same for all 16 lanes, so the branches cost next to nothing.

mod bound;
mod classic;
mod measure;
mod pbr;
mod surface;

pub(super) use bound::{BoundMaterial, Purpose, color_from_bytes, in_space};
pub(super) use classic::Classic;
pub(super) use measure::Measure;
pub(super) use pbr::Pbr;
pub(super) use surface::Surface;
