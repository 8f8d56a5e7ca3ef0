//! Seeded mutation fuzzing, shared by the tests of every loader.
//!
//! `RASTRUM_FUZZ_CASES` raises the number of cases, and `RASTRUM_FUZZ_FIRST` names the first, which also
//! replays a failure.

use std::fmt::Display;
use std::panic::{self, AssertUnwindSafe};

use rastrum_io::{Format, Limits, LoadOptions, Loaded, encode, load_bytes};
use rastrum_scene::{Framing, Quality, Renderer, Scene, Section, Settings, Up};

/// Numbers at the edges of the types that parsers use.
const NUMBERS: &[&str] = &[
    "0",
    "1",
    "-1",
    "2",
    "3",
    "4",
    "7",
    "255",
    "256",
    "65535",
    "65536",
    "2147483647",
    "-2147483648",
    "4294967295",
    "4294967296",
    "9223372036854775807",
    "-9223372036854775808",
    "18446744073709551615",
    "99999999999999999999",
    "0.5",
    "1e38",
    "1e308",
    "1e999",
    "1e-45",
    "nan",
    "inf",
    "",
];
const WORDS: &[u32] = &[
    0,
    1,
    3,
    0xff,
    0xffff,
    0x1_0000,
    0x7fff_ffff,
    0x8000_0000,
    u32::MAX,
    0x7f80_0000,
    0x7fc0_0000,
    0x7f7f_ffff,
];

/// Low enough that a case which stays within them is quick.
pub fn small_limits() -> LoadOptions {
    let limits = Limits { texels: 1 << 18, mesh_bytes: 1 << 22, instances: 10_000, ..Limits::default() };
    LoadOptions { limits, ..LoadOptions::default() }
}

/// Loads mutations of `samples`. Each must give an error or a sound scene, and some must give each.
pub fn fuzz_loader(format: Format, samples: &[&[u8]]) {
    fuzz_with(samples, |bytes| unless_refused(load_bytes(bytes, format, &small_limits())));
}

/// `None` for an error, unless that was a panic which the loader has caught.
pub fn unless_refused<T>(result: Result<T, impl Display>) -> Option<T> {
    result.inspect_err(|error| assert!(!error.to_string().contains("a fault in rastrum"), "{error}")).ok()
}

/// As [`fuzz_loader`], for a `load` that does more than read the bytes, such as wrapping them first.
pub fn fuzz_with(samples: &[&[u8]], mut load: impl FnMut(&[u8]) -> Option<Loaded>) {
    let setting = |name, default| std::env::var(name).map_or(default, |text| text.parse().expect(name));
    let (first, cases): (u64, u64) = (setting("RASTRUM_FUZZ_FIRST", 0), setting("RASTRUM_FUZZ_CASES", 2000));
    for (nth, sample) in samples.iter().enumerate() {
        assert!(load(sample).is_some(), "sample {nth} does not load");
    }
    let mut loaded = 0;
    for case in first..first + cases {
        let mut random = Random(case);
        let mut bytes = random.pick(samples).to_vec();
        let most = 1 << random.below(4);
        for _ in 0..=random.below(most) {
            mutate(&mut bytes, samples, &mut random);
        }
        let run = || load(&bytes).inspect(|loaded| check(&loaded.scene, case)).is_some();
        match panic::catch_unwind(AssertUnwindSafe(run)) {
            Ok(sound) => loaded += u64::from(sound),
            Err(_) => panic!("RASTRUM_FUZZ_FIRST={case} fails on b\"{}\"", bytes.escape_ascii()),
        }
    }
    println!("{loaded} of {cases} cases loaded");
    assert!(cases < 1000 || (1..cases).contains(&loaded), "the mutations reach only one outcome");
}

