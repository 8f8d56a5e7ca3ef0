//! Reading OBJ.

use std::fmt::Write;

use rastrum_io::Format::Obj;
use rastrum_io::{Info, Limits, LoadOptions, load_bytes};
use rastrum_math::{Vec3, Vec4, dvec3, vec2, vec3};

use crate::fuzz::fuzz_loader;
use crate::support::{assert_refused, only_mesh, scene, spellings, triangles};

const CORNERS: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\n";
/// Two faces at a right angle, with the vertices 1 and 2 on the ridge.
const ROOF: &str = "v 0 0 0\nv 0 0 1\nv 1 -1 0\nv -1 -1 0\n";
const EVERYTHING: &str = "# a sample\nmtllib a.mtl\no first\nv 0 0 0 1 0 0\nv 2 1 0 0 1 0\nv 4 0 0\nv 2 4 0\n\
    v 1e0 3 .5\nvt 0 0\nvt 1 0.25\nvn 0 0 1\nusemtl red\nf 1/1/1 2/2/1 3/1/1 4/2/1\ns 1\nf 1 2 3 \\\n 4 5\n\
    o second\ns off\nf -1//1 -2//1 -3//1\nl 1/1 2/2 3/1\np 4 5\n";

#[test]
fn negative_indices_count_back_from_what_is_read_so_far() {
    let file = format!("{CORNERS}f -3 -2 -1\nv 5 5 5\nf -1 -2 -3\n");
    let starts: Vec<_> = triangles(&scene(Obj, file)).iter().map(|corners| corners[0]).collect();
    assert_eq!(starts, [dvec3(0., 0., 0.), dvec3(5., 5., 5.)]);
}

#[test]
fn faults_name_their_line() {
    for (rest, cause) in [
        ("f 1 2 4\n", "line 4: vertex index 4 is out of range"),
        ("f 0 1 2\n", "line 4: vertex index 0"),
        ("f -4 1 2\nv 1 1 1\n", "line 4: vertex index -4"),
        ("vt 0 0\r\nf 1/2 2/1 3/1\n", "line 5: texture coordinate index 2"),
        ("f 1 2 x\n", "line 4: expected indices"),
        ("v 1,5,2 3\n", "line 4: expected a number, found \"1,5,2\""),
        ("v 1 2", "found the end of the file"),
        ("f 1 2", "cut off"),
        ("v\u{a0}1 2 3\n", "line 4: \"v\" is joined to a non-breaking space"),
        ("\x1b[32mf 1 2 3\x1b[0m\n", "line 4: a terminal's colour code"),
        (&format!("f{}", " 1".repeat(40_000)), "limit of 32768 corners"),
        (&format!("f{}\n", " 1".repeat(32_768)).repeat(17), "large polygons are past the limit"),
    ] {
        assert_refused(Obj, format!("{CORNERS}{rest}"), cause);
    }
    assert_refused(Obj, "Dear all,\n", "no vertices");
}

#[test]
fn a_flood_of_objects_is_refused_but_not_a_few_that_take_turns() {
    let options =
        LoadOptions { limits: Limits { instances: 10, ..Limits::default() }, ..LoadOptions::default() };
    for keyword in ["o", "g", "usemtl"] {
        let load = |names: usize| {
            let faces: String = (0..100).map(|nth| format!("{keyword} {}\nf 1 2 3\n", nth % names)).collect();
            load_bytes(format!("{CORNERS}{faces}").as_bytes(), Obj, &options)
        };
        assert_eq!(load(10).unwrap().scene.meshes().len(), 10);
        assert_eq!(load(50).unwrap_err().to_string(), "50 instances is past the instance count limit of 10");
    }
}

#[test]
fn the_way_a_file_is_saved_makes_no_difference() {
    let clean: Vec<_> = scene(Obj, EVERYTHING).meshes().cloned().collect();
    for file in spellings(EVERYTHING) {
        assert!(scene(Obj, &file).meshes().eq(&clean), "{}", file.escape_ascii());
    }
    assert_eq!(scene(Obj, [b"o caf\xe9\n", CORNERS.as_bytes(), b"f 1 2 3"].concat()).objects[0].name, "café");
}

#[test]
fn objects_hold_their_triangles_lines_and_points() {
    let scene = scene(Obj, EVERYTHING);
    let info = Info::of(&scene);
    assert_eq!((info.triangles, info.lines, info.points), (6, 2, 2));
    assert!(scene.objects.iter().map(|object| &object.name).eq(["first", "second"]));
    assert!(scene.materials.iter().all(|material| material.double_sided));
    assert_eq!(Info::of(&self::scene(Obj, CORNERS)).points, 3);
}

