//! Draco, meshopt and Basis Universal.

use meshoptimizer_rs::Workspace;
use meshoptimizer_rs::codec::{self, ExpMode, IndexEncoding, VertexEncoding};
use rastrum_math::{Vec3, uvec2, vec2, vec3, vec4};
use serde_json::json;

use super::model::{Model, TRIANGLE, indices};

/// Each with the number of cells along a side.
pub const DRACO: [(&[u8], usize); 3] = [
    (include_bytes!("samples/edgebreaker.drc"), 4),
    (include_bytes!("samples/sequential.drc"), 4),
    (include_bytes!("samples/valence.drc"), 24),
];
pub const DRACO_POINTS: [&[u8]; 2] =
    [include_bytes!("samples/points.drc"), include_bytes!("samples/points-tree.drc")];
pub const KTX2: [&[u8]; 2] = [include_bytes!("samples/etc1s.ktx2"), include_bytes!("samples/uastc.ktx2")];

pub fn draco(data: &[u8], cells: usize) -> Model {
    let mut model = Model::empty();
    let view = model.view(data);
    let attributes = [
        ("POSITION", "VEC3", 5126),
        ("NORMAL", "VEC3", 5126),
        ("TEXCOORD_0", "VEC2", 5126),
        ("COLOR_0", "VEC4", 5121),
    ];
    for (name, kind, code) in attributes {
        let accessor = json!({ "componentType": code, "type": kind, "count": (cells + 1).pow(2), "normalized": code == 5121 });
        model.primitive()["attributes"][name] = model.push("accessors", accessor).into();
    }
    let list = json!({ "componentType": 5123, "type": "SCALAR", "count": 6 * cells * cells });
    model.primitive()["indices"] = model.push("accessors", list).into();
    let ids = model.primitive()["attributes"].clone();
    model.primitive()["extensions"]["KHR_draco_mesh_compression"] =
        json!({ "bufferView": view, "attributes": ids });
    model
}

pub fn draco_points(data: &[u8]) -> Model {
    let mut model = draco(data, 4);
    model.primitive()["mode"] = 0.into();
    model.primitive().as_object_mut().unwrap().remove("indices");
    model
}

pub fn basis(file: &[u8]) -> Model {
    let mut model = Model::triangle();
    model.texture(file);
    model.json["textures"][0] = json!({ "extensions": { "KHR_texture_basisu": { "source": 0 } } });
    model.push("materials", json!({ "normalTexture": { "index": 0 } }));
    model
}

/// A triangle with each mode and filter of meshopt, over a fallback buffer that does not exist.
pub fn meshopt(extension: &str, version: u8) -> Model {
    let work = &mut Workspace::default();
    let mut model = Model::empty();
    model.push("buffers", json!({ "uri": "fallback.bin", "byteLength": 1000 }));
    let mut add = |data: Vec<u8>, (mode, filter), stride: usize, kind: &str, code: u32| {
        let view = model.view(&data);
        let mut packed = model.json["bufferViews"][view].take();
        (packed["mode"], packed["filter"], packed["count"], packed["byteStride"]) =
            (json!(mode), json!(filter), json!(3), json!(stride));
        model.json["bufferViews"][view] = json!({ "buffer": 1, "byteLength": 3 * stride, "byteStride": stride, "extensions": { extension: packed } });
        model.push("accessors", json!({ "bufferView": view, "componentType": code, "count": 3, "type": kind, "normalized": code <= 5122 }))
    };
    let filtered = [
        (
            codec::encode_filter_exp(3, 12, 16, &TRIANGLE, ExpMode::Separate, work),
            "EXPONENTIAL",
            12,
            "VEC3",
            5126,
        ),
        (
            codec::encode_filter_oct(3, 4, 8, [[0.0, 0.6, -0.8, 0.0]; 3].as_flattened(), work),
            "OCTAHEDRAL",
            4,
            "VEC3",
            5120,
        ),
        (
            codec::encode_filter_color(3, 4, 8, [[1.0, 0.5, 0.0, 1.0]; 3].as_flattened(), work),
            "COLOR",
            4,
            "VEC4",
            5121,
        ),
        (
            codec::encode_filter_quat(3, 8, 12, [[0.0, 0.0, 1.0, 0.0]; 3].as_flattened(), work),
            "QUATERNION",
            8,
            "VEC4",
            5122,
        ),
    ];
    let [positions, normals, colors, rotations] = filtered.map(|(bytes, filter, stride, kind, code)| {
        let encoding = VertexEncoding::new(version, 2).unwrap();
        let data = codec::encode_vertex_buffer(&bytes.unwrap(), 3, stride, encoding, work).unwrap();
        add(data, ("ATTRIBUTES", filter), stride, kind, code)
    });
    let lists = [
        (codec::encode_index_buffer(&[0, 1, 2], IndexEncoding::DEFAULT, work), "TRIANGLES"),
        (codec::encode_index_sequence(&[2, 0, 1], IndexEncoding::DEFAULT, work), "INDICES"),
    ];
    let primitives = lists.map(|(data, mode)| {
        let list = add(data.unwrap(), (mode, "NONE"), 2, "SCALAR", 5123);
        json!({ "attributes": { "POSITION": positions, "NORMAL": normals, "COLOR_0": colors }, "indices": list })
    });
    model.json["meshes"][0]["primitives"] = json!(primitives);
    model.json["nodes"][0]["extensions"]["EXT_mesh_gpu_instancing"]["attributes"]["ROTATION"] =
        rotations.into();
    model.json["extensionsRequired"] = json!([extension]);
    model
}

