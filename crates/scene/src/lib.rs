#![doc = include_str!("../README.md")]

pub mod animation;
mod clusters;
mod framing;
mod geometry;
mod image;
mod light;
mod material;
mod once;
mod pick;
mod render;
mod scene;

pub use framing::{Fit, Framing, Viewpoint};
pub use image::{Image, ImageSource, Pixels};
pub use light::{Light, LightKind};
pub use material::{AlphaMode, Map, Material};
pub use pick::Hit;
pub use rastrum_raster::{AddressMode, Canvas, FilterMode, Format, Sampler, Samples, Target};
pub use render::{
    Channel, Error, Highlight, Lighting, Renderer, Settings, Shading, TextureFilter, ToneMap, draw_mesh,
};
pub use scene::{ImageId, MaterialId, MeshId, NamedCamera, Object, Part, Scene, Up};
pub use {rastrum_math as math, rastrum_mesh as mesh, rastrum_raster as raster};
