//! Whole scenes in and out.

mod encoded_image;
mod load;
mod loader;
mod references;
mod save;

pub use encoded_image::EncodedImage;
pub use load::{LoadOptions, Loaded, load, load_bytes};
pub(crate) use loader::Loader;
pub(crate) use save::Saver;
pub use save::save;
