//! Folders, updates, reports, pipes and installing.

use std::fs::{self, File};
use std::io::Write;
use std::process::Stdio;
use std::time::{Duration, SystemTime};

use serde_json::{Value, json};

use crate::support::Folder;

const TRIANGLE: &str = "mtllib paint.mtl\nusemtl red\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";
const PAINT: &str = "newmtl red\nKd 1 0 0\n";

/// The lines of JSON in `text`, by their models.
fn reports(text: &str) -> Vec<Value> {
    let mut reports: Vec<Value> = text.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    reports.sort_by_key(|report| report["model"].to_string());
    reports
}

fn piped(folder: &Folder, line: &str, input: &[u8]) -> Vec<u8> {
    let mut command = folder.command(&line.split(' ').collect::<Vec<_>>());
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(input).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success(), "{line}");
    output.stdout
}

#[test]
fn a_folder_is_mirrored_and_each_model_is_reported() {
    let folder = Folder::with(&[
        ("parts/a.obj", TRIANGLE),
        ("parts/paint.mtl", PAINT),
        ("parts/deep/er/a.OBJ", TRIANGLE),
        ("parts/deep/bad.stl", "solid"),
        ("parts/deep/._a.obj", "junk"),
        ("more/a.obj", TRIANGLE),
        ("empty/notes.txt", ""),
    ]);
    let run = folder.run(&["render", "parts", "-o", "thumbs/{path}.png", "--size", "8", "--json"]);
    let [clean, bad, deep] = &reports(&run.stdout)[..] else { panic!("{}", run.stdout) };
    assert_eq!(
        (run.code, &clean["outputs"], &clean["warnings"]),
        (Some(1), &json!(["thumbs/a.obj.png"]), &json!([]))
    );
    assert!(clean["error"].is_null() && clean["seconds"].as_f64().unwrap() > 0.0);
    assert!(bad["error"].as_str().unwrap().contains("bad.stl") && bad["outputs"] == json!([]));
    assert!(deep["warnings"][0].as_str().unwrap().contains("paint.mtl"));
    assert_eq!(folder.picture("thumbs/deep/er/a.OBJ.png").len(), 8);

    folder.succeed("render parts/a.obj more -o both/{path}.png --size 8");
    assert_ne!(folder.read("both/parts/a.obj.png"), folder.read("both/more/a.obj.png"));
    folder.fail("render empty -o {path}.png", "empty: there is no model");

    let run = folder.run(&["info", "parts", "--json"]);
    let infos = reports(&run.stdout);
    assert_eq!(
        (run.code, &infos[0]["area"], infos[1]["error"].is_string(), infos.len()),
        (Some(1), &json!(0.5), true, 3)
    );
}

#[test]
fn an_update_draws_what_is_older_than_its_model_or_side_files() {
    let folder = Folder::with(&[
        ("a/m.obj", TRIANGLE),
        ("a/paint.mtl", PAINT),
        ("b/m.obj", TRIANGLE),
        ("b/paint.mtl", PAINT),
    ]);
    let age = |name: &str, seconds| {
        let file = File::options().write(true).open(folder.0.path().join(name)).unwrap();
        file.set_modified(SystemTime::now() - Duration::from_secs(seconds)).unwrap();
    };
    let skipped = || {
        let reports = reports(&folder.succeed("render . -o out/{path}.png --size 8 --update --json"));
        ["out/a/m.obj.png", "out/b/m.obj.png"].iter().for_each(|name| age(name, 50));
        reports.iter().map(|report| report["skipped"] == true).collect::<Vec<_>>()
    };
    ["a/m.obj", "a/paint.mtl", "b/m.obj", "b/paint.mtl"].iter().for_each(|name| age(name, 100));
    assert_eq!([skipped(), skipped()], [[false, false], [true, true]]);
    age("a/paint.mtl", 10);
    assert_eq!(skipped(), [false, true]);
    age("a/paint.mtl", 100);
    age("b/m.obj", 10);
    assert_eq!(skipped(), [true, false]);
}

#[test]
fn models_and_pictures_go_through_pipes() {
    let folder = Folder::with(&[("m.obj", TRIANGLE)]);
    folder.succeed("render m.obj -o m.png --size 16");
    assert_eq!(piped(&folder, "render - -o - --size 16", TRIANGLE.as_bytes()), folder.read("m.png"));
    let stl = piped(&folder, "convert - - --output-format stl", TRIANGLE.as_bytes());
    assert!(piped(&folder, "info -", &stl).starts_with(b"triangles   1\n"));
    assert!(piped(&folder, "render m.obj -o - --size 16 --output-format webp", b"").starts_with(b"RIFF"));
    folder.succeed("render m.obj -o bare --output-format png --size 16");
    assert_eq!(folder.read("bare"), folder.read("m.png"));
    folder.fail("render m.obj -o - --json", "cannot share standard output");
    folder.fail("render m.obj -o m.png --format ply", "m.obj");
    assert_eq!(folder.names(), ["bare", "m.obj", "m.png"]);
}

#[test]
fn jpeg_has_a_quality_and_webp_can_turn() {
    let folder = Folder::with(&[("m.obj", TRIANGLE)]);
    let bytes = |options: &str, name: &str| {
        folder.succeed(&format!("render m.obj --size 64 -o {name} {options}"));
        folder.read(name)
    };
    assert!(bytes("--jpeg-quality 10", "a.jpg").len() < bytes("--jpeg-quality 100", "a.jpg").len() * 2 / 3);
    let mut decoder =
        image_webp::WebPDecoder::new(std::io::Cursor::new(bytes("--turntable 3 --fps 4", "a.webp"))).unwrap();
    folder.succeed("render m.obj --size 64 -o {frame}.png --turntable 3");
    let mut frame = vec![0; decoder.output_buffer_size().unwrap()];
    for name in ["000.png", "001.png", "002.png"] {
        assert_eq!(decoder.read_frame(&mut frame).unwrap(), 250);
        let pixels = frame.chunks(frame.len() / 64 / 64);
        assert!(
            pixels.zip(folder.picture(name).concat()).all(|(found, still)| found[..3] == still[..3]),
            "{name}"
        );
    }
}

#[test]
fn the_installed_thumbnailer_works_and_the_manual_has_the_options() {
    let folder = Folder::with(&[("-m.obj", TRIANGLE)]);
    assert!(folder.succeed("install --prefix p").contains("bash-completion"));
    let text = |name: &str| fs::read_to_string(folder.0.path().join("p/share").join(name)).unwrap();
    let entry = text("thumbnailers/rastrum.thumbnailer");
    let arguments = entry.lines().find_map(|line| line.split_once(" render ")).unwrap().1;
    folder.succeed(&format!(
        "render {}",
        arguments.replace("%s", "32").replace("%o", "thumb").replace("%i", "-m.obj")
    ));
    assert_eq!(folder.picture("thumb").len(), 32);
    assert!(
        text("man/man1/rastrum-render.1").contains("outline")
            && text("zsh/site-functions/_rastrum").contains("--outline")
    );
    assert!(text("applications/rastrum.desktop").contains(env!("CARGO_BIN_EXE_rastrum")));
}
