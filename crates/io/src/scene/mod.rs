//! Whole scenes in and out.

mod convert;
mod encoded_image;
mod export;
mod import;
mod info;
mod load;
mod loader;
mod mtl;
mod references;
mod save;
mod textures;

pub use convert::{Converted, convert};
pub use encoded_image::EncodedImage;
pub use info::{AnimationInfo, Info, TextureInfo};
pub use load::{LoadOptions, Loaded, load, load_bytes};
pub(crate) use loader::Loader;
pub(crate) use save::Saver;
pub use save::save;
