//! Reading PLY.

use rastrum_io::Format::Ply;
use rastrum_io::{Info, LoadOptions, load_bytes};
use rastrum_math::{Vec3, Vec4, dvec3, vec2, vec4};
use rastrum_mesh::Topology;
use rastrum_scene::AlphaMode;

use crate::fuzz::fuzz_loader;
use crate::support::{
    assert_refused, folder_with, lines, load_in, only_mesh, png, scene, spellings, triangles,
};

const SQUARE: &str = "element vertex 4\nproperty float x\nproperty float y\nproperty float z\n";
const CORNERS: &str = "0 0 0\n1 0 0\n1 1 0\n0 1 0\n";
const FACE: &str = "element face 1\nproperty list uchar int vertex_indices\n";

fn text(header: &str, body: &str) -> String {
    format!("ply\nformat ascii 1.0\ncomment a sample\n{header}end_header\n{body}")
}

/// The same model as text, little-endian and big-endian: faces of two sizes come first, then the vertices.
fn in_each_encoding() -> [Vec<u8>; 3] {
    let header = "element face 2\nproperty list uchar ushort vertex_index\nproperty char flag\nelement vertex 4\n\
        property double x\nproperty short y\nproperty float z\nproperty uchar red\nproperty uchar green\nproperty uchar blue\n";
    let binary = |format: &str, order: fn(&mut [u8])| {
        let mut file = text(header, "").replace("ascii", format).into_bytes();
        let mut put = |bytes: &mut [u8]| {
            order(bytes);
            file.extend(&*bytes);
        };
        for face in [&[0_u16, 1, 2][..], &[0, 1, 2, 3]] {
            put(&mut [face.len() as u8]);
            face.iter().for_each(|index| put(&mut index.to_le_bytes()));
            put(&mut [7]);
        }
        for (x, y) in [(0_f64, -2_i16), (1.5, -2), (1.5, 1), (0., 1)] {
            put(&mut x.to_le_bytes());
            put(&mut y.to_le_bytes());
            put(&mut 0.25_f32.to_le_bytes());
            [255, 128, 0].into_iter().for_each(|value| put(&mut [value]));
        }
        file
    };
    let vertices = ["0 -2", "1.5 -2", "1.5 1", "0 1"].map(|xy| format!("{xy} 0.25 255 128 0\n")).concat();
    let text = text(header, &format!("3 0 1 2 7\n4 0 1 2 3 7\n{vertices}"));
    [text.into(), binary("binary_little_endian", |_| ()), binary("binary_big_endian", <[u8]>::reverse)]
}

fn per_face() -> String {
    let header = format!(
        "comment TextureFile <this> a.png\n{SQUARE}{}property list uchar float texcoord\nproperty int texnumber\n\
        property uchar red\nproperty uchar green\nproperty uchar blue\nproperty uchar alpha\n",
        FACE.replace('1', "2")
    );
    text(
        &header,
        &format!("{CORNERS}3 0 1 2 6 0 0 1 0 1 0.25 0 255 0 0 255\n3 0 2 3 6 0 0 1 1 0 1 0 0 0 255 51\n"),
    )
}

fn strips_and_edges() -> String {
    let header = "element tristrips 1\nproperty list int int vertex_indices\nelement edge 1\nproperty int vertex1\nproperty int vertex2\n";
    text(&format!("{SQUARE}{header}"), &format!("{CORNERS}9 0 1 3 2 -1 0 1 2 2\n0 2\n"))
}

#[test]
fn every_encoding_gives_the_same_mesh() {
    let [text, little, big] = in_each_encoding();
    let mesh = only_mesh(Ply, &text);
    assert_eq!((mesh.primitive_count(), mesh.positions[1]), (3, Vec3::new(1.5, -2., 0.25)));
    assert!(mesh.colors[3].abs_diff_eq(vec4(1., 0.215_86, 0., 1.), 1e-5));
    for file in [little, big].into_iter().chain(spellings(str::from_utf8(&text).unwrap())) {
        assert_eq!(only_mesh(Ply, &file), mesh, "{}", file.escape_ascii());
    }
}

#[test]
fn a_binary_body_may_start_with_a_line_feed() {
    let header = text("element vertex 1\nproperty uchar x\nproperty uchar y\nproperty uchar z\n", "");
    for end in ["\n", "\r\n", "\r"] {
        let file = header.replace("ascii", "binary_little_endian").replace('\n', end) + "\n\r#";
        assert_eq!(triangles(&scene(Ply, &file)).len(), 0);
        assert_eq!(Info::of(&scene(Ply, file)).bounds.min, dvec3(10., 13., 35.));
    }
}

#[test]
fn a_file_without_faces_is_a_point_cloud() {
    for header in [SQUARE.into(), format!("{SQUARE}{}", FACE.replace('1', "0"))] {
        let mesh = only_mesh(Ply, text(&header, CORNERS));
        assert_eq!((mesh.topology, mesh.primitive_count()), (Topology::Points, 4));
    }
}

#[test]
fn strips_keep_one_winding_and_edges_are_lines() {
    let scene = scene(Ply, strips_and_edges());
    assert!(triangles(&scene).iter().map(|[a, b, c]| (b - a).cross(c - a).z).eq([1.0; 3]));
    assert_eq!(Info::of(&scene).lines, 1);
}

