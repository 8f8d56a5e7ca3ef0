//! Builds small glTF files, without the writer that is under test.

use base64::prelude::{BASE64_STANDARD, Engine};
use bytemuck::Pod;
use rastrum_io::{Format, LoadOptions, Loaded, Picture, PictureFormat, load_bytes};
use rastrum_math::{DVec3, uvec2};
use rastrum_mesh::Mesh;
use rastrum_scene::Scene;
use serde_json::{Value, json};

pub const TRIANGLE: [f32; 9] = [0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0];

#[derive(Clone)]
pub struct Model {
    pub json: Value,
    pub binary: Vec<u8>,
}

impl Model {
    /// One node with one mesh of one primitive, which has no attributes yet.
    pub fn empty() -> Self {
        let json = json!({
            "asset": { "version": "2.0" },
            "buffers": [{}],
            "scenes": [{ "nodes": [0] }],
            "nodes": [{ "mesh": 0 }],
            "meshes": [{ "primitives": [{}] }],
        });
        Self { json, binary: Vec::new() }
    }

    pub fn with_positions(positions: &[f32]) -> Self {
        let mut model = Self::empty();
        model.attribute("POSITION", "VEC3", positions);
        model
    }

    pub fn triangle() -> Self {
        Self::with_positions(&TRIANGLE)
    }

    pub fn primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    pub fn push(&mut self, list: &str, item: Value) -> usize {
        let items =
            self.json.as_object_mut().unwrap().entry(list).or_insert(json!([])).as_array_mut().unwrap();
        items.push(item);
        items.len() - 1
    }

    pub fn view<T: Pod>(&mut self, values: &[T]) -> usize {
        let view = json!({ "buffer": 0, "byteOffset": self.binary.len(), "byteLength": size_of_val(values) });
        self.binary.extend_from_slice(bytemuck::cast_slice(values));
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        self.push("bufferViews", view)
    }

    pub fn accessor<T: Pod>(&mut self, kind: &str, values: &[T]) -> usize {
        let types = [("i8", 5120), ("u8", 5121), ("i16", 5122), ("u16", 5123), ("u32", 5125), ("f32", 5126)];
        let (_, code) = types.into_iter().find(|&(name, _)| name == std::any::type_name::<T>()).unwrap();
        let width = match kind {
            "SCALAR" => 1,
            "MAT4" => 16,
            vector => vector[3..].parse().unwrap(),
        };
        let view = self.view(values);
        self.push(
            "accessors",
            json!({ "bufferView": view, "componentType": code, "count": values.len() / width, "type": kind }),
        )
    }

    pub fn attribute<T: Pod>(&mut self, name: &str, kind: &str, values: &[T]) -> usize {
        let accessor = self.accessor(kind, values);
        self.primitive()["attributes"][name] = accessor.into();
        accessor
    }

    /// A texture over a picture `file`.
    pub fn texture(&mut self, file: &[u8]) -> usize {
        let view = self.view(file);
        let image = self.push("images", json!({ "bufferView": view }));
        self.push("textures", json!({ "source": image }))
    }

    /// The JSON of the GLB form.
    pub fn text(&self) -> Vec<u8> {
        let mut json = self.json.clone();
        json["buffers"][0]["byteLength"] = self.binary.len().into();
        json.to_string().into_bytes()
    }

    pub fn glb(&self) -> Vec<u8> {
        glb(&self.text(), &self.binary)
    }

    /// The text form, with its buffer in a data URI.
    pub fn gltf(&self) -> String {
        let mut json = self.json.clone();
        let uri = format!("data:application/octet-stream;base64,{}", BASE64_STANDARD.encode(&self.binary));
        json["buffers"] = json!([{ "uri": uri, "byteLength": self.binary.len() }]);
        format!("{json:#}")
    }

    pub fn loaded(&self) -> Loaded {
        load_bytes(&self.glb(), Format::Glb, &LoadOptions::default()).unwrap()
    }

    /// The scene, which must load without a warning.
    pub fn scene(&self) -> Scene {
        let loaded = self.loaded();
        assert_eq!(loaded.warnings, []);
        loaded.scene
    }

    pub fn mesh(&self) -> Mesh {
        self.scene().meshes().next().unwrap().clone()
    }

    pub fn warnings(&self) -> Vec<String> {
        self.loaded().warnings.iter().map(ToString::to_string).collect()
    }

    #[track_caller]
    pub fn assert_refused(&self, cause: &str) {
        assert_refused(&self.glb(), cause);
    }
}

#[track_caller]
pub fn assert_refused(file: &[u8], cause: &str) {
    let Err(error) = load_bytes(file, Format::Glb, &LoadOptions::default()) else {
        panic!("loaded despite: {cause}")
    };
    assert!(error.to_string().contains(cause), "\"{error}\" does not say \"{cause}\"");
}

pub fn glb(text: &[u8], binary: &[u8]) -> Vec<u8> {
    let padding = &b"   "[..text.len().next_multiple_of(4) - text.len()];
    let text = [text, padding].concat();
    let [total, text_length, binary_length] = [28 + text.len() + binary.len(), text.len(), binary.len()]
        .map(|length| (length as u32).to_le_bytes());
    [b"glTF\x02\0\0\0", &total[..], &text_length, b"JSON", &text, &binary_length, b"BIN\0", binary].concat()
}

/// A picture file of one row.
pub fn picture(format: PictureFormat, texels: &[[u8; 4]]) -> Vec<u8> {
    let mut file = Vec::new();
    Picture { size: uvec2(texels.len() as u32, 1), rgba: texels.as_flattened() }
        .encode(format, &mut file)
        .unwrap();
    file
}

pub fn indices(mesh: &Mesh) -> Vec<u32> {
    (0..mesh.index_count()).map(|nth| mesh.index(nth)).collect()
}

/// Every corner that is drawn, in the world.
pub fn corners(scene: &Scene) -> Vec<DVec3> {
    let mut corners = Vec::new();
    for object in &scene.objects {
        for mesh in object.parts.iter().map(|part| scene.mesh(part.mesh)) {
            let local = indices(mesh).into_iter().map(|index| mesh.positions[index as usize].as_dvec3());
            corners.extend(local.map(|at| object.transform.transform_point3(at)));
        }
    }
    corners
}

#[track_caller]
pub fn assert_near(found: &[DVec3], expected: &[impl Into<DVec3> + Copy + std::fmt::Debug]) {
    let is_near =
        found.iter().zip(expected).all(|(found, &expected)| found.abs_diff_eq(expected.into(), 1e-5));
    assert!(is_near && found.len() == expected.len(), "{found:?} is not {expected:?}");
}
