//! The lights of one picture, with positions measured from the eye.

use std::f32::consts::PI;

use rastrum_math::{Camera, DMat3, Vec3};

use super::Studio;
use crate::{Light, LightKind, Lighting, Scene, Settings, ToneMap};

/// In the studio, a scene's own lights together bring at most this irradiance. Exporters disagree about their
/// units by factors of hundreds, and at face value many would turn the picture white.
const BRIGHTEST_IN_STUDIO: f32 = 2.0;

/// A light, ready for shading.
#[derive(Clone, Copy, Debug)]
pub(in crate::render) struct PunctualLight {
    /// Divided by pi, which the BRDF then leaves out.
    pub radiance: Vec3,
    /// The unit direction against its beam.
    pub back: Vec3,
    /// `None` for a directional light.
    pub local: Option<LocalLight>,
}

#[derive(Clone, Copy, Debug)]
pub(in crate::render) struct LocalLight {
    pub position: Vec3,
    pub inverse_range_squared: f32,
    /// Times the cosine from the axis, and then added: gives 0 at a spot light's outer angle and 1 at its inner.
    pub cone: [f32; 2],
}

#[derive(Clone, Debug)]
pub(in crate::render) struct Lights {
    pub punctual: Vec<PunctualLight>,
    pub studio: Option<Studio>,
    pub ambient: f32,
    pub exposure: f32,
    pub tone_map: ToneMap,
    /// Towards the main light.
    pub main_direction: Vec3,
    /// Towards the camera, if that is the same everywhere.
    pub parallel_view: Option<Vec3>,
}

impl Lights {
    pub fn new(scene: &Scene, camera: &Camera, settings: &Settings) -> Self {
        let prepare = |lights: &[Light], dimming| {
            lights.iter().map(|light| punctual_light(light, camera, dimming)).collect()
        };
        let (punctual, studio, ambient): (Vec<PunctualLight>, _, _) = match settings.lighting {
            Lighting::Studio { turn } => {
                let studio = Studio::new(turn.map_or(camera.pose.matrix3, DMat3::from_quat).as_mat3());
                (prepare(&scene.lights, studio_dimming(scene)), Some(studio), 0.0)
            }
            Lighting::Sun { towards, ambient } => (prepare(&[Light::sun(towards)], 1.0), None, ambient),
            Lighting::Scene { ambient } => (prepare(&scene.lights, 1.0), None, ambient),
        };
        let back = -camera.forward().as_vec3();
        Self {
            main_direction: studio
                .as_ref()
                .map(Studio::key_direction)
                .or(punctual.first().map(|light| light.back))
                .unwrap_or(back),
            punctual,
            studio,
            ambient,
            exposure: settings.exposure,
            tone_map: settings.tone_map,
            parallel_view: camera.projection.is_parallel().then_some(back),
        }
    }
}

fn punctual_light(light: &Light, camera: &Camera, dimming: f32) -> PunctualLight {
    let local = |cone| LocalLight {
        position: (light.pose.translation - camera.eye()).as_vec3(),
        inverse_range_squared: light.range.powi(-2),
        cone,
    };
    PunctualLight {
        radiance: light.color * (light.intensity * dimming / PI),
        back: light.pose.matrix3.z_axis.normalize_or_zero().as_vec3(),
        local: match light.kind {
            LightKind::Directional => None,
            LightKind::Point => Some(local([0.0, 1.0])),
            LightKind::Spot { inner_angle, outer_angle } => {
                let scale = 1.0 / (inner_angle.cos() - outer_angle.cos()).max(0.001);
                Some(local([scale, -outer_angle.cos() * scale]))
            }
        },
    }
}

fn studio_dimming(scene: &Scene) -> f32 {
    if scene.lights.is_empty() {
        return 1.0;
    }
    let bounds = scene.rough_bounds();
    let irradiance = |light: &Light| {
        let distance = light.pose.translation.distance(bounds.center()).max(bounds.radius() / 2.0) as f32;
        let falloff = if light.kind == LightKind::Directional { 1.0 } else { distance.powi(-2) };
        light.color.max_element() * light.intensity * falloff
    };
    (BRIGHTEST_IN_STUDIO / scene.lights.iter().map(irradiance).sum::<f32>()).min(1.0)
}
