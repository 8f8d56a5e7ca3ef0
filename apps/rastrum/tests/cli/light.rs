//! The options of `render` that choose light and materials.

use std::fs;

use crate::support::Folder;

/// A matte square that faces +Z: white, or green in the variant "moss".
const CARD: &str = r#"{"asset": {"version": "2.0"}, "nodes": [{"mesh": 0}],
    "extensions": {"KHR_materials_variants": {"variants": [{"name": "moss"}]}},
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "mode": 6, "material": 0,
        "extensions": {"KHR_materials_variants": {"mappings": [{"material": 1, "variants": [0]}]}}}]}],
    "materials": [{"pbrMetallicRoughness": {"metallicFactor": 0},
            "extensions": {"KHR_materials_specular": {"specularFactor": 0}}},
        {"pbrMetallicRoughness": {"metallicFactor": 0, "baseColorFactor": [0, 1, 0, 1]},
            "extensions": {"KHR_materials_specular": {"specularFactor": 0}}}],
    "accessors": [{"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3"}],
    "bufferViews": [{"buffer": 0, "byteLength": 48}], "buffers": [{"byteLength": 48, "uri": "card.bin"}]}"#;

/// The sRGB of the radiance in sky.hdr, which is 1/2, 1/4 and 1/8 all around.
const SKY: [u8; 3] = [188, 137, 99];

fn studio() -> Folder {
    let folder = Folder::with(&[("card.gltf", CARD)]);
    let corners = [0_f32, 0., 0., 1., 0., 0., 1., 1., 0., 0., 1., 0.].map(f32::to_le_bytes);
    fs::write(folder.0.path().join("card.bin"), corners.as_flattened()).unwrap();
    let header = b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 2 +X 4\n";
    fs::write(folder.0.path().join("sky.hdr"), [header, [[128, 64, 32, 128]; 8].as_flattened()].concat())
        .unwrap();
    folder
}

#[track_caller]
fn assert_shows(folder: &Folder, options: &str, [x, y]: [usize; 2], expected: [u8; 3]) {
    folder.succeed(&format!("render card.gltf --size 32 --tonemap none -o out.png {options}"));
    let found = folder.picture("out.png")[y][x];
    assert!(found.iter().zip(expected).all(|(a, b)| a.abs_diff(b) <= 2), "{options}: {found:?}");
}

#[test]
fn a_white_card_shows_the_light_that_the_options_give() {
    let folder = studio();
    for (options, expected) in [
        ("--environment sky.hdr", SKY),
        ("--environment sky.hdr --quality draft", SKY),
        ("--environment sky.hdr --quality HIGH", SKY),
        ("--environment sky.hdr --variant moss", [0, SKY[1], 0]),
        ("--environment none", [0, 0, 0]),
        ("--light 0,0,1:#f00 --light 0,0,1:#00f", [255, 0, 255]),
        // At 60 degrees, half of the light arrives.
        ("--light 0,1.732,1", [188, 188, 188]),
        ("--light 0,0,1:#00f --environment sky.hdr", [SKY[0], SKY[1], 255]),
    ] {
        assert_shows(&folder, options, [16, 16], expected);
    }
    assert!(folder.succeed("info card.gltf").contains("moss"));
    folder.fail("render card.gltf --variant rust -o out.png", "moss");
}

#[test]
fn exr_keeps_light_above_white() {
    let folder = studio();
    folder.succeed(
        "render card.gltf --size 16x8 --environment sky.hdr --background environment --exposure 8 -o bright.exr",
    );
    assert_shows(&folder, "--environment bright.exr --background environment --exposure 0.125", [0, 0], SKY);
}

#[test]
fn the_ground_puts_its_shadow_on_a_colour_or_into_alpha() {
    let folder = studio();
    folder.succeed("render card.gltf --size 64 --ground --background none -o clear.png");
    folder.succeed("render card.gltf --size 64 --ground --background white -o white.png");
    let pixels = folder.picture("clear.png").concat().into_iter().zip(folder.picture("white.png").concat());
    let shadow: Vec<_> = pixels.filter(|(clear, _)| clear[..3] == [0; 3] && clear[3] > 8).collect();
    assert!(shadow.len() > 30, "{}", shadow.len());
    assert!(shadow.iter().all(|(_, white)| white[0] < 255));
}

#[test]
fn a_jpeg_of_no_background_is_one_of_white() {
    let folder = Folder::with(&[
        ("pane.obj", "mtllib pane.mtl\nusemtl smoke\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"),
        ("pane.mtl", "newmtl smoke\nKd 0 0 0\nd 0.5\n"),
    ]);
    folder.succeed("render pane.obj --size 32 --background none -o none.jpg");
    folder.succeed("render pane.obj --size 32 --background white -o white.jpg");
    assert!(folder.read("none.jpg") == folder.read("white.jpg"));
}

#[test]
fn light_that_cannot_work_is_refused_by_name() {
    let folder = studio();
    let whole = folder.read("sky.hdr");
    fs::write(folder.0.path().join("cut.hdr"), &whole[..whole.len() - 9]).unwrap();
    for (options, words) in [
        ("--environment missing.hdr", "missing.hdr"),
        ("--environment cut.hdr", "cut.hdr"),
        ("--environment card.bin", "card.bin"),
        ("--environment sky.hdr --ambient 0.5", "ambient"),
        ("--light 0,0,0", "--light"),
    ] {
        folder.fail(&format!("render card.gltf -o out.png {options}"), words);
    }
    assert!(!folder.names().contains(&"out.png".into()));
}
