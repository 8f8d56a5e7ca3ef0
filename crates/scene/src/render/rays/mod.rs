//! Rays through a scene, with positions measured from the eye.

mod fill;
mod point;
mod search;
mod world;

use rastrum_math::Vec2;
use rastrum_math::glam::Vec3A;

pub(super) use self::fill::Fill;
pub(super) use self::point::{Point, ROUNDING};
pub(super) use self::search::Searcher;
pub(super) use self::world::{Instance, World};
use super::lighting::PunctualLight;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Ray {
    pub origin: Vec3A,
    pub direction: Vec3A,
    /// In lengths of the direction.
    pub reach: f32,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Hit {
    /// An index into the world's instances.
    pub instance: u32,
    pub triangle: u32,
    pub distance: f32,
    /// Of the second and the third corner.
    pub weights: Vec2,
    pub is_front: bool,
}

/// What a shadow ray looks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Source {
    Environment,
    /// Files put their lights inside bulbs and behind walls, since most viewers draw no shadows. So such a light
    /// shines through what glows, and like the eye through the back of what is one-sided.
    Lamp,
}

impl Source {
    /// A ray goes this much of the way to a lamp, so that its socket casts no shadow.
    pub const SHORT_OF_LAMP: f32 = 0.96;

    pub fn of(light: &PunctualLight) -> Self {
        if light.sun_radius.is_some() { Self::Environment } else { Self::Lamp }
    }
}
