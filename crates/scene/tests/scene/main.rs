//! Tests of the public API.

mod animation;
mod pick;
