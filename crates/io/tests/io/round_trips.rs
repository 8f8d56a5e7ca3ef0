//! A scene's picture survives each format, or a warning names the loss.

use std::fs;

use fastrand::Rng;
use rastrum_io::{Conversion, Inputs, LoadOptions, convert, load, save};
use rastrum_math::{DAffine3, DVec3, Vec3, Vec4, dvec3, uvec2, vec3};
use rastrum_mesh::Shape;
use rastrum_mesh::shapes::{Cube, Sphere};
use rastrum_scene::{AlphaMode, Framing, Image, Map, Material, Renderer, Sampler, Scene, Settings};

use crate::support::{folder_with, lines, names_in, triangles};

fn picture(scene: &Scene) -> Vec<u8> {
    let camera = scene.frame(scene.best_viewpoint(), &Framing::default(), uvec2(40, 40));
    Renderer::new().picture(scene, &camera, &Settings::default(), uvec2(40, 40)).unwrap().bytes().to_vec()
}

/// Mostly plain, so that many have nothing that a format lacks.
fn random_scene(random: &mut Rng) -> Scene {
    let (mut scene, mut pick) = (Scene::default(), |count| random.usize(..count));
    let alpha = [[255, 255], [0, 255], [90, 160]][pick(3)];
    let image = Image::from_fn("check", uvec2(4, 4), |x, y| {
        [60 * x as u8, 200, 60 * y as u8, alpha[(x + y) as usize % 2]]
    });
    let map = Map {
        sampler: if pick(6) == 0 { Sampler::NEAREST } else { Sampler::default() },
        ..scene.add_image(image).into()
    };
    let mut mesh = match pick(2) {
        0 => Cube::default().build(),
        _ => Sphere { slices: 12, stacks: 8, ..Sphere::default() }.build(),
    }
    .unwrap();
    if pick(3) == 0 {
        mesh.normals.clear();
    }
    if pick(3) == 0 {
        mesh.colors = mesh.positions.iter().map(|at| (at.abs() * 0.8).extend(1.0)).collect();
    }
    let material = Material {
        base_color: [Vec3::ONE, Vec3::splat(0.6), Vec3::splat(0.1), vec3(0.8, 0.3, 0.1)][pick(4)]
            .extend([1.0, 1.0, 0.4][pick(3)]),
        base_color_map: (pick(2) == 0).then_some(map),
        alpha_mode: [AlphaMode::Opaque, AlphaMode::Opaque, AlphaMode::Blend, AlphaMode::Mask(0.5)][pick(4)],
        emissive: if pick(6) == 0 { Vec3::X } else { Vec3::ZERO },
        emissive_map: (pick(5) == 0).then_some(map),
        roughness: [0.5, 0.5, 0.5, 0.2][pick(4)],
        metallic: f32::from(pick(6) == 0),
        double_sided: pick(8) > 0,
        ..Material::default()
    };
    let (mesh, material) = (scene.add_mesh(mesh), scene.add_material(material));
    scene.place("thing", mesh, material, DAffine3::from_scale(dvec3([1.0, -1.0][pick(2)], 1.0, 1.0) * 1.5));
    scene
}

#[test]
fn a_picture_survives_each_format_or_a_warning_names_the_loss() {
    let (mut silent, folder) = ([0; 5], folder_with(&[]));
    for seed in 0..150 {
        let scene = random_scene(&mut Rng::with_seed(seed));
        let (first, expected) = (folder.path().join("first.glb"), picture(&scene));
        assert_eq!(lines(&save(&scene, &first, &Inputs::default()).unwrap()), "");
        for (name, silent) in ["m.gltf", "m.obj", "m.ply", "m.stl", "m.3mf"].into_iter().zip(&mut silent) {
            let path = folder.path().join(name);
            if convert(&first, &path, &LoadOptions::default()).unwrap().writing.is_empty() {
                let found = picture(&load(path, &LoadOptions::default()).unwrap().scene);
                let wrong = found.iter().zip(&expected).filter(|(a, b)| a.abs_diff(**b) > 4).count();
                assert!(wrong <= 20, "seed {seed}, {name}: {wrong} bytes differ");
                *silent += 1;
            }
        }
    }
    assert!(silent[0] == 150 && silent[1] > 50 && silent[2] > 10 && silent[4] > 5, "{silent:?}");
}

