//! How a scene is drawn.

use rastrum_math::{DQuat, DVec3, Vec4};
use rastrum_raster::{FilterMode, Format, Sampler, Samples};

use crate::{Environment, Light};

/// How much of the way of light is followed. Every quality draws every material.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Quality {
    /// As GPU viewers draw: nothing blocks light, and see-through parts are sorted whole.
    Draft,
    /// Adds soft shadows and occlusion, transparency in order at each pixel, cut-outs that keep their coverage, and
    /// anisotropic filtering.
    #[default]
    Standard,
    /// Path tracing: bounced light, reflections of the model in itself, refraction through both sides of glass, and
    /// finer anti-aliasing. It takes seconds. For the classic [`Shading`]s it is the same as `Standard`.
    High,
}

/// How a surface's colour is found.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Shading {
    /// The base colour alone. As in the two other classic modes, sRGB values are filtered and blended as stored.
    Unlit,
    /// The base colour times `(dot(normal, light) + 1) / 2`.
    HalfLambert,
    /// The normal in the world as a colour: x, y and z from -1 to 1 give red, green and blue.
    Normals,
    /// glTF's metallic-roughness model, in linear light.
    #[default]
    Pbr,
}

/// Where the light comes from. [`Shading::HalfLambert`] takes only the direction of the main light.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Lighting {
    /// A photographer's studio. The scene's own lights are added, each dimmed if it would blind.
    Studio {
        /// The turn of the camera that the studio is set up for; `None` follows the camera.
        turn: Option<DQuat>,
    },
    /// One white light of irradiance pi.
    Sun {
        /// The direction in which it lies.
        towards: DVec3,
        /// The fraction of the base colour that is added everywhere.
        ambient: f32,
    },
    /// The scene's own lights alone, as bright as they are.
    Scene {
        /// The fraction of the base colour that is added everywhere.
        ambient: f32,
    },
}

impl Default for Lighting {
    fn default() -> Self {
        Self::Studio { turn: None }
    }
}

/// How [`Shading::Pbr`] fits bright light into a picture. Unlit materials and the background bypass it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum ToneMap {
    /// Khronos PBR Neutral, which keeps base colours true and rolls highlights off to white.
    #[default]
    Neutral,
    /// ACES, as Stephen Hill fitted it and three.js has it: more contrast, and the look of film.
    Aces,
    /// Light stays linear. A target of bytes cuts each channel off at 1.
    None,
}

/// An unseen floor that catches the shadow of what stands on it. It faces [`Scene::up`](crate::Scene::up).
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ground {
    /// At the scene's lowest point.
    Beneath,
    /// At this height, so that it stays where it is while the scene moves.
    At(f64),
}

/// A filter that takes the place of the ones that materials ask for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "as the constants of `Sampler`")]
#[non_exhaustive]
pub enum TextureFilter {
    Nearest,
    Bilinear,
    Trilinear,
}

impl TextureFilter {
    pub(super) fn applied_to(self, sampler: Sampler) -> Sampler {
        let filter = if self == Self::Nearest { FilterMode::Nearest } else { FilterMode::Linear };
        let mipmap_filter = (self == Self::Trilinear).then_some(FilterMode::Linear);
        Sampler { mag_filter: filter, min_filter: filter, mipmap_filter, ..sampler }
    }
}

/// A tint over one object, as for a selection.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Highlight {
    /// An index into [`Scene::objects`](crate::Scene::objects).
    pub object: usize,
    /// Linear colour, and in alpha how much of it there is.
    pub color: Vec4,
}

/// Everything about a picture but the scene, the camera and the size.
#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    /// How colours are found.
    pub shading: Shading,
    /// How much of the way of light is followed.
    pub quality: Quality,
    /// Where the light comes from.
    pub lighting: Lighting,
    /// A panorama that takes the place of the studio, or of the ambient light. It is fixed in the world, with its top
    /// towards [`Scene::up`](crate::Scene::up). The scene's own lights then shine as bright as they are.
    pub environment: Option<Environment>,
    /// Turns the environment or the studio about its upright axis, in radians: counter-clockwise from above.
    pub environment_rotation: f64,
    /// Whether the environment or the studio is seen behind the scene, in place of [`Self::background`].
    pub shows_environment: bool,
    /// Further lights.
    pub lights: Vec<Light>,
    /// Whether the scene's own lights shine.
    pub scene_lights: bool,
    /// A floor for the scene's shadow, which darkens the background, or covers it if it is clear.
    pub ground: Option<Ground>,
    /// Multiplies all light before tone mapping.
    pub exposure: f32,
    /// How bright light is shown.
    pub tone_map: ToneMap,
    /// sRGB bytes, and straight alpha.
    pub background: [u8; 4],
    /// The anti-aliasing. The default is four samples.
    pub samples: Samples,
    /// The sRGB colour in which the edges of triangles are drawn, if they are.
    pub edges: Option<[u8; 3]>,
    /// The sRGB colour in which silhouettes, creases and borders are drawn, if they are.
    pub outline: Option<[u8; 3]>,
    /// Shows or culls all back faces, whatever the materials say.
    pub double_sided: Option<bool>,
    /// Filters all textures alike, whatever the materials say.
    pub texture_filter: Option<TextureFilter>,
    /// The side of a point, in pixels.
    pub point_size: f32,
    /// The width of lines, edges and outlines, in pixels.
    pub line_width: f32,
    /// Objects to mark. If one is listed twice, the first entry counts.
    pub highlights: Vec<Highlight>,
}

impl Settings {
    /// Whether pictures need an alpha channel: the background shows, and is not opaque.
    #[must_use]
    pub fn has_alpha(&self) -> bool {
        self.background[3] < u8::MAX && !self.shows_environment
    }

    /// A colour for [`Self::edges`] and [`Self::outline`] that shows on most models.
    pub const EDGE_COLOR: [u8; 3] = [0x14, 0x18, 0x1d];
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            shading: Shading::default(),
            quality: Quality::default(),
            lighting: Lighting::default(),
            environment: None,
            environment_rotation: 0.0,
            shows_environment: false,
            lights: Vec::new(),
            scene_lights: true,
            ground: None,
            exposure: 1.0,
            tone_map: ToneMap::default(),
            background: [0x33, 0x40, 0x4d, 0xff],
            samples: Samples::Four,
            edges: None,
            outline: None,
            double_sided: None,
            texture_filter: None,
            point_size: 1.0,
            line_width: 1.0,
            highlights: Vec::new(),
        }
    }
}

/// A measurement at each pixel's centre. It is never averaged, and is 0 on the background.
///
/// Masks cut their holes; other transparent surfaces count as solid wherever they show at all.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Channel {
    /// The distance along the view axis, in the scene's units: one float.
    Depth,
    /// The unit normal of the side that is seen, in the world and without normal maps, as three floats. A fourth is 1.
    /// Points and lines without normals face the camera.
    Normals,
    /// One more than the object's index in [`Scene::objects`](crate::Scene::objects): one integer.
    Ids,
    /// One more than the number of the object's triangle, line or point, counted through its parts in order: one integer.
    Faces,
    /// The weight of each of that triangle's corners, as three floats. A fourth is 1.
    Barycentrics,
}

impl Channel {
    /// The formats of the targets that can hold it. [`Renderer::measure`](crate::Renderer::measure) gives the first.
    pub fn formats(self) -> &'static [Format] {
        match self {
            Self::Depth => &[Format::R32Float],
            Self::Normals | Self::Barycentrics => &[Format::Rgba32Float, Format::Rgb32Float],
            Self::Ids | Self::Faces => &[Format::R32Uint],
        }
    }
}
