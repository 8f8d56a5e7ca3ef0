//! The gallery, which the program opens when it is given nothing.

use rastrum_gallery::DEMOS;

use super::{Desktop, has_error};
use crate::support::Folder;

#[test]
fn every_demo_draws_from_one_pixel_up() {
    let Some(desktop) = Desktop::start(Folder::with(&[]), &[], &[]) else { return };
    for (width, height) in [(1, 1), (320, 200)] {
        desktop.resize(width, height);
        for (index, entry) in DEMOS.iter().enumerate() {
            desktop.wait_for_title(&format!("{} ({}/{}) - ", entry.name, index + 1, DEMOS.len()));
            if width > 1 {
                desktop.wait_for(entry.name, |picture| {
                    picture.pixels.iter().any(|&pixel| pixel != picture.at(0, 0))
                });
            }
            desktop.keys("Right");
        }
        desktop.keys("z");
    }
    let run = desktop.close();
    assert_eq!((run.code, &*run.stderr), (Some(0), ""));
}

#[test]
fn a_demo_moves_until_paused_and_takes_keys_and_drags() {
    let Some(desktop) = Desktop::start(Folder::with(&[]), &["view", "--demo", "Sphere"], &[]) else { return };
    desktop.wait_for_title("sphere (");
    desktop.resize(320, 200);
    desktop.keys("z space");
    let paused = desktop.wait_for_rest();
    desktop.keys("w");
    desktop.wait_for("the demo's own key", |picture| *picture != paused);
    desktop.keys("w");
    desktop.wait_for("the same moment", |picture| *picture == paused);
    desktop.xdotool("mousemove 5 5 mousedown 1 mousemove 80 30 mouseup 1 mousemove 900 900");
    desktop.wait_for("another side", |picture| *picture != paused);
    desktop.keys("Return");
    desktop.wait_for("the demo's own camera", |picture| *picture == paused);
    desktop.keys("space");
    desktop.wait_for("motion", |picture| *picture != paused && !has_error(picture));
}
