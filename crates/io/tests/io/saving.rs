//! Writing OBJ, STL and PLY, and outputs that appear whole or not at all.

use std::fs;
use std::io::Write;

use rastrum_io::{
    Cause, Info, Inputs, Limits, LoadOptions, OutputFile, convert, read_meshes, save, write_mesh,
};
use rastrum_math::{DAffine3, DVec3, Vec3, dvec3, vec2, vec4};
use rastrum_mesh::{Indices, Mesh, Topology};
use rastrum_scene::{Image, Material, Scene};

use crate::support::{folder_with, lines, load_in, names_in, png, triangles};

fn triangle() -> Mesh {
    Mesh {
        normals: vec![Vec3::Z; 3],
        uvs: vec![vec2(0., 0.), vec2(1., 0.25), vec2(0., 1.)],
        colors: vec![vec4(1., 0., 0., 1.), vec4(0., 0.215_86, 0., 1.), vec4(0., 0., 1., 1.)],
        ..Mesh::new(Topology::Triangles, [Vec3::ZERO, Vec3::X * 0.1, Vec3::Y], Indices::U32(vec![0, 1, 2]))
    }
}

fn placed(transforms: &[DAffine3]) -> Scene {
    let mut scene = Scene::default();
    let (mesh, material) = (scene.add_mesh(triangle()), scene.add_material(Material::default()));
    transforms.iter().for_each(|&transform| _ = scene.place("part", mesh, material, transform));
    scene
}

#[test]
fn a_bare_mesh_comes_back() {
    let folder = folder_with(&[]);
    for name in ["m.obj", "m.PLY"] {
        assert_eq!(write_mesh(&triangle(), folder.path().join(name)).unwrap(), []);
        let mesh = read_meshes(folder.path().join(name), &Limits::default()).unwrap().0.remove(0).mesh;
        assert!(mesh.colors.iter().zip(triangle().colors).all(|(read, color)| read.abs_diff_eq(color, 1e-5)));
        assert_eq!(Mesh { colors: triangle().colors, ..mesh }, triangle());
    }
    assert!(
        lines(&write_mesh(&triangle(), folder.path().join("m.stl")).unwrap())
            .contains("STL cannot hold vertex colours")
    );
    assert_eq!(
        fs::read(folder.path().join("m.stl")).unwrap()[80..96],
        *[1, 0, 0, 0x3f80_0000].map(u32::to_le_bytes).as_flattened()
    );
    let broken = Mesh { indices: Indices::U32(vec![0, 1, 3]), ..triangle() };
    assert!(write_mesh(&broken, folder.path().join("broken.obj")).is_err());
    assert_eq!(names_in(folder.path()), ["m.PLY", "m.obj", "m.stl"]);
}

#[test]
fn instances_are_baked_and_keep_their_front_near_or_far() {
    let folder = folder_with(&[]);
    for offset in [DVec3::ZERO, dvec3(6_000_000.123, 0., 0.)] {
        let moved = DAffine3::from_translation(offset);
        let scene = placed(&[moved, moved * DAffine3::from_scale(dvec3(-2., 1., 1.))]);
        for name in ["m.obj", "m.ply", "m.stl"] {
            save(&scene, folder.path().join(name), &Inputs::default()).unwrap();
            let read = load_in(&folder, name).scene;
            assert!(
                triangles(&read).iter().map(|[a, b, c]| (b - a).cross(c - a).z > 0.0).eq([true; 2]),
                "{name}"
            );
            assert!(Info::of(&read).bounds.min.abs_diff_eq(offset - DVec3::X * 0.2, 1e-6), "{name}");
        }
    }
}

