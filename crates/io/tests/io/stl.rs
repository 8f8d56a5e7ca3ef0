//! Reading STL.

use rastrum_io::Format::Stl;
use rastrum_io::{LoadOptions, load_bytes};
use rastrum_math::{DVec3, Vec3, dvec3, vec4};
use rastrum_scene::Up;

use crate::fuzz::fuzz_loader;
use crate::support::{assert_refused, lines, only_mesh, scene, spellings, triangles};

const FACET: &str =
    "facet normal 0 0 0\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1.0e0 0\nendloop\nendfacet\n";

/// A binary file with the same triangle, and zero for its normal, for each of the `spare` words.
pub fn binary(title: &str, declared: u32, spare: &[u16]) -> Vec<u8> {
    let numbers = [0_f32, 0., 0., 0., 0., 0., 1., 0., 0., 0., 1., 0.].map(f32::to_le_bytes).concat();
    let facets = spare.iter().flat_map(|word| [&numbers[..], &word.to_le_bytes()].concat());
    format!("{title:80}").bytes().chain(declared.to_le_bytes()).chain(facets).collect()
}

#[test]
fn a_binary_file_may_start_with_solid() {
    for padding in [&b""[..], b"\n"] {
        let scene = scene(Stl, [&binary("solid facet", 1, &[0]), padding].concat());
        assert_eq!(triangles(&scene), [[DVec3::ZERO, DVec3::X, DVec3::Y]]);
        assert_eq!(scene.up, Up::Z);
    }
}

#[test]
fn stored_normals_are_not_trusted() {
    for file in [binary("", 1, &[0]), format!("solid\n{FACET}endsolid").into()] {
        let loaded = load_bytes(&file, Stl, &LoadOptions::default()).unwrap();
        assert_eq!(loaded.scene.meshes().next().unwrap().normals, []);
    }
}

#[test]
fn a_false_count_is_named() {
    assert_refused(
        Stl,
        binary("solid", u32::MAX, &[0]),
        "declares 4294967295 triangles, but the file holds 1",
    );
    assert_refused(Stl, binary("", 0, &[]), "no triangles");
    let loaded = load_bytes(&binary("", 0, &[0, 0]), Stl, &LoadOptions::default()).unwrap();
    assert_eq!(triangles(&loaded.scene).len(), 2);
    assert!(lines(&loaded.warnings).contains("declares 0 triangles, but the file holds 2"));
}

#[test]
fn a_colour_code_hides_no_facet() {
    let facet = "facet normal 0 0 1\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\nendfacet";
    let file =
        format!("solid\n{facet}\n{facet}{}\nendsolid\n", format!("\n{facet}").replace('\n', "\n\x1b[32m"));
    assert_refused(Stl, file, "line 12: a terminal's colour code");
}

#[test]
fn facet_colours_follow_both_conventions() {
    let first = |title, spare| only_mesh(Stl, binary(title, 2, spare)).colors.first().copied();
    assert_eq!(first("COLOR=abcd", &[0x001f, 0x8000]), Some(vec4(1., 0., 0., 1.)));
    assert_eq!(first("", &[0x801f, 0x8000]), Some(vec4(0., 0., 1., 1.)));
    assert_eq!(first("", &[0x2020, 0x2020]), None);
}

#[test]
fn each_solid_of_a_text_file_is_an_object() {
    let file =
        format!("solid one\n{FACET}endsolid one\nsolid empty\nendsolid\nsolid\n{FACET}{FACET}endsolid\n");
    assert!(scene(Stl, &file).objects.iter().map(|object| &object.name).eq(["one", ""]));
    for file in spellings(&file) {
        assert_eq!(triangles(&scene(Stl, file)), [[DVec3::ZERO, DVec3::X, DVec3::Y]; 3]);
    }
}

#[test]
fn a_damaged_text_file_names_the_line() {
    assert_refused(Stl, format!("solid\n{}", FACET.replace("vertex 1 0 0\n", "")), "line 7: a facet has 2");
    assert_refused(Stl, format!("solid\n{}", &FACET[..43]), "cut off");
    assert_refused(Stl, format!("solid\n{}", FACET.replace("1 0 0", "1 O 0")), "line 5: expected a number");
}

#[test]
fn a_long_far_text_file_is_read_whole_and_exactly() {
    let facet = FACET.replace("vertex ", "vertex 7000000.0");
    let mesh_scene = scene(Stl, format!("solid\n{}endsolid", facet.repeat(10_000)));
    let all = triangles(&mesh_scene);
    assert_eq!((all.len(), mesh_scene.objects.len()), (10_000, 1));
    assert!(all[9_999][1].abs_diff_eq(dvec3(7_000_000.01, 0., 0.), 1e-8));
    assert!(mesh_scene.meshes().all(|mesh| mesh.positions[0].distance(Vec3::ZERO) < 1.0));
}

#[test]
fn fuzz() {
    let text = format!("solid a\n{FACET}endsolid a\nsolid b\n{FACET}endsolid\n");
    fuzz_loader(Stl, &[text.as_bytes(), &binary("solid COLOR=abcd", 2, &[1, 0x8002]), &binary("", 1, &[0])]);
}
