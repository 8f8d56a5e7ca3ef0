//! Lights without size, with positions measured from the eye.

use std::f32::consts::PI;

use rastrum_raster::prelude::*;

use crate::render::materials::{on_sphere, perpendicular};
use crate::render::prepare::{LUMINANCE, Sun};
use crate::{Light, LightKind};

/// Their shadows are as soft as if they had this angular radius.
const SOFTNESS: f32 = 0.03;

#[derive(Clone, Copy, Debug)]
pub(in crate::render) struct PunctualLight {
    /// Divided by pi, which the BSDF then leaves out.
    pub radiance: Vec3,
    /// The unit direction against its beam.
    pub back: Vec3,
    /// `None` for a directional light.
    local: Option<LocalLight>,
    /// The angular radius, if it is an environment's sun.
    pub sun_radius: Option<f32>,
}

#[derive(Clone, Copy, Debug)]
struct LocalLight {
    position: Vec3,
    inverse_range_squared: f32,
    /// Times the cosine from the axis, and then added: gives 0 at a spot light's outer angle and 1 at its inner.
    cone: [f32; 2],
}

/// How light arrives at 16 points.
#[derive(Clone, Copy)]
pub(in crate::render) struct Incidence<S: Simd> {
    /// Towards the light.
    pub direction: Vec3s<S>,
    pub distance: F32s<S>,
    pub radiance: Vec3s<S>,
}

impl PunctualLight {
    pub fn new(light: &Light, eye: DVec3) -> Self {
        let local = |cone| LocalLight {
            position: (light.pose.translation - eye).as_vec3(),
            inverse_range_squared: light.range.powi(-2),
            cone,
        };
        Self {
            radiance: light.color * (light.intensity / PI),
            back: light.pose.matrix3.z_axis.normalize_or_zero().as_vec3(),
            local: match light.kind {
                LightKind::Directional => None,
                LightKind::Point => Some(local([0.0, 1.0])),
                LightKind::Spot { inner_angle, outer_angle } => {
                    let scale = 1.0 / (inner_angle.cos() - outer_angle.cos()).max(0.001);
                    Some(local([scale, -outer_angle.cos() * scale]))
                }
            },
            sun_radius: None,
        }
    }

    pub fn of_sun(sun: &Sun, to_world: Mat3) -> Self {
        Self {
            radiance: sun.irradiance / PI,
            back: to_world * sun.direction,
            local: None,
            sun_radius: Some(sun.radius),
        }
    }

    /// By how much it widens a lobe.
    #[inline(always)]
    pub fn blur(&self) -> f32 {
        self.sun_radius.map_or(0.0, |radius| radius / 2.0)
    }

    #[inline(always)]
    pub fn incidence<S: Simd>(&self, position: Vec3s<S>) -> Incidence<S> {
        let simd = position.x.token();
        let Some(local) = &self.local else {
            let (direction, radiance) = (Vec3s::splat(simd, self.back), Vec3s::splat(simd, self.radiance));
            return Incidence { direction, distance: F32s::splat(simd, f32::INFINITY), radiance };
        };
        separately!(simd, {
            let offset = local.position - position;
            let squared = offset.length_squared().max(f32::MIN_POSITIVE);
            let (distance, reach) = (squared.sqrt(), squared * local.inverse_range_squared);
            let direction = offset * distance.recip();
            let cone = direction.dot(self.back).mul_add(local.cone[0], local.cone[1]).saturate();
            let strength = reach.mul_add(-reach, 1.0).saturate() * cone * cone / squared;
            Incidence { direction, distance, radiance: Vec3s::splat(simd, self.radiance) * strength }
        })
    }
}

/// One of `lights` for each point, chosen by its brightness there, with the radiance that makes it stand for all.
/// Also gives a direction within its disc, for a shadow ray. There must be a light.
#[inline(always)]
pub(in crate::render) fn choose<S: Simd>(
    lights: &[PunctualLight],
    position: Vec3s<S>,
    mut choice: F32s<S>,
    random: Vec2s<S>,
) -> (Incidence<S>, Vec3s<S>) {
    separately!(choice.token(), {
        let mut chosen = lights[0].incidence(position);
        let mut total = chosen.radiance.dot(LUMINANCE).max(f32::MIN_POSITIVE);
        // A reservoir of one (Chao, 1982), which uses what is left of the same random number each time.
        for light in &lights[1..] {
            let other = light.incidence(position);
            let brightness = other.radiance.dot(LUMINANCE).max(0.0);
            total += brightness;
            let chance = brightness / total;
            let wins = choice.simd_lt(chance);
            choice = wins.select(choice / chance, (choice - chance) / (1.0 - chance));
            chosen = Incidence {
                direction: wins.select(other.direction, chosen.direction),
                distance: wins.select(other.distance, chosen.distance),
                radiance: wins.select(other.radiance, chosen.radiance),
            };
        }
        chosen.radiance *= total / chosen.radiance.dot(LUMINANCE).max(f32::MIN_POSITIVE);
        let within = on_sphere(random.x, random.y.sqrt()) * lights[0].sun_radius.unwrap_or(SOFTNESS);
        let across = perpendicular(chosen.direction);
        let aim =
            across.mul_add(within.x, chosen.direction.cross(across).mul_add(within.y, chosen.direction));
        (chosen, aim.normalize())
    })
}
