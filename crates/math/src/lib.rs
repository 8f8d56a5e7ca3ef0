#![doc = include_str!("../README.md")]

mod bounds;
mod budget;
mod camera;
mod cancel;
mod color;
#[cfg(feature = "lanes")]
pub mod lanes;
mod linear_map;
#[doc(hidden)]
pub mod memory;
mod ray;
mod sampler;

pub use bounds::{Bounds, Frustum};
pub use budget::{Allowance, MemoryBudget, Reservation, Shortage};
pub use camera::{Camera, Projection};
pub use cancel::Cancel;
pub use color::{linear_to_srgb, srgb_byte_to_linear, srgb_to_linear};
pub use glam::{
    self, Affine2, Affine3A, DAffine3, DMat3, DMat4, DQuat, DVec2, DVec3, DVec4, Mat3, Mat4, Quat, UVec2,
    Vec2, Vec3, Vec4, dvec2, dvec3, dvec4, uvec2, vec2, vec3, vec4,
};
pub use linear_map::LinearMap;
pub use ray::{Ray, TriangleHit};
pub use sampler::{AddressMode, FilterMode, Sampler};
