//! What the shaders of one pass share.

use rastrum_math::Vec2;

use super::Behind;
use crate::render::lighting::{Film, Lights};
use crate::render::passes::shadows::ShadowMap;
use crate::render::prepare::Panorama;
use crate::render::sight::Sight;

#[derive(Clone, Copy)]
pub(in crate::render) struct Stage<'a> {
    pub lights: &'a Lights<'a>,
    pub film: Film,
    pub sight: Sight,
    /// Where in the picture the pass's target starts.
    pub origin: Vec2,
    /// The environment, if it is seen behind the scene.
    pub backdrop: Option<&'a Panorama>,
    pub shadows: Option<&'a ShadowMap>,
    /// The shadows on the ground.
    pub ground: Option<&'a ShadowMap>,
    /// What glass shows.
    pub behind: Option<&'a Behind>,
}
