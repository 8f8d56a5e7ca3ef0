//! Skins, morph targets and clips.

use rastrum_math::{Mat4, vec2, vec3, vec4};
use serde_json::json;

use super::model::{Model, assert_near, corners};

/// Adds a clip with keys at 0 and 2 seconds.
fn animate(model: &mut Model, node: usize, path: &str, interpolation: &str, kind: &str, values: &[f32]) {
    let (input, output) = (model.accessor("SCALAR", &[0.0_f32, 2.0]), model.accessor(kind, values));
    let clip = json!({
        "samplers": [{ "input": input, "output": output, "interpolation": interpolation }],
        "channels": [{ "sampler": 0, "target": { "node": node, "path": path } }],
    });
    model.push("animations", clip);
}

/// A triangle whose last corner follows a joint at (0, 1, 0), which rests one unit further up and turns.
pub fn skinned() -> Model {
    let mut model = Model::with_positions(&[0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 2.0, 0.0]);
    model.attribute("JOINTS_0", "VEC4", &[0_u8, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0]);
    model.attribute("WEIGHTS_0", "VEC4", [[1.0_f32, 0.0, 0.0, 0.0]; 3].as_flattened());
    let binds = [Mat4::IDENTITY, Mat4::from_translation(vec3(0.0, -1.0, 0.0))];
    let binds = model.accessor::<f32>("MAT4", bytemuck::cast_slice(&binds));
    model.push("skins", json!({ "joints": [2, 1], "inverseBindMatrices": binds }));
    model.json["nodes"] = json!([{ "mesh": 0, "skin": 0, "translation": [99, 0, 0] }, { "translation": [0, 2, 0] }, { "children": [1] }]);
    model.json["scenes"][0]["nodes"] = json!([0, 2]);
    animate(&mut model, 1, "rotation", "LINEAR", "VEC4", &[0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.6, 0.8]);
    model
}

/// Three nodes over a triangle whose first corner morphs along z: by default, by its own weight and by a clip.
pub fn morphed() -> Model {
    let mut model = Model::triangle();
    let offsets = model.accessor("VEC3", &[0.0_f32, 0.0, 4.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0]);
    model.primitive()["targets"] = json!([{ "POSITION": offsets }]);
    model.json["meshes"][0]["weights"] = json!([0.25]);
    model.json["nodes"] = json!([{ "mesh": 0 }, { "mesh": 0, "weights": [0.5] }, { "mesh": 0 }]);
    model.json["scenes"][0]["nodes"] = json!([0, 1, 2]);
    animate(&mut model, 2, "weights", "CUBICSPLINE", "SCALAR", &[9.0, 0.0, 1.0, 0.0, 1.0, 9.0]);
    model
}

/// A triangle whose texture coordinates and colours morph, from a weight of 0.25 at rest to one of 1.
pub fn recolored() -> Model {
    let mut model = Model::triangle();
    model.attribute("TEXCOORD_0", "VEC2", &[0.5_f32; 6]);
    model.attribute("COLOR_0", "VEC4", &[0.5_f32; 12]);
    let uvs = model.accessor("VEC2", [[1.0_f32, -2.0]; 3].as_flattened());
    let colors = model.accessor("VEC3", [[1.0_f32, -0.5, 0.0]; 3].as_flattened());
    model.primitive()["targets"] = json!([{ "TEXCOORD_0": uvs, "COLOR_0": colors }]);
    model.json["meshes"][0]["weights"] = json!([0.25]);
    animate(&mut model, 0, "weights", "LINEAR", "SCALAR", &[0.0, 1.0]);
    model
}

#[test]
fn texture_coordinates_and_colours_morph() {
    let mut scene = recolored().scene();
    let last = |scene: &rastrum_scene::Scene| scene.meshes().map(|mesh| (mesh.uvs[2], mesh.colors[2])).next();
    assert_eq!(last(&scene), Some((vec2(0.75, 0.0), vec4(0.75, 0.375, 0.5, 0.5))));
    scene.pose(2.0);
    assert_eq!(last(&scene), Some((vec2(1.5, -1.5), vec4(1.0, 0.0, 0.5, 0.5))));
}

#[test]
fn a_skin_is_applied_at_rest_and_ignores_its_node() {
    let mut scene = skinned().scene();
    assert_near(&corners(&scene), &[[0.0; 3], [1.0, 0.0, 0.0], [0.0, 3.0, 0.0]]);
    scene.pose(2.0);
    assert_near(&corners(&scene)[2..], &[[-0.96, 2.28, 0.0]]);
}

#[test]
fn each_node_weighs_its_own_morph() {
    let mut scene = morphed().scene();
    let depths = |scene: &_| corners(scene).iter().step_by(3).map(|corner| corner.z).collect::<Vec<_>>();
    assert_eq!(depths(&scene), [1.0, 2.0, 1.0]);
    scene.pose(1.0);
    assert_eq!(depths(&scene), [1.0, 2.0, 3.0]);
}

#[test]
fn nodes_at_the_default_weights_share_a_mesh() {
    let mut model = morphed();
    model.json["animations"] = json!([]);
    assert_eq!(model.scene().meshes().len(), 2);
}

#[test]
fn a_damaged_channel_is_named_and_the_model_stands() {
    let mut model = Model::triangle();
    animate(&mut model, 0, "translation", "STEP", "VEC3", &[1.0; 9]);
    assert_eq!(
        model.warnings(),
        ["a channel is left out of animation 0: its 2 keys need 6 numbers, but it has 9"]
    );
}
