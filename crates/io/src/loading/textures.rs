//! The textures of an OBJ or PLY model: each file once, and the images that glTF's material model needs.

use std::collections::HashMap;
use std::path::Path;

use rastrum_math::{Allowance, UVec2, vec3};
use rastrum_scene::{DecodeError, Image, ImageId, ImageSource, Pixels, TakeRows};

use super::{Entry, Loader};
use crate::Cause;

#[derive(Default)]
pub(crate) struct Textures {
    images: Vec<Image>,
    files: HashMap<Entry, Option<ImageId>>,
    derived: HashMap<Recipe<ImageId>, ImageId>,
    opacities: HashMap<(ImageId, Channel), Option<Opacity>>,
}

/// How an image is made from others. One that is absent counts as white.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Recipe<I> {
    /// Colour, and opacity.
    WithAlpha(Option<I>, (I, Channel)),
    /// Roughness and metalness, moved to green and blue.
    RoughnessMetalness(Option<(I, Channel)>, Option<(I, Channel)>),
    /// Normals from a bump map, which exporters fill with either grey heights or normals.
    Normals(I),
}

/// Which number of a texel is meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Channel {
    Red,
    Green,
    Blue,
    Alpha,
    Luminance,
}

impl Channel {
    fn of(self, texel: &[u8]) -> u8 {
        match self {
            // The weights of Rec. 709, in 256ths.
            Self::Luminance => {
                ((54 * u32::from(texel[0]) + 183 * u32::from(texel[1]) + 19 * u32::from(texel[2])) >> 8) as u8
            }
            _ => texel.get(self as usize).copied().unwrap_or(u8::MAX),
        }
    }
}

/// What an image does as a map of opacity.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Opacity {
    Solid,
    /// It cuts shapes out, as for leaves.
    Cutout,
    SeeThrough,
}

impl Opacity {
    pub fn of(image: &Image, channel: Channel, allowance: &Allowance) -> Result<Self, Cause> {
        let (mut solid, mut partial, mut least) = (0_u64, 0_u64, u8::MAX);
        image.source().decode_rows(allowance, &mut |band| {
            for opacity in band.texels().map(|texel| channel.of(texel)) {
                solid += u64::from(opacity >= 224);
                partial += u64::from((32..224).contains(&opacity));
                least = least.min(opacity);
            }
            Ok(())
        })?;
        Ok(match least {
            u8::MAX => Self::Solid,
            _ if partial <= solid / 2 => Self::Cutout,
            _ => Self::SeeThrough,
        })
    }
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
        let plane = |(id, channel)| (image(id), channel);
        let source = match recipe {
            Recipe::WithAlpha(color, alpha) => Recipe::WithAlpha(color.map(image), plane(alpha)),
            Recipe::RoughnessMetalness(rough, metal) => {
                Recipe::RoughnessMetalness(rough.map(plane), metal.map(plane))
            }
            Recipe::Normals(bumps) => Recipe::Normals(image(bumps)),
        };
        let name = source.parts().iter().flatten().map(|part| part.name()).collect::<Vec<_>>().join(" + ");
        let id = self.add(loader.admit_image(&name, source)?);
        self.derived.insert(recipe, id);
        Ok(id)
    }

    /// What the `channel` of `id` does as a map of opacity. A damaged image gives a warning and `None`.
    pub fn opacity(
        &mut self,
        id: ImageId,
        channel: Channel,
        loader: &mut Loader,
    ) -> Result<Option<Opacity>, Cause> {
        if let Some(&known) = self.opacities.get(&(id, channel)) {
            return Ok(known);
        }
        let (image, found) =
            (&self.images[id.0], Opacity::of(&self.images[id.0], channel, &loader.allowance));
        let found = loader.optional(&format!("texture \"{}\" cannot be decoded:", image.name()), found)?;
        Ok(*self.opacities.entry((id, channel)).or_insert(found))
    }

    fn add(&mut self, image: Image) -> ImageId {
        self.images.push(image);
        ImageId(self.images.len() - 1)
    }

    pub fn into_images(self) -> Vec<Image> {
        self.images
    }
}

