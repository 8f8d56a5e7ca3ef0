//! From images to textures. An image is decoded when it is first drawn, so an unused one costs nothing.
//!
//! Of an image that is far larger than the picture, only the smaller mip levels are kept. If a pixel does sample a
//! larger one, the image is decoded again then and there.

use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use rastrum_math::{Allowance, Reservation, UVec2};
use rastrum_raster::{ColorSpace, Texture, TextureBuilder};
use rayon::prelude::*;

use crate::{DecodeError, Image, ImageSource, Map, MapKind, Material, Scene};

/// An image keeps its cut-outs for this many cutoffs, since a clip may run through them all.
const MOST_CUTOUTS: usize = 4;
/// Up to this side, a level is kept however small the picture. Decoding twice would cost more than it saves.
const ALWAYS_KEPT: u32 = 4096;

/// A colour space, and for a cut-out the least alpha that is kept.
type Recipe = (ColorSpace, Option<u16>);

#[derive(Default)]
struct PreparedImage {
    /// For each colour space: the texture, or how the image is damaged.
    textures: [OnceLock<Result<Decoded, String>>; 2],
    /// From the oldest on.
    cutouts: Mutex<Vec<(Recipe, Arc<Decoded>)>>,
}

#[derive(Debug)]
pub(in crate::render) struct Decoded {
    pub texture: Texture,
    pub least_alpha: u8,
    /// `None` if it has all levels.
    fetching: Option<Arc<Mutex<Fetching>>>,
    _room: Reservation,
}

/// What the fetching of a texture's larger levels shares with the frames that draw it.
#[derive(Debug, Default)]
struct Fetching {
    /// That of the latest frame.
    allowance: Allowance,
    rooms: Vec<Reservation>,
    failures: usize,
    last_failure: Option<DecodeError>,
}

/// The bounds within which images are decoded for a picture.
#[derive(Clone, Copy)]
pub(in crate::render) struct Decoding<'a> {
    pub allowance: &'a Allowance,
    pub picture: UVec2,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Image {
    /// The image as a texture for shaders. It is decoded and given mipmaps the first time.
    ///
    /// # Errors
    /// The cause, in words, if the image is damaged or memory runs out.
    pub fn texture(&self, space: ColorSpace) -> Result<&Texture, &str> {
        let allowance = &Allowance::default();
        let decoded = self.decode(space, Decoding { allowance, picture: UVec2::MAX });
        let decoded = decoded.map_err(|_| "there is not enough memory")?.as_ref().map_err(String::as_str)?;
        decoded.watch(allowance);
        Ok(&decoded.texture)
    }

    /// Only damage is remembered, since time and memory may be there for a later try.
    fn decode(&self, space: ColorSpace, decoding: Decoding) -> Result<&Result<Decoded, String>, DecodeError> {
        if let Some(known) = self.decoded(space) {
            return Ok(known);
        }
        let decoded = match Decoded::new(&self.source, (space, None), decoding) {
            Err(DecodeError::Damaged(cause)) => Err(cause),
            other => Ok(other?),
        };
        Ok(self.prepared.get::<PreparedImage>().textures[space as usize].get_or_init(|| decoded))
    }

    /// What has been made of it, if it has been decoded.
    pub(in crate::render) fn decoded(&self, space: ColorSpace) -> Option<&Result<Decoded, String>> {
        self.prepared.get::<PreparedImage>().textures[space as usize].get()
    }

    /// The image, opaque where its alpha reaches `cutoff`, and transparent black elsewhere.
    pub(in crate::render) fn cutout(
        &self,
        space: ColorSpace,
        cutoff: f32,
        decoding: Decoding,
    ) -> Result<Arc<Decoded>, DecodeError> {
        let recipe = (space, Some((cutoff * 255.0).ceil() as u16));
        let mut kept = lock(&self.prepared.get::<PreparedImage>().cutouts);
        if let Some((_, decoded)) = kept.iter().find(|(known, _)| *known == recipe) {
            return Ok(decoded.clone());
        }
        let decoded = Arc::new(Decoded::new(&self.source, recipe, decoding)?);
        kept.push((recipe, decoded.clone()));
        if kept.len() > MOST_CUTOUTS {
            kept.remove(0);
        }
        Ok(decoded)
    }
}