#[test]
fn lines_and_points_are_written_where_they_fit() {
    let folder = folder_with(&[]);
    for (topology, indices) in [(Topology::Lines, vec![0, 1, 1, 2]), (Topology::Points, vec![0, 1, 2])] {
        let mesh = Mesh::new(topology, triangle().positions, Indices::U32(indices));
        for name in ["m.obj", "m.ply"] {
            write_mesh(&mesh, folder.path().join(name)).unwrap();
            let read = read_meshes(folder.path().join(name), &Limits::default()).unwrap().0.remove(0).mesh;
            assert!(read.topology == topology && read.corners().eq(mesh.corners()));
        }
        assert!(
            write_mesh(&mesh, folder.path().join("m.stl"))
                .unwrap_err()
                .to_string()
                .contains("only triangles")
        );
    }
}

#[test]
fn materials_come_back_and_side_files_replace_nothing() {
    let folder = folder_with(&[("my_model.mtl", b"mine"), ("my_model.png", b"mine")]);
    let mut scene = placed(&[DAffine3::IDENTITY; 2]);
    let map =
        scene.add_image(Image::from_fn("wood", rastrum_math::uvec2(1, 1), |_, _| [1, 2, 3, 255])).into();
    let name = String::from("x\nv 9 9 9\\");
    scene.objects[0].name.clone_from(&name);
    let material = Material {
        name,
        base_color: vec4(0.5, 0.25, 1., 1.),
        base_color_map: Some(map),
        roughness: 0.25,
        metallic: 1.0,
        double_sided: true,
        ..Material::default()
    };
    scene.materials[0] = material.clone();
    save(&scene, folder.path().join("my model.obj"), &Inputs::default()).unwrap();

    let read = load_in(&folder, "my model.obj").scene;
    assert_eq!(read.materials, [Material { name: "x_v_9_9_9_".into(), ..material }]);
    assert_eq!((read.objects.len(), triangles(&read)), (2, triangles(&scene)));
    assert_eq!(read.images[0].source().file().unwrap(), png(&[[1, 2, 3, 255]]));
    assert_eq!(
        names_in(folder.path()),
        ["my model.obj", "my_model-2.mtl", "my_model-2.png", "my_model.mtl", "my_model.png"]
    );
    assert_eq!(fs::read(folder.path().join("my_model.mtl")).unwrap(), b"mine");
}

#[test]
fn an_input_is_never_replaced() {
    let model = b"v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";
    let folder = folder_with(&[("m.obj", model)]);
    let mut names = vec!["m.obj", "new/../m.obj"];
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("m.obj", folder.path().join("link.stl")).unwrap();
        names.push("link.stl");
    }
    for name in names {
        let error = convert(folder.path().join("m.obj"), folder.path().join(name), &LoadOptions::default());
        assert!(matches!(error.unwrap_err().cause(), Cause::ReplacesInput));
    }
    assert_eq!(fs::read(folder.path().join("m.obj")).unwrap(), model);
}

#[test]
fn an_unfinished_output_has_no_name_and_spares_the_old_file() {
    let folder = folder_with(&[("out", b"old")]);
    let path = folder.path().join("out");
    let start = || {
        let mut file = OutputFile::create(&path, &Inputs::default()).unwrap();
        file.write_all(b"new").and_then(|()| file.flush()).unwrap();
        file
    };
    let unfinished = start();
    #[cfg(unix)]
    assert_eq!(names_in(folder.path()), ["out"]);
    drop(unfinished);
    assert_eq!(fs::read(&path).unwrap(), b"old");
    start().finish().unwrap();
    assert_eq!((fs::read(&path).unwrap(), names_in(folder.path())), (b"new".into(), vec!["out".into()]));
}

#[test]
fn info_gives_the_tight_bounds_of_turned_instances() {
    let turns: Vec<_> = (1..9).map(|nth| DAffine3::from_rotation_z(f64::from(nth) * 0.3)).collect();
    let scene = placed(&turns);
    let corners = triangles(&scene).into_iter().flatten();
    assert_eq!(
        Info::of(&scene).bounds,
        corners.fold(rastrum_math::Bounds::EMPTY, rastrum_math::Bounds::including)
    );
}
