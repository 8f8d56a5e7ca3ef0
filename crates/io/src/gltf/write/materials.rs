//! Materials, with their textures and images.

use std::collections::HashMap;

use rastrum_math::{Affine2, Vec2, Vec3, Vec4};
use rastrum_scene::{AlphaMode, ImageId, Map, Material, Sampler, Scene};
use serde_json::{Value, json};

use super::output::{Output, Usage, named};
use crate::gltf::texture::{FILTERS, WRAPS};
use crate::scene::Saver;

/// Adds all materials in the scene's order, and the images that they use.
pub(super) fn add<'a>(scene: &'a Scene, out: &mut Output<'a>, saver: &mut Saver) {
    let mut writer = Writer { scene, out, saver, images: HashMap::new(), textures: HashMap::new() };
    for material in &scene.materials {
        let json = writer.material(material);
        writer.out.push("materials", json);
    }
}

/// How many sets of coordinates a mesh in `material` must have.
pub(super) fn uv_sets(material: &Material) -> usize {
    let Material {
        base_color_map,
        metallic_roughness_map,
        normal_map,
        occlusion_map,
        emissive_map,
        transmission_map,
        ..
    } = material;
    let maps =
        [base_color_map, metallic_roughness_map, normal_map, occlusion_map, emissive_map, transmission_map];
    maps.into_iter().flatten().map(|map| 1 + usize::from(map.second_uvs)).max().unwrap_or(0)
}

/// The nearest number from 0 to 1.
pub(super) fn share(number: f32) -> f32 {
    if number > 0.0 { number.min(1.0) } else { 0.0 }
}

struct Writer<'a, 'b, 'c> {
    scene: &'a Scene,
    out: &'b mut Output<'a>,
    saver: &'b mut Saver<'c>,
    images: HashMap<ImageId, Option<usize>>,
    textures: HashMap<(ImageId, Sampler), usize>,
}

impl Writer<'_, '_, '_> {
    fn material(&mut self, material: &Material) -> Value {
        let mut json = named(&material.name);
        let mut pbr = json!({ "metallicFactor": share(material.metallic), "roughnessFactor": share(material.roughness) });
        if material.base_color != Vec4::ONE {
            pbr["baseColorFactor"] = material.base_color.map(share).to_array().into();
        }
        self.map(&mut pbr, "baseColorTexture", material.base_color_map);
        self.map(&mut pbr, "metallicRoughnessTexture", material.metallic_roughness_map);
        json["pbrMetallicRoughness"] = pbr;
        if self.map(&mut json, "normalTexture", material.normal_map) && material.normal_scale.is_finite() {
            json["normalTexture"]["scale"] = material.normal_scale.into();
        }
        if self.map(&mut json, "occlusionTexture", material.occlusion_map) {
            json["occlusionTexture"]["strength"] = share(material.occlusion_strength).into();
        }
        self.map(&mut json, "emissiveTexture", material.emissive_map);
        if material.emissive != Vec3::ZERO && material.emissive.is_finite() {
            let strength = material.emissive.max_element().max(1.0);
            json["emissiveFactor"] = (material.emissive / strength).map(share).to_array().into();
            if strength > 1.0 {
                self.out.extend(
                    &mut json,
                    "KHR_materials_emissive_strength",
                    json!({ "emissiveStrength": strength }),
                );
            }
        }
        match material.alpha_mode {
            AlphaMode::Opaque => {}
            AlphaMode::Blend => json["alphaMode"] = "BLEND".into(),
            AlphaMode::Mask(cutoff) => {
                (json["alphaMode"], json["alphaCutoff"]) = ("MASK".into(), cutoff.max(0.0).into())
            }
        }
        if material.double_sided {
            json["doubleSided"] = true.into();
        }
        if material.unlit {
            self.out.extend(&mut json, "KHR_materials_unlit", json!({}));
        } else if material.transmission > 0.0 {
            let mut glass = json!({ "transmissionFactor": share(material.transmission) });
            self.map(&mut glass, "transmissionTexture", material.transmission_map);
            self.out.extend(&mut json, "KHR_materials_transmission", glass);
        }
        json
    }

    /// Gives `owner` the map under `key`, and says whether there is one.
    fn map(&mut self, owner: &mut Value, key: &str, map: Option<Map>) -> bool {
        let Some((map, texture)) = map.and_then(|map| Some((map, self.texture(&map)?))) else { return false };
        let mut info = json!({ "index": texture });
        if map.second_uvs {
            info["texCoord"] = 1.into();
        }
        let image = &self.scene.images[map.image.0];
        let unit = if map.sampler.in_texels { image.source().size().as_vec2().recip() } else { Vec2::ONE };
        let transform = Affine2::from_scale(unit) * map.transform;
        if transform != Affine2::IDENTITY && transform.is_finite() {
            let (u, v) = (transform.matrix2.x_axis, transform.matrix2.y_axis);
            let along = u.try_normalize().unwrap_or(-v.normalize_or(Vec2::Y).perp());
            if along.dot(v).abs() > 1e-4 * v.length() {
                self.saver.warn(format_args!("glTF cannot hold the shear of texture \"{}\"", image.name()));
            }
            let (offset, scale) = (transform.translation.to_array(), [along.dot(u), along.perp_dot(v)]);
            let parts = json!({ "offset": offset, "rotation": -along.to_angle(), "scale": scale });
            self.out.extend(&mut info, "KHR_texture_transform", parts);
        }
        owner[key] = info;
        true
    }

    fn texture(&mut self, map: &Map) -> Option<usize> {
        fn code<T: PartialEq>(table: &[(usize, T)], meaning: T) -> Option<usize> {
            table.iter().find(|(_, known)| *known == meaning).map(|&(code, _)| code)
        }
        let source = self.image(map.image)?;
        Some(*self.textures.entry((map.image, map.sampler)).or_insert_with(|| {
            let sampler = json!({
                "magFilter": code(&FILTERS, (map.sampler.mag_filter, None)),
                "minFilter": code(&FILTERS, (map.sampler.min_filter, map.sampler.mipmap_filter)),
                "wrapS": code(&WRAPS, map.sampler.address_mode_u),
                "wrapT": code(&WRAPS, map.sampler.address_mode_v),
            });
            let sampler = self.out.push("samplers", sampler);
            self.out.push("textures", json!({ "source": source, "sampler": sampler }))
        }))
    }

    fn image(&mut self, id: ImageId) -> Option<usize> {
        *self.images.entry(id).or_insert_with(|| {
            let image = self.scene.images.get(id.0)?;
            let (file, extension) = self.saver.picture_file(image)?;
            // An image's name may be a path on its maker's machine.
            let mut json = named(image.name().rsplit(['/', '\\']).next().unwrap_or_default());
            json["mimeType"] = if extension == "png" { "image/png" } else { "image/jpeg" }.into();
            json["bufferView"] = self.out.view(file, Usage::Other).into();
            Some(self.out.push("images", json))
        })
    }
}
