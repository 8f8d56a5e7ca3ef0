//! Reading MTL files and their textures.

use std::fs;

use rastrum_io::{Loaded, Picture, PictureFormat, load};
use rastrum_math::{uvec2, vec2, vec4};
use rastrum_scene::{AlphaMode, Map, Material};

use crate::fuzz::{fuzz_with, small_limits};
use crate::support::{folder_with, lines, load_in, png, spellings};

const FACE: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl paint\nf 1/1 2/1 3/1\n";
const RED: &[u8] = b"newmtl paint\nKd 1 0 0\n";
const EVERYTHING: &str = "newmtl paint\nKd 0.5 0.25 1\nKs 1\nKe 0 1 0\nNs 250\nd 0.5\nillum 2\nPm 1\n\
    map_Kd -s 2 4 1 -o 0.5 0.25 a b.png -clamp on\nmap_d grey.png\nmap_Pr grey.png\nbump -bm 2 grey.png\n";

fn files() -> tempfile::TempDir {
    folder_with(&[
        ("m.obj", format!("mtllib m.mtl\n{FACE}").as_bytes()),
        ("a b.png", &png(&[[10, 20, 30, 255]])),
        ("grey.png", &png(&[0, 100, 200, 100].map(|grey| [grey, grey, grey, 255]))),
        ("stencil.png", &png(&[[9, 9, 9, 0], [9, 9, 9, 255]])),
        ("normals.png", &png(&[[128, 100, 250, 255]])),
    ])
}

fn with_library(statements: impl AsRef<[u8]>) -> Loaded {
    let folder = files();
    fs::write(folder.path().join("m.mtl"), statements).unwrap();
    load_in(&folder, "m.obj")
}

fn material(statements: &str) -> Material {
    with_library(format!("newmtl paint\n{statements}")).scene.materials.remove(0)
}

fn texels(loaded: &Loaded, map: Option<Map>) -> Vec<u8> {
    loaded.scene.images[map.unwrap().image.0].source().decode().unwrap().bytes
}

#[test]
fn statements_become_a_material() {
    let loaded = with_library(EVERYTHING);
    let material = &loaded.scene.materials[0];
    assert_eq!(lines(&loaded.warnings), "");
    assert_eq!((material.base_color, material.alpha_mode), (vec4(0.5, 0.25, 1., 0.5), AlphaMode::Blend));
    assert_eq!((material.metallic, material.emissive.y, material.normal_scale), (1., 1., 2.));
    assert_eq!(texels(&loaded, material.base_color_map)[..8], [10, 20, 30, 0, 10, 20, 30, 100]);
    assert_eq!(texels(&loaded, material.metallic_roughness_map)[3..6], [255, 100, 255]);
    // The file's (1, 1) is the mesh's (1, 0), and must land on the file's (2.5, 4.25).
    assert_eq!(material.base_color_map.unwrap().transform.transform_point2(vec2(1., 0.)), vec2(2.5, -3.25));
    for file in spellings(EVERYTHING).iter().filter(|file| !file.windows(3).any(|three| three == b"a \t")) {
        assert_eq!(with_library(file).scene.materials[0], *material, "{}", file.escape_ascii());
    }
}

#[test]
fn exporters_habits_do_not_hide_a_model() {
    for (statements, alpha) in [("Tr 0.25", 0.75), ("d 0.5\nTr 0.25", 0.5), ("Tr 1", 1.0), ("d 0", 1.0)] {
        assert_eq!(material(statements).base_color.w, alpha, "{statements}");
    }
    assert_eq!(material("Kd 0 0 0\nmap_Kd a b.png").base_color, vec4(1., 1., 1., 1.));
    assert_eq!(material("Ns 250").roughness, 0.5);
    assert_eq!(material("map_Kd stencil.png\nmap_d stencil.png").alpha_mode, AlphaMode::Mask(0.5));
    assert_eq!(material("map_d grey.png").alpha_mode, AlphaMode::Blend);
}

