//! How far rays look for what blocks the light all around.
//!
//! The studio and ambient light are there to make a model readable, and need not be true. So their dim parts are
//! blocked only by what is near. Indoors, where nothing else would get in, the same goes for the studio's lamps.

use rastrum_math::glam::Vec3A;

use super::World;
use crate::model::tree::Aabb;
use crate::render::lighting::Lights;
use crate::render::sight::Sight;

#[derive(Clone, Copy, Debug)]
pub(in crate::render) struct Fill {
    /// The most that counts as near.
    most: f32,
    /// The fraction of the picture's height that does.
    of_picture: f32,
    /// 0 if the eye is outside the scene's box, and 1 from a little way in.
    indoors: f32,
    sight: Sight,
}

impl Fill {
    pub fn new(lights: &Lights, world: &World, sight: &Sight) -> Self {
        let Aabb { min, max } = world.bounds;
        let inside = 20.0 * ((-min).min(max) / (max - min)).min_element();
        let indoors = if inside > 0.0 { inside.min(1.0) } else { 0.0 };
        match lights.is_fill {
            true => Self {
                most: 0.25 * (max - min).length(),
                of_picture: 0.4 - 0.25 * indoors,
                indoors,
                sight: *sight,
            },
            false => Self { most: f32::INFINITY, of_picture: f32::INFINITY, indoors: 0.0, sight: *sight },
        }
    }

    /// The reach of a ray from `position` for dim light, and for a lamp.
    #[inline]
    pub fn reaches(&self, position: Vec3A) -> [f32; 2] {
        let near =
            self.most.min(self.of_picture * self.sight.pixel_at(position.into()).abs() * self.sight.height);
        [near, if self.indoors > 0.0 { near / self.indoors } else { f32::INFINITY }]
    }

    /// Reaches differ, so that what is near fades into what is far. This is the factor for a random `fraction`.
    #[inline]
    pub fn spread(fraction: f32) -> f32 {
        0.2 + 1.6 * fraction
    }
}
