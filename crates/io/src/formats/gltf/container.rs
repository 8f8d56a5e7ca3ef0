//! The GLB container: a header, a chunk of JSON, and perhaps a chunk of binary data.

use super::{Result, invalid};

pub(super) const MAGIC: &[u8; 4] = b"glTF";
pub(super) const VERSION: u32 = 2;
pub(super) const JSON: &[u8; 4] = b"JSON";
pub(super) const BINARY: &[u8; 4] = b"BIN\0";

pub(super) struct Chunks<'a> {
    pub json: &'a [u8],
    pub binary: Option<&'a [u8]>,
}

/// The chunks of `file`. Its content tells whether it is a GLB, whatever its name.
pub(super) fn split(file: &[u8]) -> Result<Chunks<'_>> {
    if !file.starts_with(MAGIC) {
        return Ok(Chunks { json: file, binary: None });
    }
    let [_, version, length, ..] = *file.as_chunks().0 else { invalid!("the GLB header is cut off") };
    let (version, length) = (u32::from_le_bytes(version), u32::from_le_bytes(length) as usize);
    if version != VERSION {
        return Err(super::document::other_version(version));
    }
    if length > file.len() {
        invalid!("the file is cut off: its header promises {length} bytes, but it has {}", file.len());
    }
    // Some exporters understate the length, so the chunks are bounded by the file alone.
    let mut rest = &file[12..];
    let Some(json) = take_chunk(&mut rest, JSON)? else {
        invalid!("the GLB does not start with a JSON chunk")
    };
    Ok(Chunks { json, binary: take_chunk(&mut rest, BINARY)? })
}

/// Takes the first chunk off `rest`, if it is of this `kind`.
fn take_chunk<'a>(rest: &mut &'a [u8], kind: &[u8; 4]) -> Result<Option<&'a [u8]>> {
    let length = match rest.as_chunks().0 {
        [length, found, ..] if found == kind => u32::from_le_bytes(*length) as usize,
        _ => return Ok(None),
    };
    let Some((chunk, after)) = rest[8..].split_at_checked(length) else {
        invalid!("a GLB chunk promises {length} bytes, but {} are left", rest.len() - 8);
    };
    *rest = after;
    Ok(Some(chunk))
}
