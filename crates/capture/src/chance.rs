//! What is left to a seed: where views stand, and how they are lit.

use std::f64::consts::{FRAC_PI_2, TAU};

use fastrand::Rng;
use rastrum_math::{Camera, DVec3, Vec3};
use rastrum_scene::{Lighting, Settings, Viewpoint};
use serde::{Serialize, Serializer};

use crate::words::sun;

/// Where the views of a data set stand.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Spread {
    /// Evenly all round.
    #[default]
    Sphere,
    /// Evenly above the horizon.
    Hemisphere,
    /// At one elevation.
    Ring,
}

impl Spread {
    /// `count` viewpoints from `first` on. Each is moved by up to `jitter` radians of azimuth and of elevation.
    pub fn viewpoints(self, first: Viewpoint, count: usize, jitter: f64, seed: u64) -> Vec<Viewpoint> {
        let (mut viewpoints, lowest) = match self {
            Self::Sphere => (first.sphere(count), -FRAC_PI_2),
            Self::Hemisphere => (first.hemisphere(count), 0.0),
            Self::Ring => (first.turntable(count), -FRAC_PI_2),
        };
        for (nth, Viewpoint { azimuth, elevation }) in
            viewpoints.iter_mut().enumerate().filter(|_| jitter > 0.0)
        {
            let mut random = stream(seed, 2 * nth);
            *azimuth += between(&mut random, -jitter, jitter);
            *elevation =
                between(&mut random, (*elevation - jitter).max(lowest), (*elevation + jitter).min(FRAC_PI_2));
        }
        viewpoints
    }
}

/// One view's light. Its fields are the options that give that light again.
#[derive(Serialize)]
pub(crate) struct RandomLighting {
    light: Vec<Lamp>,
    #[serde(skip_serializing_if = "Option::is_none")]
    ambient: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    environment_rotation: Option<f64>,
}

#[derive(Serialize)]
struct Lamp {
    direction: [f64; 3],
    #[serde(serialize_with = "hexadecimal")]
    color: [u8; 3],
}

fn hexadecimal<S: Serializer>([red, green, blue]: &[u8; 3], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(&format_args!("#{red:02x}{green:02x}{blue:02x}"))
}

impl RandomLighting {
    /// One to three lamps, of which the first is on the camera's side. An environment of `settings` is turned, and
    /// otherwise there is ambient light.
    pub fn new(seed: u64, view: usize, camera: &Camera, settings: &Settings) -> Self {
        let mut random = stream(seed, 2 * view + 1);
        let rounded = |number: f64| (number * 1e4).round() / 1e4;
        let count = random.u32(1..=3);
        let lamp = |nth| {
            let (height, (sine, cosine)) =
                (between(&mut random, -1.0, 1.0), between(&mut random, 0.0, TAU).sin_cos());
            let anywhere = (DVec3::new(cosine, sine, 0.0) * (1.0 - height * height).sqrt()).with_z(height);
            let direction = if nth == 0 { (anywhere - 1.1 * camera.forward()).normalize() } else { anywhere };
            let brightness =
                if nth == 0 { between(&mut random, 0.45, 1.0) } else { between(&mut random, 0.1, 0.5) };
            let linear = Vec3::from([(); 3].map(|()| (brightness * between(&mut random, 0.7, 1.0)) as f32));
            let color =
                linear.to_array().map(|value| (255.0 * rastrum_math::linear_to_srgb(value)).round() as u8);
            Lamp { direction: direction.to_array().map(rounded), color }
        };
        let (light, has_environment) = ((0..count).map(lamp).collect(), settings.environment.is_some());
        Self {
            light,
            ambient: (!has_environment).then(|| rounded(between(&mut random, 0.05, 0.35))),
            environment_rotation: has_environment.then(|| rounded(between(&mut random, 0.0, 360.0))),
        }
    }

    pub fn apply(&self, settings: &mut Settings) {
        if let Some(ambient) = self.ambient {
            // As for lights that are given without an environment.
            settings.scene_lights &= !matches!(settings.lighting, Lighting::Studio { .. });
            settings.lighting = Lighting::Scene { ambient: ambient as f32 };
        }
        settings.environment_rotation =
            self.environment_rotation.map_or(settings.environment_rotation, f64::to_radians);
        settings
            .lights
            .extend(self.light.iter().map(|lamp| sun(DVec3::from(lamp.direction).normalize(), lamp.color)));
    }
}

/// Random numbers that depend on nothing but `seed` and `nth`.
fn stream(seed: u64, nth: usize) -> Rng {
    Rng::with_seed(Rng::with_seed(Rng::with_seed(seed).u64(..) ^ nth as u64).u64(..))
}

fn between(random: &mut Rng, least: f64, most: f64) -> f64 {
    least + (most - least) * random.f64()
}
