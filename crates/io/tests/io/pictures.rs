//! Writing pictures, animations and arrays.

use std::fs;
use std::io::Cursor;

use image::AnimationDecoder;
use image::codecs::{gif::GifDecoder, png::PngDecoder, webp::WebPDecoder};
use rastrum_io::{Animation, AnimationFormat, Error, Inputs, Picture, save_npy};
use rastrum_math::{UVec2, uvec2};

use crate::support::{folder_with, names_in};

const SIZE: UVec2 = uvec2(131, 97);

/// A smooth blend of more colours than a palette's cells hold, whose left part has the given `alpha`.
fn blend(frame: u32, alpha: u8) -> Vec<u8> {
    let places = (0..SIZE.y).flat_map(|y| (0..SIZE.x).map(move |x| (x + 8 * frame, y)));
    places.flat_map(|(x, y)| [x as u8, y as u8, 200, if x < 16 { alpha } else { 255 }]).collect()
}

fn mean_error(a: &[u8], b: &[u8]) -> f64 {
    a.iter().zip(b).map(|(a, b)| f64::from(a.abs_diff(*b))).sum::<f64>() / a.len() as f64
}

#[test]
fn png_and_webp_are_exact_and_have_alpha_only_if_needed() {
    let folder = folder_with(&[]);
    for (name, alpha) in [("a.png", 255), ("a.PNG", 7), ("a.webp", 255), ("a.webp", 7)] {
        let (path, rgba) = (folder.path().join(name), blend(0, alpha));
        Picture { size: SIZE, rgba: &rgba }.save(&path, &Inputs::default()).unwrap();
        let read = image::open(path).unwrap();
        assert_eq!((read.color().has_alpha(), read.to_rgba8().into_raw()), (alpha < 255, rgba));
    }
}

#[test]
fn jpeg_lays_transparency_over_white() {
    let folder = folder_with(&[]);
    let (path, rgba) = (folder.path().join("a.jpg"), blend(0, 0));
    Picture { size: SIZE, rgba: &rgba }.save(&path, &Inputs::default()).unwrap();
    let expected: Vec<_> = rgba
        .as_chunks()
        .0
        .iter()
        .flat_map(|&pixel: &[u8; 4]| if pixel[3] == 0 { [255; 4] } else { pixel })
        .collect();
    assert!(mean_error(&image::open(path).unwrap().to_rgba8(), &expected) < 1.0);
}

#[test]
fn a_bad_picture_writes_nothing() {
    let folder = folder_with(&[]);
    for (name, size, cause) in [("a.tiff", uvec2(1, 1), ".webp"), ("a.png", uvec2(2, 1), "do not make")] {
        let error =
            Picture { size, rgba: &[0; 4] }.save(folder.path().join(name), &Inputs::default()).unwrap_err();
        assert!(error.to_string().contains(name) && error.to_string().contains(cause), "{error}");
    }
    let animation = Animation { size: SIZE, frames: 2, frames_per_second: 30, has_alpha: false };
    let stopped = animation.save(folder.path().join("a.gif"), &Inputs::default(), |frame, _| match frame {
        0 => Ok(()),
        _ => Err(Box::<dyn std::error::Error>::from("stop")),
    });
    assert!(stopped.is_err() && names_in(folder.path()).is_empty());
}

fn animate(name: &str, has_alpha: bool, frame: impl Fn(u32) -> Vec<u8>) -> Vec<u8> {
    let folder = folder_with(&[]);
    let animation = Animation { size: SIZE, frames: 3, frames_per_second: 30, has_alpha };
    let draw = |nth, rgba: &mut [u8]| {
        rgba.copy_from_slice(&frame(nth));
        Ok::<_, Error>(())
    };
    animation.save(folder.path().join(name), &Inputs::default(), draw).unwrap();
    fs::read(folder.path().join(name)).unwrap()
}

fn gif_frames(file: &[u8]) -> Vec<image::Frame> {
    GifDecoder::new(Cursor::new(file)).unwrap().into_frames().collect_frames().unwrap()
}

#[test]
fn animated_png_is_exact() {
    for (has_alpha, alpha) in [(true, 9), (false, 255)] {
        let file = animate("a.png", has_alpha, |frame| blend(frame, alpha));
        let frames = PngDecoder::new(Cursor::new(file)).unwrap().apng().unwrap().into_frames();
        assert!(
            frames
                .map(|frame| frame.unwrap().into_buffer().into_raw())
                .eq([0, 1, 2].map(|nth| blend(nth, alpha)))
        );
    }
}

#[test]
fn gif_loops_on_time_with_a_close_palette() {
    let file = animate("a.gif", false, |frame| blend(frame, 255));
    assert!(file.windows(16).any(|block| block == b"NETSCAPE2.0\x03\x01\0\0\0"));
    let frames = gif_frames(&file);
    assert_eq!(frames.iter().map(|frame| frame.delay().numer_denom_ms().0).sum::<u32>(), 100);
    // 255 equal squares would be 7 levels wide, which is off by 1.75 in two channels of four.
    assert!(frames.iter().zip(0..).all(|(frame, nth)| mean_error(frame.buffer(), &blend(nth, 255)) < 1.1));
}

#[test]
fn gif_keeps_few_colours_exactly_and_leaves_no_trails() {
    let greys =
        |_| (0..SIZE.element_product()).flat_map(|nth| [nth as u8, nth as u8, nth as u8, 255]).collect();
    assert_eq!(**gif_frames(&animate("a.gif", false, greys))[0].buffer(), greys(0));
    let frames = gif_frames(&animate("a.gif", true, |frame| blend(2 - frame, 0)));
    assert_eq!([0, 2].map(|nth| frames[nth].buffer().get_pixel(0, 0)[3]), [255, 0]);
}

#[test]
fn a_long_animation_keeps_every_frame_in_order() {
    let animation = Animation { size: uvec2(5, 3), frames: 19, frames_per_second: 30, has_alpha: false };
    let color = |nth: u32| [10 * nth as u8, 0, 0, 255];
    for format in [AnimationFormat::Gif, AnimationFormat::Png, AnimationFormat::WebP] {
        let mut file = Vec::new();
        let draw = |nth, rgba: &mut [u8]| {
            rgba.as_chunks_mut().0.fill(color(nth));
            Ok::<_, Error>(())
        };
        animation.encode(format, &mut file, draw).unwrap();
        let file = Cursor::new(file);
        let frames = match format {
            AnimationFormat::Gif => GifDecoder::new(file).unwrap().into_frames(),
            AnimationFormat::Png => PngDecoder::new(file).unwrap().apng().unwrap().into_frames(),
            _ => WebPDecoder::new(file).unwrap().into_frames(),
        };
        let colors: Vec<_> = frames.map(|frame| frame.unwrap().buffer().get_pixel(4, 2).0).collect();
        assert_eq!(colors, Vec::from_iter((0..19).map(color)), "{format:?}");
    }
}

#[test]
fn npy_follows_its_specification() {
    let folder = folder_with(&[]);
    let path = folder.path().join("a.npy");
    save_npy(&path, &[1, 2], &[1.0_f32, -2.0], &Inputs::default()).unwrap();
    let header = format!("{:117}\n", "{'descr': '<f4', 'fortran_order': False, 'shape': (1, 2, )}");
    assert_eq!(
        fs::read(&path).unwrap(),
        [b"\x93NUMPY\x01\0\x76\0", header.as_bytes(), b"\0\0\x80\x3f\0\0\0\xc0"].concat()
    );
    assert!(save_npy(&path, &[3], &[1_u32], &Inputs::default()).is_err());
}
