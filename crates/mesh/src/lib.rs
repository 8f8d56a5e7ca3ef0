#![doc = include_str!("../README.md")]

mod builder;
mod check;
mod classes;
mod error;
mod indices;
mod memory;
mod mesh;
mod ops;
mod polygon;
pub mod shapes;

pub use builder::{Binding, Face, MeshBuilder, MeshPart, Normals, Winding};
pub use error::{FaceFault, MeshError};
pub use indices::Indices;
pub use mesh::{Mesh, Topology};
pub use polygon::Triangulator;
pub use rastrum_math::{Affine3A, Bounds, Vec2, Vec3, Vec4, glam, vec2, vec3, vec4};
pub use shapes::Shape;
