//! Lights, as glTF's KHR_lights_punctual has them.

use rastrum_math::{DAffine3, DQuat, DVec3, Vec3};

/// The shape of a light's beam.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum LightKind {
    /// Parallel rays from far away. Intensity is the irradiance that they bring.
    Directional,
    /// Rays from a point, which fade with the square of the distance.
    Point,
    /// A point light within a cone.
    Spot {
        /// Radians from the axis at which the light starts to fade.
        inner_angle: f32,
        /// Radians from the axis at which it is gone.
        outer_angle: f32,
    },
}

/// A light at a place in the world.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Light {
    /// The shape of the beam.
    pub kind: LightKind,
    /// From the light's space, in which it shines down -Z, to the world.
    pub pose: DAffine3,
    /// Linear colour.
    pub color: Vec3,
    /// What the colour is multiplied by.
    pub intensity: f32,
    /// The distance at which a point or spot light is gone; infinite if there is none.
    pub range: f32,
    /// Whether it is switched off.
    pub hidden: bool,
}

impl Light {
    /// The same light at `pose`, of which it ignores the scale.
    #[must_use]
    pub fn placed(self, pose: DAffine3) -> Self {
        let turn = DQuat::from_rotation_arc(DVec3::Z, pose.matrix3.z_axis.normalize_or(DVec3::Z));
        Self { pose: DAffine3::from_rotation_translation(turn, pose.translation), ..self }
    }

    /// White light of irradiance pi from the direction `towards`: a white matte surface that faces it is white.
    pub fn sun(towards: DVec3) -> Self {
        Self {
            kind: LightKind::Directional,
            pose: DAffine3::from_quat(DQuat::from_rotation_arc(DVec3::Z, towards.normalize_or(DVec3::Y))),
            color: Vec3::ONE,
            intensity: std::f32::consts::PI,
            range: f32::INFINITY,
            hidden: false,
        }
    }
}
