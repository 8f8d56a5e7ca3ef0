//! The hierarchy, instances, cameras and lights.

use std::f32::consts::FRAC_PI_4;

use rastrum_math::{DMat3, DVec3, Projection, dvec3};
use rastrum_scene::LightKind;
use serde_json::json;

use super::model::{Model, assert_near, corners};

#[test]
fn children_move_with_parents_in_double_precision() {
    let mut model = Model::triangle();
    model.json["scenes"][0]["nodes"] = json!([1]);
    model.json["nodes"] = json!([
        { "name": "child", "mesh": 0, "translation": [0.25, 0, 0], "rotation": [0, 0, 1, 1], "scale": [2, 3, 1] },
        { "children": [0], "matrix": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 1e9, 0, 0, 1] },
    ]);
    let scene = model.scene();
    assert_eq!(scene.objects[0].name, "child");
    assert_near(&corners(&scene), &[[1e9 + 0.25, 0.0, 0.0], [1e9 + 0.25, 2.0, 0.0], [1e9 - 2.75, 0.0, 0.0]]);
    let nodes: Vec<_> = scene.rig.nodes.iter().map(|node| (node.name.as_str(), node.parent)).collect();
    assert_eq!(nodes, [("", None), ("child", Some(0))]);
    assert!(scene.rig.objects_of(1).eq([0]));
}

#[test]
fn the_default_scene_is_shown_and_meshes_are_shared() {
    let mut model = Model::triangle();
    let twin = model.json["meshes"][0].clone();
    model.push("meshes", twin);
    model.json["nodes"] = json!([{ "mesh": 0 }, { "mesh": 0 }, { "mesh": 1 }]);
    model.json["scenes"] = json!([{ "nodes": [0] }, { "nodes": [1, 2] }]);
    let counts = |model: &Model| (model.scene().objects.len(), model.scene().meshes().len());
    assert_eq!(counts(&model), (1, 1));
    model.json["scene"] = 1.into();
    assert_eq!(counts(&model), (2, 1));
    model.json["scenes"] = json!([]);
    assert_eq!(counts(&model), (3, 1));
    model.json["nodes"] = json!([]);
    assert_eq!(counts(&model), (2, 1));
}

pub fn instanced() -> Model {
    let mut model = Model::triangle();
    let attributes = json!({
        "TRANSLATION": model.accessor("VEC3", &[0.0_f32, 0.0, 0.0, 0.0, 0.0, 1.0]),
        "ROTATION": model.accessor("VEC4", &[0.0_f32, 0.0, 0.0, 1.0, 0.0, 0.0, 1.0, 0.0]),
        "SCALE": model.accessor("VEC3", &[1.0_f32, 1.0, 1.0, 3.0, 1.0, 1.0]),
    });
    model.json["nodes"][0]["scale"] = json!([2, 2, 2]);
    model.json["nodes"][0]["extensions"]["EXT_mesh_gpu_instancing"]["attributes"] = attributes;
    model
}

#[test]
fn instances_lie_within_their_node() {
    let scene = instanced().scene();
    assert_eq!((scene.objects.len(), scene.meshes().len()), (2, 1));
    assert_near(&corners(&scene)[3..], &[[0.0, 0.0, 2.0], [-6.0, 0.0, 2.0], [0.0, -2.0, 2.0]]);
}

pub fn lit_and_filmed() -> Model {
    let mut model = Model::triangle();
    model.json["cameras"] = json!([
        { "type": "perspective", "name": "wide", "perspective": { "yfov": 1.5, "znear": 0.1 } },
        { "type": "orthographic", "orthographic": { "xmag": 1, "ymag": 2, "znear": 0, "zfar": 9 } },
    ]);
    model.json["extensions"]["KHR_lights_punctual"]["lights"] =
        json!([{ "type": "spot", "intensity": 5, "spot": {} }]);
    model.json["scenes"][0]["nodes"] = json!([0, 1, 2]);
    model.push("nodes", json!({ "camera": 1, "translation": [0, 0, 4], "scale": [3, 5, 7] }));
    model.push("nodes", json!({ "camera": 0, "rotation": [0, 1, 0, 1], "extensions": { "KHR_lights_punctual": { "light": 0 } } }));
    model
}

#[test]
fn cameras_keep_the_order_of_the_file_and_lose_their_scale() {
    let cameras = lit_and_filmed().scene().cameras;
    assert_eq!(cameras[0].name, "wide");
    assert_eq!(
        cameras[0].camera.projection,
        Projection::Perspective { fov_y: 1.5, near: 0.1, far: f64::INFINITY }
    );
    assert_near(&[cameras[0].camera.forward()], &[DVec3::NEG_X]);
    assert_eq!(cameras[1].camera.projection, Projection::Orthographic { height: 4.0, near: 0.0, far: 9.0 });
    assert_eq!(
        (cameras[1].camera.pose.matrix3, cameras[1].camera.eye()),
        (DMat3::IDENTITY, dvec3(0.0, 0.0, 4.0))
    );
}

#[test]
fn lights_take_the_defaults_of_their_extension() {
    let [light] = lit_and_filmed().scene().lights[..] else { panic!("not one light") };
    assert_eq!(light.kind, LightKind::Spot { inner_angle: 0.0, outer_angle: FRAC_PI_4 });
    assert_eq!((light.intensity, light.range), (5.0, f32::INFINITY));
    assert_near(&[light.pose.matrix3.z_axis], &[DVec3::X]);
}
