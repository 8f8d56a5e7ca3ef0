//! Models that never touch a disk.

use std::io;
use std::path::Path;

use rastrum_io::{Cause, Entry, Format, Limit, MemoryFiles, Resolver, encode, load_with};

use crate::support::*;

const OBJ: &str = "mtllib Looks\\a.mtl\nusemtl oak\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1";

fn textured() -> rastrum_scene::Scene {
    let files = [
        ("looks/A.mtl", b"newmtl oak\nmap_Kd ../maps/oak%201.png".to_vec()),
        ("maps/oak 1.png", png(&[[9, 8, 7, 255]])),
    ];
    let loaded =
        load_with(OBJ.as_bytes(), Format::Obj, &mut MemoryFiles::from_iter(files), &literal()).unwrap();
    assert_eq!(lines(&loaded.warnings), "");
    loaded.scene
}

#[test]
fn each_format_goes_to_memory_and_back_with_its_side_files() {
    let scene = textured();
    for (format, side_files) in [(Format::Glb, 0), (Format::Gltf, 1), (Format::Obj, 2), (Format::Ply, 1)] {
        let mut bytes = Vec::new();
        let encoded = encode(&scene, format, "my chair", &mut bytes).unwrap();
        assert_eq!(encoded.side_files.len(), side_files);
        let back =
            load_with(&bytes, format, &mut MemoryFiles::from_iter(encoded.side_files), &literal()).unwrap();
        assert_eq!((triangles(&back.scene), lines(&back.warnings)), (triangles(&scene), String::new()));
        assert_eq!(back.scene.images[0].source().decode().unwrap().bytes, [9, 8, 7], "{format:?}");
    }
}

/// Promises a huge file under one name, and refuses all others.
struct Archive;

impl Resolver for Archive {
    fn find(&mut self, path: &Path) -> io::Result<Entry> {
        if path.ends_with("huge.mtl") {
            Ok(Entry { path: path.into(), size: 1 << 40 })
        } else {
            Err(io::Error::other("is encrypted"))
        }
    }

    fn read(&mut self, _: &Entry) -> io::Result<Vec<u8>> {
        panic!("a file past the limit is never read");
    }
}

#[test]
fn a_resolver_of_ones_own_gives_its_reasons_and_is_held_to_the_limits() {
    let load = |obj: &str| load_with(obj.as_bytes(), Format::Obj, &mut Archive, &literal());
    assert_eq!(lines(&load(OBJ).unwrap().warnings), "material file \"Looks\\a.mtl\" is encrypted\n");
    let refusal = load(&OBJ.replace("a.mtl", "huge.mtl")).unwrap_err();
    assert!(matches!(refusal.cause(), Cause::Limit { limit: Limit::FileBytes, .. }));
}
