//! Files that lie, loop or swell.

use serde_json::{Value, json};

use super::model::{Model, assert_refused};
use super::{animation, geometry, materials, nodes};

#[test]
fn a_broken_rule_is_named_with_its_place() {
    let faults: [(&str, Value, &str); 11] = [
        ("/accessors/0/count", json!(4_000_000_000_u32), "mesh 0: accessor 0: its 4000000000 elements need"),
        ("/accessors/0/count", json!(-1), "expected a whole number"),
        ("/accessors/0/type", json!("VEC2"), "accessor 0: it is a Vec2, where a Vec3 is needed"),
        ("/accessors/0/componentType", json!(5124), "no component type 5124"),
        ("/accessors/0/bufferView", json!(9), "buffer view 9 does not exist"),
        ("/accessors/0/sparse/count", json!(2), "its 2 elements need"),
        ("/accessors/0/count", json!(2), "replaces element 2, but has only 2"),
        ("/bufferViews/0/byteLength", json!(999), "buffer view 0: it takes 999 bytes"),
        ("/nodes/0/mesh", json!(1), "node 0: mesh 1 does not exist"),
        ("/scenes/0/nodes/0", json!(5), "scene 0: node 5 does not exist"),
        ("/asset/version", json!("3.0"), "version 3.0"),
    ];
    for (place, value, cause) in faults {
        let mut model = geometry::sparse();
        *model.json.pointer_mut(place).unwrap() = value;
        model.assert_refused(cause);
    }
}

#[test]
fn indices_and_attributes_must_fit_the_positions() {
    let mut model = Model::triangle();
    model.primitive()["indices"] = model.accessor("SCALAR", &[0_u16, 1, 3]).into();
    model.assert_refused("index 3 is out of range for 3 vertices");
    model.attribute("TEXCOORD_0", "VEC2", &[0.0_f32; 4]);
    model.assert_refused("3 positions, but 2 of another attribute");
}

#[test]
fn a_count_needs_bytes_behind_it() {
    let mut model = Model::triangle();
    model.json["accessors"][0] = json!({ "componentType": 5126, "type": "VEC3", "count": 50_000_000 });
    model.assert_refused("counts 50000000 elements, but has no buffer view");
}

#[test]
fn every_cut_of_a_glb_is_refused() {
    let file = Model::triangle().glb();
    (4..file.len()).for_each(|length| assert_refused(&file[..length], "cut off"));
}

