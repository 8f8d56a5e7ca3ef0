//! Whole scenes in and out, in any format.

#[cfg_attr(not(feature = "archives"), path = "without_archives.rs")]
mod archives;
mod convert;
mod environment;
mod export;
mod import;
mod info;
mod layout;
mod load;
mod save;
mod side_files;
mod solidity;

pub use convert::{Conversion, Converted, convert};
pub use environment::load_environment;
pub use info::{AnimationInfo, Info, TextureInfo};
pub use load::{LoadOptions, Loaded, color_bare_surfaces, load, load_bytes, load_with};
pub use save::{Encoded, encode, save};
pub use side_files::inputs_of;
