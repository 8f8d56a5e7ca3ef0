//! `render`, `bench` and `demos`.

use std::fs;
use std::io::Cursor;

use crate::support::Folder;

/// A rectangle on the XY plane that is twice as wide as high, far from the origin.
const CARD: &str = "v 1000 0 0\nv 1004 0 0\nv 1004 2 0\nv 1000 2 0\nf 1 2 3 4\n";
const TRIANGLE: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";

/// One triangle that moves 10 along X in a second, before a camera that sees only where it starts.
const MOVING: &str = r#"{"asset": {"version": "2.0"}, "scenes": [{"nodes": [0, 1]}],
    "nodes": [{"mesh": 0}, {"camera": 0, "name": "front", "translation": [0, 0, 3]}],
    "cameras": [{"name": "front", "type": "perspective", "perspective": {"yfov": 1, "znear": 1}}],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
    "animations": [{"name": "slide", "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}],
        "samplers": [{"input": 1, "output": 2}]}],
    "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"},
        {"bufferView": 0, "byteOffset": 36, "componentType": 5126, "count": 2, "type": "SCALAR"},
        {"bufferView": 0, "byteOffset": 44, "componentType": 5126, "count": 2, "type": "VEC3"}],
    "bufferViews": [{"buffer": 0, "byteLength": 68}], "buffers": [{"byteLength": 68, "uri": "moving.bin"}]}"#;

fn with_moving_model() -> Folder {
    let folder = Folder::with(&[("moving.gltf", MOVING)]);
    let numbers = [0_f32, 0., 0., 1., 0., 0., 0., 1., 0., 0., 1., 0., 0., 0., 10., 0., 0.];
    fs::write(folder.0.path().join("moving.bin"), numbers.map(f32::to_le_bytes).as_flattened()).unwrap();
    folder
}

impl Folder {
    /// Runs a command whose arguments have no spaces, which must succeed.
    pub fn succeed(&self, line: &str) -> String {
        let run = self.run(&line.split(' ').collect::<Vec<_>>());
        assert_eq!(run.code, Some(0), "{line}: {}", run.stderr);
        run.stdout
    }

    /// Runs one that must fail with a message that has `words`.
    pub fn fail(&self, line: &str, words: &str) {
        let run = self.run(&line.split(' ').collect::<Vec<_>>());
        assert!(matches!(run.code, Some(1 | 2)) && run.stderr.contains(words), "{line}: {}", run.stderr);
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }

    /// The rows of a PNG.
    pub fn picture(&self, name: &str) -> Vec<Vec<[u8; 4]>> {
        let mut decoder = png::Decoder::new(Cursor::new(self.read(name)));
        decoder.set_transformations(png::Transformations::ALPHA);
        let mut reader = decoder.read_info().unwrap();
        std::iter::from_fn(|| Some(reader.next_row().unwrap()?.data().as_chunks().0.to_vec())).collect()
    }

    /// The width and height of what `render` covers.
    fn covered(&self, arguments: &str) -> [usize; 2] {
        self.succeed(&format!("render {arguments} --size=100 --background=none --msaa=1 -o out.png"));
        let rows = self.picture("out.png");
        let counts = rows.iter().map(|row| row.iter().filter(|pixel| pixel[3] > 0).count());
        [counts.clone().max().unwrap(), counts.filter(|&count| count > 0).count()]
    }
}

#[test]
fn camera_options_show_the_card_at_the_size_that_geometry_gives() {
    let folder = Folder::with(&[("card.obj", CARD)]);
    for (options, expected) in [
        ("--azimuth 0 --elevation 0", [92, 46]),
        ("--azimuth 0 --elevation 0 --margin 0.1", [80, 40]),
        ("--azimuth -60 --elevation 0 --orthographic", [92, 92]),
        ("--azimuth 0 --elevation -60 --orthographic --margin 0.1", [80, 20]),
        ("--azimuth 0 --elevation 0 --up -x", [46, 92]),
        ("--azimuth 0 --elevation 90 --up Z", [92, 46]),
        ("--position 1002,1,-5 --fov 90", [40, 20]),
        ("--position 1002,1,5 --fov 90 --orthographic", [40, 20]),
        ("--position 1006,1,5 --target 1006,1,0 --fov 90", [30, 20]),
    ] {
        assert_eq!(folder.covered(&format!("card.obj {options}")), expected, "{options}");
    }
}

#[test]
fn the_files_camera_and_animation_are_chosen_by_number_or_name() {
    let folder = with_moving_model();
    assert_ne!(folder.covered("moving.gltf --camera 0"), [0, 0]);
    assert_eq!(folder.covered("moving.gltf --camera front --time 1"), [0, 0]);
    assert_eq!(folder.covered("moving.gltf --time 1 --animation slide"), folder.covered("moving.gltf"));
    folder.fail(
        "render moving.gltf --camera 1 -o x.png",
        "moving.gltf: there is no camera 1: the file has 0 (front)",
    );
    folder.fail("render moving.gltf --animation run -o x.png", "no animation run");
}