#[test]
fn a_concave_polygon_keeps_its_area_and_its_uvs() {
    let outline = [(2, 0), (2, 1), (1, 1), (1, 2), (0, 2), (0, 0)];
    let vertices = outline.map(|(x, y)| format!("v {x} {y} 0\n")).concat();
    let uvs: String = outline.iter().rev().map(|(x, y)| format!("vt {x} {y}\n")).collect();
    let mesh = only_mesh(Obj, format!("{vertices}{uvs}f 1/6 2/5 3/4 4/3 5/2 6/1\n"));
    assert_eq!((mesh.primitive_count(), mesh.area()), (4, 3.0));
    assert!(mesh.positions.iter().zip(&mesh.uvs).all(|(at, &uv)| uv == vec2(at.x, 1.0 - at.y)));
}

#[test]
fn smoothing_groups_decide_the_normals() {
    let ridge = |faces: &str| only_mesh(Obj, format!("{ROOF}{faces}")).normals.first().copied();
    assert!(ridge("s 1\nf 1 2 3\nf 2 1 4\n").unwrap().abs_diff_eq(Vec3::Y, 1e-6));
    assert!(ridge("vt 0 0\nvt 1 1\ns 1\nf 1/1 2/1 3/1\nf 2/2 1/2 4/2\n").unwrap().abs_diff_eq(Vec3::Y, 1e-6));
    assert!(ridge("s 1\nf 1 2 3\ns 2\nf 2 1 4\n").unwrap().abs_diff_eq(vec3(1., 1., 0.).normalize(), 1e-6));
    assert_eq!(ridge("s off\nf 1 2 3\nf 2 1 4\n"), None);
}

#[test]
fn only_gentle_folds_are_smoothed_when_the_file_does_not_say() {
    let ridge = |roof: &str| {
        let loaded = load_bytes(format!("{roof}f 1 2 3\nf 2 1 4\n").as_bytes(), Obj, &LoadOptions::default());
        loaded.unwrap().scene.meshes().next().unwrap().normals[0]
    };
    assert!(ridge(ROOF).abs_diff_eq(vec3(1., 1., 0.).normalize(), 1e-6));
    assert!(ridge(&ROOF.replace(" -1 0", " -0.1 0")).abs_diff_eq(Vec3::Y, 1e-6));
}

#[test]
fn broken_normals_are_replaced() {
    let mesh = only_mesh(Obj, format!("{CORNERS}vn 0 0 0\nvn 0 5 0\nvn -1.#IND00 nan 0\nf 1//1 2//2 3//3\n"));
    assert_eq!(mesh.normals, [Vec3::Z, Vec3::Y, Vec3::Z]);
}

#[test]
fn vertex_colours_are_srgb() {
    for color in ["1 0.5 0", "255 127.5 0"] {
        let colors = only_mesh(Obj, format!("v 0 0 0 {color}\nv 1 0 0\nv 0 1 0 0.5\nf 1 2 3\n")).colors;
        assert!(colors[0].abs_diff_eq(Vec4::new(1.0, 0.214_04, 0.0, 1.0), 1e-5));
        assert_eq!(colors[1..], [Vec4::ONE; 2]);
    }
}

#[test]
fn a_far_model_keeps_its_detail() {
    let file = "v 5000000.001 0 0\nv 5000000.002 0 0\nv 5000000.001 0.001 0\nf 1 2 3\n";
    assert!(triangles(&scene(Obj, file))[0][1].abs_diff_eq(dvec3(5_000_000.002, 0., 0.), 1e-8));
}

#[test]
fn unused_vertices_are_dropped() {
    let mesh = only_mesh(Obj, format!("v 9 9 9\n{CORNERS}f 2 3 4\n"));
    assert_eq!(mesh.positions, [Vec3::ZERO, Vec3::X, Vec3::Y]);
}

#[test]
fn state_and_indices_carry_across_the_chunks_of_a_long_file() {
    let mut file = String::from("o only\nusemtl even\n");
    for x in 0..30_000 {
        write!(file, "v {x} 0 0\nv {x} 1 \\\r\n0\nv {x} 0 1\nf -3 \\\n{} \\\n-1\n", 3 * x + 2).unwrap();
    }
    let scene = scene(Obj, &file);
    let expected = (0..30_000).map(f64::from).map(|x| [dvec3(x, 0., 0.), dvec3(x, 1., 0.), dvec3(x, 0., 1.)]);
    assert!(triangles(&scene).into_iter().eq(expected));
    assert_eq!((scene.meshes().len(), &*scene.materials[0].name), (1, "even"));
    assert_refused(Obj, file + "f 1 2 90001\n", "line 210003:");
}

#[test]
fn fuzz() {
    let roof = format!("{ROOF}g a\nf 1 2 3\ng b\nf 2 1 4 3 1 2\n");
    fuzz_loader(Obj, &[EVERYTHING.as_bytes(), roof.as_bytes(), &spellings(CORNERS)[5]]);
}
