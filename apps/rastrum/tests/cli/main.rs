//! Tests of the program, run as users run it.

mod bounds;
mod data_sets;
mod files;
mod libraries;
mod light;
mod mesh;
mod parts;
mod pictures;
mod support;
#[cfg(target_os = "linux")]
mod window;
