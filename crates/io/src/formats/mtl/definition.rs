//! The statements of an MTL file, and the material that they make.

use std::path::Path;

use rastrum_math::{Affine2, Vec2, Vec3};
use rastrum_scene::{AddressMode, AlphaMode, ImageId, Map, Material, Sampler};

use super::SHARPEST;
use crate::Cause;
use crate::geometry::color::unit;
use crate::loading::Loader;
use crate::loading::plain_material;
use crate::loading::textures::{Channel, Opacity, Recipe, Textures};
use crate::text::{self, Words};

/// What follows a `newmtl`.
#[derive(Default)]
pub(super) struct Definition {
    /// Whether its file says that Blender wrote it.
    is_blenders: bool,
    ambient: Option<Vec3>,
    diffuse: Option<Vec3>,
    specular: Option<Vec3>,
    emissive: Option<Vec3>,
    exponent: Option<f32>,
    opacity: Option<f32>,
    transparency: Option<f32>,
    roughness: Option<f32>,
    metalness: Option<f32>,
    /// The `illum` model.
    model: Option<f32>,
    maps: Vec<(Slot, MapStatement)>,
}

#[derive(Clone, Copy, PartialEq)]
enum Slot {
    Color,
    Opacity,
    Emissive,
    Normals,
    Bumps,
    Roughness,
    Metalness,
    /// Blender's maps of roughness and metalness, where it does not use the statements for them.
    Exponent,
    Reflection,
}

struct MapStatement {
    file: String,
    offset: Vec2,
    scale: Vec2,
    bump_scale: f32,
    is_clamped: bool,
    channel: Option<Channel>,
    /// Whether it has a `-type`, as only a picture of the surroundings does.
    is_panorama: bool,
}

impl Definition {
    pub fn new(is_blenders: bool) -> Self {
        Self { is_blenders, ..Self::default() }
    }

    /// Takes in the statement that starts with `keyword`, in lower case. Gives `None` where it lacks a number.
    pub fn add(&mut self, keyword: &[u8], words: &mut Words) -> Option<()> {
        let mut map = |slot| {
            self.maps.retain(|(other, _)| *other != slot);
            self.maps.push((slot, MapStatement::parse(words)));
        };
        match keyword {
            b"map_kd" => map(Slot::Color),
            b"map_d" => map(Slot::Opacity),
            b"map_ke" => map(Slot::Emissive),
            b"norm" | b"map_kn" => map(Slot::Normals),
            b"bump" | b"map_bump" => map(Slot::Bumps),
            b"map_pr" => map(Slot::Roughness),
            b"map_pm" => map(Slot::Metalness),
            b"map_ns" => map(Slot::Exponent),
            b"refl" | b"map_refl" => map(Slot::Reflection),
            b"ka" => self.ambient = color(words),
            b"kd" => self.diffuse = Some(color(words)?),
            b"ks" => self.specular = Some(color(words)?),
            b"ke" => self.emissive = Some(color(words)?),
            b"ns" => self.exponent = Some(words.try_number()? as f32),
            b"d" => self.opacity = Some(words.try_number()? as f32),
            b"tr" => self.transparency = Some(words.try_number()? as f32),
            b"pr" => self.roughness = Some(words.try_number()? as f32),
            b"pm" => self.metalness = Some(words.try_number()? as f32),
            b"illum" => self.model = Some(words.try_number()? as f32),
            _ => {}
        }
        Some(())
    }

