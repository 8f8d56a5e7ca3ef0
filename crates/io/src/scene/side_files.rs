//! Finding the files that a model names, in far less time than loading it takes.

use std::path::Path;

use serde::Deserialize;

use super::layout;
use super::load::{Purpose, load, parse};
use crate::input::Source;
use crate::loading::{Folder, Loader};
use crate::{Cause, Error, Format, Inputs, LoadOptions, identity, text};

/// The model at `path`, and the files that it names.
///
/// # Errors
/// If it cannot be read far enough to know them.
pub fn inputs_of(path: impl AsRef<Path>, options: &LoadOptions) -> Result<Inputs, Error> {
    let (path, options) = (path.as_ref(), LoadOptions { guess_normals: false, ..options.clone() });
    match skim(path, &options) {
        Ok(Some(inputs)) => Ok(inputs),
        _ => Ok(load(path, &options)?.inputs),
    }
}

/// `None` if it takes a whole load.
fn skim(path: &Path, options: &LoadOptions) -> Result<Option<Inputs>, Cause> {
    #[derive(Deserialize)]
    struct Named {
        uri: Option<String>,
    }
    #[derive(Default, Deserialize)]
    #[serde(default)]
    struct Gltf {
        buffers: Vec<Named>,
        images: Vec<Named>,
    }
    let mut folder = Folder::new(path, &options.allowed_folders)?;
    let mut loader = Loader::new(options.limits, &options.allowance, Some(&mut folder))?;
    let source = Source::open(path, &mut loader.budget)?;
    let start = identity::start(source)?;
    match options.format.map_or_else(|| identity::format(&start, source.len(), Some(path)), Ok)? {
        Format::Stl | Format::ThreeMf => {}
        _ if start.starts_with(identity::GZIP) => return Ok(None),
        Format::Ply => {
            let header = String::from_utf8_lossy(&start).to_lowercase();
            if header.contains("texture") || !header.contains("end_header") {
                return Ok(None);
            }
        }
        Format::Gltf | Format::Glb => {
            let json = match start.strip_prefix(b"glTF").and_then(|rest| rest.get(8..)?.first_chunk()) {
                Some(&len) => source
                    .part(20.min(source.len())..source.len().min(20 + u32::from_le_bytes(len) as usize))?,
                None => source.all()?,
            };
            if layout::is_layout(&json) {
                return Ok(None);
            }
            let gltf: Gltf = serde_json::from_slice(&text::unmarked(&json)).map_err(Cause::invalid)?;
            for uri in gltf.buffers.into_iter().chain(gltf.images).filter_map(|named| named.uri) {
                _ = (!uri.starts_with("data:")).then(|| loader.find(&uri, None));
            }
        }
        Format::Obj => {
            // The same materials, on one triangle each.
            let (file, mut outline) = (source.all()?, b"v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\n".to_vec());
            let (text, mut line_end) = (text::unmarked(&file), 0);
            // Lines of vertices and faces have none of these.
            for at in memchr::memchr3_iter(b'm', b'M', b'\\', &text) {
                if at < line_end {
                    continue;
                }
                line_end = memchr::memchr2(b'\r', b'\n', &text[at..]).map_or(text.len(), |len| at + len);
                let line =
                    text[memchr::memrchr2(b'\r', b'\n', &text[..at]).unwrap_or(0)..line_end].trim_ascii();
                let starts =
                    |word: &[u8]| line.get(..6).is_some_and(|start| start.eq_ignore_ascii_case(word));
                if line.ends_with(b"\\") {
                    return Ok(None);
                } else if starts(b"mtllib") || starts(b"usemtl") {
                    outline.extend([line, b"\nf 1/1 2/1 3/1\n"].concat());
                }
            }
            outline.extend(b"f 1/1 2/1 3/1\n");
            parse(Source::Bytes(&outline), Some(Format::Obj), Some(path), options, loader, Purpose::Scene)?;
        }
    }
    Ok(Some(folder.into_inputs()))
}
