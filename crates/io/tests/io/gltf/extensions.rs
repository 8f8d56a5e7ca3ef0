//! The extensions for materials, their variants, visibility and animation pointers, in and out.

use rastrum_math::{Vec2, Vec3, vec2, vec3, vec4};
use rastrum_scene::{MapKind, Material, Scene};
use serde_json::json;

use super::materials::painted;
use super::model::Model;
use super::written::saved;

/// The scene as loaded, and after a round trip.
fn both_ways(model: &Model) -> [Scene; 2] {
    let written = saved(&model.scene(), "a.gltf");
    assert_eq!(written.warnings, [""; 0]);
    [model.scene(), written.scene]
}

pub fn layered() -> Model {
    let map = json!({ "index": 0 });
    let extensions = json!({
        "KHR_materials_ior": { "ior": 1.25 },
        "KHR_materials_specular": {
            "specularFactor": 0.5, "specularTexture": map, "specularColorFactor": [2, 1, 0], "specularColorTexture": map,
        },
        "KHR_materials_transmission": { "transmissionFactor": 1, "transmissionTexture": map },
        "KHR_materials_volume": {
            "thicknessFactor": 3, "thicknessTexture": map, "attenuationDistance": 4, "attenuationColor": [0, 0.5, 1],
        },
        "KHR_materials_dispersion": { "dispersion": 5 },
        "KHR_materials_diffuse_transmission": {
            "diffuseTransmissionFactor": 0.125, "diffuseTransmissionTexture": map,
            "diffuseTransmissionColorFactor": [1, 0, 1], "diffuseTransmissionColorTexture": map,
        },
        "KHR_materials_clearcoat": {
            "clearcoatFactor": 0.75, "clearcoatTexture": map, "clearcoatRoughnessFactor": 0.375,
            "clearcoatRoughnessTexture": map, "clearcoatNormalTexture": { "index": 0, "scale": 6 },
        },
        "KHR_materials_sheen": {
            "sheenColorFactor": [0, 0, 1], "sheenColorTexture": map, "sheenRoughnessFactor": 0.625, "sheenRoughnessTexture": map,
        },
        "KHR_materials_iridescence": {
            "iridescenceFactor": 0.875, "iridescenceTexture": map, "iridescenceIor": 2, "iridescenceThicknessMinimum": 7,
            "iridescenceThicknessMaximum": 8, "iridescenceThicknessTexture": map,
        },
        "KHR_materials_anisotropy": { "anisotropyStrength": 0.25, "anisotropyRotation": 9, "anisotropyTexture": map },
    });
    let names: Vec<String> = extensions.as_object().unwrap().keys().cloned().collect();
    let mut model = painted(json!({ "extensions": extensions }));
    (model.json["extensionsUsed"], model.json["extensionsRequired"]) = (json!(names), json!(names));
    model.attribute("NORMAL", "VEC3", &[0_f32, 0., 1.].repeat(3));
    model.attribute("TEXCOORD_0", "VEC2", &[0.25_f32; 6]);
    model
}

#[test]
fn every_layer_is_read_and_written() {
    let expected = Material {
        metallic: 1.0,
        ior: 1.25,
        specular: 0.5,
        specular_color: vec3(2.0, 1.0, 0.0),
        transmission: 1.0,
        thickness: 3.0,
        attenuation_distance: 4.0,
        attenuation_color: vec3(0.0, 0.5, 1.0),
        dispersion: 5.0,
        diffuse_transmission: 0.125,
        diffuse_transmission_color: vec3(1.0, 0.0, 1.0),
        clearcoat: 0.75,
        clearcoat_roughness: 0.375,
        clearcoat_normal_scale: 6.0,
        sheen_color: Vec3::Z,
        sheen_roughness: 0.625,
        iridescence: 0.875,
        iridescence_ior: 2.0,
        iridescence_thickness_min: 7.0,
        iridescence_thickness_max: 8.0,
        anisotropy: 0.25,
        anisotropy_rotation: 9.0,
        ..Material::default()
    };
    for mut scene in both_ways(&layered()) {
        let mut found = scene.materials.remove(0);
        let kinds = MapKind::ALL.iter().copied().filter(|&kind| found.map_mut(kind).take().is_some());
        assert_eq!(kinds.collect::<Vec<_>>(), MapKind::ALL[MapKind::Specular as usize..]);
        assert_eq!(found, expected);
    }
}