#[test]
fn smoothness_that_was_only_guessed_is_named_where_it_is_lost() {
    let folder = folder_with(&[("bent.obj", b"v 0 0 0\nv 1 0 0\nv 0 1 0\nv 1 1 0.2\nf 1 2 3\nf 2 4 3\n")]);
    for (name, is_lost) in [("a.obj", false), ("a.ply", false), ("a.glb", true)] {
        let converted =
            convert(folder.path().join("bent.obj"), folder.path().join(name), &LoadOptions::default())
                .unwrap();
        assert_eq!(lines(&converted.writing).contains("smooth shading"), is_lost, "{name}");
    }
}

#[test]
fn a_model_stays_upright_between_gltf_and_stl() {
    let folder = folder_with(&[("m.obj", b"v 0 0 0\nv 1 0 0\nv 0 2 3\nf 1 2 3\n")]);
    let tip = |from: &str, to: &str, keep_axes| -> DVec3 {
        Conversion { keep_axes, ..Conversion::default() }
            .run(&folder.path().join(from), &folder.path().join(to))
            .unwrap();
        triangles(&load(folder.path().join(to), &LoadOptions::default()).unwrap().scene)[0][2]
    };
    assert_eq!(tip("m.obj", "m.glb", false), dvec3(0.0, 2.0, 3.0));
    assert_eq!(tip("m.glb", "m.stl", false), dvec3(0.0, -3.0, 2.0));
    assert_eq!(tip("m.stl", "back.glb", false), dvec3(0.0, 2.0, 3.0));
    assert_eq!(tip("m.glb", "kept.stl", true), dvec3(0.0, 2.0, 3.0));
    assert_eq!(tip("m.obj", "plain.stl", false), dvec3(0.0, 2.0, 3.0));
}

#[test]
fn only_side_files_that_rastrum_wrote_for_the_output_are_replaced() {
    let mut scene = Scene::default();
    let map = scene.add_image(Image::from_fn("dot", uvec2(1, 1), |_, _| [9; 4])).into();
    let material = scene.add_material(Material {
        base_color: Vec4::ONE,
        base_color_map: Some(map),
        ..Material::default()
    });
    let mesh = scene.add_mesh(Cube::default().build().unwrap());
    scene.place("rastrum wrote x.txt 00000000", mesh, material, DAffine3::IDENTITY);
    let folder = folder_with(&[("x.txt", b"")]);
    let write =
        |scene: &Scene, name| drop(save(scene, folder.path().join(name), &Inputs::default()).unwrap());
    ["x.gltf", "x.obj", "x.ply"].repeat(3).into_iter().for_each(|name| write(&scene, name));
    assert_eq!(
        names_in(folder.path()),
        ["x-2.png", "x.bin", "x.gltf", "x.mtl", "x.obj", "x.ply", "x.png", "x.txt"]
    );

    fs::write(folder.path().join("x.mtl"), "# mine now").unwrap();
    scene.materials[0].base_color_map = None;
    write(&scene, "x.obj");
    assert_eq!(fs::read(folder.path().join("x.mtl")).unwrap(), b"# mine now");
    assert_eq!(
        names_in(folder.path()),
        ["x-2.mtl", "x-2.png", "x.bin", "x.gltf", "x.mtl", "x.obj", "x.ply", "x.txt"]
    );
}

#[test]
fn a_coats_turned_normal_map_survives_gltf() {
    let (mut scene, folder) = (Scene::default(), folder_with(&[]));
    let image = scene.add_image(Image::from_fn("tilt", uvec2(1, 1), |_, _| [200, 128, 230, 255]));
    let map = Map { transform: rastrum_math::Affine2::from_angle(1.5), ..image.into() };
    let material = Material {
        clearcoat: 1.0,
        clearcoat_normal_map: Some(map),
        base_color: Vec4::W,
        ..Material::default()
    };
    let (mesh, material) = (scene.add_mesh(Cube::default().build().unwrap()), scene.add_material(material));
    scene.place("", mesh, material, DAffine3::IDENTITY);
    save(&scene, folder.path().join("coat.glb"), &Inputs::default()).unwrap();
    let found = picture(&load(folder.path().join("coat.glb"), &LoadOptions::default()).unwrap().scene);
    assert!(found.iter().zip(picture(&scene)).all(|(found, expected)| found.abs_diff(expected) <= 2));
}
