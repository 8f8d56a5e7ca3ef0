#![cfg_attr(feature = "shapes", doc = include_str!("../README.md"))]
#![cfg_attr(not(feature = "shapes"), doc = "Meshes, a builder for them, and operations on them.")]
#![cfg_attr(
    not(feature = "shapes"),
    allow(dead_code, unused_imports, reason = "some helpers serve only the shapes")
)]

mod builder;
mod check;
mod classes;
mod error;
mod indices;
mod memory;
mod mesh;
mod ops;
mod polygon;
#[cfg(feature = "shapes")]
pub mod shapes;

pub use builder::{Binding, Face, MeshBuilder, MeshPart, Normals, Winding};
pub use error::{FaceFault, MeshError};
pub use indices::Indices;
pub use mesh::{Mesh, Topology};
pub use ops::Outline;
pub use polygon::Triangulator;
pub use rastrum_math::{Affine3A, Bounds, Vec2, Vec3, Vec4, glam, vec2, vec3, vec4};
#[cfg(feature = "shapes")]
pub use shapes::Shape;
