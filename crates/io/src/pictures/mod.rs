//! Pictures, animations and arrays, written from plain slices.

mod animation;
mod apng;
mod grey;
mod linear;
mod npy;
mod palette;
mod still;
mod webp;

pub use animation::{Animation, AnimationFormat};
pub use grey::GreyPicture;
pub use linear::LinearPicture;
pub use npy::{NpyElement, encode_npy, save_npy};
pub use still::{Picture, PictureFormat};
