//! Knowing a file by its content, and finding the files that it names.

use std::io::Write;

use flate2::write::GzEncoder;
use rastrum_io::{Format, Info, Limits, LoadOptions, encode, inputs_of, load, save};
use rastrum_math::{DAffine3, DVec3, Vec4, uvec2};
use rastrum_mesh::Shape;
use rastrum_mesh::shapes::Cube;
use rastrum_scene::{Image, Material, Scene};

use crate::support::{folder_with, scene, triangles};

fn textured_cube() -> Scene {
    let mut scene = Scene::default();
    let base_color_map = Some(scene.add_image(Image::from_fn("dot", uvec2(1, 1), |_, _| [200; 4])).into());
    let material =
        scene.add_material(Material { base_color: Vec4::ONE, base_color_map, ..Material::default() });
    let mesh = scene.add_mesh(Cube::default().build().unwrap());
    scene.place("cube", mesh, material, DAffine3::IDENTITY);
    scene
}

fn gzipped(bytes: &[u8]) -> Vec<u8> {
    let mut packer = GzEncoder::new(Vec::new(), Default::default());
    packer.write_all(bytes).unwrap();
    packer.finish().unwrap()
}

#[test]
fn content_tells_the_format_whatever_the_name_and_also_when_gzipped() {
    for format in Format::ALL.into_iter().filter(|&format| format != Format::Gltf) {
        let mut file = Vec::new();
        encode(&textured_cube(), format, "cube", &mut file).unwrap();
        let packed = gzipped(&file);
        let files = [
            ("bare", &file[..]),
            ("wrong.ply", &file),
            ("a.vrm", &file),
            ("a.stl.gz", &packed),
            ("packed", &packed),
        ];
        let folder = folder_with(&files);
        for (name, _) in files {
            let loaded = load(folder.path().join(name), &LoadOptions::default()).unwrap();
            assert_eq!(triangles(&loaded.scene).len(), 12, "{format:?} as {name}");
        }
    }
}

#[test]
fn what_gzip_unpacks_counts_against_the_limit() {
    let folder = folder_with(&[("bomb.obj.gz", &gzipped(&vec![b' '; 1 << 22]))]);
    let options =
        LoadOptions { limits: Limits { file_bytes: 1 << 20, ..Limits::default() }, ..LoadOptions::default() };
    assert!(load(folder.path().join("bomb.obj.gz"), &options).unwrap_err().to_string().contains("limit"));
}

#[test]
fn skimming_finds_the_files_that_loading_reads() {
    for (format, count) in Format::ALL.into_iter().zip([2, 1, 3, 1, 2, 1]) {
        let folder = folder_with(&[]);
        let (path, options) =
            (folder.path().join(format!("cube.{}", format.extension())), LoadOptions::default());
        save(&textured_cube(), &path, &Default::default()).unwrap();
        let (skimmed, read) = (inputs_of(&path, &options).unwrap(), load(&path, &options).unwrap().inputs);
        assert!(read.iter().all(|file| skimmed.contains(file)), "{format:?}");
        assert_eq!(skimmed.iter().count(), count, "{format:?}");
    }
}

#[test]
fn info_measures_a_solid_and_knows_when_it_is_open() {
    let corners = "v 0 0 0\nv 3 0 0\nv 0 4 0\nv 0 0 2\nv 0 0 2.0000002\nf 1 3 2\nf 1 2 4\nf 1 5 3\n";
    assert_eq!(Info::of(&scene(Format::Obj, corners)).volume, None);
    let mut solid = scene(Format::Obj, format!("{corners}f 2 3 4\n"));
    solid.objects[0].transform = DAffine3::from_scale(DVec3::splat(-2.0));
    let info = Info::of(&solid);
    // De Gua's theorem gives the slanted face.
    let area = 4.0 * (6.0 + 3.0 + 4.0 + 61_f64.sqrt());
    assert!(
        info.closed && (info.volume.unwrap() - 32.0).abs() < 1e-4 && (info.area - area).abs() < 1e-4,
        "{info:?}"
    );
    assert_eq!((info.size[0], info.size[1], info.units), (6.0, 8.0, None));
}
