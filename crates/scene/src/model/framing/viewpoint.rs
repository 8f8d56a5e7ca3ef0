//! The directions from which a scene is seen.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use rastrum_math::DQuat;

use crate::Up;

/// Where a camera stands around a scene, in radians. The default is a three-quarter view, from 35° and 20°.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewpoint {
    /// From the front, towards the right. The front is +Z if +Y is up, and -Y if +Z is.
    pub azimuth: f64,
    /// Above the horizon.
    pub elevation: f64,
}

impl Default for Viewpoint {
    fn default() -> Self {
        Self::from_degrees(35.0, 20.0)
    }
}

impl Viewpoint {
    /// A viewpoint from angles in degrees.
    pub const fn from_degrees(azimuth: f64, elevation: f64) -> Self {
        Self { azimuth: azimuth.to_radians(), elevation: elevation.to_radians() }
    }

    /// The default, and the seven three-quarter views like it: first those from above.
    pub fn corners() -> impl Iterator<Item = Self> {
        let Self { azimuth, elevation } = Self::default();
        [elevation, -elevation].into_iter().flat_map(move |elevation| {
            [0.0, 0.5, 0.75, 0.25].map(|turns| Self { azimuth: azimuth + turns * TAU, elevation })
        })
    }

    /// `count` equal steps of a whole turn, from here on.
    pub fn turntable(self, count: usize) -> Vec<Self> {
        let step = |nth| Self { azimuth: self.azimuth + TAU * nth as f64 / count as f64, ..self };
        (0..count).map(step).collect()
    }

    /// `count` viewpoints that share the sphere evenly, on a spiral that descends from this one's azimuth.
    pub fn sphere(self, count: usize) -> Vec<Self> {
        self.spiral(count, 2.0)
    }

    /// The same for the upper half of the sphere.
    pub fn hemisphere(self, count: usize) -> Vec<Self> {
        self.spiral(count, 1.0)
    }

    /// It goes `drop` radii down from the pole.
    fn spiral(self, count: usize, drop: f64) -> Vec<Self> {
        let golden_angle = PI * (3.0 - 5_f64.sqrt());
        let step = |nth| Self {
            azimuth: self.azimuth + golden_angle * nth as f64,
            elevation: (1.0 - drop * (nth as f64 + 0.5) / count as f64).asin(),
        };
        (0..count).map(step).collect()
    }

    /// From the space of a camera that looks from here to the world.
    pub fn turn(self, up: Up) -> DQuat {
        let upright = match up {
            Up::Y => DQuat::IDENTITY,
            Up::NegY => DQuat::from_rotation_x(PI),
            Up::Z => DQuat::from_rotation_x(FRAC_PI_2),
            Up::NegZ => DQuat::from_rotation_x(-FRAC_PI_2),
            Up::X => DQuat::from_rotation_z(-FRAC_PI_2),
            Up::NegX => DQuat::from_rotation_z(FRAC_PI_2),
        };
        upright * DQuat::from_rotation_y(self.azimuth) * DQuat::from_rotation_x(-self.elevation)
    }
}
