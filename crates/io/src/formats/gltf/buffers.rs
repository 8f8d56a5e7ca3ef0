//! The bytes behind buffers and their views.

use std::borrow::Cow;
use std::collections::HashMap;

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use percent_encoding::percent_decode_str;

use super::schema::{BufferView, Document, Whole};
use super::{Result, entry, invalid, meshopt, within};
use crate::loading::Loader;
use crate::parallel::map_blocks;
use crate::{Cause, Entry, Limit, identity};

/// The data of a `data:` URI, or `None` if `uri` names a file.
pub(super) fn embedded(uri: &str) -> Option<Result<Vec<u8>>> {
    const LENIENT: GeneralPurposeConfig = GeneralPurposeConfig::new()
        .with_decode_padding_mode(DecodePaddingMode::Indifferent)
        .with_decode_allow_trailing_bits(true);
    uri.get(..5).filter(|scheme| scheme.eq_ignore_ascii_case("data:"))?;
    let Some((header, data)) = uri.split_once(',') else {
        return Some(Err(Cause::invalid("its data URI has no comma")));
    };
    let data = Cow::from(percent_decode_str(data));
    Some(if header.to_ascii_lowercase().ends_with(";base64") {
        let decoded = GeneralPurpose::new(&base64::alphabet::STANDARD, LENIENT).decode(data);
        decoded.map_err(|error| Cause::invalid(format_args!("its data URI is not base64: {error}")))
    } else {
        Ok(data.into_owned())
    })
}

/// The buffers that views use. One that is only a fallback for compressed data is never opened.
#[derive(Default)]
pub(super) struct Buffers<'a> {
    contents: Vec<Cow<'a, [u8]>>,
    /// Where in `contents` each buffer is. Those that name one file share an entry.
    places: HashMap<Whole, usize>,
    files: HashMap<Entry, usize>,
}

/// The buffer, offset and length of the bytes that the file holds for `view`.
fn stored(view: &BufferView) -> (Whole, usize, usize) {
    match &view.extensions.meshopt {
        Some(packed) => (packed.buffer, packed.byte_offset.0, packed.byte_length.0),
        None => (view.buffer, view.byte_offset.0, view.byte_length.0),
    }
}

impl<'a> Buffers<'a> {
    pub fn load(document: &Document, binary: Option<&'a [u8]>, loader: &mut Loader) -> Result<Self> {
        let mut buffers = Self::default();
        for (index, ..) in document.buffer_views.iter().map(stored) {
            if !buffers.places.contains_key(&index) {
                let uri = entry(&document.buffers, "buffer", index)?.uri.as_deref();
                let place = buffers.open(uri, binary.filter(|_| index.0 == 0), loader);
                buffers.places.insert(index, place.map_err(within("buffer", index.0))?);
            }
        }
        Ok(buffers)
    }

    fn open(&mut self, uri: Option<&str>, binary: Option<&'a [u8]>, loader: &mut Loader) -> Result<usize> {
        let content = match (uri, binary) {
            (None, Some(binary)) => binary.into(),
            (None, None) => invalid!("it has neither a URI nor a GLB chunk"),
            (Some(uri), _) => match embedded(uri) {
                Some(bytes) => bytes?.into(),
                None => {
                    let path = loader.find(uri, None)?;
                    if let Some(&place) = self.files.get(&path) {
                        return Ok(place);
                    }
                    let bytes = loader.read_found(uri, &path)?;
                    if let Some(identity) =
                        identity::of(&bytes).filter(|_| bytes.len() < 1024 && bytes.is_ascii())
                    {
                        invalid!("\"{uri}\" is really {identity}");
                    }
                    self.files.insert(path, self.contents.len());
                    bytes.into()
                }
            },
        };
        self.contents.push(content);
        Ok(self.contents.len() - 1)
    }

    fn slice(&self, view: &BufferView) -> Result<&[u8]> {
        let (buffer, offset, length) = stored(view);
        let content = &self.contents[self.places[&buffer]];
        let Some(bytes) = content.get(offset..).and_then(|rest| rest.get(..length)) else {
            invalid!(
                "it takes {length} bytes from {offset} on, but buffer {} has {}",
                buffer.0,
                content.len()
            );
        };
        Ok(bytes)
    }
}

pub(super) struct View<'a> {
    pub bytes: Cow<'a, [u8]>,
    /// From one element to the next, or 0 if they are packed tightly.
    pub stride: usize,
}

/// A document, with the bytes of its views.
pub(super) struct Source<'a> {
    pub document: &'a Document,
    /// The size of all buffers.
    pub stored_bytes: usize,
    views: Vec<View<'a>>,
}

impl<'a> Source<'a> {
    pub fn new(document: &'a Document, buffers: &'a Buffers, loader: &mut Loader) -> Result<Self> {
        let mut views = Vec::new();
        let mut compressed = Vec::new();
        for (index, view) in document.buffer_views.iter().enumerate() {
            let bytes = buffers.slice(view).map_err(within("buffer view", index))?;
            if let Some(packed) = &view.extensions.meshopt {
                let size = meshopt::decoded_size(packed).map_err(within("buffer view", index))?;
                loader.budget.spend(Limit::MeshBytes, size)?;
                compressed.push((index, packed, bytes));
            }
            views.push(View { bytes: bytes.into(), stride: view.byte_stride.0 });
        }
        let decoded = map_blocks(&compressed, |&(_, packed, bytes)| meshopt::decode(packed, bytes));
        for (&(index, ..), bytes) in compressed.iter().zip(decoded) {
            views[index].bytes = bytes.map_err(within("buffer view", index))?.into();
        }
        Ok(Self { document, views, stored_bytes: buffers.contents.iter().map(|bytes| bytes.len()).sum() })
    }

    pub fn view(&self, index: Whole) -> Result<&View<'a>> {
        entry(&self.views, "buffer view", index)
    }
}
