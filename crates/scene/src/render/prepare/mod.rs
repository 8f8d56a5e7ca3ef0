//! The work that does not depend on the camera. It is done once, and kept beside the meshes and images.

mod clusters;
mod mesh;
mod textures;

pub(super) use clusters::Culler;
pub(super) use textures::{Decoded, decode_images};

use super::Settings;
use super::materials::Purpose;
use crate::Scene;

impl Scene {
    /// Does now, in parallel, what the first picture with `settings` would do: decodes the images that it uses.
    /// Returns a message for each that is damaged, and will be left out.
    pub fn prepare(&self, settings: &Settings) -> Vec<String> {
        let used = decode_images(self, |material| Purpose::Shade(settings.shading).maps(material));
        let faults =
            used.iter().filter_map(|(image, space)| Some((image.name(), image.texture(*space).err()?)));
        let mut messages: Vec<_> =
            faults.map(|(name, cause)| format!("the image {name} is left out: {cause}")).collect();
        messages.dedup();
        messages
    }
}
