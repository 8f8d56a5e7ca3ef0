//! Accessors, primitives and the two containers.

use rastrum_io::{Format, LoadOptions, load, load_bytes};
use rastrum_math::{Vec3, vec2, vec3, vec4};
use rastrum_mesh::Topology;
use serde_json::json;

use super::model::{Model, TRIANGLE, assert_near, corners, glb, indices};

#[test]
fn every_mode_becomes_a_list() {
    let lists: [(Topology, &[u32]); 7] = [
        (Topology::Points, &[0, 1, 2, 3, 4]),
        (Topology::Lines, &[0, 1, 2, 3]),
        (Topology::Lines, &[0, 1, 1, 2, 2, 3, 3, 4, 4, 0]),
        (Topology::Lines, &[0, 1, 1, 2, 2, 3, 3, 4]),
        (Topology::Triangles, &[0, 1, 2]),
        (Topology::Triangles, &[0, 1, 2, 1, 3, 2, 2, 3, 4]),
        (Topology::Triangles, &[1, 2, 0, 2, 3, 0, 3, 4, 0]),
    ];
    for (mode, (topology, list)) in lists.into_iter().enumerate() {
        let mut model = Model::with_positions(&[0.0; 15]);
        model.primitive()["mode"] = mode.into();
        assert_eq!((model.mesh().topology, &*indices(&model.mesh())), (topology, list));
        let backwards = [
            model.accessor("SCALAR", &[4_u8, 3, 2, 1, 0]),
            model.accessor("SCALAR", &[4_u16, 3, 2, 1, 0]),
            model.accessor("SCALAR", &[4_u32, 3, 2, 1, 0]),
        ];
        for accessor in backwards {
            model.primitive()["indices"] = accessor.into();
            assert!(indices(&model.mesh()).into_iter().eq(list.iter().map(|index| 4 - index)));
        }
    }
}

#[test]
fn absent_normals_and_tangents_stay_absent() {
    let mut model = Model::triangle();
    model.attribute("TANGENT", "VEC4", &[1.0_f32; 12]);
    assert!(model.mesh().normals.is_empty() && model.mesh().tangents.is_empty());
    model.attribute("NORMAL", "VEC3", &[0.0_f32; 9]);
    assert!(model.mesh().normals.is_empty());
}

#[test]
fn quantized_numbers_follow_the_specification() {
    let mut model = Model::empty();
    model.attribute("POSITION", "VEC3", &[-300_i16, 0, 7]);
    model.primitive()["mode"] = 0.into();
    model.attribute("COLOR_0", "VEC3", &[255_u8, 51, 0]);
    let normalized = [
        model.attribute("NORMAL", "VEC3", &[0_i8, 30, -40]),
        model.attribute("TEXCOORD_0", "VEC2", &[65535_u16, 13107]),
        model.attribute("TEXCOORD_1", "VEC2", &[-32768_i16, 32767]),
    ];
    for accessor in normalized {
        model.json["accessors"][accessor]["normalized"] = true.into();
    }
    let mesh = model.mesh();
    assert_eq!(mesh.positions, [vec3(-300.0, 0.0, 7.0)]);
    assert!(mesh.normals[0].abs_diff_eq(vec3(0.0, 0.6, -0.8), 1e-6));
    assert_eq!((mesh.uvs[0], mesh.second_uvs[0]), (vec2(1.0, 0.2), vec2(-1.0, 1.0)));
    assert_eq!(mesh.colors, [vec4(1.0, 0.2, 0.0, 1.0)]);
}

#[test]
fn an_interleaved_view_may_end_with_its_last_element() {
    let mut model = Model::with_positions(&[9.0, 1.0, 2.0, 3.0, 9.0, 4.0, 5.0, 6.0]);
    model.primitive()["mode"] = 1.into();
    model.json["bufferViews"][0]["byteStride"] = 16.into();
    model.json["accessors"][0]["byteOffset"] = 4.into();
    assert_eq!(model.mesh().positions, [vec3(1.0, 2.0, 3.0), vec3(4.0, 5.0, 6.0)]);
}

pub fn sparse() -> Model {
    let mut model = Model::triangle();
    let (places, values) = (model.view(&[2_u8]), model.view(&[5.0_f32, 6.0, 7.0]));
    model.json["accessors"][0]["sparse"] = json!({
        "count": 1,
        "indices": { "bufferView": places, "componentType": 5121 },
        "values": { "bufferView": values },
    });
    model
}

#[test]
fn sparse_entries_replace_the_view_or_zeros() {
    let mut model = sparse();
    assert_eq!(model.mesh().positions, [Vec3::ZERO, Vec3::X, vec3(5.0, 6.0, 7.0)]);
    model.json["accessors"][0].as_object_mut().unwrap().remove("bufferView");
    assert_eq!(model.mesh().positions, [Vec3::ZERO, Vec3::ZERO, vec3(5.0, 6.0, 7.0)]);
}

#[test]
fn primitives_over_one_vertex_list_keep_only_what_they_use() {
    let mut model = sparse();
    let lists = [model.accessor("SCALAR", &[2_u8, 1]), model.accessor("SCALAR", &[0_u8, 1])];
    let primitives = lists.map(|list| json!({ "attributes": { "POSITION": 0 }, "indices": list, "mode": 1 }));
    model.json["meshes"][0]["primitives"] = json!(primitives);
    let scene = model.scene();
    assert!(scene.meshes().all(|mesh| mesh.positions.len() == 2));
    assert_near(&corners(&scene), &[[5.0, 6.0, 7.0], [1.0, 0.0, 0.0], [0.0; 3], [1.0, 0.0, 0.0]]);
}

#[test]
fn files_as_they_are_really_saved_read_alike() {
    let model = Model::triangle();
    let text = model.gltf();
    let forms = [
        text.clone().into_bytes(),
        format!("\u{feff}\r\n{}\r\n", text.replace('\n', "\r\n")).into_bytes(),
        text.replace("\"count\": 3", "\"count\": 0.3e1").replace("5126", "5126.0").into_bytes(),
        text.replace("\"2.0\"", "\"2.1\"").replace("data:", "DATA:").into_bytes(),
        [b"{\"extras\": \"Latin-1 \xe9\",", &text.as_bytes()[1..]].concat(),
        glb(&[&model.text()[..], b"\0\0\0\0"].concat(), &model.binary),
        [&model.glb()[..], b"\x04\0\0\0MOREdata"].concat(),
    ];
    for form in forms {
        let scene = load_bytes(&form, Format::Gltf, &LoadOptions::default()).unwrap().scene;
        assert_eq!(bytemuck::cast_slice::<_, f32>(&scene.meshes().next().unwrap().positions), TRIANGLE);
    }
}

#[test]
fn a_buffer_beside_the_model_is_read_from_a_file_only() {
    let folder = tempfile::tempdir().unwrap();
    let mut model = Model::triangle();
    model.json["buffers"][0]["uri"] = "my%20data.bin".into();
    let path = folder.path().join("model.gltf");
    std::fs::write(&path, model.text()).unwrap();
    assert!(
        load(&path, &LoadOptions::default()).unwrap_err().to_string().contains("my%20data.bin\" is missing")
    );
    std::fs::write(folder.path().join("my data.bin"), &model.binary).unwrap();
    assert_eq!(load(&path, &LoadOptions::default()).unwrap().scene.primitive_count(Topology::Triangles), 1);
    model.assert_refused("follows no references");
}
