//! Several files, dropped files, changed files and damaged ones.

use std::fs;

use super::{BACKGROUND, BLUE, CUBE, Desktop, FACE, GREEN, PAINTS, RED, has_error, plain_cube};
use crate::support::Folder;

#[test]
fn a_changed_model_or_side_file_is_reloaded_under_the_same_camera() {
    let Some(desktop) = plain_cube(&[]) else { return };
    fs::write(desktop.path("cube.mtl"), PAINTS.replace("Kd 0 0 1", "Kd 0 1 0")).unwrap();
    desktop.wait_for_box(GREEN, FACE);

    fs::write(desktop.path("cube.obj"), "v 0 0 0\nf 1 2 3\n").unwrap();
    desktop.wait_for_title("cube.obj (error)");
    let kept = desktop.wait_for("the error", has_error);
    assert_eq!(kept.at(200, 30), GREEN, "the last good version stays");

    // As editors save: under another name, and then in the old file's place.
    fs::write(desktop.path("new"), CUBE.replace("usemtl blue", "usemtl red").replace("v 1 ", "v 0 "))
        .unwrap();
    fs::rename(desktop.path("new"), desktop.path("cube.obj")).unwrap();
    assert!(!has_error(&desktop.wait_for_box(RED, [FACE[0], FACE[1], 200, FACE[3]])));
    assert_eq!(desktop.close().code, Some(0));
}

#[test]
fn each_edit_is_shown_after_the_folder_has_been_made_anew() {
    let folder = Folder::with(&[("out/cube.obj", CUBE), ("out/cube.mtl", PAINTS)]);
    let Some(desktop) = Desktop::start(folder, &["view", "out/cube.obj", "--shading", "unlit"], &[]) else {
        return;
    };
    desktop.wait_for("the cube", |picture| picture.pixels.contains(&BLUE));
    fs::remove_dir_all(desktop.path("out")).unwrap();
    desktop.wait_for_title("cube.obj (error)");
    fs::create_dir(desktop.path("out")).unwrap();
    fs::write(desktop.path("out/cube.mtl"), PAINTS).unwrap();
    for (paint, color) in [("red", RED), ("green", GREEN), ("blue", BLUE)] {
        fs::write(desktop.path("out/cube.obj"), CUBE.replace("usemtl ", &format!("usemtl {paint}\n#")))
            .unwrap();
        desktop.wait_for(paint, |picture| {
            [RED, GREEN, BLUE].map(|any| picture.pixels.contains(&any))
                == [RED, GREEN, BLUE].map(|any| any == color)
        });
    }
}

#[test]
fn arrows_step_through_the_files_and_past_one_that_is_missing() {
    let Some(desktop) = plain_cube(&["missing.stl"]) else { return };
    desktop.keys("Right");
    desktop.wait_for_title("missing.stl (2/2) (error)");
    assert_eq!(desktop.wait_for("the error", has_error).at(200, 30), BACKGROUND);
    desktop.keys("Right");
    desktop.wait_for("the cube", |picture| picture.pixels.contains(&BLUE) && !has_error(picture));
    desktop.keys("Left");
    desktop.wait_for_title("missing.stl (2/2) (error)");
    let run = desktop.close();
    assert_eq!(run.code, Some(1));
    assert!(run.stderr.starts_with("error: missing.stl: No such file"), "{}", run.stderr);
}

#[test]
fn a_file_is_shown_once_it_appears_and_its_name_stays_text() {
    let name = "late\u{1b}[31m.obj";
    let Some(desktop) = Desktop::start(Folder::with(&[]), &["view", name], &[]) else { return };
    desktop.wait_for_title("late\\u001b[31m.obj (error)");
    fs::write(desktop.path(name), "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n").unwrap();
    desktop.wait_for_title("late\\u001b[31m.obj - ");
    let run = desktop.close();
    assert_eq!((run.code, run.stderr.contains('\u{1b}')), (Some(0), false));
}

#[test]
fn dropped_files_join_the_list() {
    let Some(desktop) = plain_cube(&[]) else { return };
    for (name, paint) in [("all red.obj", "red"), ("green.obj", "green")] {
        fs::write(desktop.path(name), CUBE.replace("usemtl ", &format!("usemtl {paint}\n# "))).unwrap();
    }
    desktop.drop_files(&["all%20red.obj", "green.obj"]);
    desktop.wait_for_title("all red.obj (2/3) - ");
    desktop.wait_for("red", |picture| picture.middle() == RED);
    desktop.keys("Right");
    desktop.wait_for("green", |picture| picture.middle() == GREEN);
}
