//! Tests of the public API.

mod animation;
mod framing;
mod pick;
mod render;