#[test]
fn a_transparent_background_leaves_no_fringe_and_edges_take_their_colour() {
    let folder = Folder::with(&[("a.obj", TRIANGLE)]);
    folder.succeed("render a.obj --size 64x48 --shading unlit --background none -o a.png");
    let pixels = folder.picture("a.png").concat();
    let solid = *pixels.iter().find(|pixel| pixel[3] == 255).unwrap();
    let rim: Vec<_> = pixels.iter().filter(|pixel| (1..255).contains(&pixel[3])).collect();
    assert!(pixels.len() == 64 * 48 && pixels[0][3] == 0 && rim.len() > 20);
    assert!(rim.iter().all(|pixel| pixel[1].abs_diff(solid[1]) <= 3), "{rim:?}");

    folder.succeed("render a.obj --size 64 --background #F80 --edges=00ff00 --line-width 3 -o a.png");
    let pixels = folder.picture("a.png").concat();
    assert!(pixels[0] == [255, 0x88, 0, 255] && pixels.contains(&[0, 255, 0, 255]));
}

#[test]
fn a_lone_point_is_drawn_large_but_not_in_a_data_set() {
    let folder = Folder::with(&[("dot.obj", "v 5 6 7\np 1\n")]);
    assert_eq!(folder.covered("dot.obj"), [2, 2]);
    assert_eq!(folder.covered("dot.obj --point-size 6"), [6, 6]);
    folder.succeed("render dot.obj --views 1 --size 101 --background none -o set");
    assert_eq!(folder.picture("set/color_000.png").concat().iter().filter(|pixel| pixel[3] > 0).count(), 1);
}

#[test]
fn a_bad_file_is_named_and_the_others_are_drawn() {
    let folder = Folder::with(&[("a.obj", TRIANGLE), ("b.obj", "f 1 2 3\n"), ("c.mtl", ""), ("c.obj", CARD)]);
    let run = folder.run(&[
        "render",
        "a.obj",
        "b.obj",
        "c.mtl",
        "c.obj",
        "gone.stl",
        "--size=8",
        "-o",
        "{stem}.jpg",
    ]);
    assert_eq!(run.code, Some(1));
    for words in ["error: b.obj: ", "error: c.mtl: ", "error: gone.stl: ", "3 of 5 models failed"] {
        assert!(run.stderr.contains(words), "{}", run.stderr);
    }
    assert_eq!(folder.names(), ["a.jpg", "a.obj", "b.obj", "c.jpg", "c.mtl", "c.obj"]);
}

#[test]
fn two_models_never_write_one_output() {
    let folder = Folder::with(&[
        ("x/a.obj", TRIANGLE),
        ("y/a.obj", CARD),
        ("y/{frame}.obj", CARD),
        ("y/...obj", CARD),
    ]);
    folder.fail("render x/a.obj y/a.obj -o one.png", "put {stem} or {path} in its name");
    folder.fail("render x/a.obj y/a.obj --size 8 -o {parent}/../{stem}.png", "already the output of x/a.obj");
    folder.fail("render y/...obj -o x/{stem}/up.png", "its name cannot be part");
    folder.succeed("render x/a.obj y/a.obj y/{frame}.obj --size 8 -o {parent}-{stem}.{ext}.png");
    assert_eq!(folder.names(), ["a.png", "x", "x-a.obj.png", "y", "y-a.obj.png", "y-{frame}.obj.png"]);
    assert_eq!(folder.read("a.png"), folder.read("x-a.obj.png"));
}

#[test]
fn an_output_never_replaces_a_texture_of_any_model() {
    let textured = "mtllib b.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n";
    let folder =
        Folder::with(&[("a.obj", TRIANGLE), ("b.obj", textured), ("b.mtl", "newmtl m\nmap_Kd a.png\n")]);
    folder.succeed("render a.obj --size 4 -o a.png");
    let texture = folder.read("a.png");
    folder.fail("render b.obj --size 8 -o a.png", "b.obj: a.png: the output would replace an input");
    folder
        .fail("render a.obj b.obj --size 8 -o {stem}.png", "a.obj: a.png: the output would replace an input");
    assert_eq!((folder.read("a.png"), folder.picture("b.png").len()), (texture.clone(), 8));

    // A series is refused before its first file.
    fs::write(folder.0.path().join("b.mtl"), "newmtl m\nmap_Kd 002.png\n").unwrap();
    fs::write(folder.0.path().join("002.png"), texture).unwrap();
    folder.fail("render b.obj --size 8 --turntable 3 -o {frame}.png", "002.png: the output would replace");
    assert!(!folder.names().contains(&"000.png".into()));
}

