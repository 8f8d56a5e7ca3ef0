//! `info` and `convert`, and how the program fails.

use serde_json::{Value, json};

use crate::support::Folder;

const MODEL: &str = "v 0 0 0\nv 0.1 0 0\nv 0.1 2 0\nv 0 2 -3\nf 1 2 3 4\nl 1 2\n";

fn info(folder: &Folder, name: &str) -> Value {
    serde_json::from_str(&folder.run(&["info", name, "--json"]).stdout).unwrap()
}

#[test]
fn info_prints_a_table_or_json() {
    let folder = Folder::with(&[("m.obj", MODEL)]);
    let info = info(&folder, "m.obj");
    assert_eq!([&info["triangles"], &info["lines"], &info["points"]], [2, 1, 0]);
    assert_eq!(info["bounds"], json!({"min": [0.0, 0.0, -3.0], "max": [0.1, 2.0, 0.0]}));
    let table = folder.run(&["info", "m.obj"]).stdout;
    assert!(table.contains("triangles   2\n") && table.contains("max         0.1 2 0\n"), "{table}");
}

#[test]
fn convert_goes_through_every_format_and_says_what_is_lost() {
    let folder = Folder::with(&[("m.obj", MODEL)]);
    let mut said = String::new();
    for pair in ["m.obj", "m.glb", "m.ply", "out/m.gltf", "m.stl", "back.obj"].windows(2) {
        let run = folder.run(&["convert", "--keep-axes", pair[0], pair[1]]);
        assert_eq!(run.code, Some(0), "{}", run.stderr);
        said += &run.stderr;
    }
    assert!(said.contains("warning: m.stl: STL cannot hold lines\n"), "{said}");
    let (first, last) = (info(&folder, "m.obj"), info(&folder, "back.obj"));
    assert_eq!((&first["triangles"], &first["bounds"]), (&last["triangles"], &last["bounds"]));
}

#[test]
fn a_failure_names_the_file_and_the_cause() {
    let folder = Folder::with(&[("m.obj", MODEL), ("bad.obj", "v 1 2 3\nf 1 2 3\n"), ("empty.ply", "")]);
    for (arguments, message) in [
        (&["info", "absent.stl"][..], "error: absent.stl: "),
        (&["info", "empty.ply"], "error: empty.ply: the file is empty"),
        (&["convert", "bad.obj", "out.stl"], "error: bad.obj: line 2: vertex index 2"),
        (&["convert", "m.obj", "out.fbx"], "error: out.fbx: unknown model format"),
        (&["convert", "m.obj", "./m.obj"], "would replace an input"),
    ] {
        let run = folder.run(arguments);
        assert!(
            run.code == Some(1) && run.stdout.is_empty() && run.stderr.contains(message),
            "{}",
            run.stderr
        );
    }
    assert_eq!(folder.names(), ["bad.obj", "empty.ply", "m.obj"]);
}

#[test]
fn the_option_that_a_warning_names_allows_the_folder() {
    let model = format!("mtllib ../shared/m.mtl\n{MODEL}");
    let folder = Folder::with(&[("model/m.obj", &model), ("shared/m.mtl", "newmtl a\n")]);
    assert!(folder.run(&["info", "model/m.obj"]).stderr.contains("--allow-folder"));
    assert_eq!(folder.run(&["info", "model/m.obj", "--allow-folder", "shared"]).stderr, "");
}

#[test]
fn names_send_no_control_codes() {
    let name = "a\u{1b}[2J\u{9b}\u{202e}\"b";
    let folder = Folder::with(&[("m.obj", &format!("mtllib {name}\nusemtl {name}\n{MODEL}"))]);
    assert_eq!(info(&folder, "m.obj")["materials"][0], name);
    for arguments in
        [&["info", "m.obj"][..], &["info", "m.obj", "--json"], &["info", name], &["info", "m.obj", name]]
    {
        let run = folder.run(arguments);
        let printed = run.stdout + &run.stderr;
        assert!(
            printed.contains("[2J") && !printed.contains(['\u{1b}', '\u{9b}', '\u{202e}']),
            "{printed:?}"
        );
    }
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    let folder = Folder::with(&[("m.obj", MODEL)]);
    let (_, writer) = std::io::pipe().unwrap();
    let output = folder.command(&["info", "m.obj"]).stdout(writer).output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty());
}

/// A limit on the size of files stands in for a full disk, and its signal for Ctrl-C.
#[cfg(unix)]
#[test]
fn a_write_that_fails_or_is_killed_leaves_nothing() {
    let model = format!("mtllib m.mtl\nusemtl a\n{}", MODEL.repeat(1000));
    let folder = Folder::with(&[("m.obj", &model), ("m.mtl", "newmtl a\nKd 1 0 0\n")]);
    for (trap, code) in [("trap '' XFSZ", Some(1)), ("ulimit -c 0", None)] {
        let script = format!("{trap}; ulimit -f 4; exec \"$0\" convert m.obj out.obj");
        let mut shell = std::process::Command::new("sh");
        let output =
            shell.args(["-c", &script, env!("CARGO_BIN_EXE_rastrum")]).current_dir(&folder.0).output();
        assert_eq!(output.unwrap().status.code(), code);
        assert_eq!(folder.names(), ["m.mtl", "m.obj"]);
    }
}
