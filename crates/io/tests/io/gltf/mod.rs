//! glTF in and out.

mod animation;
mod compressed;
mod geometry;
mod hostile;
mod materials;
mod model;
mod mutations;
mod nodes;
mod written;
