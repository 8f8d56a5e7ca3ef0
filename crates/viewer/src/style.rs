//! What the user has changed about the look. It carries over from one model to the next.

use rastrum_scene::{Ground, Quality, Samples, Settings, Shading, TextureFilter, ToneMap};

use crate::subject::Subject;

/// How far a key turns the environment.
const TURN_STEP: f64 = 15.0;

/// Something that a key switches, or steps through the values of.
#[derive(Clone, Copy, PartialEq)]
pub enum Switch {
    Edges,
    Outline,
    Grid,
    Axes,
    AntiAliasing,
    Shading,
    Normals,
    Culling,
    TextureFilter,
    Quality,
    Ground,
    Backdrop,
    Rotation,
    SceneLights,
    ToneMap,
}

/// `None` leaves a setting as the subject has it.
#[derive(Default)]
pub struct Style {
    pub has_grid: bool,
    pub has_axes: bool,
    has_edges: Option<bool>,
    has_outline: Option<bool>,
    samples: Option<Samples>,
    shading: Option<Shading>,
    shows_normals: bool,
    double_sided: Option<bool>,
    texture_filter: Option<TextureFilter>,
    quality: Option<Quality>,
    has_ground: Option<bool>,
    shows_environment: Option<bool>,
    /// In degrees.
    rotation: f64,
    scene_lights: Option<bool>,
    tone_map: Option<ToneMap>,
    /// What a model has, as it brings none.
    for_models: Settings,
}

impl Style {
    pub fn new(for_models: Settings) -> Self {
        Self { for_models, ..Self::default() }
    }

    /// The subject's own settings, with the user's changes.
    pub fn applied_to(&self, subject: &Subject) -> Settings {
        let own = subject.stage().map_or(&self.for_models, |stage| &stage.settings).clone();
        let ink = |has: Option<bool>, own: Option<_>| {
            has.map_or(own, |has| has.then_some(own.unwrap_or(Settings::EDGE_COLOR)))
        };
        Settings {
            edges: ink(self.has_edges, own.edges),
            outline: ink(self.has_outline, own.outline),
            samples: self.samples.unwrap_or(own.samples),
            shading: if self.shows_normals { Shading::Normals } else { self.shading.unwrap_or(own.shading) },
            double_sided: self.double_sided.or(own.double_sided),
            texture_filter: self.texture_filter.or(own.texture_filter),
            quality: self.quality.unwrap_or(own.quality),
            ground: self
                .has_ground
                .map_or(own.ground, |has| has.then_some(own.ground.unwrap_or(Ground::Beneath))),
            shows_environment: self.shows_environment.unwrap_or(own.shows_environment),
            environment_rotation: own.environment_rotation + self.rotation.to_radians(),
            scene_lights: self.scene_lights.unwrap_or(own.scene_lights),
            tone_map: self.tone_map.unwrap_or(own.tone_map),
            ..own
        }
    }

    pub fn advance(&mut self, switch: Switch, subject: &Subject) {
        let now = self.applied_to(subject);
        match switch {
            Switch::Quality => {
                self.quality = Some(after(now.quality, &[Quality::Draft, Quality::Standard, Quality::High]))
            }
            Switch::Ground => self.has_ground = Some(now.ground.is_none()),
            Switch::Backdrop => self.shows_environment = Some(!now.shows_environment),
            Switch::Rotation => self.rotation = (self.rotation + TURN_STEP) % 360.0,
            Switch::SceneLights => self.scene_lights = Some(!now.scene_lights),
            Switch::ToneMap => {
                self.tone_map = Some(after(now.tone_map, &[ToneMap::Neutral, ToneMap::Aces, ToneMap::None]))
            }
            Switch::Edges => self.has_edges = Some(now.edges.is_none()),
            Switch::Outline => self.has_outline = Some(now.outline.is_none()),
            Switch::Grid => self.has_grid ^= true,
            Switch::Axes => self.has_axes ^= true,
            Switch::AntiAliasing => self.samples = Some(after(now.samples, &[Samples::One, Samples::Four])),
            Switch::Shading => {
                self.shading =
                    Some(after(now.shading, &[Shading::Pbr, Shading::HalfLambert, Shading::Unlit]));
                self.shows_normals = false;
            }
            Switch::Normals => self.shows_normals ^= true,
            Switch::Culling => self.double_sided = after(self.double_sided, &[None, Some(true), Some(false)]),
            Switch::TextureFilter => {
                use TextureFilter::{Bilinear, Nearest, Trilinear};
                self.texture_filter =
                    after(self.texture_filter, &[None, Some(Nearest), Some(Bilinear), Some(Trilinear)]);
            }
        }
    }

    /// How `switch` is set, in words.
    pub fn describe(&self, switch: Switch, subject: &Subject) -> String {
        let now = self.applied_to(subject);
        let on_if = |is_on| if is_on { "on" } else { "off" };
        let word = match switch {
            Switch::Quality => return format!("{:?}", now.quality).to_lowercase(),
            Switch::ToneMap => return format!("{:?}", now.tone_map).to_lowercase(),
            Switch::Rotation => return format!("{:.0}°", now.environment_rotation.to_degrees()),
            Switch::Ground => on_if(now.ground.is_some()),
            Switch::Backdrop => on_if(now.shows_environment),
            Switch::SceneLights => on_if(now.scene_lights),
            Switch::Edges => on_if(now.edges.is_some()),
            Switch::Outline => on_if(now.outline.is_some()),
            Switch::Grid => on_if(self.has_grid),
            Switch::Axes => on_if(self.has_axes),
            Switch::AntiAliasing => on_if(now.samples != Samples::One),
            Switch::Normals => on_if(now.shading == Shading::Normals),
            Switch::Shading => match now.shading {
                Shading::Pbr => "PBR",
                Shading::HalfLambert => "half-Lambert",
                Shading::Unlit => "unlit",
                _ => "normals",
            },
            Switch::Culling => match now.double_sided {
                None => "by material",
                Some(true) => "none",
                Some(false) => "all back faces",
            },
            Switch::TextureFilter => match now.texture_filter {
                None => "by material",
                Some(TextureFilter::Nearest) => "nearest",
                Some(TextureFilter::Bilinear) => "bilinear",
                Some(_) => "trilinear",
            },
        };
        word.into()
    }
}

/// What follows `value` in the ring of `values`, or the first if it is not among them.
fn after<T: Copy + PartialEq>(value: T, values: &[T]) -> T {
    values[values.iter().position(|&other| other == value).map_or(0, |at| (at + 1) % values.len())]
}
