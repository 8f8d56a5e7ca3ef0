//! Materials, with their textures and images.

use std::collections::HashMap;

use rastrum_math::{Affine2, Vec2};
use rastrum_scene::animation::{Owner, Property};
use rastrum_scene::{AlphaMode, Factor, ImageId, Map, Material, Sampler, Scene};
use serde_json::{Value, json};

use super::output::{Output, Usage};
use crate::formats::gltf::schema::{
    self, FACTORS, MAPS, TextureInfo, TextureTransform, Whole, default_material, push,
};
use crate::formats::gltf::texture::{FILTERS, WRAPS};
use crate::saver::Saver;

/// Adds all materials in the scene's order, and the images that they use.
pub(super) fn add<'a>(scene: &'a Scene, out: &mut Output<'a>, saver: &mut Saver) {
    let mut driven: HashMap<usize, Vec<Property>> = HashMap::new();
    for channel in scene
        .rig
        .clips
        .iter()
        .flat_map(|clip| &clip.channels)
        .filter(|channel| channel.property.owner() == Owner::Material)
    {
        driven.entry(channel.node).or_default().push(channel.property);
    }
    let (images, textures) = Default::default();
    let mut writer =
        Writer { scene, out, saver, images, textures, driven: Vec::new(), has_driven_maps: false };
    for (index, material) in scene.materials.iter().enumerate() {
        let properties = driven.remove(&index).unwrap_or_default();
        writer.driven = properties
            .iter()
            .filter_map(|property| if let Property::Factor(factor) = property { Some(*factor) } else { None })
            .collect();
        writer.has_driven_maps = writer.driven.len() < properties.len();
        let json = writer.material(material);
        writer.out.json.materials.push(json);
    }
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
    /// What clips drive in the material that is being written.
    driven: Vec<Factor>,
    has_driven_maps: bool,
}

impl Writer<'_, '_, '_> {
    fn material(&mut self, material: &Material) -> schema::Material {
        let (mut json, mut material, default) = (json!({}), material.clone(), default_material());
        if material.emissive.max_element() > 1.0 {
            material.emissive_strength *= material.emissive.max_element();
            material.emissive /= material.emissive.max_element();
        }
        if material.ior != 0.0 {
            material.ior = material.ior.max(1.0);
        }
        let alpha_mode = match material.alpha_mode {
            AlphaMode::Opaque => None,
            AlphaMode::Mask(_) => Some("MASK"),
            AlphaMode::Blend => Some("BLEND"),
        };
        let plain = [
            ("/name", (!material.name.is_empty()).then(|| json!(material.name))),
            ("/alphaMode", alpha_mode.map(Value::from)),
            ("/doubleSided", material.double_sided.then_some(true.into())),
            (schema::UNLIT, material.unlit.then(|| json!({}))),
        ];
        plain
            .into_iter()
            .filter_map(|(path, value)| Some((path, value?)))
            .for_each(|(path, value)| self.set(&mut json, path, value));

        // An unlit material may have no other extension.
        let is_allowed = |path: &str| !(material.unlit && path.starts_with("/extensions"));
        for (kind, path) in MAPS.into_iter().filter(|(_, path)| is_allowed(path)) {
            if let Some(info) = self.map(material.map(kind)) {
                self.set(&mut json, path, json!(info));
            }
        }
        for (factor, path, range) in FACTORS.into_iter().filter(|(_, path, _)| is_allowed(path)) {
            let numbers = material.factor(factor);
            let owner = path.rsplit_once('/').map_or("", |(owner, _)| owner);
            let lacks_map = owner.ends_with("Texture") && json.pointer(owner).is_none();
            // What a clip drives must be there for its pointer to name.
            let is_needed = numbers != default.factor(factor) || self.driven.contains(&factor);
            if is_needed
                && !lacks_map
                && !numbers.is_empty()
                && numbers.iter().all(|number| number.is_finite())
            {
                // By way of its digits, or 0.8 would become 0.800000011920929.
                let tidy = |number: &f32| {
                    json!(number.clamp(*range.start(), *range.end()).to_string().parse::<f64>().ok())
                };
                self.set(
                    &mut json,
                    path,
                    if let [number] = numbers { tidy(number) } else { numbers.iter().map(tidy).collect() },
                );
            }
        }
        json
    }

    /// Puts `value` at `path`, and lists the extension that it lies in as used.
    fn set(&mut self, json: &mut Value, path: &'static str, value: Value) {
        self.out.extensions.extend(path.strip_prefix("/extensions/").and_then(|rest| rest.split('/').next()));
        *path.split('/').skip(1).fold(json, |owner, key| &mut owner[key]) = value;
    }

    fn map(&mut self, map: Option<Map>) -> Option<TextureInfo> {
        let map = map?;
        let mut info = TextureInfo {
            index: self.texture(&map)?,
            tex_coord: Whole(map.second_uvs.into()),
            ..Default::default()
        };
        let image = &self.scene.images[map.image.0];
        let unit = if map.sampler.in_texels { image.source().size().as_vec2().recip() } else { Vec2::ONE };
        let transform = Affine2::from_scale(unit) * map.transform;
        if (transform != Affine2::IDENTITY || self.has_driven_maps) && transform.is_finite() {
            let (u, v) = (transform.matrix2.x_axis, transform.matrix2.y_axis);
            if u.dot(v).abs() > 1e-4 * u.length() * v.length() {
                self.saver.warn(format_args!("glTF cannot hold the shear of texture \"{}\"", image.name()));
            }
            let ([offset, scale], rotation) = Map { transform, ..map }.transform_parts();
            info.extensions.transform = TextureTransform {
                offset: offset.into(),
                rotation,
                scale: Some(scale.into()),
                tex_coord: None,
            };
            self.out.extensions.insert("KHR_texture_transform");
        }
        Some(info)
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
