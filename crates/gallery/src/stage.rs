//! A scene, with the view and the settings that show it best.

use rastrum_math::{Camera, DVec3, UVec2};
use rastrum_raster::Target;
use rastrum_scene::{Framing, Renderer, Scene, Settings};

use crate::Result;

/// A scene, and how its demo looks at it.
#[derive(Debug)]
pub struct Stage {
    /// What is drawn.
    pub scene: Scene,
    /// How it is drawn.
    pub settings: Settings,
    /// Where the camera stands.
    pub eye: DVec3,
    /// What it looks at, and a viewer orbits.
    pub pivot: DVec3,
    /// The width over the height of what must stay in view. A narrower picture gets a wider lens.
    pub aspect: f64,
    renderer: Renderer,
}

impl Stage {
    /// A stage for a wide picture of `scene`, seen from `eye`.
    pub fn new(scene: Scene, settings: Settings, eye: DVec3, pivot: DVec3) -> Self {
        Self { scene, settings, eye, pivot, aspect: 16.0 / 9.0, renderer: Renderer::new() }
    }

    /// The demo's own camera, for a picture of `size`.
    pub fn camera(&self, size: UVec2) -> Camera {
        let (framing, size) = (Framing::default(), size.max(UVec2::ONE).as_dvec2());
        let widening = (self.aspect * size.y / size.x).max(1.0);
        let fov_y = 2.0 * ((framing.fov_y / 2.0).tan() * widening).atan();
        self.scene.camera_at(self.eye, self.pivot, &Framing { fov_y, ..framing })
    }

    /// Draws the scene through that camera.
    ///
    /// # Errors
    /// As for [`Renderer::render`].
    pub fn draw(&mut self, target: Target<'_>) -> Result {
        Ok(self.renderer.render(&self.scene, &self.camera(target.size()), &self.settings, target)?)
    }
}
