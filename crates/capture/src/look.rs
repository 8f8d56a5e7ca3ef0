//! The look of a picture, as a user asks for it.

use rastrum_io::{Cause, Error, Limits};
use rastrum_scene::{Ground, Quality, Samples, Settings, Shading, ToneMap};

use crate::{Illumination, words};

/// What is seen behind a scene.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Background {
    /// sRGB bytes, and straight alpha.
    Color([u8; 4]),
    /// What lights it.
    Environment,
}

/// Changes to some [`Settings`]. The default makes none.
#[derive(Clone, Debug, Default, PartialEq)]
#[expect(missing_docs, reason = "as the fields of `Settings`")]
pub struct Look {
    pub quality: Option<Quality>,
    pub background: Option<Background>,
    pub ground: bool,
    pub edges: Option<[u8; 3]>,
    pub outline: Option<[u8; 3]>,
    pub shading: Option<Shading>,
    pub samples: Option<Samples>,
    pub illumination: Illumination,
    /// In degrees.
    pub environment_rotation: Option<f64>,
    pub no_scene_lights: bool,
    pub exposure: Option<f64>,
    pub tone_map: Option<ToneMap>,
    pub point_size: Option<f64>,
    pub line_width: Option<f64>,
}

impl Look {
    /// Takes one of the look options of `rastrum render`, whose name has `_` for `-`. A flag's `text` is empty.
    ///
    /// # Errors
    /// If there is no such option, or `text` is not one of its values.
    pub fn set(&mut self, option: &str, text: &str) -> Result<(), Cause> {
        let ink = || if text.is_empty() { Ok(Settings::EDGE_COLOR) } else { words::opaque_color(text) };
        match option {
            "quality" => self.quality = Some(words::choice(words::QUALITIES, text)?),
            "background" => self.background = Some(words::background(text)?),
            "ground" => self.ground = true,
            "edges" => self.edges = Some(ink()?),
            "outline" => self.outline = Some(ink()?),
            "shading" => self.shading = Some(words::choice(words::SHADINGS, text)?),
            "msaa" => self.samples = Some(words::choice(words::SAMPLES, text)?),
            "environment" => self.illumination.surroundings = Some(text.into()),
            "environment_rotation" => self.environment_rotation = Some(words::finite(text)?),
            "light" => self.illumination.lights.push(words::light(text)?),
            "ambient" => self.illumination.ambient = Some(words::ambient(text)? as f32),
            "no_scene_lights" => self.no_scene_lights = true,
            "exposure" => self.exposure = Some(words::exposure(text)?),
            "tonemap" => self.tone_map = Some(words::choice(words::TONE_MAPS, text)?),
            "point_size" => self.point_size = Some(words::pixels(text)?),
            "line_width" => self.line_width = Some(words::pixels(text)?),
            _ => return Err(Cause::invalid("there is no such option")),
        }
        Ok(())
    }

    /// `base`, with the changes.
    ///
    /// # Errors
    /// Those of [`Illumination::apply`].
    pub fn applied_to(&self, base: Settings, limits: &Limits) -> Result<Settings, Error> {
        let number = |option: Option<f64>, default: f32| option.map_or(default, |number| number as f32);
        let mut settings = Settings {
            quality: self.quality.unwrap_or(base.quality),
            background: if let Some(Background::Color(color)) = self.background {
                color
            } else {
                base.background
            },
            shows_environment: self
                .background
                .map_or(base.shows_environment, |named| named == Background::Environment),
            ground: base.ground.or(self.ground.then_some(Ground::Beneath)),
            edges: self.edges.or(base.edges),
            outline: self.outline.or(base.outline),
            shading: self.shading.unwrap_or(base.shading),
            samples: self.samples.unwrap_or(base.samples),
            environment_rotation: self
                .environment_rotation
                .map_or(base.environment_rotation, f64::to_radians),
            scene_lights: base.scene_lights && !self.no_scene_lights,
            exposure: number(self.exposure, base.exposure),
            tone_map: self.tone_map.unwrap_or(base.tone_map),
            point_size: number(self.point_size, base.point_size),
            line_width: number(self.line_width, base.line_width),
            ..base
        };
        self.illumination.apply(&mut settings, limits).map(|()| settings)
    }
}