#[test]
fn other_versions_and_other_json_are_named() {
    assert_refused(br#"{"nodes": {"a": {}}, "asset": {"version": "1.0"}}"#, "glTF version 1.0");
    assert_refused(br#"{"asset": {"version": "2.1", "minVersion": "2.1"}}"#, "glTF version 2.1");
    assert_refused(b"glTF\x01\0\0\0\x0c\0\0\0", "glTF version 1");
    assert_refused(br#"{"name": "a package"}"#, "no \"asset\"");
    assert_refused(&[b"{\"extras\":", &[b'['; 100_000][..]].concat(), "not valid glTF JSON");
}

#[test]
fn an_unknown_extension_is_named() {
    let mut model = Model::triangle();
    model.json["extensionsUsed"] = json!(["KHR_materials_unlit", "ACME_fur"]);
    assert_eq!(model.warnings(), ["the extension ACME_fur is ignored"]);
    model.json["extensionsRequired"] = model.json["extensionsUsed"].clone();
    model.assert_refused("not supported: ACME_fur");
}

#[test]
fn nodes_must_form_shallow_trees() {
    let with_nodes = |nodes: Vec<Value>| {
        let mut model = Model::triangle();
        model.json["nodes"] = nodes.into();
        model
    };
    let chain = |length: usize, copies| {
        let links = (1..length).map(|child| json!({ "children": vec![child; copies] }));
        with_nodes(links.chain([json!({ "mesh": 0 })]).collect())
    };
    with_nodes(vec![json!({ "children": [0] })]).assert_refused("cycle");
    with_nodes(vec![json!({ "children": [1] }), json!({ "children": [0] })]).assert_refused("cycle");
    chain(64, 2).assert_refused("node 1 is a child twice");
    chain(1025, 1).assert_refused("node depth limit");
    assert_eq!(chain(1024, 1).scene().objects.len(), 1);
}

#[test]
fn instances_count_with_their_primitives() {
    let mut model = nodes::instanced();
    model.json["meshes"][0]["primitives"] = vec![model.primitive().clone(); 11].into();
    for accessor in 1..4 {
        model.json["accessors"][accessor]["count"] = 100_000.into();
    }
    model.assert_refused("1100000 instances is past the instance count limit");
}

#[test]
fn instances_of_a_large_mesh_count_their_triangles_or_vertices() {
    let mut model = Model::with_positions(&vec![0.0; 300_000]);
    model.primitive()["indices"] = model.accessor("SCALAR", &[0_u8, 1, 2]).into();
    let places = model.push("accessors", json!({ "componentType": 5126, "type": "VEC3", "count": 10_001 }));
    model.json["nodes"][0]["extensions"]["EXT_mesh_gpu_instancing"]["attributes"]["TRANSLATION"] =
        places.into();
    model.assert_refused("1000100000 triangles, lines or points is past the primitive count limit");
    model.json["accessors"][places]["count"] = 10_000.into();
    assert_eq!(model.scene().objects.len(), 10_000);
    model.primitive()["indices"] = model.accessor("SCALAR", &vec![0_u8; 600_000]).into();
    model.assert_refused("2000000000 triangles");
}

#[test]
fn each_placed_light_counts() {
    let mut model = Model::triangle();
    model.json["extensions"]["KHR_lights_punctual"]["lights"] = json!([{ "type": "point" }]);
    model.json["nodes"] =
        vec![json!({ "extensions": { "KHR_lights_punctual": { "light": 0 } } }); 4097].into();
    model.json["scenes"] = json!([]);
    model.assert_refused("4097 lights is past the light count limit");
}

#[test]
fn a_sparse_list_cannot_be_longer_than_its_accessor() {
    let mut model = geometry::sparse();
    let (indices, values) = (model.view(&[0_u32; 4]), model.view(&[0.0_f32; 12]));
    let sparse = &mut model.json["accessors"][0]["sparse"];
    (sparse["count"], sparse["indices"]["bufferView"], sparse["values"]["bufferView"]) =
        (4.into(), indices.into(), values.into());
    model.assert_refused("replaces 4 elements, but has only 3");
}

#[test]
fn each_node_that_deforms_a_mesh_pays_for_its_copy() {
    let mut model = Model::with_positions(&vec![0.0; 300_000]);
    model.primitive()["targets"] = json!([{ "POSITION": 0 }]);
    model.json["nodes"] = vec![json!({ "mesh": 0, "weights": [1] }); 1000].into();
    model.json["scenes"] = json!([]);
    model.assert_refused("mesh size limit");
}

#[test]
fn data_used_many_times_counts_each_time() {
    let mut model = Model::with_positions(&vec![0.0; 300_000]);
    model.primitive()["targets"] = vec![json!({ "POSITION": 0 }); 2000].into();
    model.assert_refused("mesh size limit");

    let mut model = animation::morphed();
    model.json["animations"][0]["samplers"][0]["output"] =
        model.accessor("SCALAR", &vec![0.0_f32; 300_000]).into();
    let channel = model.json["animations"][0]["channels"][0].clone();
    model.json["animations"][0]["channels"] = vec![channel; 2000].into();
    model.assert_refused("mesh size limit");
}

#[test]
fn images_in_one_view_are_one_image() {
    let mut model = materials::with_everything();
    let twin = model.push("images", model.json["images"][0].clone());
    model.json["materials"][0]["normalTexture"]["index"] =
        model.push("textures", json!({ "source": twin })).into();
    assert_eq!(model.scene().images.len(), 1);
}

#[test]
fn a_flood_of_empty_objects_is_refused_unparsed() {
    assert_refused(
        format!("{{\"nodes\":[{}{{}}]}}", "{},".repeat(2_000_000)).as_bytes(),
        "JSON objects is past the limit",
    );
}
