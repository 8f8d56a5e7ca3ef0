//! Lighting as a user asks for it.

use std::path::PathBuf;

use rastrum_io::{Cause, Error, Limits, load_environment};
use rastrum_scene::{Environment, Light, Lighting, Settings};

/// What lies around a scene.
#[derive(Clone, Debug, PartialEq)]
pub enum Surroundings {
    /// The built-in studio.
    Studio,
    /// Darkness.
    None,
    /// A panorama, for [`load_environment`].
    File(PathBuf),
    /// One that is loaded already.
    Loaded(Environment),
}

impl<T: AsRef<std::ffi::OsStr>> From<T> for Surroundings {
    /// `studio`, `none`, or else a path.
    fn from(name: T) -> Self {
        match name.as_ref() {
            name if name.eq_ignore_ascii_case("studio") => Self::Studio,
            name if name.eq_ignore_ascii_case("none") => Self::None,
            path => Self::File(path.into()),
        }
    }
}

/// Changes to the light of some [`Settings`]. The default makes none.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Illumination {
    /// If none are named, `lights` take the place of the studio and of the scene's own lights.
    pub surroundings: Option<Surroundings>,
    /// Lights to add.
    pub lights: Vec<Light>,
    /// Where there is no environment: the fraction of the base colour that is added everywhere.
    pub ambient: Option<f32>,
}

impl Illumination {
    /// Makes the changes, and loads the environment if one is named.
    ///
    /// # Errors
    /// If that fails, or the result has both an environment and ambient light, or shows an environment that it lacks.
    pub fn apply(&self, settings: &mut Settings, limits: &Limits) -> Result<(), Error> {
        let darkness = Lighting::Scene { ambient: self.ambient.unwrap_or_default() };
        match &self.surroundings {
            None if self.lights.is_empty() => {}
            None => {
                (settings.lighting, settings.environment, settings.scene_lights) = (darkness, None, false)
            }
            Some(Surroundings::None) => (settings.lighting, settings.environment) = (darkness, None),
            Some(Surroundings::Studio) => {
                (settings.lighting, settings.environment) = (Lighting::default(), None)
            }
            Some(Surroundings::Loaded(loaded)) => {
                (settings.lighting, settings.environment) = (Lighting::default(), Some(loaded.clone()))
            }
            Some(Surroundings::File(path)) => {
                (settings.lighting, settings.environment) =
                    (Lighting::default(), Some(load_environment(path, limits)?));
            }
        }
        settings.lights.extend(&self.lights);
        let has_environment =
            settings.environment.is_some() || matches!(settings.lighting, Lighting::Studio { .. });
        match has_environment {
            true if self.ambient.is_some() => Err(Cause::invalid(
                "ambient light needs a light and no environment, or the environment `none`",
            )
            .into()),
            false if settings.shows_environment => {
                Err(Cause::invalid("there is no environment to show as the background").into())
            }
            _ => Ok(()),
        }
    }

    /// The file that it reads, which no output may replace.
    pub fn input(&self) -> Option<&PathBuf> {
        if let Some(Surroundings::File(path)) = &self.surroundings { Some(path) } else { None }
    }
}
