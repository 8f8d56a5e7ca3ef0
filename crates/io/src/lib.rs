#![cfg_attr(feature = "scene", doc = include_str!("../README.md"))]
#![cfg_attr(not(feature = "scene"), doc = "Meshes in and out as OBJ, STL and PLY.")]

#[cfg(feature = "scene")]
mod capture;
mod error;
mod format;
mod geometry;
#[cfg(feature = "scene")]
mod gltf;
mod input;
mod limits;
mod memory;
mod obj;
mod output;
mod parallel;
#[cfg(feature = "pictures")]
mod picture;
mod ply;
#[cfg(feature = "scene")]
mod scene;
mod stl;
mod text;

#[cfg(feature = "scene")]
pub use capture::{Aim, Channels, Event, OutputPattern, Product, RenderJob, View, read_cameras};
pub use error::{Cause, Error, Warning};
pub use format::Format;
pub use geometry::{PlacedMesh, read_meshes, write_mesh};
pub use limits::{Limit, Limits};
pub use output::{Inputs, OutputFile};
#[cfg(feature = "pictures")]
pub use picture::{Animation, AnimationFormat, NpyElement, Picture, PictureFormat, save_npy};
#[cfg(feature = "scene")]
pub use scene::{
    AnimationInfo, Converted, EncodedImage, Info, LoadOptions, Loaded, TextureInfo, convert, load,
    load_bytes, save,
};