/// The texel of `pixels` that lies at `x` and `y` in an image of `size`.
fn texel_at(pixels: Option<&Pixels>, size: UVec2, x: u32, y: u32) -> &[u8] {
    let Some(pixels) = pixels else { return &[255; 3] };
    let at = UVec2::new(x, y).as_u64vec2();
    let at = if pixels.size == size { at } else { at * pixels.size.as_u64vec2() / size.as_u64vec2() };
    let channels = 3 + usize::from(pixels.has_alpha);
    &pixels.bytes[(at.y * u64::from(pixels.size.x) + at.x) as usize * channels..][..channels]
}

/// Passes to `take` each row of an image of `size`.
fn paint<const N: usize>(
    size: UVec2,
    take: &mut TakeRows,
    texel: impl Fn(u32, u32) -> [u8; N],
) -> Result<(), DecodeError> {
    (0..size.y).try_for_each(|y| {
        let texels: Vec<_> = (0..size.x).map(|x| texel(x, y)).collect();
        take(&mut Pixels { size: size.with_y(1), has_alpha: N == 4, bytes: texels.into_flattened() })
    })
}

impl Recipe<Image> {
    fn parts(&self) -> [Option<&Image>; 2] {
        match self {
            Self::WithAlpha(color, (alpha, _)) => [color.as_ref(), Some(alpha)],
            Self::RoughnessMetalness(rough, metal) => {
                [rough, metal].map(|part| part.as_ref().map(|(image, _)| image))
            }
            Self::Normals(bumps) => [Some(bumps), None],
        }
    }
}

impl ImageSource for Recipe<Image> {
    fn size(&self) -> UVec2 {
        self.parts().iter().flatten().map(|part| part.source().size()).fold(UVec2::ONE, UVec2::max)
    }

    fn decode(&self) -> Result<Pixels, String> {
        Pixels::of_rows(self)
    }

    fn decode_rows(&self, allowance: &Allowance, take: &mut TakeRows) -> Result<(), DecodeError> {
        let [first, second] =
            self.parts().map(|part| part.map(|part| Pixels::of(part.source(), allowance)).transpose());
        let (parts, size) = ([first?, second?], self.size());
        let [first, second] = parts.each_ref().map(|part| part.as_ref().map(|(pixels, _)| pixels));
        let both = |x, y| (texel_at(first, size, x, y), texel_at(second, size, x, y));
        match self {
            Self::WithAlpha(_, (_, channel)) => paint(size, take, |x, y| {
                let (color, alpha) = both(x, y);
                [color[0], color[1], color[2], channel.of(alpha)]
            }),
            Self::Normals(_) if first.is_some_and(holds_normals) => {
                paint(size, take, |x, y| [0, 1, 2].map(|channel| both(x, y).0[channel]))
            }
            Self::Normals(_) => paint(size, take, |x, y| {
                // From black to white is taken to be as high as two texels are wide.
                let height = |x: u32, y: u32| f32::from(both(x % size.x, y % size.y).0[1]) / 255.0;
                let left_minus_right = height(x + size.x - 1, y) - height(x + 1, y);
                let below_minus_above = height(x, y + 1) - height(x, y + size.y - 1);
                let normal = vec3(left_minus_right, below_minus_above, 1.0).normalize();
                normal.to_array().map(|value| (value * 127.5 + 128.0) as u8)
            }),
            Self::RoughnessMetalness(rough, metal) => paint(size, take, |x, y| {
                let read = |part: &Option<(Image, Channel)>, texel| {
                    part.as_ref().map_or(u8::MAX, |(_, channel)| channel.of(texel))
                };
                [255, read(rough, both(x, y).0), read(metal, both(x, y).1)]
            }),
        }
    }
}

/// Normals mostly point outwards, which shows as blue.
fn holds_normals(pixels: &Pixels) -> bool {
    2 * pixels.texels().filter(|texel| texel[2] > texel[0].max(texel[1]).saturating_add(16)).count()
        > pixels.texels().len()
}