/// Asserts what a renderer relies on, and then draws and saves the scene in a way that depends on the `case`.
fn check(scene: &Scene, case: u64) {
    for mesh in scene.meshes() {
        let vertices = mesh.positions.len();
        assert!((0..mesh.index_count()).all(|nth| (mesh.index(nth) as usize) < vertices));
        assert_eq!(mesh.index_count() % mesh.topology.corners(), 0);
        let lists = [
            mesh.normals.len(),
            mesh.tangents.len(),
            mesh.uvs.len(),
            mesh.second_uvs.len(),
            mesh.colors.len(),
        ];
        assert!(lists.iter().all(|&len| len == 0 || len == vertices));
    }
    for part in scene.objects.iter().flat_map(|object| &object.parts) {
        assert!(part.mesh.0 < scene.meshes().len() && part.material.0 < scene.materials.len());
    }
    for image in &scene.images {
        if let Some(pixels) = unless_refused(image.source().decode()) {
            let channels = if pixels.has_alpha { 4 } else { 3 };
            assert_eq!(pixels.bytes.len(), image.source().size().element_product() as usize * channels);
        }
    }
    let quality = [Quality::High, Quality::Standard, Quality::Standard].get(case as usize % 16).copied();
    let (quality, outline) = (quality.unwrap_or(Quality::Draft), case.is_multiple_of(3).then_some([0; 3]));
    let (settings, size) = (Settings { quality, outline, ..Settings::default() }, [8, 8].into());
    if case.is_multiple_of(5) {
        scene.clone().cut(Section { axis: Up::X, position: None }, &Default::default()).unwrap();
    }
    let fitted = scene.frame(scene.best_viewpoint(), &Framing::default(), size);
    for camera in scene.cameras.iter().take(1).map(|own| own.for_size(size)).chain([fitted]) {
        let drawn = Renderer::new().picture(scene, &camera, &settings, size);
        assert!(matches!(drawn, Ok(_) | Err(rastrum_scene::Error::Camera)), "{drawn:?}");
    }
    let (format, mut file) = (
        [Format::Glb, Format::Obj, Format::Glb, Format::Ply, Format::Stl, Format::ThreeMf]
            [case as usize / 2 % 6],
        Vec::new(),
    );
    if encode(scene, format, "case", &mut file).is_ok() {
        unless_refused(load_bytes(&file, format, &small_limits()));
    }
}

fn mutate(bytes: &mut Vec<u8>, samples: &[&[u8]], random: &mut Random) {
    if bytes.is_empty() {
        return;
    }
    let at = random.below(bytes.len());
    let end = (at + 1 + random.below(32)).min(bytes.len());
    match random.below(12) {
        0 => bytes[at] ^= 1 << random.below(8),
        1 => bytes[at] = random.below(256) as u8,
        2 => bytes.insert(at, *random.pick(b" \t\r\n\\/#-.,:\"{}[]e0\0\xff")),
        3 => drop(bytes.drain(at..end)),
        4 => bytes.truncate(at),
        5 | 6 => {
            let word = random.pick(WORDS).to_le_bytes();
            bytes[at & !1..].iter_mut().zip(word).for_each(|(byte, new)| *byte = new);
        }
        7 => {
            let other = random.pick(samples);
            let piece = other[random.below(other.len())..].iter().take(1 + random.below(64));
            bytes.splice(at..at, piece.copied());
        }
        8 => {
            let lines: Vec<_> = random.pick(samples).split_inclusive(|&byte| byte == b'\n').collect();
            let start = bytes[..at].iter().rposition(|&byte| byte == b'\n').map_or(0, |newline| newline + 1);
            bytes.splice(start..start, random.pick(&lines).iter().copied());
        }
        _ => {
            let start = at + bytes[at..].iter().take_while(|byte| !byte.is_ascii_digit()).count();
            let len =
                bytes[start..].iter().take_while(|&&byte| byte.is_ascii_digit() || byte == b'.').count();
            bytes.splice(start..start + len, random.pick(NUMBERS).bytes());
        }
    }
}

/// SplitMix64, so that a case's number is all of its seed.
struct Random(u64);

impl Random {
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((mixed ^ (mixed >> 31)) % bound as u64) as usize
    }

    fn pick<'a, T>(&mut self, choices: &'a [T]) -> &'a T {
        &choices[self.below(choices.len())]
    }
}