#[test]
fn faces_carry_their_own_uvs_colours_and_texture() {
    let folder = folder_with(&[("m.ply", per_face().as_bytes()), ("m a.png", &png(&[[1; 4]]))]);
    assert_eq!(load_in(&folder, "m.ply").scene.images.len(), 1);
    // The colours show only where the texture is missing.
    let scene = scene(Ply, per_face());
    let mesh = scene.meshes().next().unwrap();
    let corner = |nth| (mesh.uvs[mesh.index(nth) as usize], mesh.colors[mesh.index(nth) as usize]);
    assert_eq!(corner(2), (vec2(1., 0.75), Vec4::new(1., 0., 0., 1.)));
    assert_eq!(corner(4), (vec2(1., 0.), Vec4::new(0., 0., 1., 0.2)));
    assert_eq!(scene.materials[0].alpha_mode, AlphaMode::Blend);
}

#[test]
fn false_counts_and_bad_records_are_named() {
    for file in in_each_encoding() {
        let at = file.windows(8).position(|word| word == b"vertex 4").unwrap() + 8;
        let swollen = [&file[..at], b"000000000000", &file[at..]].concat();
        assert_refused(
            Ply,
            swollen,
            "declares 4000000000000 of the element \"vertex\", but the file holds 4",
        );
    }
    for (face, cause) in [
        ("3 0 1 4\n", "face 0 names vertex 4, but there are 4"),
        ("3 0 1 -1\n", "face 0 names vertex -1"),
        ("3 0 1\n", "line 15: expected a whole number"),
        (&format!("40000{}", " 0".repeat(40_000)), "limit of 32768 corners"),
    ] {
        assert_refused(Ply, text(&format!("{SQUARE}{FACE}"), &format!("{CORNERS}{face}")), cause);
    }
    assert_refused(Ply, "ply\nformat ascii 1.0\n", "end_header");
    assert_refused(Ply, text(&SQUARE.replace("t v", "t\u{a0}v"), CORNERS), "line 4: \"element\" is joined");
    assert_refused(Ply, "Dear all,", "not a PLY file");
}

#[test]
fn stray_bytes_around_a_header_line_lose_nothing_unseen() {
    let header = format!("{SQUARE}property uchar red\nproperty uchar green\nproperty uchar blue\n{FACE}");
    let body = format!("{}3 0 1 2\n", CORNERS.replace('\n', " 9 8 7\n"));
    let clean = only_mesh(Ply, text(&header, &body));
    let strays = ["\x1b[32m", "\x1b(B", "\0", "\u{feff}", "\u{200b}", "\x7f"];
    for (line, stray) in header.lines().flat_map(|line| strays.map(|stray| (line, stray))) {
        let name = line.rfind(' ').unwrap() + 1;
        for at in [0, 3, name, line.len()] {
            let dirty = header.replace(line, &format!("{}{stray}{}", &line[..at], &line[at..]));
            match load_bytes(text(&dirty, &body).as_bytes(), Ply, &crate::support::literal()) {
                Ok(loaded) => assert!(loaded.scene.meshes().eq([&clean]), "{dirty:?}"),
                Err(error) => assert!(error.to_string().starts_with("line "), "{dirty:?}: {error}"),
            }
        }
    }
}

#[test]
fn many_huge_polygons_are_refused() {
    let faces = format!("32768{}\n", " 0".repeat(32_768)).repeat(17);
    let file = text(&format!("{SQUARE}{}", FACE.replace('1', "17")), &format!("{CORNERS}{faces}"));
    assert_refused(Ply, file, "large polygons are past the limit");
}

#[test]
fn undeclared_values_are_named_and_skipped() {
    let file = text(&format!("{SQUARE}{FACE}"), &format!("{CORNERS}3 0 1 2 9 1 1\n"));
    let loaded = load_bytes(file.as_bytes(), Ply, &LoadOptions::default()).unwrap();
    assert_eq!(triangles(&loaded.scene).len(), 1);
    assert!(lines(&loaded.warnings).starts_with("line 15: values that the header does not declare"));
}

#[test]
fn a_long_far_text_file_is_read_whole_and_exactly() {
    let header = format!("{}{}", SQUARE.replace('4', "40002"), FACE.replace('1', "40000"));
    let vertices = (0..40_002).map(|nth| format!("9000000.{nth:05} {} 0\n", nth % 2));
    let faces = (0..40_000).map(|nth| format!("3 {nth} {} {}\n", nth + 1, nth + 2));
    let all = triangles(&scene(Ply, text(&header, &vertices.chain(faces).collect::<String>())));
    assert_eq!(all.len(), 40_000);
    assert!(
        all.iter().zip(0..).all(|(corners, nth)| (corners[0].x - 9e6 - f64::from(nth) * 1e-5).abs() < 1e-7)
    );
}

#[test]
fn fuzz() {
    let [text, little, big] = in_each_encoding();
    fuzz_loader(Ply, &[&text, &little, &big, per_face().as_bytes(), strips_and_edges().as_bytes()]);
}
