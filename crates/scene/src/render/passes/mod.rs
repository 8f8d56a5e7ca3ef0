//! The passes that draw a list.

mod alpha;
pub(super) mod color;
pub(super) mod measure;
