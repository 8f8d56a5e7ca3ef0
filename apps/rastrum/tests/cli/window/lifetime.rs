//! Opening, resizing, resting and closing.

use super::{BACKGROUND, BLUE, Desktop, FACE, cube_folder, plain_cube};
use crate::support::Folder;

#[test]
fn without_a_display_it_says_so_and_names_render() {
    for arguments in [&[][..], &["view"], &["view", "cube.obj"]] {
        let run = cube_folder().run(arguments);
        assert_eq!(run.code, Some(1));
        assert!(
            run.stderr.contains("no display") && run.stderr.contains("`rastrum render`"),
            "{}",
            run.stderr
        );
        assert!(!run.stderr.contains(".rs"), "{}", run.stderr);
    }
}

#[test]
fn a_missing_keyboard_library_is_named() {
    // Empty files, which cannot be loaded, hide the real one.
    let folder = Folder::with(&[("libxkbcommon-x11.so.0", ""), ("libxkbcommon-x11.so", "")]);
    let mut command = folder.command(&[]);
    command.env("DISPLAY", "unused").env_remove("WAYLAND_SOCKET").env("LD_LIBRARY_PATH", folder.0.path());
    let output = command.output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains("libxkbcommon-x11 is not installed"));
}

#[test]
fn the_picture_follows_the_size_down_to_one_pixel() {
    let Some(desktop) = plain_cube(&[]) else { return };
    desktop.resize(1, 1);
    desktop.wait_for("a pixel of the cube", |picture| picture.pixels == [BLUE]);
    desktop.keys("z h g x");
    for (width, height) in [(1, 300), (300, 1), (2, 2), (33, 17)] {
        desktop.resize(width, height);
    }
    desktop.keys("z h g x");
    desktop.resize(251, 701);
    let tall = desktop.wait_for_box(BLUE, [10, 235, 241, 466]);
    assert_eq!(tall.at(250, 700), BACKGROUND);
}

#[test]
fn a_dense_display_gets_every_pixel_and_larger_text() {
    let label_heights = ["1", "2"].map(|scale| {
        let desktop =
            Desktop::start(cube_folder(), &["view", "cube.obj"], &[("WINIT_X11_SCALE_FACTOR", scale)])?;
        desktop.wait_for_title("cube.obj - ");
        let picture = desktop.wait_for_rest();
        assert_eq!(picture.width, 1024 * scale.parse::<usize>().unwrap());
        assert_eq!(picture.pixels.last(), Some(&BACKGROUND));
        let rows = picture.pixels.chunks(picture.width);
        Some(rows.filter(|row| row[picture.width / 50] != BACKGROUND).count())
    });
    if let [Some(usual), Some(dense)] = label_heights {
        assert!(usual > 32 && dense.abs_diff(2 * usual) <= 2, "{usual} {dense}");
    }
}

#[test]
fn a_still_model_uses_no_cpu_and_is_drawn_again_when_uncovered() {
    let Some(desktop) = plain_cube(&[]) else { return };
    desktop.wait_for_rest();
    desktop.xdotool(&format!("windowunmap {0} windowmap --sync {0}", desktop.window));
    desktop.wait_for_box(BLUE, FACE);
    desktop.wait_for_rest();
}

#[test]
fn every_way_of_closing_ends_the_program_quietly() {
    let quit = |desktop: Desktop| {
        desktop.keys("q");
        desktop.finish()
    };
    let destroy = |desktop: Desktop| {
        desktop.xdotool(&format!("windowclose {}", desktop.window));
        desktop.finish()
    };
    for close in [Desktop::close, quit, destroy] {
        let Some(desktop) = Desktop::start(Folder::with(&[]), &[], &[]) else { return };
        desktop.wait_for_title(rastrum_gallery::DEMOS[0].name);
        let run = close(desktop);
        assert_eq!((run.code, &*run.stdout, &*run.stderr), (Some(0), "", ""));
    }
}