pub fn varied() -> Model {
    let mut model = painted(json!({ "name": "plain" }));
    let [red, blue] = ["red", "blue"].map(|name| model.push("materials", json!({ "name": name })));
    let variants = json!([{ "name": "Dawn" }, { "name": "Noon" }, { "name": "Dusk" }, { "name": "Night" }]);
    model.json["extensions"]["KHR_materials_variants"]["variants"] = variants;
    model.primitive()["extensions"]["KHR_materials_variants"]["mappings"] =
        json!([{ "material": red, "variants": [0, 2] }, { "material": blue, "variants": [3] }]);
    model
}

#[test]
fn variants_swap_materials() {
    for mut scene in both_ways(&varied()) {
        let names: Vec<_> = scene.variants.iter().map(|variant| variant.name.as_str()).collect();
        assert_eq!(names, ["Dawn", "Noon", "Dusk", "Night"]);
        let shown = [Some(0), Some(1), Some(2), Some(3), None].map(|variant| {
            scene.select_variant(variant);
            scene.materials[scene.objects[0].parts[0].material.0].name.clone()
        });
        assert_eq!(shown, ["red", "plain", "red", "blue", "plain"]);
    }
}

/// A hidden node with a lamp below it, and a clip of two seconds that shows it, and changes its material and light.
pub fn driven() -> Model {
    let mut model = painted(json!({ "emissiveTexture": { "index": 0 } }));
    model.attribute("TEXCOORD_0", "VEC2", &[0.25_f32; 6]);
    model.json["extensionsUsed"] = json!(["KHR_animation_pointer"]);
    model.json["extensions"]["KHR_lights_punctual"]["lights"] = json!([{ "type": "point" }]);
    let lamp = model.push("nodes", json!({ "extensions": { "KHR_lights_punctual": { "light": 0 } } }));
    model.json["nodes"][0]["children"] = json!([lamp]);
    model.json["nodes"][0]["extensions"]["KHR_node_visibility"]["visible"] = false.into();
    let input = model.accessor("SCALAR", &[0.0_f32, 2.0]);
    let outputs = [
        (
            "/materials/0/pbrMetallicRoughness/baseColorFactor",
            "LINEAR",
            model.accessor("VEC4", &[0.0_f32, 0.0, 0.0, 1.0, 1.0, 0.5, 0.0, 1.0]),
        ),
        (
            "/materials/0/emissiveTexture/extensions/KHR_texture_transform/offset",
            "LINEAR",
            model.accessor("VEC2", &[0.0_f32, 0.0, 2.0, 4.0]),
        ),
        (
            "/extensions/KHR_lights_punctual/lights/0/intensity",
            "LINEAR",
            model.accessor("SCALAR", &[2.0_f32, 4.0]),
        ),
        ("/nodes/0/extensions/KHR_node_visibility/visible", "STEP", model.accessor("SCALAR", &[1_u8, 0])),
    ];
    let samplers = outputs.map(|(_, interpolation, output)| json!({ "input": input, "output": output, "interpolation": interpolation }));
    let channels = outputs.iter().enumerate().map(|(sampler, (pointer, ..))| {
        json!({ "sampler": sampler, "target": { "path": "pointer", "extensions": { "KHR_animation_pointer": { "pointer": pointer } } } })
    });
    model.push("animations", json!({ "samplers": samplers, "channels": channels.collect::<Vec<_>>() }));
    model
}

#[test]
fn pointers_drive_materials_lights_and_visibility() {
    let state = |scene: &Scene| {
        let (material, light) = (&scene.materials[0], &scene.lights[0]);
        let offset = material.emissive_map.unwrap().transform.translation;
        (material.base_color, offset, light.intensity, [scene.objects[0].hidden, light.hidden])
    };
    for mut scene in both_ways(&driven()) {
        let at_rest = (vec4(1.0, 1.0, 1.0, 1.0), Vec2::ZERO, 1.0, [true; 2]);
        assert_eq!(state(&scene), at_rest);
        scene.pose(1.0);
        assert_eq!(state(&scene), (vec4(0.5, 0.25, 0.0, 1.0), vec2(1.0, 2.0), 3.0, [false; 2]));
        scene.rest();
        assert_eq!(state(&scene), at_rest);
    }
}
