//! Materials, with their textures and images.

use std::collections::HashMap;

use rastrum_math::{Affine2, Vec2, Vec3, Vec4};
use rastrum_scene::{AlphaMode, ImageId, Map, Material, Sampler, Scene};

use super::output::{Output, Usage};
use crate::formats::gltf::schema::{self, Slot, TextureInfo, TextureTransform, Whole, push};
use crate::formats::gltf::texture::{FILTERS, WRAPS};
use crate::geometry::color::unit;
use crate::saver::Saver;

/// Adds all materials in the scene's order, and the images that they use.
pub(super) fn add<'a>(scene: &'a Scene, out: &mut Output<'a>, saver: &mut Saver) {
    let mut writer = Writer { scene, out, saver, images: HashMap::new(), textures: HashMap::new() };
    writer.out.json.materials = scene.materials.iter().map(|material| writer.material(material)).collect();
}

/// How many sets of coordinates a mesh in `material` must have.
pub(super) fn uv_sets(material: &Material) -> usize {
    material.maps().map(|(_, map)| 1 + usize::from(map.second_uvs)).max().unwrap_or(0)
}

struct Writer<'a, 'b, 'c> {
    scene: &'a Scene,
    out: &'b mut Output<'a>,
    saver: &'b mut Saver<'c>,
    images: HashMap<ImageId, Option<Whole>>,
    textures: HashMap<(ImageId, Sampler), Whole>,
}

impl Writer<'_, '_, '_> {
    fn material(&mut self, material: &Material) -> schema::Material {
        let (alpha_mode, alpha_cutoff) = match material.alpha_mode {
            AlphaMode::Opaque => (schema::AlphaMode::Opaque, None),
            AlphaMode::Blend => (schema::AlphaMode::Blend, None),
            AlphaMode::Mask(cutoff) => (schema::AlphaMode::Mask, Some(cutoff.max(0.0))),
        };
        let emissive = if material.emissive.is_finite() { material.emissive } else { Vec3::ZERO };
        let strength = emissive.max_element().max(1.0);
        let mut json = schema::Material {
            name: material.name.clone(),
            pbr_metallic_roughness: schema::MetallicRoughness {
                base_color_factor: (material.base_color != Vec4::ONE)
                    .then(|| material.base_color.map(unit).into()),
                base_color_texture: self.map(material.base_color_map),
                metallic_factor: Some(unit(material.metallic)),
                roughness_factor: Some(unit(material.roughness)),
                metallic_roughness_texture: self.map(material.metallic_roughness_map),
            },
            normal_texture: self.map(material.normal_map),
            occlusion_texture: self.map(material.occlusion_map),
            emissive_texture: self.map(material.emissive_map),
            emissive_factor: (emissive / strength).map(unit).into(),
            alpha_mode,
            alpha_cutoff,
            double_sided: material.double_sided,
            extensions: Default::default(),
        };
        if let Some(info) = &mut json.normal_texture {
            info.scale = Some(material.normal_scale).filter(|scale| scale.is_finite());
        }
        if let Some(info) = &mut json.occlusion_texture {
            info.strength = Some(unit(material.occlusion_strength));
        }
        if strength > 1.0 {
            json.extensions.emission.emissive_strength = Some(strength);
            self.out.extensions.insert("KHR_materials_emissive_strength");
        }
        if material.unlit {
            json.extensions.unlit = Some(schema::Unlit {});
            self.out.extensions.insert("KHR_materials_unlit");
        } else if material.transmission > 0.0 {
            json.extensions.transmission = schema::Transmission {
                transmission_factor: unit(material.transmission),
                transmission_texture: self.map(material.transmission_map),
            };
            self.out.extensions.insert("KHR_materials_transmission");
        }
        json
    }

    fn map(&mut self, map: Option<Map>) -> Slot {
        let map = map?;
        let mut info = TextureInfo {
            index: self.texture(&map)?,
            tex_coord: Whole(map.second_uvs.into()),
            ..Default::default()
        };
        let image = &self.scene.images[map.image.0];
        let unit = if map.sampler.in_texels { image.source().size().as_vec2().recip() } else { Vec2::ONE };
        let transform = Affine2::from_scale(unit) * map.transform;
        if transform != Affine2::IDENTITY && transform.is_finite() {
            let (u, v) = (transform.matrix2.x_axis, transform.matrix2.y_axis);
            let along = u.try_normalize().unwrap_or(-v.normalize_or(Vec2::Y).perp());
            if along.dot(v).abs() > 1e-4 * v.length() {
                self.saver.warn(format_args!("glTF cannot hold the shear of texture \"{}\"", image.name()));
            }
            info.extensions.transform = TextureTransform {
                offset: transform.translation.into(),
                rotation: -along.to_angle(),
                scale: Some([along.dot(u), along.perp_dot(v)]),
                tex_coord: None,
            };
            self.out.extensions.insert("KHR_texture_transform");
        }
        Some(info.into())
    }

    fn texture(&mut self, map: &Map) -> Option<Whole> {
        fn code<T: PartialEq>(table: &[(usize, T)], meaning: T) -> Whole {
            Whole(table.iter().find(|(_, known)| *known == meaning).map_or(0, |&(code, _)| code))
        }
        let source = Some(self.image(map.image)?);
        Some(*self.textures.entry((map.image, map.sampler)).or_insert_with(|| {
            let sampler = schema::Sampler {
                mag_filter: code(&FILTERS, (map.sampler.mag_filter, None)),
                min_filter: code(&FILTERS, (map.sampler.min_filter, map.sampler.mipmap_filter)),
                wrap_s: code(&WRAPS, map.sampler.address_mode_u),
                wrap_t: code(&WRAPS, map.sampler.address_mode_v),
            };
            let sampler = Some(push(&mut self.out.json.samplers, sampler));
            push(&mut self.out.json.textures, schema::Texture { source, sampler, ..Default::default() })
        }))
    }

    fn image(&mut self, id: ImageId) -> Option<Whole> {
        *self.images.entry(id).or_insert_with(|| {
            let image = self.scene.images.get(id.0)?;
            let (file, extension) = self.saver.picture_file(image)?;
            let json = schema::Image {
                // An image's name may be a path on its maker's machine.
                name: image.name().rsplit(['/', '\\']).next().unwrap_or_default().into(),
                mime_type: if extension == "png" { "image/png" } else { "image/jpeg" },
                buffer_view: Some(self.out.view(file, Usage::Other)),
                uri: None,
            };
            Some(push(&mut self.out.json.images, json))
        })
    }
}
