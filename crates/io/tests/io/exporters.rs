//! Files as real programs write them.

use std::io::Cursor;

use rastrum_io::Format::{Gltf, Obj, Ply, Stl};
use rastrum_io::{Format, LoadOptions, Picture, PictureFormat, load, load_bytes};
use rastrum_math::{DVec3, Vec3, Vec4, dvec3, srgb_byte_to_linear, uvec2, vec4};
use rastrum_scene::{AlphaMode, Framing, Map, Scene};

use crate::support::{assert_refused, folder_with, lines, load_in, only_mesh, png, scene, triangles};

const SQUARE: &str = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nvt 1 1\n";
const PAINTED: &str = "usemtl paint\nf 1/1 2/1 3/2 4/2\n";

fn cloud(properties: &str, records: &str) -> String {
    let declared: String = properties.split(',').map(|property| format!("property {property}\n")).collect();
    let count = records.lines().count();
    format!(
        "ply\nformat ascii 1.0\nelement vertex {count}\nproperty float x\nproperty float y\nproperty float z\n{declared}end_header\n{records}"
    )
}

/// The square in the material that these `statements` describe, beside `files`.
fn painted(statements: &str, faces: &str, files: &[(&str, &[u8])]) -> (Scene, String) {
    let (obj, mtl) = (format!("mtllib m.mtl\n{SQUARE}{faces}"), format!("newmtl paint\n{statements}"));
    let loaded = load_in(
        &folder_with(&[files, &[("m.obj", obj.as_bytes()), ("m.mtl", mtl.as_bytes())]].concat()),
        "m.obj",
    );
    (loaded.scene, lines(&loaded.warnings))
}

fn texels(scene: &Scene, map: Option<Map>) -> Vec<u8> {
    scene.images[map.unwrap().image.0].source().decode().unwrap().bytes
}

#[test]
fn numbers_and_endings_are_read_as_programs_print_them() {
    let expected = [[DVec3::ZERO, dvec3(1.5, 0.0, 0.0), dvec3(0.0, 250.0, 0.0)]];
    let facet = |second, third, end| {
        format!(
            "solid\nfacet normal 0 0 0\nouter loop\nvertex 0 0 0\nvertex {second}\nvertex {third}\nendloop\n{end}"
        )
    };
    for file in [
        facet("1,5 0,0 0,0", "0 2,5E+02 0", "endfacet\nendsolid"),
        facet("1.5, 0, 0", "0 2.5D+02 0", "end facet\nend solid part"),
        facet("1.5 0 0", "0 250 0", "endfacet\nendsolid\n\0\0\0"),
    ] {
        let loaded = load_bytes(file.as_bytes(), Stl, &LoadOptions::default()).unwrap();
        assert_eq!(
            (triangles(&loaded.scene), lines(&loaded.warnings)),
            (expected.into(), String::new()),
            "{file}"
        );
    }
    let obj = "v 0 0 0\nv 1,5 0 0\nv 0 250 0 # tip\nvn -nan(ind) 1.#QNAN0 nan\nf 1//1 2//1 3//1\n";
    assert_eq!(triangles(&scene(Obj, obj)), expected);
    let gltf = r#"{"asset": {"version": "2.0"}, "nodes": [{"name": "a", "name": "\"NaN\"", "extras": [NaN, -Infinity]}]}"#;
    assert_eq!(scene(Gltf, gltf).rig.nodes[0].name, "\"NaN\"");
}

