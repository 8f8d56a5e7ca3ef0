//! Whole scenes in and out, in any format.

mod convert;
mod environment;
mod export;
mod import;
mod info;
mod load;
mod save;

pub use convert::{Conversion, Converted, convert};
pub use environment::load_environment;
pub use info::{AnimationInfo, Info, TextureInfo};
pub use load::{LoadOptions, Loaded, load, load_bytes, load_with};
pub use save::{Encoded, encode, save};
