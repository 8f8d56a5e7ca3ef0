//! Textures: their images, samplers and coordinates.

use std::collections::HashMap;

use rastrum_math::{Affine2, Vec2};
use rastrum_scene::{AddressMode, FilterMode, Image, ImageId, Map, Sampler};

use super::buffers::{Source, embedded};
use super::schema::{self, TextureInfo, Whole};
use super::{Result, entry, invalid, within};
use crate::loading::Loader;
use crate::{Cause, Entry};

/// The codes of the wrap modes.
pub(super) const WRAPS: [(usize, AddressMode); 3] =
    [(10497, AddressMode::Repeat), (33648, AddressMode::MirrorRepeat), (33071, AddressMode::ClampToEdge)];

/// The codes of the filters, with what each does within a mip level and between two.
pub(super) const FILTERS: [(usize, (FilterMode, Option<FilterMode>)); 6] = [
    (9728, (FilterMode::Nearest, None)),
    (9729, (FilterMode::Linear, None)),
    (9984, (FilterMode::Nearest, Some(FilterMode::Nearest))),
    (9985, (FilterMode::Linear, Some(FilterMode::Nearest))),
    (9986, (FilterMode::Nearest, Some(FilterMode::Linear))),
    (9987, (FilterMode::Linear, Some(FilterMode::Linear))),
];

/// Where an image's bytes are. Images from one place become one.
#[derive(PartialEq, Eq, Hash)]
enum Origin {
    File(Entry),
    /// The address and the length of a view.
    View(usize, usize),
    Embedded(Whole),
}

/// Loads each image when a material first uses it.
pub(super) struct Textures<'a, 'r> {
    source: &'a Source<'a>,
    pub loader: &'a mut Loader<'r>,
    pub images: Vec<Image>,
    by_index: HashMap<Whole, Option<ImageId>>,
    by_origin: HashMap<Origin, Option<ImageId>>,
    /// Bytes copied out of views.
    copied: usize,
}

impl TextureInfo {
    /// Which `TEXCOORD` attribute the texture follows.
    pub(super) fn uv_set(&self) -> usize {
        self.extensions.transform.tex_coord.unwrap_or(self.tex_coord).0
    }
}

impl<'a, 'r> Textures<'a, 'r> {
    pub fn new(source: &'a Source<'a>, loader: &'a mut Loader<'r>) -> Self {
        Self {
            source,
            loader,
            images: Vec::new(),
            by_index: HashMap::new(),
            by_origin: HashMap::new(),
            copied: 0,
        }
    }

    pub fn add(&mut self, image: Image) -> ImageId {
        self.images.push(image);
        ImageId(self.images.len() - 1)
    }

    /// `None` if the image is missing or damaged, which gives a warning.
    pub fn map(&mut self, info: &TextureInfo, second_uvs: bool) -> Result<Option<Map>> {
        let document = self.source.document;
        let texture = entry(&document.textures, "texture", info.index)?;
        let sampler = texture.sampler.map(|index| entry(&document.samplers, "sampler", index)).transpose()?;
        let sampler = sampler.map_or_else(Sampler::default, self::sampler);
        let json = &info.extensions.transform;
        // V points down, so a turn that looks counter-clockwise is a negative angle.
        let transform = Affine2::from_scale_angle_translation(
            json.scale.map_or(Vec2::ONE, Vec2::from),
            -json.rotation,
            json.offset.into(),
        );
        let choices = [texture.extensions.webp.source, texture.extensions.basisu.source, texture.source];
        if choices == [None; 3] {
            self.loader.warn(format_args!("texture {} has no image of a known kind", info.index.0));
        }
        for index in choices.into_iter().flatten() {
            if let Some(image) = self.image(index)? {
                return Ok(Some(Map { image, sampler, second_uvs, transform }));
            }
        }
        Ok(None)
    }

    fn image(&mut self, index: Whole) -> Result<Option<ImageId>> {
        if let Some(&known) = self.by_index.get(&index) {
            return Ok(known);
        }
        let json = entry(&self.source.document.images, "image", index)?;
        let loaded = self.load(index, json);
        let image = self.loader.optional("texture", loaded)?.flatten();
        self.by_index.insert(index, image);
        Ok(image)
    }

    fn load(&mut self, index: Whole, json: &schema::Image) -> Result<Option<ImageId>> {
        let uri = json.uri.as_deref().unwrap_or_default();
        let data = embedded(uri).transpose().map_err(within("image", index.0))?;
        let view = json
            .buffer_view
            .map(|view| self.source.view(view))
            .transpose()
            .map_err(within("image", index.0))?;
        let origin = match view {
            Some(view) => Origin::View(view.bytes.as_ptr().addr(), view.bytes.len()),
            None if data.is_some() => Origin::Embedded(index),
            None if uri.is_empty() => invalid!("image {} has neither a URI nor a buffer view", index.0),
            None => Origin::File(self.loader.find(uri, None)?),
        };
        if let Some(&known) = self.by_origin.get(&origin) {
            return Ok(known);
        }
        let own_name = if json.name.is_empty() { format!("image {}", index.0) } else { json.name.clone() };
        let (name, file) = match (&origin, view) {
            (Origin::File(path), _) => (uri, self.loader.read_found(uri, path)?),
            (_, Some(view)) => {
                self.copied += view.bytes.len();
                if self.copied > self.source.stored_bytes {
                    invalid!("image {} overlaps other images", index.0);
                }
                (&*own_name, view.bytes.to_vec())
            }
            _ => (&*own_name, data.unwrap_or_default()),
        };
        let image = self.open(name, file).map(|image| self.add(image));
        self.by_origin.insert(origin, image.as_ref().ok().copied());
        image.map(Some)
    }

    fn open(&mut self, name: &str, file: Vec<u8>) -> Result<Image> {
        if !file.starts_with(b"\xabKTX 20\xbb\r\n\x1a\n") {
            return self.loader.image(name, file);
        }
        let refusal = |cause| Cause::invalid(format_args!("\"{name}\" cannot be decoded: {cause}"));
        #[cfg(feature = "basis")]
        return self.loader.admit_image(name, super::ktx2::Ktx2::new(file).map_err(refusal)?);
        #[cfg(not(feature = "basis"))]
        Err(refusal(super::document::lacks_feature("basis")))
    }
}

/// What a sampler leaves open, or gives an unknown code for, stays at the default.
fn sampler(json: &schema::Sampler) -> Sampler {
    fn meaning<T: Copy>(table: &[(usize, T)], code: Whole) -> Option<T> {
        table.iter().find(|&&(known, _)| known == code.0).map(|&(_, meaning)| meaning)
    }
    let plain = Sampler::default();
    let (min_filter, mipmap_filter) =
        meaning(&FILTERS, json.min_filter).unwrap_or((plain.min_filter, plain.mipmap_filter));
    Sampler {
        address_mode_u: meaning(&WRAPS, json.wrap_s).unwrap_or_default(),
        address_mode_v: meaning(&WRAPS, json.wrap_t).unwrap_or_default(),
        mag_filter: meaning(&FILTERS, json.mag_filter).map_or(plain.mag_filter, |(filter, _)| filter),
        min_filter,
        mipmap_filter,
        ..plain
    }
}
