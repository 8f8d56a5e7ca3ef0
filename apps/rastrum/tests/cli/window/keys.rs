//! The keys.

use std::fs;

use super::picture::channels;
use super::{BACKGROUND, BLUE, Desktop, FACE, GREEN, MAGENTA, Picture, RED, YELLOW, cube_folder, plain_cube};
use crate::support::Folder;

#[test]
fn digits_give_the_standard_views() {
    let Some(desktop) = plain_cube(&[]) else { return };
    let views = [
        ("3", RED),
        ("7", GREEN),
        ("ctrl+1", MAGENTA),
        ("ctrl+3", YELLOW),
        ("KP_End", BLUE),
        ("6 6 6 6 6 6", RED),
    ];
    for (keys, color) in views {
        desktop.keys(keys);
        desktop.wait_for_box(color, FACE);
    }
    // In perspective, the near face is larger than the middle of the cube.
    desktop.keys("5");
    desktop.wait_for_box(RED, [17, 0, 383, 300]);
}

#[test]
fn a_model_opens_as_render_draws_it_and_enter_leads_back() {
    let folder = cube_folder();
    assert_eq!(folder.run(&["render", "cube.obj", "--size", "400x300", "-o", "cube.png"]).code, Some(0));
    let rendered = Picture::read(&folder, "cube.png");
    let Some(desktop) = Desktop::start(folder, &["view", "cube.obj"], &[]) else { return };
    desktop.resize(400, 300);
    desktop.keys("z");
    desktop.wait_for("what render draws", |picture| picture.resembles(&rendered));
    desktop.keys("5 7 4");
    desktop.wait_for("another view", |picture| !picture.resembles(&rendered));
    desktop.keys("Return");
    desktop.wait_for("the first view", |picture| picture.resembles(&rendered));
}

#[test]
fn a_view_that_rests_is_refined_to_the_quality_that_was_asked_for() {
    let folder = cube_folder();
    let options = ["cube.obj", "--quality", "high", "--ground"];
    assert_eq!(
        folder.run(&[&["render", "--size=200x150", "-o", "cube.png"], &options[..]].concat()).code,
        Some(0)
    );
    let rendered = Picture::read(&folder, "cube.png");
    let Some(desktop) = Desktop::start(folder, &[&["view"], &options[..]].concat(), &[]) else { return };
    desktop.resize(200, 150);
    desktop.keys("z");
    desktop.wait_for("the traced picture", |picture| picture.resembles(&rendered));
}

#[test]
fn each_switch_shows_and_comes_round_again() {
    type Test = fn(&Picture) -> bool;
    let Some(desktop) = plain_cube(&[]) else { return };
    desktop.keys("Return");
    desktop.wait_for("three faces", |picture| picture.pixels.contains(&RED));
    let plain = desktop.wait_for_rest();
    let switches: [(&str, &str, Test); 8] = [
        ("e", "E", |picture| picture.count(|color| color == [0x14, 0x18, 0x1d]) > 50),
        ("g", "g", |picture| {
            picture.count(|[red, _, blue]| (0x40..0x90).contains(&red) && blue > red + 20) > 1000
        }),
        ("x", "x", |picture| {
            picture.count(|[red, green, blue]| red > 200 && green == blue && green > 60) > 5
        }),
        ("a", "a", |picture| {
            picture.pixels.iter().all(|pixel| [RED, GREEN, BLUE, BACKGROUND].contains(pixel))
        }),
        ("n", "n", |picture| {
            picture.count(|[red, green, blue]| [red / 3, green / 3, blue] == [42, 42, 255]) > 10_000
        }),
        ("l", "l l", |picture| !picture.pixels.contains(&BLUE)),
        ("h", "Escape", |picture| picture.count(|color| color.iter().all(|&value| value > 150)) > 1000),
        ("u", "u", |picture| picture.count(|color| color == channels(BLUE)) < 15_000),
    ];
    for (on, off, test) in switches {
        assert!(!test(&plain), "{on} should be off at first");
        desktop.keys(on);
        desktop.wait_for(on, test);
        desktop.keys(off);
        desktop.wait_for(off, |picture| *picture == plain);
    }
}

#[test]
fn culling_hides_or_shows_the_inside() {
    let Some(desktop) = plain_cube(&[]) else { return };
    desktop.keys("ctrl+7 b");
    desktop.wait_for_box(GREEN, FACE);
    desktop.keys("b");
    desktop.wait_for("nothing", |picture| picture.pixels.iter().all(|&pixel| pixel == BACKGROUND));
}

#[test]
fn the_texture_filter_changes() {
    let square =
        "mtllib m.mtl\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nvt 1 0\nusemtl m\nf 1/1 2/2 3/2 4/1\n";
    let folder = Folder::with(&[("square.obj", square), ("m.mtl", "newmtl m\nKd 1 1 1\nmap_Kd two.png\n")]);
    let texture = rastrum_io::Picture { size: [2, 1].into(), rgba: &[255, 0, 0, 255, 0, 0, 255, 255] };
    texture.save(folder.0.path().join("two.png"), &Default::default()).unwrap();
    let Some(desktop) = Desktop::start(folder, &["view", "square.obj"], &[]) else { return };
    desktop.wait_for_title("square.obj - ");
    desktop.resize(400, 300);
    desktop.keys("z l l 1 f");
    desktop.wait_for_box(RED, [FACE[0], FACE[1], 200, FACE[3]]);
    desktop.keys("f");
    desktop.wait_for("purple", |picture| matches!(channels(picture.middle()), [120..135, 0, 120..135]));
}

#[test]
fn screenshots_leave_out_the_overlay_and_replace_nothing() {
    let Some(desktop) = plain_cube(&[]) else { return };
    let plain = desktop.wait_for_rest();
    fs::write(desktop.path("cube-002.png"), "earlier").unwrap();
    desktop.xdotool("mousemove 200 150 key z F12 F12");
    desktop.wait("two pictures", || {
        (desktop.output("out") == "saved cube-001.png\nsaved cube-003.png\n").then_some(())
    });
    assert_eq!(fs::read(desktop.path("cube-002.png")).unwrap(), b"earlier");
    for name in ["cube-001.png", "cube-003.png"] {
        assert!(Picture::read(&desktop.folder, name) == plain, "{name}");
    }
}
