//! What a model file holds, and what can be asked of it without drawing.

pub mod animation;
mod editing;
pub(crate) mod environment;
mod framing;
mod geometry;
mod image;
mod light;
mod maps;
mod material;
pub(crate) mod pick;
mod scene;
pub(crate) mod seen;
pub(crate) mod tree;
mod unit;
mod variants;

pub use environment::Environment;
pub use framing::{Fit, Framing, Viewpoint};
pub(crate) use geometry::Geometry;
pub use image::{DecodeError, Image, ImageSource, Pixels, TakeRows};
pub use light::{Light, LightKind};
pub use maps::{Map, MapKind};
pub use material::{AlphaMode, Factor, Material};
pub use pick::Hit;
pub use scene::{ImageId, MaterialId, MeshId, NamedCamera, Object, Part, Scene, Up};
pub use unit::Unit;
pub use variants::{Variant, VariantChange};
