//! The work that does not depend on the camera. It is done once, and kept beside the meshes and images.

mod clusters;
mod environment;
mod groups;
mod leaves;
mod mesh;
mod proxy;
mod textures;

pub(super) use clusters::Culler;
pub(super) use environment::{Filtered, LUMINANCE, Panorama, Sun, level_of};
pub(super) use leaves::Leaf;
pub(super) use mesh::{LEAST_CLUSTERED, grow_trees};
pub(super) use textures::{Decoded, Decoding, decode_images};

use rastrum_math::UVec2;

use super::materials::Purpose;
use super::{Error, Quality, Renderer, Settings, Shading};
use crate::{Environment, Scene};

impl Renderer {
    /// As [`Scene::prepare`], but within the renderer's bounds, and for pictures of up to `size`: mip levels that
    /// are far larger are left out until a pixel needs them.
    ///
    /// # Errors
    /// If it is cancelled, or memory runs out.
    pub fn prepare(&self, scene: &Scene, settings: &Settings, size: UVec2) -> Result<Vec<String>, Error> {
        let decoding = Decoding { allowance: &self.allowance, picture: size };
        let decode =
            || decode_images(scene, |material| Purpose::Shade(settings.shading).maps(material), decoding);
        let (used, ()) = rayon::join(decode, || scene.prepare_light(settings));
        let faults = used?
            .into_iter()
            .filter_map(|(image, space)| Some((image.name(), image.decoded(space)?.as_ref().err()?)));
        let mut messages: Vec<_> =
            faults.map(|(name, cause)| format!("the image {name} is left out: {cause}")).collect();
        messages.dedup();
        Ok(messages)
    }
}

impl Scene {
    /// Does now, in parallel, what the first picture with `settings` would do: decodes the images that it uses,
    /// and filters its environment.
    /// Returns a message for each that is damaged, and will be left out.
    pub fn prepare(&self, settings: &Settings) -> Vec<String> {
        // The picture will report a lack of memory.
        Renderer::new().prepare(self, settings, UVec2::MAX).unwrap_or_default()
    }

    fn prepare_light(&self, settings: &Settings) {
        let is_lit =
            settings.shading == Shading::Pbr && self.materials.iter().any(|material| !material.unlit);
        let has_rays = settings.ground.is_some() || (is_lit && settings.quality > Quality::Draft);
        if let Some(Ok(filtered)) = settings.surroundings().filter(|_| is_lit).map(Environment::filtered)
            && has_rays
        {
            filtered.directions();
        }
    }
}