#[test]
fn bad_options_are_refused_before_anything_is_written() {
    let folder = Folder::with(&[("a.obj", TRIANGLE)]);
    for (options, words) in [
        ("-o a.png --size 20000x10", "picture size limit of 16384"),
        ("-o a.png --size 0x10", "no pixels"),
        ("-o a.png --background +12345", "expected #rrggbb"),
        ("-o a.png --light 0,0,0", "needs a length"),
        ("-o a.png --azimuth nan", "expected a number"),
        ("-o a.png --position 1,2,3 --target 1,2,3", "stands on its target"),
        ("-o a.png --turntable 0", "1..=100000"),
        ("-o a.png --depth", "the folder for its files"),
        ("-o a.gif --turntable 3 --depth", "the folder for its files"),
        ("-o a.obj --views 2", "a.obj: a data set's output is a folder, but this is a file"),
        ("-o a.gif", "it takes --turntable N"),
        ("-o a.png --time -1", "expected 0 or more"),
        ("-o a.png --position 1,inf,0", "expected finite numbers"),
        ("-o a.png --edges #ff0000", "--edges=#ff0000"),
        ("-o a.png --size 80 60", "'60' is no model"),
        ("-o {steam}.png", "{steam} is none of the words"),
        ("-o {stem.png", "{stem.png is none of the words"),
        ("-o a%03d.png --turntable 2", "numbered by {frame}"),
        ("-o ~/a.png", "$HOME"),
        ("-o a.png --limit size=1", "the limits are file_bytes"),
        ("-o a.jpg --turntable 3", "put {frame} in the name"),
        ("-o new/a.tiff", "unknown picture format"),
    ] {
        folder.fail(&format!("render a.obj {options}"), words);
    }
    assert_eq!(folder.names(), ["a.obj"]);
}

#[test]
fn a_wrong_command_line_has_status_2() {
    for line in ["mesh cube", "view --demo teapot", "render --demo teapot -o a.png", "render a.obj -o a.gif"]
    {
        assert_eq!(Folder::with(&[]).run(&line.split(' ').collect::<Vec<_>>()).code, Some(2), "{line}");
    }
}

#[test]
fn a_turntable_is_an_animation_or_numbered_pictures() {
    let folder = Folder::with(&[("a.obj", TRIANGLE)]);
    for output in ["{stem}{frame}.png", "spin.png", "spin.gif"] {
        folder.succeed(&format!("render a.obj --size 16 --turntable 3 -o {output}"));
    }
    assert_eq!(folder.names(), ["a.obj", "a000.png", "a001.png", "a002.png", "spin.gif", "spin.png"]);
    assert_ne!(folder.read("a000.png"), folder.read("a001.png"));
    assert!(folder.read("spin.gif").starts_with(b"GIF89a"));
    let reader = png::Decoder::new(Cursor::new(folder.read("spin.png"))).read_info().unwrap();
    assert_eq!(
        reader.info().animation_control.map(|control| (control.num_frames, control.num_plays)),
        Some((3, 0))
    );
    assert_eq!(folder.picture("spin.png")[..16], folder.picture("a000.png"));
}

#[test]
fn demos_are_listed_and_drawn_at_a_time() {
    let folder = Folder::with(&[]);
    assert_eq!(folder.succeed("demos").lines().count(), 11);
    for (name, options) in
        [("a", "shader"), ("b", "shader --time 1"), ("c", "sphere --keys w --background none")]
    {
        folder.succeed(&format!("render --size 32 -o {name}.png --demo {options}"));
    }
    assert!(folder.read("a.png") != folder.read("b.png") && folder.picture("c.png")[0][0][3] == 0);
    folder.fail("render --demo teapot -o x.png", "the demos are points, indexed");
    folder.fail("render --demo shader --edges -o x.png", "takes only --size");
    folder.fail("render --demo sphere --keys ? -o x.png", "no key '?'");
}

#[test]
fn bench_prints_a_time_for_each_frame() {
    let folder = with_moving_model();
    for subject in ["moving.gltf", "moving.gltf --elevation 5", "--demo tubes --msaa=1", "--demo shadows"] {
        let report = folder.succeed(&format!("bench {subject} --frames=3 --size=16x16 --json"));
        let report: serde_json::Value = serde_json::from_str(&report).unwrap();
        let times = report["frame_ms"].as_array().unwrap();
        assert!(times.len() == 3 && times.iter().all(|time| time.as_f64().unwrap() > 0.0));
    }
}
