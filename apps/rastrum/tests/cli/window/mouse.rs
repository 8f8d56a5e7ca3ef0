//! Dragging, the wheel, hovering and clicking.

use super::picture::channels;
use super::{BACKGROUND, BLUE, FACE, GREEN, RED, YELLOW, plain_cube};

#[test]
fn dragging_half_the_height_turns_a_quarter() {
    let Some(desktop) = plain_cube(&[]) else { return };
    desktop.xdotool("mousemove 100 100 mousedown 1 mousemove 170 100 mousemove 250 100");
    desktop.wait_for_box(YELLOW, FACE);
    // Past the pole, and out of the window.
    desktop.xdotool("mousemove 250 900 mouseup 1");
    desktop.wait_for_box(GREEN, FACE);
    assert_eq!(desktop.close().stdout, "", "a drag selects nothing");
}

#[test]
fn panning_keeps_the_model_under_the_pointer() {
    let Some(desktop) = plain_cube(&[]) else { return };
    let drags = [
        ("mousedown 3", "mouseup 3"),
        ("mousedown 2", "mouseup 2"),
        ("keydown shift mousedown 1", "mouseup 1 keyup shift"),
    ];
    for (count, (press, release)) in (1..).zip(drags) {
        desktop.xdotool(&format!("mousemove 10 100 {press} mousemove 25 97 {release}"));
        let [left, top, right, bottom] = FACE;
        desktop
            .wait_for_box(BLUE, [left + 15 * count, top - 3 * count, right + 15 * count, bottom - 3 * count]);
    }
}

#[test]
fn the_wheel_zooms_about_the_middle() {
    let Some(desktop) = plain_cube(&[]) else { return };
    desktop.xdotool("mousemove 5 5 click --repeat 3 --delay 1 5");
    let [left, top, right, bottom] = desktop.wait_for_rest().extent(|pixel| pixel == BLUE).unwrap();
    assert!((100..250).contains(&(right - left)), "{left} {right}");
    assert_eq!([left + right, top + bottom, right - left], [400, 300, bottom - top]);
    desktop.xdotool("click --repeat 3 --delay 1 4");
    desktop.wait_for_box(BLUE, FACE);
}

#[test]
fn hovering_outlines_one_object_while_it_lasts() {
    let Some(desktop) = plain_cube(&[]) else { return };
    desktop.keys("4 4 4");
    let plain = desktop
        .wait_for("two faces", |picture| [picture.at(100, 150), picture.at(300, 150)] == [YELLOW, BLUE]);
    let plain = desktop.wait_for("the last turn", |picture| picture.at(195, 150) == plain.at(100, 150));
    desktop.xdotool("mousemove 300 150");
    let lit = desktop.wait_for("an outline", |picture| *picture != plain);
    let changed = plain.pixels.iter().zip(&lit.pixels).filter(|(before, after)| before != after);
    assert!(changed.clone().count() > 500 && changed.into_iter().all(|(&before, _)| before != BLUE));
    desktop.xdotool("mousemove 900 900");
    desktop.wait_for("the outline to go", |picture| *picture == plain);
}

#[test]
fn a_click_selects_and_names_the_object_triangle_and_point() {
    let Some(desktop) = plain_cube(&[]) else { return };
    // A unit is 138 pixels long.
    desktop.xdotool("mousemove 131 81 click 1 mousemove 269 219 click 1 mousemove 900 900");
    let selected = desktop.wait_for_rest();
    assert!(channels(selected.middle())[0] > 80, "{:06x}", selected.middle());
    let said = "front, triangle 1, at -0.5000 0.5000 1.0000\nfront, triangle 0, at 0.5000 -0.5000 1.0000\n";
    assert_eq!(desktop.output("out"), said);

    desktop.keys("z");
    desktop.wait_for("the label", |picture| picture.at(390, 290) != selected.at(390, 290));
    desktop.xdotool("mousemove 20 150 click 1");
    let cleared = desktop.wait_for("no selection", |picture| picture.middle() == BLUE);
    assert_eq!(cleared.at(390, 290), selected.at(390, 290));

    desktop.xdotool("key z mousemove 210 155 click 2 mousemove 900 900");
    desktop.wait_for_box(BLUE, [FACE[0] - 10, FACE[1] - 5, FACE[2] - 10, FACE[3] - 5]);
}

#[test]
fn a_drag_that_rests_ends_in_an_anti_aliased_picture() {
    let Some(desktop) = plain_cube(&[]) else { return };
    // So large that a debug build hurries its frames.
    desktop.resize(2000, 1400);
    desktop.xdotool("mousemove 500 500 mousedown 1 mousemove 300 700");
    desktop.wait_for("three faces", |picture| picture.pixels.contains(&GREEN));
    let rested = desktop.wait_for_rest();
    assert!(rested.pixels.iter().any(|pixel| ![RED, GREEN, BLUE, BACKGROUND].contains(pixel)));
}
