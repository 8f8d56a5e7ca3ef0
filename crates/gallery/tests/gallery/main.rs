//! Every demo, drawn without a window.
//!
//! After a change that is meant, `RASTRUM_BLESS=1 cargo test -p rastrum-gallery` writes new reference pictures.
//! Look at them before they are committed.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use rastrum_gallery::{DEMOS, Demo, find};
use rastrum_math::{Camera, DVec3, Projection, UVec2, dvec3, uvec2};
use rastrum_raster::{Canvas, Format};

const SIZE: UVec2 = uvec2(256, 144);
const TIME: f64 = 3.5;

fn drawn(demo: &mut dyn Demo, seconds: f64, size: UVec2, format: Format) -> Canvas {
    let mut canvas = Canvas::new(size, format).unwrap();
    demo.update(seconds).unwrap();
    demo.draw(canvas.target()).unwrap();
    canvas
}

fn picture(demo: &mut dyn Demo, seconds: f64) -> Canvas {
    drawn(demo, seconds, SIZE, Format::Rgba8Srgb)
}

fn bless(path: &Path, canvas: &Canvas) {
    let mut encoder = png::Encoder::new(File::create(path).unwrap(), SIZE.x, SIZE.y);
    encoder.set_color(png::ColorType::Rgba);
    encoder.write_header().unwrap().write_image_data(canvas.bytes()).unwrap();
}

#[test]
fn each_demo_matches_its_reference_picture() {
    for entry in DEMOS {
        let path =
            Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/gallery/pictures/{}.png", entry.name));
        let found = picture(&mut *entry.open().unwrap(), TIME);
        if std::env::var_os("RASTRUM_BLESS").is_some() {
            bless(&path, &found);
        }
        let mut expected = vec![[0_u8; 4]; found.rgba().len()];
        let mut reader = png::Decoder::new(BufReader::new(File::open(&path).unwrap())).read_info().unwrap();
        reader.next_frame(expected.as_flattened_mut()).unwrap();
        // Vector levels round differently: that moves a colour by a level or two, and now and then a sample across an edge.
        let differs = |(a, b): &(&[u8; 4], &[u8; 4])| a.iter().zip(*b).any(|(a, b)| a.abs_diff(*b) > 2);
        let wrong = found.rgba().iter().zip(&expected).filter(differs).count();
        assert!(wrong <= 20, "{wrong} pixels of {} differ", entry.name);
    }
}

#[test]
fn a_picture_depends_on_the_clock_alone() {
    for entry in DEMOS {
        let mut demo = entry.open().unwrap();
        let (first, later) = (picture(&mut *demo, 1.0), picture(&mut *demo, 1e6));
        assert_eq!(first == later, demo.is_still(), "{}", entry.name);
        assert!(first == picture(&mut *demo, 1.0), "{}", entry.name);
    }
}

#[test]
fn every_size_and_byte_format_gets_the_same_colours() {
    for entry in DEMOS {
        let mut demo = entry.open().unwrap();
        for size in [uvec2(1, 1), uvec2(1, 70), uvec2(300, 1), uvec2(67, 35)] {
            let rgba = drawn(&mut *demo, TIME, size, Format::Rgba8Srgb);
            assert!(
                rgba.bytes() == drawn(&mut *demo, TIME, size, Format::Rgba8Unorm).bytes(),
                "{}",
                entry.name
            );
            let packed: Vec<_> =
                rgba.rgba().iter().map(|&[r, g, b, _]| u32::from_be_bytes([0, r, g, b])).collect();
            for format in [Format::Xrgb8Srgb, Format::Xrgb8Unorm] {
                assert!(packed == drawn(&mut *demo, TIME, size, format).words(), "{}", entry.name);
            }
        }
    }
}

#[test]
fn each_key_changes_the_picture_and_its_help_however_often_it_is_typed() {
    for entry in DEMOS {
        let lines = entry.open().unwrap().keys();
        for key in lines.iter().flat_map(|line| line.keys.chars()).filter(|&key| key != ' ') {
            let mut demo = entry.open().unwrap();
            let before = picture(&mut *demo, TIME);
            assert!(demo.press(key) && !demo.press('\0'));
            assert!(picture(&mut *demo, TIME) != before && demo.keys() != lines, "{} {key}", entry.name);
            assert!((0..300).all(|_| demo.press(key)));
            picture(&mut *demo, TIME);
        }
    }
}

#[test]
fn the_globe_builds_up_to_its_whole_count() {
    let mut globe = find("Sphere").unwrap().open().unwrap();
    for (seconds, triangles) in [(0.0, 1), (3.0, 481), (7.0, 2 * 32 * 15)] {
        globe.update(seconds).unwrap();
        assert_eq!(globe.triangles(), triangles);
    }
}

#[test]
fn the_shader_dims_each_side_by_half_lambert() {
    let size = uvec2(800, 800);
    let canvas = drawn(&mut *find("shader").unwrap().open().unwrap(), 0.0, size, Format::Rgba8Unorm);
    let lens = Projection::Perspective { fov_y: 45_f64.to_radians(), near: 1.0, far: 9.0 };
    let camera = Camera::look_at(DVec3::splat(4.0), DVec3::Y, DVec3::Y, lens);
    assert_eq!(canvas.rgba()[0], [0x33, 0x40, 0x4d, 0xff]);
    // The middle of each side lies where the cream grout of four tiles meets.
    for (middle, normal) in
        [(dvec3(0.0, 1.0, 0.5), dvec3(0.0, 1.0, 2.0)), (dvec3(0.5, 1.0, 0.0), dvec3(2.0, 1.0, 0.0))]
    {
        let pixel = camera.project(middle, size).unwrap().as_uvec3();
        let light = (normal.normalize().dot(dvec3(0.0, 1.0, 1.0).normalize()) + 1.0) / 2.0;
        let [r, g, b, _] = canvas.rgba()[(pixel.y * size.x + pixel.x) as usize].map(f64::from);
        assert!(dvec3(r, g, b).abs_diff_eq(dvec3(250.0, 243.0, 227.0) * light, 2.0), "{r} {g} {b}");
    }
}
