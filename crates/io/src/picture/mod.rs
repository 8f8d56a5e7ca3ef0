//! Pictures, animations and arrays, written from plain slices.

mod still;

pub use still::{Picture, PictureFormat};