#[test]
fn colours_are_those_that_the_exporter_meant() {
    let orange = vec4(1.0, srgb_byte_to_linear(51), 0.0, 1.0);
    for (kind, values) in [
        ("uchar", "1.0 0.2 0"),
        ("ushort", "255 51 0"),
        ("ushort", "65535 13107 0"),
        ("float", "65535 13107 0"),
    ] {
        let file = cloud(&format!("{kind} red,{kind} green,{kind} blue"), &format!("0 0 0 {values}"));
        assert!(only_mesh(Ply, file).colors[0].abs_diff_eq(orange, 1e-5), "{kind} {values}");
    }
    let greys = only_mesh(Ply, cloud("float intensity", "0 0 0 400\n1 0 0 2000")).colors;
    assert!(greys[0].abs_diff_eq(Vec3::splat(orange.y).extend(1.0), 1e-5) && greys[1] == Vec4::ONE);

    let polypaint =
        only_mesh(Obj, "v 0 0 0\nv 1 0 0\nv 0 1 0\n#MRGB 00ff3300ff0000ff\n#MRGB ff00ff00\nf 1 2 3");
    assert_eq!(polypaint.colors, [orange, Vec4::Z + Vec4::W, Vec4::Y + Vec4::W]);

    let mut meshlab = b"COLOR=\x7f\x7f\x7fX MATERIAL=\x7f\x7f\x7f \x7f\x7f\x7f \x7f\x7f\x7f".to_vec();
    meshlab.resize(80, b' ');
    meshlab.extend([&1_u32.to_le_bytes()[..], &[0; 48], &0x801f_u16.to_le_bytes()].concat());
    assert_eq!(only_mesh(Stl, meshlab).colors[0], Vec4::X + Vec4::W);
}

#[test]
fn faint_splats_are_not_framed() {
    let properties = "float f_dc_0,float f_dc_1,float f_dc_2,float opacity";
    let splats = scene(Ply, cloud(properties, "0 0 0 1 0 0 3\n1 1 1 1 0 0 0\n90 0 0 1 0 0 -6"));
    assert_eq!(splats.fit(&[], &Framing::default(), uvec2(8, 8)).bounds.max, DVec3::ONE);
}

#[test]
fn a_texture_takes_over_from_vertex_colours_unless_it_is_missing() {
    let (faces, texture) = (format!("v 0 0 1 1 0 0\n{PAINTED}f 1/1 2/1 5/2\n"), png(&[[9; 4]]));
    for (name, has_colors) in [("wood.png", false), ("other.png", true)] {
        let (scene, _) = painted("map_Kd wood.png", &faces, &[(name, &texture)]);
        assert_eq!(scene.meshes().next().unwrap().colors.is_empty(), !has_colors);
    }
}

#[test]
fn mtl_is_read_as_exporters_write_it() {
    let maps: [(&str, &[u8]); 2] =
        [("a.png", &png(&[[10, 20, 30, 254], [0, 0, 0, 255]])), ("b.png", &png(&[[255; 4], [0, 0, 0, 255]]))];
    let (gold, _) = painted("Ka 0.75 0.75 0.75\nillum 3", PAINTED, &[]);
    assert_eq!(gold.materials[0].metallic, 0.75);
    let (gold, _) = painted("Ka 1 1 1\nillum 3\nmap_Ns -imfchan r a.png\nmap_refl b.png", PAINTED, &maps);
    assert_eq!(texels(&gold, gold.materials[0].metallic_roughness_map), [255, 10, 255, 255, 0, 0]);
    let (mirror, _) = painted("Ka 1 1 1\nillum 2\nrefl -type sphere b.png", PAINTED, &maps);
    assert_eq!((mirror.materials[0].metallic, mirror.materials[0].metallic_roughness_map), (0.0, None));

    let mut opaque_tga = Cursor::new(Vec::new());
    image::load_from_memory(maps[1].1)
        .unwrap()
        .to_rgba8()
        .write_to(&mut opaque_tga, image::ImageFormat::Tga)
        .unwrap();
    for statement in ["map_d -imfchan l b.tga", "map_d b.tga"] {
        let (leaf, _) = painted(statement, PAINTED, &[("b.tga", opaque_tga.get_ref())]);
        assert_eq!(leaf.materials[0].alpha_mode, AlphaMode::Mask(0.5));
        assert_eq!(texels(&leaf, leaf.materials[0].base_color_map), [255, 255, 255, 255, 255, 255, 255, 0]);
    }

    let mut tiff = Cursor::new(Vec::new());
    image::load_from_memory(maps[0].1)
        .unwrap()
        .to_rgb8()
        .write_to(&mut tiff, image::ImageFormat::Tiff)
        .unwrap();
    let (unnamed, _) = painted("map_Kd a.tif", "f 1/1 2/1 3/2\n", &[("a.tif", tiff.get_ref())]);
    assert_eq!(texels(&unnamed, unnamed.materials[0].base_color_map), [10, 20, 30, 0, 0, 0]);
}