    /// The material, with the textures that the MTL file at `path` names.
    pub fn material(
        &self,
        path: &Path,
        textures: &mut Textures,
        loader: &mut Loader,
    ) -> Result<Material, Cause> {
        let mut material = self.factors();
        // Other exporters put the surroundings into the map of reflection.
        let is_like_blenders = self.is_blenders || self.mirror().is_some() || self.ambient == Some(Vec3::ONE);
        let mut map = |slots: &[Slot]| -> Result<Option<(Map, &MapStatement)>, Cause> {
            for &slot in slots.iter().filter(|&&slot| slot != Slot::Reflection || is_like_blenders) {
                let statement = self
                    .maps
                    .iter()
                    .find(|(other, map)| *other == slot && !map.file.is_empty() && !map.is_panorama);
                if let Some((_, statement)) = statement
                    && let Some(image) = textures.file(&statement.file, Some(path), loader)?
                {
                    return Ok(Some((statement.map(image), statement)));
                }
            }
            Ok(None)
        };
        let normals = map(&[Slot::Normals])?;
        let bumps = if normals.is_none() { map(&[Slot::Bumps])? } else { None };
        let (color, opacity, emissive) =
            (map(&[Slot::Color])?, map(&[Slot::Opacity])?, map(&[Slot::Emissive])?);
        let (roughness, metalness) =
            (map(&[Slot::Roughness, Slot::Exponent])?, map(&[Slot::Metalness, Slot::Reflection])?);

        material.base_color_map = color.map(|(map, _)| map);
        if let Some((map, statement)) = opacity {
            add_opacity(&mut material, map, statement.channel, textures, loader)?;
        }
        material.emissive_map = emissive.map(|(map, _)| map);
        if emissive.is_some() && material.emissive == Vec3::ZERO {
            material.emissive = Vec3::ONE;
        } else if emissive.is_none()
            && self.maps.iter().any(|(slot, map)| *slot == Slot::Emissive && !map.file.is_empty())
        {
            // Without the map that should mask it, the whole surface would glow.
            material.emissive = Vec3::ZERO;
        }
        if let Some((map, statement)) = normals.or(bumps) {
            let image = if normals.is_some() {
                map.image
            } else {
                textures.derive(Recipe::Normals(map.image), loader)?
            };
            (material.normal_map, material.normal_scale) = (Some(Map { image, ..map }), statement.bump_scale);
        }
        if let Some((map, _)) = roughness.or(metalness) {
            // Grey maps are the same in every channel, and a packed one has them here.
            let plane = |part: Option<(Map, &MapStatement)>, usual| {
                part.map(|(map, statement)| (map.image, statement.channel.unwrap_or(usual)))
            };
            let recipe =
                Recipe::RoughnessMetalness(plane(roughness, Channel::Green), plane(metalness, Channel::Blue));
            material.metallic_roughness_map = Some(Map { image: textures.derive(recipe, loader)?, ..map });
            material.roughness = roughness.map_or(material.roughness, |_| self.roughness.map_or(1.0, unit));
            material.metallic = metalness.map_or(material.metallic, |_| self.metalness.map_or(1.0, unit));
        }
        Ok(material)
    }

    /// Blender marks a metal with the models that reflect, and puts its metalness into `Ka`.
    fn mirror(&self) -> Option<f32> {
        let grey = self.ambient.filter(|rgb| rgb.min_element() == rgb.max_element());
        grey.filter(|_| matches!(self.model, Some(3.0 | 6.0))).map(|rgb| rgb.x)
    }

    fn factors(&self) -> Material {
        let plain = plain_material();
        // Exporters disagree on which end of `d` and `Tr` is clear, and nobody means a surface to be invisible.
        let opacity = self.opacity.or(self.transparency.map(|clear| 1.0 - clear)).map(unit);
        let opacity = opacity.filter(|&opacity| opacity > 0.0).unwrap_or(1.0);
        let is_matte = self.specular == Some(Vec3::ZERO) || self.model.is_some_and(|model| model < 2.0);
        let phong = self.exponent.map_or(plain.roughness, |exponent| 1.0 - unit(exponent / SHARPEST).sqrt());
        Material {
            base_color: self.diffuse.map_or(plain.base_color.truncate(), |rgb| rgb.map(unit)).extend(opacity),
            alpha_mode: if opacity < 1.0 { AlphaMode::Blend } else { AlphaMode::Opaque },
            emissive: self.emissive.filter(|rgb| rgb.is_finite()).unwrap_or_default().max(Vec3::ZERO),
            roughness: self.roughness.map_or(if is_matte { 1.0 } else { phong }, unit),
            metallic: self.metalness.or(self.mirror()).map_or(0.0, unit),
            ..plain
        }
    }
}

