//! The options that say how surfaces are lit and drawn.

use std::ffi::OsString;
use std::path::PathBuf;

use rastrum_capture::words::{
    self, QUALITIES, SAMPLES, SHADINGS, TONE_MAPS, background, finite, light, opaque_color,
};
use rastrum_capture::{Background, Illumination, Look, Surroundings};
use rastrum_io::Limits;
use rastrum_scene::{Light, Quality, Samples, Settings, Shading, ToneMap};

use crate::values::one_of;
use crate::{Outcome, terminal};

#[derive(Default, PartialEq, clap::Args)]
#[command(next_help_heading = "Look")]
pub struct Appearance {
    /// The colour of surfaces that have no material of their own [default: grey]
    #[arg(long, value_name = "#RRGGBB", value_parser = opaque_color, help_heading = None)]
    pub color: Option<[u8; 3]>,
    /// Draw silhouettes, creases and borders, in this colour if one is given
    #[arg(long, value_name = "#RRGGBB", value_parser = opaque_color, require_equals = true, help_heading = None)]
    outline: Option<Option<[u8; 3]>>,
    /// Draft has no shadows; high follows light as it bounces, and takes seconds [default: standard]
    #[arg(long, ignore_case = true, value_parser = one_of(QUALITIES), help_heading = None)]
    pub quality: Option<Quality>,
    #[arg(help = "#RRGGBB, `none` for transparency, or `environment` [default: #33404d]")]
    #[arg(long, value_name = "COLOUR", value_parser = background, help_heading = None)]
    background: Option<Background>,
    /// Put an unseen floor under the model, which catches its shadow
    #[arg(long)]
    ground: bool,
    /// Draw the edges of triangles, in this colour if one is given
    #[arg(long, value_name = "#RRGGBB", value_parser = opaque_color, require_equals = true)]
    edges: Option<Option<[u8; 3]>>,
    /// How surfaces are coloured [default: pbr]
    #[arg(long, value_name = "MODE", ignore_case = true, value_parser = one_of(SHADINGS))]
    shading: Option<Shading>,
    /// Samples in each pixel [default: 4]
    #[arg(long, value_name = "N", value_parser = one_of(SAMPLES))]
    msaa: Option<Samples>,
    /// The light all around: a panorama in .hdr, .exr or an ordinary picture [default: studio]
    #[arg(long, value_name = "FILE|studio|none")]
    environment: Option<OsString>,
    /// Turn the environment about the up axis [default: 0]
    #[arg(long, value_name = "DEGREES", allow_hyphen_values = true, value_parser = finite)]
    environment_rotation: Option<f64>,
    /// A light from this direction; may be repeated. Unless --environment is given, there is then no other light
    #[arg(long, value_name = "X,Y,Z[:#RRGGBB]", allow_hyphen_values = true, value_parser = light)]
    light: Vec<Light>,
    /// Without an environment, the fraction of the base colour that is added everywhere [default: 0]
    #[arg(long, value_name = "A", value_parser = words::ambient)]
    ambient: Option<f64>,
    /// Leave out the model's own lights
    #[arg(long)]
    no_scene_lights: bool,
    /// What all light is multiplied by [default: 1]
    #[arg(long, value_name = "FACTOR", value_parser = words::exposure)]
    exposure: Option<f64>,
    /// How bright light is shown [default: neutral]
    #[arg(long, value_name = "CURVE", ignore_case = true, value_parser = one_of(TONE_MAPS))]
    tonemap: Option<ToneMap>,
    /// The side of a point [default: by their number in a fitted picture, else 1]
    #[arg(long, value_name = "PIXELS", value_parser = words::pixels)]
    pub point_size: Option<f64>,
    /// The width of lines, edges and outlines [default: 1]
    #[arg(long, value_name = "PIXELS", value_parser = words::pixels)]
    line_width: Option<f64>,
}

impl Appearance {
    /// `base`, changed where an option is given.
    pub fn applied_to(&self, base: Settings, limits: &Limits) -> Outcome<Settings> {
        let ink = |option: Option<Option<_>>| option.map(|color| color.unwrap_or(Settings::EDGE_COLOR));
        let look = Look {
            quality: self.quality,
            background: self.background,
            ground: self.ground,
            edges: ink(self.edges),
            outline: ink(self.outline),
            shading: self.shading,
            samples: self.msaa,
            illumination: self.illumination(),
            environment_rotation: self.environment_rotation,
            no_scene_lights: self.no_scene_lights,
            exposure: self.exposure,
            tone_map: self.tonemap,
            point_size: self.point_size,
            line_width: self.line_width,
        };
        match look.applied_to(base, limits) {
            Err(error) if error.path().is_none() => terminal::usage_error(&error.to_string()),
            outcome => Ok(outcome?),
        }
    }

    /// Refuses one of `files` that is far more likely the value of an option, cut off by a blank.
    pub fn check_strays(&self, files: &[PathBuf]) {
        for word in files.iter().filter(|file| !file.exists()).filter_map(|file| file.to_str()) {
            let bare = [("edges", self.edges), ("outline", self.outline)]
                .into_iter()
                .find(|(_, ink)| *ink == Some(None));
            if let Some((option, _)) = bare.filter(|_| opaque_color(word).is_ok()) {
                terminal::usage_error(&format!(
                    "the colour of {option} needs an equals sign: --{option}={word}"
                ));
            } else if word.split([',', 'x']).all(|part| part.is_empty() || finite(part).is_ok()) {
                terminal::usage_error(&format!(
                    "'{word}' is no model: write an option's value without blanks, as in --size 800x600 or --light 1,2,3"
                ));
            }
        }
    }

    pub fn illumination(&self) -> Illumination {
        let surroundings = self.environment.as_ref().map(Surroundings::from);
        Illumination {
            surroundings,
            lights: self.light.clone(),
            ambient: self.ambient.map(|ambient| ambient as f32),
        }
    }
}
