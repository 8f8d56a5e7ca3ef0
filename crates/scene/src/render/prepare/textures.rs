//! From images to textures. An image is decoded when it is first drawn, so an unused one costs nothing.

use std::sync::OnceLock;

use rastrum_raster::{ColorSpace, Texture};
use rayon::prelude::*;

use crate::once::get_or_make;
use crate::{Image, Map, MapKind, Material, Pixels, Scene};

/// For each colour space: the texture, or why there is none.
type Textures = [OnceLock<Result<Decoded, String>>; 2];

#[derive(Debug)]
pub(in crate::render) struct Decoded {
    pub texture: Texture,
    pub most_alpha: u8,
}

impl Image {
    /// The image as a texture for shaders. It is decoded and given mipmaps the first time.
    ///
    /// # Errors
    /// The cause, in words, if the image is damaged.
    pub fn texture(&self, space: ColorSpace) -> Result<&Texture, &str> {
        let slot = &self.prepared.get::<Textures>()[space as usize];
        let decoded = get_or_make(slot, || Decoded::new(&self.source().decode()?, space));
        decoded.as_ref().map(|decoded| &decoded.texture).map_err(String::as_str)
    }

    /// What [`Self::texture`] has made, if it has been called.
    pub(in crate::render) fn decoded(&self, space: ColorSpace) -> Option<&Result<Decoded, String>> {
        self.prepared.get::<Textures>()[space as usize].get()
    }
}

impl Decoded {
    fn new(Pixels { size, has_alpha, bytes }: &Pixels, space: ColorSpace) -> Result<Self, String> {
        let (texture, most_alpha) = if *has_alpha {
            let words = bytes.as_chunks().0.iter().map(|texel| u32::from_le_bytes(*texel));
            (Texture::from_rgba(*size, bytes, space), (words.fold(0, u32::max) >> 24) as u8)
        } else {
            (Texture::from_rgb(*size, bytes, space), u8::MAX)
        };
        Ok(Self { texture: texture.map_err(|error| error.to_string())?, most_alpha })
    }
}

/// Decodes, in parallel, the images that the objects of `scene` need for the `maps` of their materials, and
/// returns them.
pub(in crate::render) fn decode_images<'a, I>(
    scene: &'a Scene,
    maps: impl Fn(&'a Material) -> I,
) -> Vec<(&'a Image, ColorSpace)>
where
    I: Iterator<Item = (MapKind, Map, ColorSpace)>,
{
    if scene.images.is_empty() {
        return Vec::new();
    }
    let mut is_used = vec![false; scene.materials.len()];
    for part in scene.objects.iter().flat_map(|object| &object.parts) {
        if let Some(is_used) = is_used.get_mut(part.material.0) {
            *is_used = true;
        }
    }
    let materials = scene.materials.iter().zip(is_used).filter(|(_, is_used)| *is_used);
    let maps = materials.flat_map(|(material, _)| maps(material));
    let mut wanted: Vec<(usize, ColorSpace)> = maps.map(|(_, map, space)| (map.image.0, space)).collect();
    wanted.sort_unstable_by_key(|&(image, space)| (image, space as u8));
    wanted.dedup();
    let images: Vec<_> =
        wanted.into_iter().filter_map(|(image, space)| Some((scene.images.get(image)?, space))).collect();

    let mut missing: Vec<_> =
        images.iter().filter(|(image, space)| image.decoded(*space).is_none()).collect();
    if !missing.is_empty() {
        // The slowest first, so that the threads end together.
        missing.sort_by_key(|(image, _)| std::cmp::Reverse(image.source().file().map_or(0, <[u8]>::len)));
        missing.into_iter().par_bridge().for_each(|(image, space)| _ = image.texture(*space));
    }
    images
}
