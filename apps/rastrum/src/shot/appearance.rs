//! The options that say how surfaces are drawn.

use rastrum_math::DVec3;
use rastrum_scene::{Lighting, Samples, Settings, Shading, ToneMap};

use crate::values::{color, direction, one_of, opaque_color, within};

const SHADINGS: &[(&str, Shading)] = &[
    ("pbr", Shading::Pbr),
    ("half-lambert", Shading::HalfLambert),
    ("unlit", Shading::Unlit),
    ("normals", Shading::Normals),
];

#[derive(Default, PartialEq, clap::Args)]
#[command(next_help_heading = "Look")]
pub struct Appearance {
    #[arg(help = "An sRGB colour, or `none` for transparency [default: #33404d]")]
    #[arg(long, value_name = "#RRGGBB|none", value_parser = color)]
    background: Option<[u8; 4]>,
    /// Draw the edges of triangles, in this colour if one is given
    #[arg(long, value_name = "#RRGGBB", value_parser = opaque_color, require_equals = true)]
    edges: Option<Option<[u8; 3]>>,
    /// How surfaces are coloured [default: pbr]
    #[arg(long, value_name = "MODE", ignore_case = true, value_parser = one_of(SHADINGS))]
    shading: Option<Shading>,
    /// Samples in each pixel [default: 4]
    #[arg(long, value_name = "N", value_parser = one_of(&[("1", Samples::One), ("4", Samples::Four)]))]
    msaa: Option<Samples>,
    /// One white light from this direction, in place of the studio
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = direction)]
    light: Option<DVec3>,
    /// With --light, the fraction of the base colour that is added everywhere [default: 0]
    #[arg(long, value_name = "A", requires = "light", value_parser = within(0.0..=1000.0))]
    ambient: Option<f64>,
    /// What all light is multiplied by [default: 1]
    #[arg(long, value_name = "FACTOR", value_parser = within(0.0..=1e6))]
    exposure: Option<f64>,
    /// How bright light is shown [default: neutral]
    #[arg(long, value_name = "CURVE", ignore_case = true)]
    #[arg(value_parser = one_of(&[("neutral", ToneMap::Neutral), ("none", ToneMap::None)]))]
    tonemap: Option<ToneMap>,
    /// The side of a point [default: by their number in a fitted picture, else 1]
    #[arg(long, value_name = "PIXELS", value_parser = within(0.1..=1024.0))]
    pub point_size: Option<f64>,
    /// The width of lines and edges [default: 1]
    #[arg(long, value_name = "PIXELS", value_parser = within(0.1..=1024.0))]
    line_width: Option<f64>,
}

impl Appearance {
    /// `base`, changed where an option is given.
    pub fn applied_to(&self, base: Settings) -> Settings {
        let number = |option: Option<f64>, default: f32| option.map_or(default, |number| number as f32);
        let ambient = number(self.ambient, 0.0);
        Settings {
            background: self.background.unwrap_or(base.background),
            edges: self.edges.map(|color| color.unwrap_or(Settings::EDGE_COLOR)).or(base.edges),
            shading: self.shading.unwrap_or(base.shading),
            samples: self.msaa.unwrap_or(base.samples),
            lighting: self.light.map_or(base.lighting, |towards| Lighting::Sun { towards, ambient }),
            exposure: number(self.exposure, base.exposure),
            tone_map: self.tonemap.unwrap_or(base.tone_map),
            point_size: number(self.point_size, base.point_size),
            line_width: number(self.line_width, base.line_width),
            ..base
        }
    }
}
