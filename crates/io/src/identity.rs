//! Telling what a file really is, when it is not what its name says.

use crate::input::Source;
use crate::{Cause, Format, text};

/// How files start, without leading blanks, and what they then are.
const SIGNATURES: &[(&[u8], &str)] = &[
    (b"version https://git-lfs", "a Git LFS pointer; fetch the real file with `git lfs pull`"),
    (b"/annex/objects/", "a git-annex pointer; fetch the real file with `git annex get`"),
    (b"\x1f\x8b", "compressed with gzip; unpack it first"),
    (b"\x28\xb5\x2f\xfd", "compressed with Zstandard; unpack it first"),
    (b"\xfd7zXZ", "compressed with xz; unpack it first"),
    (b"BZh", "compressed with bzip2; unpack it first"),
    (b"PK\x03\x04", "a ZIP archive"),
    (b"7z\xbc\xaf", "a 7-Zip archive"),
    (b"Rar!", "a RAR archive"),
    (b"<!doctype html", "a web page, as a failed download leaves it"),
    (b"<html", "a web page, as a failed download leaves it"),
    (b"<?xml", "an XML document"),
    (b"\0\x05\x16\x07", "the metadata that macOS keeps beside a file"),
    (b"%PDF", "a PDF document"),
    (b"\x89PNG", "a PNG picture"),
    (b"\xff\xd8\xff", "a JPEG picture"),
    (b"Kaydara FBX", "an FBX model"),
    (b"; FBX", "an FBX model"),
    (b"BLENDER", "a Blender project"),
    (b"ISO-10303-21", "a STEP model"),
    (b"PXR-USDC", "a USD model"),
    (b"#usda", "a USD model"),
    (b"DRACO", "a bare Draco mesh"),
    (b"\x7fELF", "a compiler's object file"),
    (b"\x64\x86", "a compiler's object file"),
];

/// The same for the formats that can be read.
const MODELS: &[(&[u8], Format)] = &[
    (b"glTF", Format::Glb),
    (b"{", Format::Gltf),
    (b"ply", Format::Ply),
    (b"solid", Format::Stl),
    (b"mtllib ", Format::Obj),
    (b"v ", Format::Obj),
];

fn find<T: Copy>(start: &[u8], signatures: &[(&[u8], T)]) -> Option<T> {
    let start = text::unmarked(&start[..start.len().min(256)]);
    let matches = |signature: &[u8]| {
        start
            .trim_ascii_start()
            .get(..signature.len())
            .is_some_and(|start| start.eq_ignore_ascii_case(signature))
    };
    signatures.iter().find(|(signature, _)| matches(signature)).map(|&(_, meaning)| meaning)
}

/// What a file that starts so is, if that is known and is no model.
pub(crate) fn of(start: &[u8]) -> Option<&'static str> {
    find(start, SIGNATURES)
}

/// What `source` really is, in place of the `cause` for which it could not be read as `format`.
pub(crate) fn explained(cause: Cause, source: Source, format: Format) -> Cause {
    let (Cause::Invalid(_), Ok(start)) = (&cause, source.part(0..source.len().min(256))) else {
        return cause;
    };
    let is_gltf = |format| matches!(format, Format::Gltf | Format::Glb);
    let other = find(&start, MODELS).filter(|&found| found != format && !(is_gltf(found) && is_gltf(format)));
    match (of(&start), other) {
        (Some(identity), _) => Cause::invalid(format_args!("it is really {identity}")),
        (_, Some(other)) => {
            Cause::invalid(format_args!("it looks like a .{} file; rename it", other.extension()))
        }
        _ if start.iter().all(|&byte| byte == 0) && format != Format::Stl => {
            Cause::invalid("it starts with zeros, as an unfinished download does")
        }
        _ => cause,
    }
}
