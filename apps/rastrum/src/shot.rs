//! The options that say how a picture is drawn.

use rastrum_math::{Camera, DVec3, Projection, UVec2, dvec3};
use rastrum_scene::{Lighting, Samples, Scene, Settings, Shading, ToneMap};

use crate::Outcome;

#[derive(Clone, clap::Args)]
pub struct Shot {
    /// The picture's size
    #[arg(long, value_name = "WxH", default_value = "1024x1024", value_parser = size)]
    pub size: UVec2,
    /// How surfaces are coloured
    #[arg(long, default_value = "pbr", value_parser = ["unlit", "half-lambert", "pbr"])]
    shading: String,
    /// Samples in each pixel
    #[arg(long, default_value = "4", value_parser = ["1", "4"])]
    msaa: String,
    /// One white light from this direction, in place of the studio
    #[arg(long, value_name = "X,Y,Z", value_delimiter = ',', allow_hyphen_values = true)]
    light: Vec<f64>,
    /// With --light, the share of the base colour that is added everywhere
    #[arg(long, default_value_t = 0.0)]
    ambient: f32,
    /// The background's sRGB colour
    #[arg(long, value_name = "#RRGGBB", default_value = "#33404d", value_parser = color)]
    background: u32,
    /// How bright light is shown
    #[arg(long, default_value = "neutral", value_parser = ["neutral", "none"])]
    tonemap: String,
}

fn size(text: &str) -> Outcome<UVec2> {
    let (width, height) = text.split_once('x').ok_or("expected WIDTHxHEIGHT")?;
    Ok(UVec2::new(width.parse()?, height.parse()?))
}

fn color(text: &str) -> Outcome<u32> {
    Ok(u32::from_str_radix(text.trim_start_matches('#'), 16)?)
}

impl Shot {
    pub fn settings(&self) -> Settings {
        Settings {
            shading: match self.shading.as_str() {
                "unlit" => Shading::Unlit,
                "half-lambert" => Shading::HalfLambert,
                _ => Shading::Pbr,
            },
            lighting: match self.light[..] {
                [x, y, z] => Lighting::Sun { towards: dvec3(x, y, z), ambient: self.ambient },
                _ => Lighting::default(),
            },
            tone_map: if self.tonemap == "none" { ToneMap::None } else { ToneMap::Neutral },
            background: (self.background << 8 | 0xff).to_be_bytes(),
            samples: if self.msaa == "1" { Samples::One } else { Samples::Four },
            ..Settings::default()
        }
    }
}

/// A camera that sees all of `scene` from `azimuth` radians round it.
pub fn orbit(scene: &Scene, azimuth: f64) -> Camera {
    let (bounds, up) = (scene.rough_bounds(), scene.up.vector());
    let radius = bounds.radius().max(1e-9);
    let side =
        rastrum_math::DQuat::from_axis_angle(up, azimuth) * if up.z == 0.0 { DVec3::Z } else { DVec3::NEG_Y };
    let eye = bounds.center() + (side + 0.4 * up).normalize() * 3.0 * radius;
    Camera::look_at(
        eye,
        bounds.center(),
        up,
        Projection::Perspective { fov_y: 0.6, near: radius, far: 5.0 * radius },
    )
}