/// Opacity is in the `channel` that is named; or else in alpha, unless that is solid in an image of its own.
fn add_opacity(
    material: &mut Material,
    map: Map,
    channel: Option<Channel>,
    textures: &mut Textures,
    loader: &mut Loader,
) -> Result<(), Cause> {
    let color = material.base_color_map.map(|color| color.image);
    let channel = match channel {
        Some(named) => named,
        None if color != Some(map.image)
            && textures.opacity(map.image, Channel::Alpha, loader)? == Some(Opacity::Solid) =>
        {
            Channel::Luminance
        }
        None => Channel::Alpha,
    };
    material.alpha_mode = match textures.opacity(map.image, channel, loader)? {
        None | Some(Opacity::Solid) if material.alpha_mode == AlphaMode::Opaque => return Ok(()),
        None => return Ok(()),
        Some(Opacity::Cutout) if material.alpha_mode == AlphaMode::Opaque => AlphaMode::Mask(0.5),
        Some(_) => AlphaMode::Blend,
    };
    if (color, channel) != (Some(map.image), Channel::Alpha) {
        let image = textures.derive(Recipe::WithAlpha(color, (map.image, channel)), loader)?;
        material.base_color_map = Some(Map { image, ..material.base_color_map.unwrap_or(map) });
    }
    Ok(())
}

fn channel(letter: &[u8]) -> Option<Channel> {
    let letters = [b"r", b"g", b"b", b"m", b"l"];
    let channels = [Channel::Red, Channel::Green, Channel::Blue, Channel::Alpha, Channel::Luminance];
    letters.into_iter().zip(channels).find_map(|(known, channel)| (known == letter).then_some(channel))
}

/// Three numbers, or one for a grey.
fn color(words: &mut Words) -> Option<Vec3> {
    let red = words.try_number()? as f32;
    Some(if words.has_word() {
        Vec3::new(red, words.try_number()? as f32, words.try_number()? as f32)
    } else {
        Vec3::splat(red)
    })
}

impl MapStatement {
    /// Options may stand before or after the file's name, which may hold blanks.
    fn parse(words: &mut Words) -> Self {
        let line = words.rest_of_line();
        let mut words = Words::new(line, 0..line.len());
        let mut map = Self {
            file: String::new(),
            offset: Vec2::ZERO,
            scale: Vec2::ONE,
            bump_scale: 1.0,
            is_clamped: false,
            channel: None,
            is_panorama: false,
        };
        let mut file: Option<std::ops::Range<usize>> = None;
        while words.has_word() {
            let start = words.offset();
            match words.keyword(&mut [0; 24]) {
                b"-o" => map.offset = numbers(&mut words, 0.0),
                b"-s" => map.scale = numbers(&mut words, 1.0),
                b"-bm" => map.bump_scale = numbers(&mut words, 1.0).x,
                b"-t" | b"-mm" | b"-boost" | b"-texres" => _ = numbers(&mut words, 0.0),
                b"-clamp" => map.is_clamped = words.word().eq_ignore_ascii_case(b"on"),
                b"-imfchan" => map.channel = channel(words.keyword(&mut [0; 24])),
                b"-type" => map.is_panorama = !words.word().is_empty(),
                b"-blendu" | b"-blendv" | b"-cc" | b"-colorspace" => _ = words.word(),
                _ => file = Some(file.map_or(start, |file| file.start)..words.offset()),
            }
        }
        map.file = text::name(&line[file.unwrap_or_default()]).trim_matches('"').into();
        map
    }

    fn map(&self, image: ImageId) -> Map {
        let mode = if self.is_clamped { AddressMode::ClampToEdge } else { AddressMode::Repeat };
        // The options count v from the bottom, and meshes count it from the top.
        let offset = Vec2::new(self.offset.x, 1.0 - self.scale.y - self.offset.y);
        Map {
            sampler: Sampler::default().with_address_mode(mode),
            transform: Affine2::from_scale_angle_translation(self.scale, 0.0, offset),
            ..image.into()
        }
    }
}

/// The first two of up to three numbers, with `default` for those that are absent.
fn numbers(words: &mut Words, default: f32) -> Vec2 {
    let [u, v, _] =
        [(); 3].map(|()| words.try_number().map(|number| number as f32).filter(|number| number.is_finite()));
    Vec2::new(u.unwrap_or(default), v.unwrap_or(default))
}
