//! Colours, outlines, named views and sections.

use crate::support::Folder;

/// A block of 4 by 2 by 1, and beside it a flag of its own colour.
const BLOCK: &str = "mtllib block.mtl\no block
v 0 0 0\nv 4 0 0\nv 0 2 0\nv 4 2 0\nv 0 0 1\nv 4 0 1\nv 0 2 1\nv 4 2 1
f 5 6 8 7\nf 6 2 4 8\nf 7 8 4 3\nf 1 5 7 3\nf 2 1 3 4\nf 1 2 6 5
o flag\nusemtl red\nv 0 0 2\nv 1 0 2\nv 0 1 2\nf 9 10 11\n";
const PLAIN: &str = "--shading unlit --msaa 1 --background white --color 00f --margin 0";
const BLUE: [u8; 4] = [0, 0, 255, 255];

fn with_block() -> Folder {
    Folder::with(&[("block.obj", BLOCK), ("block.mtl", "newmtl red\nKd 1 0 0\n")])
}

/// The width and height of the box around the blue pixels.
fn blue_size<'a>(rows: impl Iterator<Item = &'a [[u8; 4]]>) -> [usize; 2] {
    let widths: Vec<_> = rows
        .map(|row| row.iter().filter(|&&pixel| pixel == BLUE).count())
        .filter(|&width| width > 0)
        .collect();
    [widths.iter().copied().max().unwrap_or(0), widths.len()]
}

#[test]
fn a_colour_is_for_bare_surfaces_alone() {
    let folder = with_block();
    folder.succeed(&format!("render block.obj -o a.png --size 40x20 --view front {PLAIN}"));
    let picture = folder.picture("a.png");
    assert_eq!([picture[18][1], picture[1][38]], [[255, 0, 0, 255], BLUE]);
}

#[test]
fn views_share_one_scale_in_files_and_on_a_labelled_sheet() {
    let folder = with_block();
    let views = format!("render block.obj --hide flag --view front,LEFT,top {PLAIN}");
    folder.succeed(&format!("{views} -o {{view}}.png --size 80"));
    let sizes = ["front", "left", "top"]
        .map(|name| blue_size(folder.picture(&format!("{name}.png")).iter().map(Vec::as_slice)));
    assert_eq!(sizes, [[80, 40], [20, 40], [80, 20]]);

    folder.succeed(&format!("{views} -o sheet.png --size 240x100"));
    let sheet = folder.picture("sheet.png");
    assert_eq!([0, 80, 160].map(|left| blue_size(sheet.iter().map(|row| &row[left..left + 80]))), sizes);
    let ink = |left: usize| {
        sheet[80..].iter().flat_map(|row| &row[left..left + 80]).filter(|pixel| pixel[0] < 160).count()
    };
    assert!(ink(0) > ink(160) && ink(160) > 10, "`front` takes more ink than `top`");
    folder.fail("render block.obj -o {view}.png", "named sides");
    folder.fail("render block.obj -o a.png --only roof", "no object roof: the file has 0 (block), 1 (flag)");
}

#[test]
fn a_section_keeps_the_lower_side_and_is_capped() {
    let folder = with_block();
    let draw = |options: &str| {
        folder.succeed(&format!("render block.obj -o a.png --only 0 --size 40 {PLAIN} {options}"));
        folder.picture("a.png")
    };
    for (section, size) in [("x", [40, 40]), ("X=1", [20, 40]), ("-x=3.5", [10, 40])] {
        assert_eq!(
            blue_size(draw(&format!("--view front --section {section}")).iter().map(Vec::as_slice)),
            size
        );
    }
    let [red, _, blue, _] = draw("--view right --section x")[20][20];
    assert!(red > 2 * blue, "the cap is red");
    assert_eq!(draw("--view left --section x")[20][20], BLUE);
    folder.fail("render block.obj -o a.png --section w=1", "expected an axis");
}

#[test]
fn an_outline_goes_round_a_face_and_not_across_it() {
    let folder = with_block();
    folder.succeed("render block.obj -o a.png --only block --view front --size 100 --outline=f00 --line-width 2 --margin 0.1");
    let picture = folder.picture("a.png");
    let inked: Vec<_> = (0..100).filter(|&x| picture[45][x] == [255, 0, 0, 255]).collect();
    assert_eq!(inked, [9, 10, 89, 90]);
}
