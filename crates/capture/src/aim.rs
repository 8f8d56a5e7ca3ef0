//! The ways to choose cameras.

use rastrum_math::{Camera, DVec3, UVec2};
use rastrum_scene::{Framing, NamedCamera, Scene, Viewpoint};

use crate::choose;
use rastrum_io::Cause;

/// A camera, and the size of its picture.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct View {
    /// Its place and lens.
    pub camera: Camera,
    /// Width and height.
    pub size: UVec2,
}

/// One of the standard views of a technical drawing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Side {
    Front,
    Back,
    Left,
    Right,
    Top,
    Bottom,
    /// The isometric view, along a diagonal of a cube: from the front, the right and the top.
    Iso,
}

impl Side {
    /// Every side, after its name.
    pub const NAMED: &[(&str, Self)] = &[
        ("front", Self::Front),
        ("back", Self::Back),
        ("left", Self::Left),
        ("right", Self::Right),
        ("top", Self::Top),
        ("bottom", Self::Bottom),
        ("iso", Self::Iso),
    ];

    /// Its name, in small letters.
    pub fn name(self) -> &'static str {
        Self::NAMED[self as usize].0
    }

    /// Where its camera stands.
    pub fn viewpoint(self) -> Viewpoint {
        let (azimuth, elevation) = match self {
            Self::Front => (0.0, 0.0),
            Self::Back => (180.0, 0.0),
            Self::Left => (-90.0, 0.0),
            Self::Right => (90.0, 0.0),
            Self::Top => (0.0, 90.0),
            Self::Bottom => (0.0, -90.0),
            Self::Iso => (45.0, 0.5_f64.sqrt().atan().to_degrees()),
        };
        Viewpoint::from_degrees(azimuth, elevation)
    }
}

/// From where a scene is seen.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Aim {
    /// From the three-quarter view, or from another corner if that one shows nothing: see [`Scene::best_viewpoint`].
    #[default]
    Best,
    /// From each of these sides, and all from the one distance at which the scene just fits.
    Around(Vec<Viewpoint>),
    /// The same, from sides that have names.
    Sides(Vec<Side>),
    /// From a place in the world.
    From {
        /// The place.
        eye: DVec3,
        /// What it faces; `None` for the middle of the scene.
        target: Option<DVec3>,
    },
    /// Through one of the scene's own cameras, given by its number from 0 or by its name.
    Own(String),
    /// Through these cameras, at their own sizes. Their near and far planes are moved to hold the whole scene.
    Given(Vec<View>),
}

impl Aim {
    /// How many views there are.
    pub fn count(&self) -> usize {
        match self {
            Self::Around(viewpoints) => viewpoints.len(),
            Self::Sides(sides) => sides.len(),
            Self::Best | Self::From { .. } | Self::Own(_) => 1,
            Self::Given(views) => views.len(),
        }
    }

    /// Whether the scene is fitted to the picture.
    pub fn fits(&self) -> bool {
        matches!(self, Self::Best | Self::Around(_) | Self::Sides(_))
    }

    pub(crate) fn sides(&self) -> &[Side] {
        if let Self::Sides(sides) = self { sides } else { &[] }
    }

    /// The place among the scene's cameras that `wanted` means to [`Self::Own`].
    ///
    /// # Errors
    /// If there is no such camera.
    pub fn camera_number(scene: &Scene, wanted: &str) -> Result<usize, Cause> {
        choose("camera", wanted, scene.cameras.iter().map(|own| own.name.as_str()))
    }

    pub(crate) fn own_camera<'a>(scene: &'a Scene, wanted: &str) -> Result<&'a NamedCamera, Cause> {
        Ok(&scene.cameras[Self::camera_number(scene, wanted)?])
    }

    /// The views of `scene`.
    ///
    /// # Errors
    /// If the scene has no such camera, or the eye is on its target.
    pub fn views(&self, scene: &Scene, framing: &Framing, size: UVec2) -> Result<Vec<View>, Cause> {
        let sized = |camera| View { camera, size };
        Ok(match self {
            Self::Best => vec![sized(scene.frame(scene.best_viewpoint(), framing, size))],
            Self::Around(viewpoints) => {
                let fit = scene.fit(viewpoints, framing, size);
                viewpoints.iter().map(|&viewpoint| sized(fit.camera(viewpoint))).collect()
            }
            Self::Sides(sides) => Self::Around(sides.iter().map(|side| side.viewpoint()).collect())
                .views(scene, framing, size)?,
            &Self::From { eye, target } => {
                let target = target.unwrap_or_else(|| scene.fit(&[], framing, size).target);
                if eye == target {
                    return Err(Cause::invalid("the camera stands on its target, so it faces no direction"));
                }
                vec![sized(scene.camera_at(eye, target, framing))]
            }
            Self::Own(wanted) => vec![sized(Self::own_camera(scene, wanted)?.for_size(size))],
            Self::Given(views) => {
                views.iter().map(|view| View { camera: scene.fit_depth(view.camera), ..*view }).collect()
            }
        })
    }
}
