//! All the light of one picture.

use rastrum_math::{Bounds, DMat3, DQuat};
use rastrum_raster::Error;
use rastrum_raster::prelude::*;

use super::openness::Openness;
use super::punctual::PunctualLight;
use super::sky::Sky;
use super::studio::STUDIO;
use crate::render::materials::{Albedo, Bsdf};
use crate::{Environment, Light, LightKind, Lighting, Scene, Settings, Viewpoint};

/// In the studio, each of a scene's own lights brings at most this irradiance. Exporters disagree about their
/// units by factors of hundreds, and at face value many would turn the picture white.
const BRIGHTEST_IN_STUDIO: f32 = 1.5;

/// Where the classic modes have their light in the studio, as the camera sees it.
const OVER_THE_SHOULDER: DVec3 = dvec3(-0.48, 0.6, 0.64);

/// A picture has this many shadows: of its surroundings, of its first two lights, and of all the others together.
pub(in crate::render) const SHADOWS: usize = 4;

/// For each shadow, the fraction of its light that arrives. The first holds what [`Openness::new`] takes.
pub(in crate::render) type Visibility<S> = [Vec3s<S>; SHADOWS];

#[derive(Clone)]
pub(in crate::render) struct Lights<'a> {
    /// An environment's suns come first.
    pub punctual: Vec<PunctualLight>,
    pub sky: Option<Sky<'a>>,
    /// The fraction of the base colour that is added if there is no sky.
    pub ambient: f32,
    /// Whether the surroundings are there to make the model readable, and need not be true.
    pub is_fill: bool,
}

impl Settings {
    /// The environment that lights a picture, if one does.
    pub(in crate::render) fn surroundings(&self) -> Option<&Environment> {
        self.environment
            .as_ref()
            .or_else(|| matches!(self.lighting, Lighting::Studio { .. }).then(|| &*STUDIO))
    }

    /// From the space of that environment to the world.
    fn surroundings_to_world(&self, scene: &Scene, camera: &Camera) -> Mat3 {
        let upright = match self.lighting {
            // Tipped back a little, as a camera mostly looks down on its model.
            Lighting::Studio { turn } if self.environment.is_none() => {
                turn.unwrap_or(DQuat::from_mat3(&camera.pose.matrix3)) * DQuat::from_rotation_x(0.28)
            }
            _ => Viewpoint::from_degrees(0.0, 0.0).turn(scene.up),
        };
        Mat3::from_quat((upright * DQuat::from_rotation_y(self.environment_rotation)).normalize().as_quat())
    }

    /// The lights that are not part of an environment.
    fn punctual_lights(&self, scene: &Scene) -> Vec<Light> {
        let own = scene.lights.iter().filter(|_| self.scene_lights).copied();
        let own: Vec<Light> = match self.lighting {
            Lighting::Sun { towards, .. } => vec![Light::sun(towards)],
            Lighting::Studio { .. } if self.environment.is_none() && !scene.lights.is_empty() => {
                let bounds = scene.rough_bounds();
                own.map(|light| dimmed(light, &bounds)).collect()
            }
            _ => own.collect(),
        };
        let shines = |light: &Light| !light.hidden && (light.color * light.intensity).max_element() > 0.0;
        self.lights.iter().copied().chain(own).filter(shines).collect()
    }

    /// The unit direction to the main light, by which the classic modes shade.
    pub(in crate::render) fn main_light(&self, scene: &Scene, camera: &Camera) -> Vec3 {
        match self.lighting {
            Lighting::Studio { turn } if self.lights.is_empty() => {
                (turn.map_or(camera.pose.matrix3, DMat3::from_quat) * OVER_THE_SHOULDER).as_vec3()
            }
            _ => self
                .punctual_lights(scene)
                .first()
                .map_or(-camera.forward(), |light| light.pose.matrix3.z_axis)
                .normalize_or_zero()
                .as_vec3(),
        }
    }
}

fn dimmed(light: Light, bounds: &Bounds) -> Light {
    let distance = light.pose.translation.distance(bounds.center()).max(bounds.radius() / 2.0) as f32;
    let falloff = if light.kind == LightKind::Directional { 1.0 } else { distance.powi(-2) };
    Light {
        intensity: light.intensity.min(BRIGHTEST_IN_STUDIO / (light.color.max_element() * falloff)),
        ..light
    }
}

impl<'a> Lights<'a> {
    pub const NONE: Self = Self { punctual: Vec::new(), sky: None, ambient: 0.0, is_fill: false };

