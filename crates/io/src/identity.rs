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

#[cfg(feature = "scene")]
pub(crate) const GZIP: &[u8] = b"\x1f\x8b\x08";

/// As much of `source` as [`format`] looks at.
#[cfg(feature = "scene")]
pub(crate) fn start(source: Source<'_>) -> Result<std::borrow::Cow<'_, [u8]>, Cause> {
    Ok(source.filled()?.part(0..source.len().min(4096))?)
}

/// The format of a file of `len` bytes: by how it starts where that leaves no doubt, and else by its name.
#[cfg(feature = "scene")]
pub(crate) fn format(start: &[u8], len: usize, path: Option<&std::path::Path>) -> Result<Format, Cause> {
    // The title of a binary STL may be anything, so its length is asked first.
    let facets =
        start.get(80..).and_then(<[u8]>::first_chunk).map(|count| u64::from(u32::from_le_bytes(*count)));
    let text = text::unmarked(start).to_ascii_lowercase();
    let mut words = text.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty());
    let (first, second) = (words.next().unwrap_or_default(), words.next().unwrap_or_default());
    let has_line = |word: &[u8]| {
        let mut lines = text.split(|byte| b"\r\n".contains(byte));
        !text.contains(&0)
            && lines.any(|line| line.trim_ascii().split(u8::is_ascii_whitespace).next() == Some(word))
    };
    Ok(match (start, first) {
        _ if facets.is_some_and(|count| 84 + 50 * count == len as u64) => Format::Stl,
        ([b'g', b'l', b'T', b'F', _, 0, 0, 0, ..], _) => Format::Glb,
        ([b'P', b'K', 3, 4, ..], _) => Format::ThreeMf,
        (_, b"ply") if has_line(b"ply") || matches!(second, b"format" | b"comment") => Format::Ply,
        (_, [b'{', ..]) if !text.contains(&0) => Format::Gltf,
        _ if has_line(b"endloop") => Format::Stl,
        _ if has_line(b"v") || has_line(b"mtllib") => Format::Obj,
        _ => path.and_then(|path| Format::of_input(path).ok()).ok_or_else(|| {
            let names = Format::ALL.map(|format| format!(".{}", format.extension())).join(", ");
            let identity = of(start).map(|identity| format!("; it is {identity}")).unwrap_or_default();
            Cause::unsupported(format_args!(
                "unknown model format: neither its content nor its name is one of {names}{identity}"
            ))
        })?,
    })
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
        (_, Some(other)) => Cause::invalid(format_args!("it looks like a .{} file", other.extension())),
        _ if start.iter().all(|&byte| byte == 0) && format != Format::Stl => {
            Cause::invalid("it starts with zeros, as an unfinished download does")
        }
        _ => cause,
    }
}
