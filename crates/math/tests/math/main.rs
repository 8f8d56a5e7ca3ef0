//! Cameras, rays and lanes against exact geometry and the standard library.

mod cameras;
#[cfg(feature = "lanes")]
mod lanes;
mod space;