    pub fn new(scene: &Scene, camera: &Camera, settings: &'a Settings) -> Result<Self, Error> {
        let to_world = settings.surroundings_to_world(scene, camera);
        let filtered = settings.surroundings().map(Environment::filtered).transpose()?;
        let suns = filtered
            .iter()
            .flat_map(|filtered| &filtered.suns)
            .map(|sun| PunctualLight::of_sun(sun, to_world));
        let others =
            settings.punctual_lights(scene).into_iter().map(|light| PunctualLight::new(&light, camera.eye()));
        Ok(Self {
            punctual: suns.chain(others).collect(),
            sky: filtered.map(|filtered| Sky { filtered, to_local: to_world.transpose() }),
            ambient: match settings.lighting {
                Lighting::Sun { ambient, .. } | Lighting::Scene { ambient } if filtered.is_none() => ambient,
                _ => 0.0,
            },
            is_fill: settings.environment.is_none(),
        })
    }

    /// The lights of each shadow but the first.
    pub fn groups(&self) -> impl Iterator<Item = &[PunctualLight]> {
        let (apart, together) = self.punctual.split_at(self.punctual.len().min(SHADOWS - 2));
        apart.chunks(1).chain([together]).filter(|group| !group.is_empty())
    }

    /// For [`Frame`](crate::render::materials::Frame). The studio is there to flatter, and keeps bumps further from a rim.
    #[inline(always)]
    pub fn least_facing(&self) -> Option<f32> {
        self.sky.map(|_| if self.is_fill { 0.3 } else { 0.0 })
    }

    /// The mean over all directions, without the lights.
    #[inline(always)]
    pub fn typical_radiance(&self) -> Vec3 {
        self.sky.map_or(Vec3::splat(self.ambient), |sky| sky.filtered.irradiance.mean * sky.scale())
    }

    /// The light that `bsdf` sends to the eye from `position`, but for what is seen through glass.
    #[inline(always)]
    pub fn shade<S: Simd>(
        &self,
        bsdf: &Bsdf<S>,
        albedo: Option<&Albedo<S>>,
        position: Vec3s<S>,
        visibility: Option<&Visibility<S>>,
    ) -> Vec3s<S> {
        separately!(position.x.token(), {
            let openness = Openness::new(bsdf, visibility.map(|visibility| &visibility[0]), self.is_fill);
            let mut color = bsdf.emitted
                + match (self.sky.as_ref().zip(albedo), &bsdf.glass) {
                    (Some((sky, albedo)), _) => sky.light(bsdf, albedo, &openness),
                    (None, None) => bsdf.base * openness.matte * self.ambient,
                    (None, Some(glass)) => bsdf.base * openness.matte * ((1.0 - glass.weight) * self.ambient),
                };
            for (nth, light) in self.punctual.iter().enumerate() {
                let mut incidence = light.incidence(position);
                if let Some(visibility) = visibility {
                    incidence.radiance *= visibility[(nth + 1).min(SHADOWS - 1)];
                }
                if incidence.radiance.max_element().simd_gt(0.0).any_true() {
                    color += bsdf.under(light, incidence.direction, albedo) * incidence.radiance;
                }
            }
            color
        })
    }

    /// The fraction of its light that a matte surface gets in spite of its shadows.
    #[inline(always)]
    pub fn lit_fraction<S: Simd>(
        &self,
        normal: Vec3s<S>,
        position: Vec3s<S>,
        visibility: &Visibility<S>,
    ) -> F32s<S> {
        let mut all = match &self.sky {
            Some(sky) => sky.matte(normal).element_sum(),
            None => F32s::splat(normal.x.token(), 3.0 * self.ambient),
        };
        let mut lost = all * 3.0 * (1.0 - visibility[0].x).max(0.0);
        for (nth, light) in self.punctual.iter().enumerate() {
            let incidence = light.incidence(position);
            let light = incidence.radiance.element_sum() * incidence.direction.dot(normal).max(0.0);
            (all, lost) = (
                all + light,
                light.mul_add(3.0 - visibility[(nth + 1).min(SHADOWS - 1)].element_sum(), lost),
            );
        }
        1.0 - lost / (all * 3.0).max(f32::MIN_POSITIVE)
    }
}

impl<S: Simd> Bsdf<S> {
    /// What it sends to the eye of a unit of `light` from `direction`.
    #[inline(always)]
    pub(in crate::render) fn under(
        &self,
        light: &PunctualLight,
        direction: Vec3s<S>,
        albedo: Option<&Albedo<S>>,
    ) -> Vec3s<S> {
        let color = self.scatter(direction, light.blur(), albedo.filter(|_| light.sun_radius.is_some()));
        if self.glass.is_some() { color + self.transmit(direction, light.blur()) } else { color }
    }
}