impl Decoded {
    fn new(source: &Arc<dyn ImageSource>, recipe: Recipe, decoding: Decoding) -> Result<Self, DecodeError> {
        let side =
            decoding.picture.max_element().saturating_mul(4).clamp(ALWAYS_KEPT, 1 << 30).next_power_of_two();
        let first_level = source.size().max_element().div_ceil(side).next_power_of_two().ilog2();
        let mut decoded = Self::from_level(&**source, recipe, first_level, decoding.allowance)?;
        if first_level > 0 {
            let (source, fetching) = (source.clone(), decoded.fetching.insert(Arc::default()).clone());
            decoded.texture = decoded.texture.fetching(move |level| {
                let allowance = lock(&fetching).allowance.clone();
                let larger = Self::from_level(&*source, recipe, level, &allowance);
                let mut fetching = lock(&fetching);
                match larger {
                    Ok(Self { texture, _room, .. }) => {
                        fetching.rooms.push(_room);
                        return Some(texture);
                    }
                    Err(error) => {
                        (fetching.failures, fetching.last_failure) = (fetching.failures + 1, Some(error))
                    }
                }
                None
            });
        }
        Ok(decoded)
    }

    fn from_level(
        source: &dyn ImageSource,
        (space, cut): Recipe,
        level: u32,
        allowance: &Allowance,
    ) -> Result<Self, DecodeError> {
        let check_time =
            || if allowance.cancel.is_cancelled() { Err(DecodeError::Cancelled) } else { Ok(()) };
        let refused = |error| match error {
            rastrum_raster::Error::OutOfMemory(bytes) => DecodeError::OutOfMemory(bytes),
            other => DecodeError::damaged(other),
        };
        check_time()?;
        let room = allowance.memory.reserve(TextureBuilder::bytes(source.size(), level))?;
        let (mut builder, mut least_alpha) =
            (TextureBuilder::new(source.size(), space, level).map_err(refused)?, u8::MAX);
        source.decode_rows(allowance, &mut |band| {
            let row = (source.size().x as usize * (3 + usize::from(band.has_alpha))).max(1);
            for rows in band.bytes.chunks_mut(256 * row) {
                check_time()?;
                if !band.has_alpha {
                    builder.push_rgb(rows);
                    continue;
                }
                let texels = rows.as_chunks_mut().0;
                let least = texels.iter().map(|texel| u32::from_le_bytes(*texel)).fold(u32::MAX, u32::min);
                least_alpha = least_alpha.min((least >> 24) as u8);
                if let Some(cut) = cut {
                    for texel @ &mut [red, green, blue, alpha] in texels {
                        *texel = if u16::from(alpha) >= cut { [red, green, blue, u8::MAX] } else { [0; 4] };
                    }
                }
                builder.push_rgba(rows);
            }
            Ok(())
        })?;
        let texture = builder.finish().map_err(refused)?;
        Ok(Self { texture, least_alpha, fetching: None, _room: room })
    }

    /// Has larger levels fetched within `allowance` from now on. The result tells later if that has failed.
    pub fn watch(&self, allowance: &Allowance) -> Option<impl Fn() -> Result<(), DecodeError> + use<>> {
        let fetching = self.fetching.clone()?;
        let before = {
            let mut fetching = lock(&fetching);
            fetching.allowance = allowance.clone();
            fetching.failures
        };
        Some(move || {
            let fetching = lock(&fetching);
            fetching.last_failure.clone().filter(|_| fetching.failures > before).map_or(Ok(()), Err)
        })
    }
}

/// Decodes, in parallel, the images that the objects of `scene` need for the `maps` of their materials, and
/// returns them.
pub(in crate::render) fn decode_images<'a, I>(
    scene: &'a Scene,
    maps: impl Fn(&'a Material) -> I,
    decoding: Decoding,
) -> Result<Vec<(&'a Image, ColorSpace)>, DecodeError>
where
    I: Iterator<Item = (MapKind, Map, ColorSpace)>,
{
    if scene.images.is_empty() {
        return Ok(Vec::new());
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
        missing.iter().par_bridge().for_each(|(image, space)| _ = image.decode(*space, decoding));
        // One that found no room beside the others may find it alone.
        missing.iter().try_for_each(|(image, space)| image.decode(*space, decoding).map(drop))?;
    }
    Ok(images)
}
