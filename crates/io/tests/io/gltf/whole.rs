//! From glTF to glTF, nothing is lost without a word.

use std::fs;

use rastrum_io::{LoadOptions, convert};
use rastrum_math::dvec3;
use serde_json::{Value, json};

use super::model::{Model, corners};
use crate::support::{folder_with, lines};

/// It has two scenes, and notes on everything.
pub fn annotated() -> Model {
    let mut model = Model::triangle();
    for set in 0..3 {
        model.attribute(&format!("TEXCOORD_{set}"), "VEC2", &[set as f32; 6]);
        model.attribute(&format!("COLOR_{set}"), "VEC3", &[0.25 * set as f32; 9]);
    }
    let offsets = model.attribute("_PUSH", "VEC3", &[1_f32; 9]);
    model.primitive()["targets"] = json!([{"POSITION": offsets}]);
    model.json["meshes"][0]["name"] = "sail".into();
    model.json["meshes"][0]["extras"] = json!({"targetNames": ["billow"]});
    model.json["asset"]["copyright"] = "the author".into();
    model.json["cameras"] =
        json!([{"type": "orthographic", "orthographic": {"xmag": 3, "ymag": 1, "znear": 0, "zfar": 9}}]);
    model.json["nodes"] =
        json!([{"mesh": 0, "extras": {"mass": 2}}, {"children": [2]}, {"mesh": 0, "camera": 0}]);
    (model.json["scenes"], model.json["scene"]) =
        (json!([{"name": "one", "nodes": [0]}, {"name": "two", "nodes": [1]}]), 1.into());
    model
}

fn converted(model: &Model, name: &str) -> (Vec<u8>, String) {
    let folder = folder_with(&[("in.glb", &model.glb())]);
    let warnings =
        convert(folder.path().join("in.glb"), folder.path().join(name), &LoadOptions::default()).unwrap();
    (fs::read(folder.path().join(name)).unwrap(), lines(&warnings.reading) + &lines(&warnings.writing))
}

#[test]
fn scenes_names_extras_and_further_attributes_are_kept() {
    let model = annotated();
    let (file, warnings) = converted(&model, "out.gltf");
    let json: Value = serde_json::from_slice(&file).unwrap();
    assert_eq!(warnings, "");
    for place in
        ["/asset/copyright", "/scene", "/scenes", "/nodes/0/extras", "/meshes/0/name", "/meshes/0/extras"]
    {
        assert_eq!(json.pointer(place), model.json.pointer(place), "{place}");
    }
    let names = |json: &Value| {
        json["meshes"][0]["primitives"][0]["attributes"]
            .as_object()
            .unwrap()
            .keys()
            .cloned()
            .collect::<Vec<_>>()
    };
    assert_eq!(names(&json), names(&model.json));
    assert_eq!(json["cameras"][0]["orthographic"]["xmag"], 3.0);
}

#[test]
fn what_cannot_be_kept_is_named() {
    let mut model = annotated();
    assert!(converted(&model, "out.obj").1.contains("scenes other than the default one"));
    model.json["accessors"][0]["extras"] = json!({"unit": "m"});
    model.push("meshes", json!({"primitives": [{"attributes": {"POSITION": 0}}]}));
    let warnings = converted(&model, "out.glb").1;
    assert!(
        warnings.contains("extras in \"accessors\"") && warnings.contains("meshes that no node shows"),
        "{warnings}"
    );
}

#[test]
fn cesiums_offset_moves_the_model() {
    let mut model = Model::triangle();
    let plain = corners(&model.scene());
    (model.json["scenes"], model.json["extensionsRequired"]) =
        (json!([{"nodes": [0]}]), json!(["CESIUM_RTC"]));
    model.json["extensions"] = json!({"CESIUM_RTC": {"center": [4e6, 1e6, 5e6]}});
    assert_eq!(corners(&model.scene())[0], plain[0] + dvec3(4e6, 5e6, -1e6));
}
