//! The stock shaders. Each is compiled once, and asks at run time what its mesh and material have:
//! the answer is the same for all 16 lanes, so the branches cost next to nothing.

mod classic;
mod measure;
mod pbr;
mod studio;
mod surface;
mod tone;

pub(super) use classic::Classic;
pub(super) use measure::Measure;
pub(super) use pbr::Pbr;
pub(super) use studio::Studio;
pub(super) use surface::Surface;
