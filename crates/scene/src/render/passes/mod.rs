//! The passes that draw a list.

mod alpha;
mod behind;
mod color;
mod measure;
mod occluders;
mod occlusion;
mod outline;
mod picture;
pub(super) mod shadows;
pub(super) mod trace;
