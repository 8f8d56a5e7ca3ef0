//! The stock shaders. Each is compiled once, and asks at run time what its mesh and material have:
//! the answer is the same for all 16 lanes, so the branches cost next to nothing.

mod backdrop;
mod behind;
mod bound;
mod bsdf;
mod classic;
mod measure;
mod pbr;
mod probe;
mod purpose;
mod stage;
mod surface;

pub(super) use backdrop::Backdrop;
pub(super) use behind::{Behind, background_share};
pub(super) use bound::{Binding, BoundMaterial, color_from_bytes, in_space};
pub(super) use bsdf::{Albedo, Bsdf, Frame, Lobe, Maps, on_sphere, perpendicular};
pub(super) use classic::Classic;
pub(super) use measure::Measure;
pub(super) use pbr::Pbr;
pub(super) use probe::Prober;
pub(super) use purpose::Purpose;
pub(super) use stage::Stage;
pub(super) use surface::Surface;
