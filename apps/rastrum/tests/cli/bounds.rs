//! One model or one run cannot spoil the others.

use std::fs::{self, File};

use crate::support::Folder;

const TRIANGLE: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";

/// A batch with a model of so many panes, each of which fills the picture.
fn batch_with_panes(panes: usize) -> Folder {
    let heavy = format!("mtllib heavy.mtl\nusemtl pane\n{TRIANGLE}{}", "f 1 2 3\n".repeat(panes));
    Folder::with(&[
        ("a.obj", TRIANGLE),
        ("heavy.obj", &heavy),
        ("heavy.mtl", "newmtl pane\nd 0.01\n"),
        ("z.obj", TRIANGLE),
    ])
}

#[test]
fn a_model_past_a_bound_fails_by_name_and_the_others_are_drawn() {
    for (options, words) in [
        ("", "past the work limit"),
        ("--size 256 --limit work=1e15 --timeout 2", "past the time limit of 2 s"),
        ("--size 64 --memory 20M --jobs 3", "past the memory budget of 20 MiB"),
        ("--size 64 --limit primitives=1k,lights=0", "past the primitive count limit of 1024"),
    ] {
        let folder = batch_with_panes(600_000);
        let line = format!("render a.obj heavy.obj z.obj -o out/{{stem}}.png {options}");
        let run = folder.run(&line.split_whitespace().collect::<Vec<_>>());
        assert!(
            run.code == Some(1) && run.stderr.starts_with("error: heavy.obj: ") && run.stderr.contains(words),
            "{}",
            run.stderr
        );
        assert!(
            folder.read("out/a.png") == folder.read("out/z.png")
                && !folder.0.path().join("out/heavy.png").exists()
        );
    }
}

#[test]
fn models_that_do_not_fit_together_are_drawn_in_turn() {
    let names = ["a", "b", "c", "d", "e", "f"].map(|stem| format!("{stem}.obj"));
    let folder = Folder::with(&names.each_ref().map(|name| (name.as_str(), TRIANGLE)));
    folder.succeed("render a.obj --quality draft -o alone.png");
    // One picture takes 12 MiB.
    folder.succeed(&format!(
        "render {} --quality draft --memory 16M --jobs 6 -o {{stem}}.png",
        names.join(" ")
    ));
    assert!(names.iter().all(|name| folder.read(&name.replace("obj", "png")) == folder.read("alone.png")));
}

#[cfg(target_os = "linux")]
#[test]
fn the_default_budget_heeds_the_limits_of_the_process() {
    let folder = Folder::with(&[("a.obj", TRIANGLE)]);
    let script = "ulimit -v 500000; exec \"$0\" render a.obj --size 9000 -o a.png";
    let run = std::process::Command::new("sh")
        .args(["-c", script, env!("CARGO_BIN_EXE_rastrum")])
        .current_dir(&folder.0)
        .output()
        .unwrap();
    assert!(
        run.status.code() == Some(1) && String::from_utf8_lossy(&run.stderr).contains("memory budget"),
        "{run:?}"
    );
}

#[cfg(unix)]
#[test]
fn more_side_files_are_written_than_may_be_open() {
    let numbers = || 0..150;
    let faces: String = numbers().map(|nth| format!("usemtl {nth}\nf 1 2 3\n")).collect();
    let paints: String = numbers().map(|nth| format!("newmtl {nth}\nmap_Kd map_{nth:03}.png\n")).collect();
    let folder = Folder::with(&[
        ("a.obj", TRIANGLE),
        ("m.obj", &format!("mtllib m.mtl\n{TRIANGLE}{faces}")),
        ("m.mtl", &paints),
    ]);
    folder.succeed("render a.obj --size 2 --turntable 150 -o map_{frame}.png");
    let script = "ulimit -n 64; \"$0\" convert m.obj out/m.obj && \"$0\" convert m.obj out/m.obj";
    let run = std::process::Command::new("sh")
        .args(["-c", script, env!("CARGO_BIN_EXE_rastrum")])
        .current_dir(&folder.0)
        .output()
        .unwrap();
    assert_eq!(fs::read_dir(folder.0.path().join("out")).unwrap().count(), 152, "{run:?}");
}

#[cfg(unix)]
#[test]
fn an_output_that_cannot_work_is_refused_before_the_model_is_read() {
    let folder = Folder::with(&[("broken.obj", "f 1 2 3"), ("set/notes", "")]);
    folder.fail("render broken.obj -o set/notes/a.png", "set/notes/a.png: Not a directory");
    folder.fail("convert broken.obj set/notes/a.stl", "set/notes/a.stl: Not a directory");
    let other_run = File::open(folder.0.path().join("set")).unwrap();
    other_run.lock().unwrap();
    folder.fail("render broken.obj --views 2 -o set", "another run is writing");
    folder.fail("render broken.obj --views 2 -o new", "no vertices");
    assert_eq!(folder.names(), ["broken.obj", "set"]);
}

#[test]
fn a_view_that_shows_nothing_gives_a_warning() {
    let folder = Folder::with(&[]);
    folder.succeed("mesh disc -o disc.obj");
    let warnings = |options: &[&str]| {
        folder.run(&[&["render", "disc.obj", "--size=32", "-o", "a.png"], options].concat()).stderr
    };
    assert!(warnings(&["--position=0,5,0", "--target=0,9,1"]).contains("the picture shows nothing"));
    assert_eq!(warnings(&["--position=0,0.1,0", "--shading=unlit"]), "", "one colour may be the model's");
}

#[test]
fn a_generated_shape_stands_upright_in_an_stl() {
    let folder = Folder::with(&[]);
    let top = |options: &str| {
        folder.succeed(&format!("mesh cone --height 8 -o a.stl{options}"));
        serde_json::from_str::<serde_json::Value>(&folder.succeed("info a.stl --json")).unwrap()["bounds"]["max"].clone()
    };
    assert!(top("")[2] == 4.0 && top(" --keep-axes")[1] == 4.0);
}
