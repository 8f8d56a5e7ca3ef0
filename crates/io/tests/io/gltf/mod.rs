//! glTF in and out.

mod animation;
mod compressed;
mod extensions;
mod fuzzing;
mod geometry;
mod hostile;
mod materials;
mod model;
mod nodes;
mod validator;
mod whole;
mod written;
