//! Scenes of meshes, materials and lights, drawn without a GPU.

pub mod animation;
mod geometry;
mod image;
mod light;
mod material;
mod pick;
mod scene;

pub use image::{Image, ImageSource, Pixels};
pub use light::{Light, LightKind};
pub use material::{AlphaMode, Map, Material};
pub use pick::Hit;
pub use rastrum_raster::{AddressMode, FilterMode, Sampler};
pub use scene::{ImageId, MaterialId, MeshId, NamedCamera, Object, Part, Scene, Up};
