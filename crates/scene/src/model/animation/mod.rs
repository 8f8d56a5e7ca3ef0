//! The hierarchy of nodes, the clips that move them, and the meshes that follow, as glTF has them.
//!
//! Drawing knows nothing of it. [`Scene::pose`](crate::Scene::pose) writes the transforms of
//! objects, cameras and lights, and rewrites the vertices of skinned and morphed meshes.

mod clip;
mod deform;
mod pose;
mod properties;
mod rig;

pub use clip::{Channel, Clip, Interpolation, Owner, Property};
pub use deform::{Influence, MorphTarget, Shape};
pub use rig::{Attached, Attachment, Deformer, Joint, Node, Placement, Rig, Skin};