#[test]
fn a_map_that_is_cut_off_gives_a_warning_and_the_material_of_a_missing_one() {
    let mut random = fastrand::Rng::with_seed(1);
    let noise: Vec<u8> = (0..64 * 64 * 4).map(|_| random.u8(..)).collect();
    let statements = "Kd 0.2 0.2 0.2\nKe 1 1 1\nmap_Kd map\nmap_Ke map";
    let (missing, _) = painted(statements, PAINTED, &[]);
    assert_eq!(missing.materials[0].emission(), Vec3::ZERO);
    for format in [PictureFormat::Jpeg, PictureFormat::Png, PictureFormat::WebP] {
        let mut file = Vec::new();
        Picture { size: uvec2(64, 64), rgba: &noise }.encode(format, &mut file).unwrap();
        let (cut, warnings) = painted(statements, PAINTED, &[("map", &file[..file.len() / 2])]);
        assert!(
            cut.materials == missing.materials && warnings.contains("\"map\" cannot be decoded"),
            "{format:?}: {warnings}"
        );
        if format == PictureFormat::Jpeg {
            assert_eq!(
                painted(statements, PAINTED, &[("map", &file[..file.len() - 2])]).1,
                "",
                "only its end mark is gone"
            );
        }
    }
}

#[test]
fn a_file_that_is_something_else_is_named_for_what_it_is() {
    let pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n";
    for format in [Gltf, Format::Glb, Obj, Ply, Stl] {
        assert_refused(format, pointer, "Git LFS pointer");
        assert_refused(format, [&b"\x1f\x8b\x08\0"[..], &[0xee; 300]].concat(), "gzip");
        assert_refused(format, "\n<!DOCTYPE html><title>404</title>", "a web page");
    }
    assert!(painted("map_Kd a.png", PAINTED, &[("a.png", pointer.as_bytes())]).1.contains("Git LFS pointer"));
    assert_refused(Obj, cloud("float a", "0 0 0 0"), "looks like a .ply file");
    assert_refused(
        Ply,
        "ply\nformat ascii 1.0\nelement vertex 1\nproperty uint packed_position\nend_header\n7",
        "PlayCanvas",
    );
    assert_refused(Gltf, r#"{"asset": {"version": 1}, "meshes": {"box": {}}}"#, "glTF version 1");
    assert_refused(Gltf, r#"{"meshes": {"box": {}}}"#, "glTF version 1");
}

#[test]
fn a_coarse_shape_is_shaded_alike_alone_and_among_many_triangles() {
    let bent = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 1 1 0.2\nf 1 2 3\nf 2 4 3\n";
    let crowded = format!("{bent}v 5 0 0\nv 6 0 0\nv 5 1 0\n{}", "f 5 6 7\n".repeat(250_000));
    let [alone, crowded] = [bent, &crowded].map(|file| {
        let scene =
            load(folder_with(&[("m.obj", file.as_bytes())]).path().join("m.obj"), &LoadOptions::default())
                .unwrap()
                .scene;
        scene.meshes().next().unwrap().normals[..4].to_vec()
    });
    assert!(alone == crowded && alone[0] != alone[1]);
}

#[test]
fn see_through_twins_get_one_side_each() {
    let twins = format!("{PAINTED}f 1/1 4/2 3/2 2/1\n");
    assert!(!painted("d 0.5", &twins, &[]).0.materials[0].double_sided);
    assert!(painted("d 0.5", PAINTED, &[]).0.materials[0].double_sided);
}
