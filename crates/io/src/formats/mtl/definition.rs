//! The statements of an MTL file, and the material that they make.

use std::path::Path;

use rastrum_math::{Affine2, Vec2, Vec3};
use rastrum_scene::{AddressMode, AlphaMode, ImageId, Map, Material, Sampler};

use super::SHARPEST;
use crate::Cause;
use crate::geometry::color::unit;
use crate::loading::Loader;
use crate::loading::plain_material;
use crate::loading::textures::{Recipe, Textures};
use crate::text::{self, Words};

/// What follows a `newmtl`.
#[derive(Default)]
pub(super) struct Definition {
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
}

struct MapStatement {
    file: String,
    offset: Vec2,
    scale: Vec2,
    bump_scale: f32,
    is_clamped: bool,
}

impl Definition {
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
        let mut map = |slot: Slot| -> Result<Option<(Map, f32)>, Cause> {
            let statement = self.maps.iter().find(|(other, map)| *other == slot && !map.file.is_empty());
            let Some((_, statement)) = statement else { return Ok(None) };
            let image = textures.file(&statement.file, Some(path), loader)?;
            Ok(image.map(|image| (statement.map(image), statement.bump_scale)))
        };
        let (normals, bumps) = match map(Slot::Normals)? {
            None => (None, map(Slot::Bumps)?),
            normals => (normals, None),
        };
        let [color, opacity, emissive, roughness, metalness] =
            [Slot::Color, Slot::Opacity, Slot::Emissive, Slot::Roughness, Slot::Metalness]
                .map(|slot| map(slot).map(|found| found.map(|(map, _)| map)));
        let (color, opacity, emissive, roughness, metalness) =
            (color?, opacity?, emissive?, roughness?, metalness?);
        let image = |map: Option<Map>| map.map(|map| map.image);

        material.base_color_map = color;
        if let Some(opacity) = opacity {
            if image(color) != Some(opacity.image) {
                let image = textures.derive(Recipe::WithAlpha(image(color), opacity.image), loader)?;
                material.base_color_map = Some(Map { image, ..color.unwrap_or(opacity) });
            }
            let is_cutout = material.alpha_mode == AlphaMode::Opaque && textures.is_cutout(opacity.image);
            material.alpha_mode = if is_cutout { AlphaMode::Mask(0.5) } else { AlphaMode::Blend };
        }
        material.emissive_map = emissive;
        if emissive.is_some() && material.emissive == Vec3::ZERO {
            material.emissive = Vec3::ONE;
        }
        if let Some((map, scale)) = normals.or(bumps) {
            let image = if normals.is_some() {
                map.image
            } else {
                textures.derive(Recipe::Normals(map.image), loader)?
            };
            (material.normal_map, material.normal_scale) = (Some(Map { image, ..map }), scale);
        }
        if let Some(map) = roughness.or(metalness) {
            let image =
                textures.derive(Recipe::RoughnessMetalness(image(roughness), image(metalness)), loader)?;
            material.metallic_roughness_map = Some(Map { image, ..map });
            material.roughness = roughness.map_or(material.roughness, |_| self.roughness.map_or(1.0, unit));
            material.metallic = metalness.map_or(material.metallic, |_| self.metalness.map_or(1.0, unit));
        }
        Ok(material)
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
            metallic: self.metalness.map_or(0.0, unit),
            ..plain
        }
    }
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
                b"-blendu" | b"-blendv" | b"-cc" | b"-imfchan" | b"-type" | b"-colorspace" => {
                    _ = words.word()
                }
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
