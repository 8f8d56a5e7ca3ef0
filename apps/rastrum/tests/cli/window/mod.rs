//! Tests that drive the real window under Xvfb with xdotool, and look at its pixels.

mod animation;
mod desktop;
mod drop;
mod files;
mod gallery;
mod inspecting;
mod keys;
mod lifetime;
mod mouse;
mod picture;

use self::desktop::Desktop;
use self::picture::Picture;
use crate::support::Folder;

const BACKGROUND: u32 = 0x33404d;
const RED: u32 = 0xff0000;
const GREEN: u32 = 0x00ff00;
const BLUE: u32 = 0x0000ff;
const YELLOW: u32 = 0xffff00;
const MAGENTA: u32 = 0xff00ff;

/// A cube of side 2 whose faces are objects. Its bottom is left open.
const CUBE: &str = "mtllib cube.mtl
v -1 -1 -1\nv 1 -1 -1\nv -1 1 -1\nv 1 1 -1\nv -1 -1 1\nv 1 -1 1\nv -1 1 1\nv 1 1 1
o front\nusemtl blue\nf 5 6 8\nf 5 8 7
o right\nusemtl red\nf 6 2 4 8
o top\nusemtl green\nf 7 8 4 3
o left\nusemtl yellow\nf 1 5 7 3
o back\nusemtl magenta\nf 2 1 3 4
";
const PAINTS: &str = "newmtl red\nKd 1 0 0\nnewmtl green\nKd 0 1 0\nnewmtl blue\nKd 0 0 1
newmtl yellow\nKd 1 1 0\nnewmtl magenta\nKd 1 0 1
";

/// Left, top, right and bottom of a face seen squarely in a window of 400 by 300: 4% of the height stays free
/// above and below.
const FACE: [i32; 4] = [62, 12, 338, 288];

fn cube_folder() -> Folder {
    Folder::with(&[("cube.obj", CUBE), ("cube.mtl", PAINTS)])
}

/// The cube in a window of 400 by 300: unlit, orthographic, from the front, and without the overlay.
fn plain_cube(more_files: &[&str]) -> Option<Desktop> {
    let desktop = Desktop::start(cube_folder(), &[&["view", "cube.obj"], more_files].concat(), &[])?;
    desktop.wait_for_title(if more_files.is_empty() { "cube.obj - " } else { "cube.obj (1/" });
    desktop.resize(400, 300);
    desktop.keys("z l l 5 1");
    desktop.wait_for_box(BLUE, FACE);
    Some(desktop)
}

/// Whether `picture` has text in the colour of errors.
fn has_error(picture: &Picture) -> bool {
    picture.count(|[red, green, blue]| red > 200 && green == blue && (80..120).contains(&green)) > 20
}
