//! Model files in and out, and pictures out.

mod error;
mod format;
#[cfg(feature = "scene")]
mod gltf;
mod input;
mod limits;
mod memory;
mod output;
#[cfg(feature = "pictures")]
mod picture;
#[cfg(feature = "scene")]
mod scene;

pub use error::{Cause, Error, Warning};
pub use format::Format;
pub use limits::{Limit, Limits};
pub use output::{Inputs, OutputFile};
#[cfg(feature = "pictures")]
pub use picture::{Picture, PictureFormat};
#[cfg(feature = "scene")]
pub use scene::{EncodedImage, LoadOptions, Loaded, load, load_bytes, save};
