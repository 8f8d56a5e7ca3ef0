//! `KHR_materials_pbrSpecularGlossiness`, as `KHR_materials_ior` says to express it: a dielectric with an index of 0,
//! whose specular colour is then its whole reflectance.

use rastrum_math::{Allowance, UVec2};
use rastrum_scene::{DecodeError, Image, ImageSource, Map, Material, Pixels, TakeRows};
use serde_json::Value;

use super::Result;
use super::material::{Maps, read_numbers};

pub(super) fn convert(json: &Value, material: &mut Material, maps: &mut Maps) -> Result<()> {
    let mut glossiness = [1.0];
    read_numbers(json, "/diffuseFactor", material.base_color.as_mut())?;
    read_numbers(json, "/specularFactor", material.specular_color.as_mut())?;
    read_numbers(json, "/glossinessFactor", &mut glossiness)?;
    (material.metallic, material.ior, material.roughness) = (0.0, 0.0, 1.0 - glossiness[0]);
    material.base_color_map = maps.read(json, "/diffuseTexture")?;
    material.specular_color_map = maps.read(json, "/specularGlossinessTexture")?;
    if let Some(map) = material.specular_color_map {
        let image = maps.textures.images[map.image.0].clone();
        let name = format!("{} as roughness", image.name());
        let roughness =
            maps.textures.loader.admit_image(&name, Roughness { image, glossiness: glossiness[0] })?;
        (material.roughness, material.metallic_roughness_map) =
            (1.0, Some(Map { image: maps.textures.add(roughness), ..map }));
    } else if json.get("specularGlossinessTexture").is_some() {
        // Without the map that should dim it, the whole surface would be a mirror.
        material.specular_color *= 0.04;
    }
    Ok(())
}

/// A roughness map that is worked out, when it is first drawn, from the glossiness in an image's alpha.
#[derive(Debug)]
struct Roughness {
    image: Image,
    glossiness: f32,
}

impl ImageSource for Roughness {
    fn size(&self) -> UVec2 {
        self.image.source().size()
    }

    fn decode(&self) -> std::result::Result<Pixels, String> {
        Pixels::of_rows(self)
    }

    fn decode_rows(
        &self,
        allowance: &Allowance,
        take: &mut TakeRows,
    ) -> std::result::Result<(), DecodeError> {
        self.image.source().decode_rows(allowance, &mut |band| {
            for texel in band.bytes.chunks_exact_mut(3 + usize::from(band.has_alpha)) {
                let alpha = f32::from(texel.get(3).copied().unwrap_or(u8::MAX));
                texel.fill((255.5 - alpha * self.glossiness) as u8);
            }
            take(band)
        })
    }
}
