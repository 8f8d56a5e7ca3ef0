//! What the tests of OBJ, STL and PLY share.

use std::fs;
use std::path::Path;

use rastrum_io::{Format, LoadOptions, Loaded, Picture, PictureFormat, load, load_bytes};
use rastrum_math::{DVec3, uvec2};
use rastrum_mesh::Mesh;
use rastrum_scene::Scene;
use tempfile::TempDir;

/// Options that leave meshes as the file has them.
pub fn literal() -> LoadOptions {
    LoadOptions { guess_normals: false, ..LoadOptions::default() }
}

pub fn scene(format: Format, file: impl AsRef<[u8]>) -> Scene {
    load_bytes(file.as_ref(), format, &literal()).unwrap().scene
}

pub fn only_mesh(format: Format, file: impl AsRef<[u8]>) -> Mesh {
    let scene = scene(format, file);
    assert_eq!(scene.meshes().len(), 1);
    scene.meshes().next().unwrap().clone()
}

#[track_caller]
pub fn assert_refused(format: Format, file: impl AsRef<[u8]>, cause: &str) {
    let message = load_bytes(file.as_ref(), format, &literal()).unwrap_err().to_string();
    assert!(message.contains(cause), "{message}");
}

/// The corners of each triangle in the world.
pub fn triangles(scene: &Scene) -> Vec<[DVec3; 3]> {
    let parts = scene.objects.iter().flat_map(|object| object.parts.iter().map(move |part| (object, part)));
    let placed = parts.flat_map(|(object, part)| {
        let corners = scene.mesh(part.mesh).triangle_positions();
        corners.map(|corners| corners.map(|corner| object.transform.transform_point3(corner.as_dvec3())))
    });
    placed.collect()
}

pub fn folder_with(files: &[(&str, &[u8])]) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (name, bytes) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
    folder
}

pub fn load_in(folder: &TempDir, name: &str) -> Loaded {
    load(folder.path().join(name), &literal()).unwrap()
}

pub fn names_in(folder: &Path) -> Vec<String> {
    let mut names: Vec<_> = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap())
        .collect();
    names.sort();
    names
}

pub fn lines(warnings: &[rastrum_io::Warning]) -> String {
    warnings.iter().map(|warning| format!("{warning}\n")).collect()
}

/// A PNG file of one row.
pub fn png(texels: &[[u8; 4]]) -> Vec<u8> {
    let mut file = Vec::new();
    let picture = Picture { size: uvec2(texels.len() as u32, 1), rgba: texels.as_flattened() };
    picture.encode(PictureFormat::Png, &mut file).unwrap();
    file
}

/// `text` as editors and other systems save it.
pub fn spellings(text: &str) -> [Vec<u8>; 8] {
    let marked = format!("\u{feff}{text}");
    [
        text.replace('\n', "\r\n").into(),
        text.replace('\n', "\r").into(),
        text.replace('\n', " \n\n\t").into(),
        text.replace(' ', " \t").trim_end().into(),
        text.to_uppercase().into(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        marked.into(),
    ]
}
