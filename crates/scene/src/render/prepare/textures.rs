//! From images to textures. An image is decoded when it is first drawn, so an unused one costs nothing.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rastrum_raster::{ColorSpace, Texture};
use rayon::prelude::*;

use crate::once::get_or_make;
use crate::{Image, Map, MapKind, Material, Pixels, Scene};

/// An image keeps its cut-outs for this many cutoffs, since a clip may run through them all.
const MOST_CUTOUTS: usize = 4;

/// A colour space, and the least alpha that is kept.
type Cut = (ColorSpace, u16);

#[derive(Default)]
struct PreparedImage {
    /// For each colour space: the texture, or why there is none.
    textures: [OnceLock<Result<Decoded, String>>; 2],
    /// From the oldest on.
    cutouts: Mutex<Vec<(Cut, Arc<Texture>)>>,
}

#[derive(Debug)]
pub(in crate::render) struct Decoded {
    pub texture: Texture,
    pub least_alpha: u8,
}

impl Image {
    /// The image as a texture for shaders. It is decoded and given mipmaps the first time.
    ///
    /// # Errors
    /// The cause, in words, if the image is damaged.
    pub fn texture(&self, space: ColorSpace) -> Result<&Texture, &str> {
        let slot = &self.prepared.get::<PreparedImage>().textures[space as usize];
        let decoded = get_or_make(slot, || Decoded::new(&self.source().decode()?, space));
        decoded.as_ref().map(|decoded| &decoded.texture).map_err(String::as_str)
    }

    /// What [`Self::texture`] has made, if it has been called.
    pub(in crate::render) fn decoded(&self, space: ColorSpace) -> Option<&Result<Decoded, String>> {
        self.prepared.get::<PreparedImage>().textures[space as usize].get()
    }

    /// The image, opaque where its alpha reaches `cutoff`, and transparent black elsewhere.
    pub(in crate::render) fn cutout(&self, space: ColorSpace, cutoff: f32) -> Option<Arc<Texture>> {
        let key = (space, (cutoff * 255.0).ceil() as u16);
        let kept =
            || self.prepared.get::<PreparedImage>().cutouts.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, texture)) = kept().iter().find(|(known, _)| *known == key) {
            return Some(texture.clone());
        }
        let mut pixels = self.source().decode().ok().filter(|pixels| pixels.has_alpha)?;
        for texel @ &mut [red, green, blue, alpha] in pixels.bytes.as_chunks_mut().0 {
            *texel = if u16::from(alpha) >= key.1 { [red, green, blue, u8::MAX] } else { [0; 4] };
        }
        let (texture, mut kept) =
            (Arc::new(Texture::from_rgba(pixels.size, &pixels.bytes, space).ok()?), kept());
        kept.push((key, texture.clone()));
        if kept.len() > MOST_CUTOUTS {
            kept.remove(0);
        }
        Some(texture)
    }
}

impl Decoded {
    fn new(Pixels { size, has_alpha, bytes }: &Pixels, space: ColorSpace) -> Result<Self, String> {
        let (texture, least_alpha) = if *has_alpha {
            let words = bytes.as_chunks().0.iter().map(|texel| u32::from_le_bytes(*texel));
            (Texture::from_rgba(*size, bytes, space), (words.fold(u32::MAX, u32::min) >> 24) as u8)
        } else {
            (Texture::from_rgb(*size, bytes, space), u8::MAX)
        };
        Ok(Self { texture: texture.map_err(|error| error.to_string())?, least_alpha })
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
