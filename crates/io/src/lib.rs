#![cfg_attr(feature = "scene", doc = include_str!("../README.md"))]
#![cfg_attr(not(feature = "scene"), doc = "Meshes in and out as OBJ, STL and PLY.")]

// From the bottom up: each of these groups imports only those before it, and no format imports another.
mod error;
mod format;
mod identity;
mod input;
mod limits;
mod memory;
mod output;
mod parallel;
mod text;

mod geometry;
#[cfg(feature = "pictures")]
mod pictures;

#[cfg(feature = "scene")]
mod loading;
#[cfg(feature = "scene")]
mod saver;

mod formats;

#[cfg(feature = "scene")]
mod scene;

pub use error::{Cause, Error, Warning, printable};
pub use format::Format;
pub use formats::{PlacedMesh, encode_mesh, read_meshes, write_mesh};
pub use input::read_text;
pub use limits::{Limit, Limits};
#[cfg(feature = "scene")]
pub use loading::{EncodedImage, Entry, MemoryFiles, Resolver, plain_material};
pub use output::{Inputs, OutputFile, folder_of, is_standard_stream};
#[cfg(feature = "pictures")]
pub use pictures::{
    Animation, AnimationFormat, GreyPicture, LinearPicture, NpyElement, Picture, PictureFormat, encode_npy,
    save_npy,
};
#[cfg(feature = "scene")]
pub use scene::{
    AnimationInfo, Conversion, Converted, Encoded, Info, LoadOptions, Loaded, TextureInfo,
    color_bare_surfaces, convert, encode, inputs_of, load, load_bytes, load_environment, load_with, save,
};
