//! MTL, the materials of OBJ. Its Phong terms are mapped to metallic-roughness as Blender maps them.

mod definition;
mod libraries;
mod write;

pub(crate) use libraries::Libraries;
pub(crate) use write::write;

/// The specular exponent `Ns` of a mirror.
const SHARPEST: f32 = 1000.0;