#[test]
fn draco_gives_the_surface_that_was_packed() {
    for (data, cells) in DRACO {
        let mesh = draco(data, cells).mesh();
        assert_eq!((mesh.primitive_count(), mesh.positions.len()), (2 * cells * cells, (cells + 1).pow(2)));
        for (nth, at) in mesh.positions.iter().enumerate() {
            assert!((at.z - at.x * at.y).abs() < 1e-3);
            assert!(mesh.normals[nth].abs_diff_eq(vec3(-at.y, -at.x, 1.0).normalize(), 0.02));
            assert!(mesh.uvs[nth].abs_diff_eq(vec2(at.x, 1.0 - at.y), 2e-3));
            assert_eq!(mesh.colors[nth], vec4(1.0, 0.0, 0.2, 1.0));
        }
        let corners: Vec<_> = indices(&mesh).iter().map(|&index| mesh.positions[index as usize]).collect();
        let area: f32 = corners.as_chunks().0.iter().map(|&[a, b, c]| (b - a).cross(c - a).z / 2.0).sum();
        assert!((area - 1.0).abs() < 1e-3);
    }
}

#[test]
fn draco_gives_the_points_that_were_packed() {
    for data in DRACO_POINTS {
        let mesh = draco_points(data).mesh();
        assert_eq!((mesh.topology, mesh.primitive_count()), (rastrum_mesh::Topology::Points, 25));
        for (nth, at) in mesh.positions.iter().enumerate() {
            assert!((at.z - at.x * at.y).abs() < 1e-3);
            assert!(mesh.uvs[nth].abs_diff_eq(vec2(at.x, 1.0 - at.y), 2e-3));
        }
        assert!(mesh.positions.iter().sum::<Vec3>().abs_diff_eq(vec3(12.5, 12.5, 6.25), 0.02));
        draco(data, 4).assert_refused("point cloud");
    }
}

#[test]
fn draco_cannot_swell_past_its_accessors() {
    draco(DRACO[2].0, 4).assert_refused("Draco");
    draco(DRACO[2].0, 20_000).assert_refused("mesh size limit");
}

#[test]
fn meshopt_decodes_each_mode_and_filter() {
    for (extension, version) in [("EXT_meshopt_compression", 0), ("KHR_meshopt_compression", 1)] {
        let scene = meshopt(extension, version).scene();
        assert_eq!(scene.meshes().map(indices).collect::<Vec<_>>(), [[0, 1, 2], [2, 0, 1]]);
        let mesh = scene.meshes().next().unwrap();
        assert_eq!(mesh.positions, [Vec3::ZERO, Vec3::X, Vec3::Y]);
        assert!(mesh.normals[2].abs_diff_eq(vec3(0.0, 0.6, -0.8), 0.02));
        assert!(mesh.colors[2].abs_diff_eq(vec4(1.0, 0.5, 0.0, 1.0), 0.02));
        assert!((scene.objects[2].transform.matrix3.x_axis.x + 1.0).abs() < 1e-3);
    }
}

#[test]
fn meshopt_cannot_promise_more_than_its_bytes_hold() {
    let mut model = meshopt("EXT_meshopt_compression", 0);
    model.json["bufferViews"][0]["extensions"]["EXT_meshopt_compression"]["count"] = 100_000_000.into();
    model.assert_refused("cannot hold the 1200000000");
}

#[test]
fn basis_textures_show_their_quarters() {
    let quarters =
        [(0, [255, 0, 0, 255]), (7, [0, 255, 0, 255]), (56, [0, 0, 255, 255]), (63, [255, 255, 255, 128])];
    for file in KTX2 {
        let pixels = basis(file).scene().images[0].source().decode().unwrap();
        assert_eq!(pixels.size, uvec2(8, 8));
        for (texel, color) in quarters {
            assert!(
                pixels.bytes[4 * texel..]
                    .iter()
                    .zip(color)
                    .all(|(found, wanted)| found.abs_diff(wanted) < 16)
            );
        }
    }
}

#[test]
fn a_basis_texture_cannot_swell() {
    let patched = |offset: usize, value: u32| {
        let mut file = KTX2[1].to_vec();
        file[offset..offset + 4].copy_from_slice(&value.to_le_bytes());
        basis(&file)
    };
    patched(20, 1 << 20).assert_refused("texture size limit");
    assert!(patched(96, 1 << 30).warnings()[0].contains("too many for 8x8"));
    assert!(patched(68, u32::MAX).warnings()[0].contains("cut off"));

    // A Zstandard frame with an 8 MB window, and blocks of four bytes that each stand for 128 kB.
    let stream = [&b"\x28\xb5\x2f\xfd\x00\x68"[..], &b"\x02\x00\x10\x00".repeat(10_000)].concat();
    let mut file = [KTX2[1], &stream].concat();
    file[80..96].copy_from_slice(
        [KTX2[1].len(), stream.len()].map(|number| (number as u64).to_le_bytes()).as_flattened(),
    );
    assert!(basis(&file).scene().images[0].source().decode().unwrap_err().contains("swells"));
}