#[test]
fn a_bump_map_may_hold_heights_or_normals() {
    let normals = |file: &str| {
        let loaded = with_library(format!("newmtl paint\nmap_Bump {file}"));
        texels(&loaded, loaded.scene.materials[0].normal_map)
    };
    assert_eq!(normals("normals.png"), [128, 100, 250]);
    // The second texel rises to the right by 200/255, so it leans left by the angle with that tangent.
    assert_eq!(normals("grey.png")[3..6], [49, 128, 228]);
}

#[test]
fn mtllib_names_one_file_with_blanks_or_several() {
    let blue = b"newmtl paint\nKd 0 0 1\n";
    for (names, red) in
        [("a.mtl b.mtl", 1.0), ("x.mtl b.mtl", 0.0), ("x.mtl my paint.mtl", 1.0), ("\"my paint.mtl\"", 1.0)]
    {
        let model = format!("mtllib {names}\n{FACE}");
        let folder = folder_with(&[
            ("m.obj", model.as_bytes()),
            ("a.mtl b.mtl", RED),
            ("a.mtl", blue),
            ("b.mtl", blue),
            ("my paint.mtl", RED),
        ]);
        let color = load_in(&folder, "m.obj").scene.materials[0].base_color;
        assert_eq!(color, vec4(red, 0.0, 1.0 - red, 1.0), "{names}");
    }
}

#[test]
fn what_is_missing_or_damaged_is_named_and_the_model_still_loads() {
    assert_eq!(lines(&load_in(&files(), "m.obj").warnings), "material file \"m.mtl\" is missing\n");
    for (library, warning) in [
        ("newmtl paint\nmap_Kd wood.png", "texture \"wood.png\" is missing"),
        ("newmtl paint\nmap_Kd m.obj", "texture \"m.obj\" cannot be decoded"),
        ("newmtl paint\nKd red", "\"m.mtl\": line 2: expected a number"),
        ("newmtl other", "material \"paint\" is in none"),
    ] {
        let loaded = with_library(library);
        assert!(lines(&loaded.warnings).contains(warning), "{:?}", loaded.warnings);
        assert_eq!(loaded.scene.objects.len(), 1);
    }
}

/// Mutates the file called `name`, beside a model that needs it.
fn fuzz_side_file(name: &str, samples: &[&[u8]]) {
    let folder = files();
    fs::write(folder.path().join("m.mtl"), "newmtl paint\nmap_Kd texture").unwrap();
    fuzz_with(samples, |bytes| {
        // Removed first, since some file systems flush a file that is written over.
        let _ = fs::remove_file(folder.path().join(name));
        fs::write(folder.path().join(name), bytes).unwrap();
        load(folder.path().join("m.obj"), &small_limits()).ok().filter(|loaded| loaded.warnings.is_empty())
    });
}

#[test]
fn fuzz() {
    fuzz_side_file("m.mtl", &[EVERYTHING.as_bytes(), RED]);
}

#[test]
fn fuzz_textures() {
    let rgba: Vec<u8> = (0..=255).collect();
    let picture = Picture { size: uvec2(8, 8), rgba: &rgba };
    let ours = [PictureFormat::Png, PictureFormat::Jpeg, PictureFormat::WebP].map(|format| {
        let mut file = Vec::new();
        picture.encode(format, &mut file).unwrap();
        file
    });
    let others = [image::ImageFormat::Bmp, image::ImageFormat::Tga, image::ImageFormat::Gif].map(|format| {
        let mut file = std::io::Cursor::new(Vec::new());
        image::write_buffer_with_format(&mut file, &rgba[..64], 4, 4, image::ColorType::Rgba8, format)
            .unwrap();
        file.into_inner()
    });
    fuzz_side_file("texture", &ours.iter().chain(&others).map(Vec::as_slice).collect::<Vec<_>>());
}
