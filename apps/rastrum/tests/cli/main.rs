//! Tests of the program, run as users run it.

mod files;
mod mesh;
mod support;
