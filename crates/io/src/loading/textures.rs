//! The textures of an OBJ or PLY model: each file once, and the images that glTF's material model needs.

use std::collections::HashMap;
use std::path::Path;

use rastrum_math::{UVec2, vec3};
use rastrum_scene::{Image, ImageId, ImageSource, Pixels};

use super::{Entry, Loader};
use crate::{Cause, memory};

#[derive(Default)]
pub(crate) struct Textures {
    images: Vec<Image>,
    files: HashMap<Entry, Option<ImageId>>,
    derived: HashMap<Recipe<ImageId>, ImageId>,
    cutouts: HashMap<ImageId, bool>,
}

/// How an image is made from others. One that is absent counts as white.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Recipe<I> {
    /// Colour, and opacity: the alpha of the second image if it has one, else its brightness.
    WithAlpha(Option<I>, I),
    /// Grey roughness and metalness, moved to green and blue.
    RoughnessMetalness(Option<I>, Option<I>),
    /// Normals from a bump map, which exporters fill with either grey heights or normals.
    Normals(I),
}

impl Textures {
    /// The picture file that the model, or its side file `named_in`, calls `name`. A bad one gives a warning.
    pub fn file(
        &mut self,
        name: &str,
        named_in: Option<&Path>,
        loader: &mut Loader,
    ) -> Result<Option<ImageId>, Cause> {
        let found = loader.find(name, named_in);
        let Some(path) = loader.optional("texture", found)? else { return Ok(None) };
        if let Some(&known) = self.files.get(&path) {
            return Ok(known);
        }
        let image = loader.read_found(name, &path).and_then(|file| loader.image(name, file));
        let id = loader.optional("texture", image)?.map(|image| self.add(image));
        self.files.insert(path, id);
        Ok(id)
    }

    /// The image that `recipe` describes. It is worked out when it is first drawn.
    pub fn derive(&mut self, recipe: Recipe<ImageId>, loader: &mut Loader) -> Result<ImageId, Cause> {
        if let Some(&known) = self.derived.get(&recipe) {
            return Ok(known);
        }
        let image = |id: ImageId| self.images[id.0].clone();
        let source = match recipe {
            Recipe::WithAlpha(color, alpha) => Recipe::WithAlpha(color.map(image), image(alpha)),
            Recipe::RoughnessMetalness(rough, metal) => {
                Recipe::RoughnessMetalness(rough.map(image), metal.map(image))
            }
            Recipe::Normals(bumps) => Recipe::Normals(image(bumps)),
        };
        let name = source.parts().iter().flatten().map(|part| part.name()).collect::<Vec<_>>().join(" + ");
        let id = self.add(loader.admit_image(&name, source)?);
        self.derived.insert(recipe, id);
        Ok(id)
    }

    /// Whether the opacity in `id` cuts shapes out, as for leaves, and does not make the surface see-through.
    pub fn is_cutout(&mut self, id: ImageId) -> bool {
        *self.cutouts.entry(id).or_insert_with(|| {
            let Ok(pixels) = self.images[id.0].source().decode() else { return true };
            let (mut solid, mut partial) = (0_u64, 0_u64);
            for texel in pixels.bytes.chunks_exact(channels(&pixels)) {
                solid += u64::from(opacity(texel) >= 224);
                partial += u64::from((32..224).contains(&opacity(texel)));
            }
            partial <= solid / 2
        })
    }

    fn add(&mut self, image: Image) -> ImageId {
        self.images.push(image);
        ImageId(self.images.len() - 1)
    }

    pub fn into_images(self) -> Vec<Image> {
        self.images
    }
}

fn channels(pixels: &Pixels) -> usize {
    3 + usize::from(pixels.has_alpha)
}

fn opacity(texel: &[u8]) -> u8 {
    *texel.get(3).unwrap_or(&texel[1])
}

/// The texel of `pixels` that lies at `x` and `y` in an image of `size`.
fn texel_at(pixels: Option<&Pixels>, size: UVec2, x: u32, y: u32) -> &[u8] {
    let Some(pixels) = pixels else { return &[255; 3] };
    let at = UVec2::new(x, y).as_u64vec2();
    let at = if pixels.size == size { at } else { at * pixels.size.as_u64vec2() / size.as_u64vec2() };
    &pixels.bytes[(at.y * u64::from(pixels.size.x) + at.x) as usize * channels(pixels)..][..channels(pixels)]
}

fn paint<const N: usize>(size: UVec2, texel: impl Fn(u32, u32) -> [u8; N]) -> Result<Pixels, String> {
    let mut texels =
        memory::zeroed::<[u8; N]>(size.x as usize * size.y as usize).map_err(|error| error.to_string())?;
    for (row, y) in texels.chunks_mut(size.x as usize).zip(0..) {
        row.iter_mut().zip(0..).for_each(|(place, x)| *place = texel(x, y));
    }
    Ok(Pixels { size, has_alpha: N == 4, bytes: texels.into_flattened() })
}

impl Recipe<Image> {
    fn parts(&self) -> [Option<&Image>; 2] {
        match self {
            Self::WithAlpha(color, alpha) => [color.as_ref(), Some(alpha)],
            Self::RoughnessMetalness(rough, metal) => [rough.as_ref(), metal.as_ref()],
            Self::Normals(bumps) => [Some(bumps), None],
        }
    }
}

impl ImageSource for Recipe<Image> {
    fn size(&self) -> UVec2 {
        self.parts().iter().flatten().map(|part| part.source().size()).fold(UVec2::ONE, UVec2::max)
    }

    fn decode(&self) -> Result<Pixels, String> {
        let [first, second] = self.parts().map(|part| part.map(|part| part.source().decode()).transpose());
        let (first, second, size) = (first?, second?, self.size());
        let both = |x, y| (texel_at(first.as_ref(), size, x, y), texel_at(second.as_ref(), size, x, y));
        match (self, &first) {
            (Self::WithAlpha(..), _) => paint(size, |x, y| {
                let (color, alpha) = both(x, y);
                [color[0], color[1], color[2], opacity(alpha)]
            }),
            (Self::Normals(_), Some(bumps)) if holds_normals(bumps) => Ok(bumps.clone()),
            (Self::Normals(_), _) => paint(size, |x, y| {
                // From black to white is taken to be as high as two texels are wide.
                let height = |x: u32, y: u32| f32::from(both(x % size.x, y % size.y).0[1]) / 255.0;
                let left_minus_right = height(x + size.x - 1, y) - height(x + 1, y);
                let below_minus_above = height(x, y + 1) - height(x, y + size.y - 1);
                let normal = vec3(left_minus_right, below_minus_above, 1.0).normalize();
                normal.to_array().map(|value| (value * 127.5 + 128.0) as u8)
            }),
            (Self::RoughnessMetalness(..), _) => paint(size, |x, y| {
                let (rough, metal) = both(x, y);
                [255, rough[1], metal[2]]
            }),
        }
    }
}

/// Normals mostly point outwards, which shows as blue.
fn holds_normals(pixels: &Pixels) -> bool {
    let texels = pixels.bytes.chunks_exact(channels(pixels));
    let count = texels.len();
    2 * texels.filter(|texel| texel[2] > texel[0].max(texel[1]).saturating_add(16)).count() > count
}
