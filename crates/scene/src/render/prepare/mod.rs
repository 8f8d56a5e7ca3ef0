//! The work that does not depend on the camera. It is done once, and kept beside the meshes and images.

mod clusters;
mod environment;
mod leaves;
mod mesh;
mod proxy;
mod textures;

pub(super) use clusters::Culler;
pub(super) use environment::{Filtered, LUMINANCE, Panorama, Sun, level_of};
pub(super) use leaves::Leaf;
pub(super) use mesh::grow_trees;
pub(super) use textures::{Decoded, decode_images};

use super::materials::Purpose;
use super::{Quality, Settings, Shading};
use crate::{Environment, Scene};

impl Scene {
    /// Does now, in parallel, what the first picture with `settings` would do: decodes the images that it uses,
    /// and filters its environment.
    /// Returns a message for each that is damaged, and will be left out.
    pub fn prepare(&self, settings: &Settings) -> Vec<String> {
        let decode = || decode_images(self, |material| Purpose::Shade(settings.shading).maps(material));
        let (used, ()) = rayon::join(decode, || self.prepare_light(settings));
        let faults =
            used.iter().filter_map(|(image, space)| Some((image.name(), image.texture(*space).err()?)));
        let mut messages: Vec<_> =
            faults.map(|(name, cause)| format!("the image {name} is left out: {cause}")).collect();
        messages.dedup();
        messages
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
