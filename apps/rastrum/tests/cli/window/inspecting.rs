//! Hiding, cutting and measuring, and the command for a view.

use super::{BLUE, Desktop, FACE, MAGENTA, Picture, RED, YELLOW, cube_folder, plain_cube};

#[test]
fn the_selection_is_hidden_or_isolated() {
    let Some(desktop) = plain_cube(&[]) else { return };
    desktop.keys("period j Escape");
    desktop.wait_for_box(MAGENTA, FACE);
    desktop.keys("j");
    desktop.wait_for_box(BLUE, FACE);
    // The last but one is the left face.
    desktop.keys("comma comma i Escape 3");
    desktop.wait_for_box(YELLOW, FACE);
    desktop.keys("i");
    desktop.wait_for_box(RED, FACE);
}

#[test]
fn a_section_slides_while_the_camera_stays() {
    let Some(desktop) = plain_cube(&[]) else { return };
    desktop.keys("9");
    desktop.wait_for_box(BLUE, [FACE[0], FACE[1], 200, FACE[3]]);
    // Each step is a fiftieth of 276 pixels.
    desktop.keys("bracketright bracketright bracketright bracketleft 9");
    desktop.wait_for_box(BLUE, [211, FACE[1], FACE[2], FACE[3]]);
}

#[test]
fn two_clicks_measure_and_snap_to_corners() {
    let Some(desktop) = plain_cube(&[]) else { return };
    desktop.xdotool("key r mousemove 131 81 click 1 mousemove 269 81 click 1 mousemove 65 15 click 1 mousemove 336 285 click 1");
    let said = "distance 1 (x 1, y 0, z 0)\ndistance 2.8284 (x 2, y 2, z 0)\n";
    desktop.wait("two distances", || (desktop.output("out") == said).then_some(()));
}

#[test]
fn the_printed_command_draws_what_the_window_shows() {
    let options = "cube.obj --size 300x200 --azimuth 100 --fov 50 --background 421 --light 1,2,3:f80 --section z=0.5 --hide top";
    let Some(desktop) = Desktop::start(cube_folder(), &options.split(' ').collect::<Vec<_>>(), &[]) else {
        return;
    };
    desktop.wait_for_title("cube.obj - ");
    for (nth, keys) in ["z", "4 8 o t", "5 2 l bracketleft", "7 e 6"].into_iter().enumerate() {
        desktop.keys(&format!("{keys} p"));
        let line = desktop.wait("a command", || Some(desktop.output("out").lines().nth(nth)?.to_owned()));
        let (words, folder) = (shlex::split(&line).unwrap(), cube_folder());
        let run = folder.run(&words[1..].iter().map(String::as_str).collect::<Vec<_>>());
        assert_eq!(run.code, Some(0), "{line}: {}", run.stderr);
        let rendered = Picture::read(&folder, "view.png");
        desktop.wait_for(&line, |picture| picture.resembles(&rendered));
    }
}
