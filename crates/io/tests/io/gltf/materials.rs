//! Materials and textures.

use rastrum_io::PictureFormat;
use rastrum_math::{Vec2, vec2, vec3, vec4};
use rastrum_scene::{AddressMode, AlphaMode, FilterMode, Map, Material, Sampler, Scene};
use serde_json::{Value, json};

use super::model::{Model, picture};

const RED: [u8; 4] = [255, 0, 0, 255];

/// A triangle in `material`, with a red texture 0.
pub fn painted(material: Value) -> Model {
    let mut model = Model::triangle();
    model.texture(&picture(PictureFormat::Png, &[RED]));
    model.primitive()["material"] = model.push("materials", material).into();
    model
}

fn first_texel(scene: &Scene, map: Option<Map>) -> Vec<u8> {
    scene.images[map.unwrap().image.0].source().decode().unwrap().bytes[..3].to_vec()
}

pub fn with_everything() -> Model {
    let transform = json!({ "offset": [0, 1], "rotation": std::f64::consts::FRAC_PI_2, "scale": [0.5, 0.25], "texCoord": 1 });
    let mut model = painted(json!({
        "name": "all",
        "pbrMetallicRoughness": {
            "baseColorFactor": [0.5, 0.25, 1, 0.75],
            "baseColorTexture": { "index": 0, "extensions": { "KHR_texture_transform": transform } },
            "metallicFactor": 0.5,
            "roughnessFactor": 0.25,
            "metallicRoughnessTexture": { "index": 0 },
        },
        "normalTexture": { "index": 0, "scale": 2 },
        "occlusionTexture": { "index": 0, "strength": 0.5, "texCoord": 1 },
        "emissiveTexture": { "index": 0 },
        "emissiveFactor": [1, 0.5, 0],
        "alphaMode": "MASK",
        "doubleSided": true,
        "extensions": {
            "KHR_materials_emissive_strength": { "emissiveStrength": 4 },
            "KHR_materials_transmission": { "transmissionFactor": 0.5, "transmissionTexture": { "index": 0 } },
        },
    }));
    let sampler = json!({ "magFilter": 9728, "minFilter": 9985, "wrapS": 33071, "wrapT": 33648 });
    model.json["textures"][0]["sampler"] = model.push("samplers", sampler).into();
    model.attribute("TEXCOORD_0", "VEC2", &[0.25_f32; 6]);
    model.attribute("TEXCOORD_1", "VEC2", &[0.5_f32; 6]);
    model
}

#[test]
fn the_default_material_is_rough_white_metal() {
    let expected = [Material { metallic: 1.0, roughness: 1.0, ..Material::default() }];
    assert_eq!(Model::triangle().scene().materials, expected);
    assert_eq!(painted(json!({})).scene().materials, expected);
}

#[test]
fn every_field_is_read() {
    let scene = with_everything().scene();
    let [found] = &scene.materials[..] else { panic!("not one material") };
    assert_eq!(scene.images.len(), 1);
    assert_eq!((found.base_color, found.metallic, found.roughness), (vec4(0.5, 0.25, 1.0, 0.75), 0.5, 0.25));
    assert_eq!((found.normal_scale, found.occlusion_strength, found.transmission), (2.0, 0.5, 0.5));
    assert_eq!(
        (found.emissive, found.alpha_mode, found.double_sided),
        (vec3(4.0, 2.0, 0.0), AlphaMode::Mask(0.5), true)
    );
    let maps = [
        found.base_color_map,
        found.metallic_roughness_map,
        found.normal_map,
        found.occlusion_map,
        found.emissive_map,
        found.transmission_map,
    ];
    assert_eq!(maps.map(|map| map.unwrap().second_uvs), [true, false, false, true, false, false]);
    let sampler = Sampler {
        address_mode_u: AddressMode::ClampToEdge,
        address_mode_v: AddressMode::MirrorRepeat,
        mag_filter: FilterMode::Nearest,
        mipmap_filter: Some(FilterMode::Nearest),
        ..Sampler::TRILINEAR
    };
    assert_eq!(found.normal_map.unwrap().sampler, sampler);
    assert!(painted(json!({ "extensions": { "KHR_materials_unlit": {} } })).scene().materials[0].unlit);
}

#[test]
fn a_quarter_turn_of_a_texture_sends_u_up() {
    let transform = with_everything().scene().materials[0].base_color_map.unwrap().transform;
    assert!(transform.transform_point2(Vec2::X).abs_diff_eq(vec2(0.0, 0.5), 1e-6));
    assert!(transform.transform_point2(Vec2::Y).abs_diff_eq(vec2(0.25, 1.0), 1e-6));
}

#[test]
fn a_later_set_of_coordinates_becomes_the_second() {
    let mut model = painted(json!({ "normalTexture": { "index": 0, "texCoord": 3 } }));
    model.attribute("TEXCOORD_3", "VEC2", &[0.5_f32; 6]);
    assert!(model.scene().materials[0].normal_map.unwrap().second_uvs);
    assert_eq!(model.mesh().second_uvs, [Vec2::splat(0.5); 3]);
}

#[test]
fn webp_is_preferred_and_its_fallback_serves_if_it_fails() {
    let mut model = painted(json!({ "normalTexture": { "index": 0 } }));
    let green = model.texture(&picture(PictureFormat::WebP, &[[0, 255, 0, 255]]));
    model.json["textures"][0]["extensions"]["EXT_texture_webp"]["source"] = green.into();
    let shown = |model: &Model| {
        let scene = model.loaded().scene;
        first_texel(&scene, scene.materials[0].normal_map)
    };
    assert_eq!(shown(&model), [0, 255, 0]);
    model.json["images"][green] = json!({ "uri": "gone.webp" });
    assert_eq!(shown(&model), RED[..3]);
}

#[test]
fn a_missing_texture_is_named_and_makes_nothing_glow() {
    let mut model = painted(json!({ "emissiveTexture": { "index": 0 }, "emissiveFactor": [1, 1, 1] }));
    model.json["images"][0] = json!({ "uri": "gone.png" });
    assert!(model.warnings()[0].contains("gone.png"));
    assert_eq!(model.loaded().scene.materials[0].emissive.max_element(), 0.0);
}

pub fn specular(extension: Value) -> Model {
    painted(json!({ "extensions": { "KHR_materials_pbrSpecularGlossiness": extension } }))
}

#[test]
fn specular_glossiness_keeps_both_colours() {
    let factors = json!({ "diffuseFactor": [0.5, 0.25, 0, 1], "specularFactor": [1, 0.75, 0.25], "glossinessFactor": 0.75 });
    let found = specular(factors).scene().materials.remove(0);
    assert_eq!((found.base_color, found.specular_color), (vec4(0.5, 0.25, 0.0, 1.0), vec3(1.0, 0.75, 0.25)));
    assert_eq!((found.metallic, found.ior, found.roughness), (0.0, 0.0, 0.25));
}

#[test]
fn a_specular_glossiness_map_gives_colour_and_roughness() {
    let scene =
        specular(json!({ "glossinessFactor": 0.2, "specularGlossinessTexture": { "index": 0 } })).scene();
    let found = &scene.materials[0];
    assert_eq!(first_texel(&scene, found.specular_color_map), RED[..3]);
    assert_eq!((found.roughness, first_texel(&scene, found.metallic_roughness_map)[1]), (1.0, 204));
}
