#![cfg_attr(feature = "render", doc = include_str!("../README.md"))]
#![cfg_attr(
    not(feature = "render"),
    doc = "Scenes of meshes, materials and lights, to pose, frame and pick in."
)]

mod model;
mod once;
#[cfg(feature = "render")]
mod render;
#[cfg(feature = "render")]
mod section;

pub use model::*;
pub use rastrum_math::{AddressMode, FilterMode, Sampler};
#[cfg(feature = "render")]
pub use rastrum_raster::{self as raster, Canvas, Counters, Format, Samples, Target};
#[cfg(feature = "render")]
pub use render::*;
#[cfg(feature = "render")]
pub use section::Section;
pub use {rastrum_math as math, rastrum_mesh as mesh};
