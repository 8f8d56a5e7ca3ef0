//! Tests of the program, run as users run it.

mod bounds;
mod data_sets;
mod files;
mod light;
mod mesh;
mod pictures;
mod support;
#[cfg(target_os = "linux")]
mod window;
