//! The header of a PLY file, which declares the layout of its body.

use crate::Cause;
use crate::text::{self, Words};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Encoding {
    Text,
    LittleEndian,
    BigEndian,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Scalar {
    I8,
    U8,
    I16,
    U16,
    I32,
    U32,
    I64,
    U64,
    F32,
    F64,
}

impl Scalar {
    fn named(keyword: &[u8]) -> Option<Self> {
        Some(match keyword {
            b"char" | b"int8" => Self::I8,
            b"uchar" | b"uint8" => Self::U8,
            b"short" | b"int16" => Self::I16,
            b"ushort" | b"uint16" => Self::U16,
            b"int" | b"int32" => Self::I32,
            b"uint" | b"uint32" => Self::U32,
            b"int64" => Self::I64,
            b"uint64" => Self::U64,
            b"float" | b"float32" => Self::F32,
            b"double" | b"float64" => Self::F64,
            _ => return None,
        })
    }

    #[inline]
    pub fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::I32 | Self::U32 | Self::F32 => 4,
            Self::I64 | Self::U64 | Self::F64 => 8,
        }
    }

    /// The value that stands for 1 in a colour or a texture coordinate, if this is an integer.
    pub fn full(self) -> Option<f32> {
        match self {
            Self::F32 | Self::F64 => None,
            Self::U16 => Some(65535.0),
            _ => Some(255.0),
        }
    }
}

#[derive(Clone)]
pub(super) struct Property {
    /// In lower case.
    pub name: String,
    /// The type of the length, if it is a list.
    pub length: Option<Scalar>,
    /// How values are stored.
    pub scalar: Scalar,
    /// The [`Scalar::full`] of the declared type.
    pub full: Option<f32>,
}

pub(super) struct Element {
    /// In lower case.
    pub name: String,
    pub count: usize,
    pub properties: Vec<Property>,
}

pub(super) struct Header {
    pub encoding: Encoding,
    pub elements: Vec<Element>,
    /// The picture files that comments name, as MeshLab writes them.
    pub textures: Vec<String>,
    /// Where the body starts.
    pub len: usize,
}

/// Bounds the work that a header can ask for on each record. Gaussian splats have about 60.
const MOST_PROPERTIES: usize = 1024;

impl Header {
    pub fn parse(file: &[u8]) -> Result<Self, Cause> {
        let mut words = Words::new(file, 0..file.len());
        if !(words.skip_blank_lines() && words.word().eq_ignore_ascii_case(b"ply")) {
            return Err(Cause::invalid("not a PLY file: it does not start with \"ply\""));
        }
        let ends_lines_with_cr = matches!(file[words.offset()..], [b'\r', next, ..] if next != b'\n');
        let (mut encoding, mut elements, mut textures) = (None, Vec::<Element>::new(), Vec::new());
        let mut declared = 0;
        loop {
            words.next_line();
            if !words.skip_blank_lines() {
                return Err(Cause::invalid("the header has no \"end_header\": the file is cut off"));
            }
            words.check_unknown(&["element", "property"])?;
            let line = { words }.rest_of_line();
            match words.keyword(&mut [0; 24]) {
                b"comment" if words.word().eq_ignore_ascii_case(b"TextureFile") => {
                    textures.push(text::name(words.rest_of_line()).into());
                }
                b"comment" | b"obj_info" => {}
                _ if line.contains(&0x1b) => return Err(words.error(text::COLOR_CODE)),
                b"format" => encoding = Some(read_encoding(&mut words)?),
                b"element" => elements.push(read_element(&mut words)?),
                b"property" => {
                    let element =
                        elements.last_mut().ok_or_else(|| words.error("a property has no element"))?;
                    element.properties.push(read_property(&mut words)?);
                    declared += 1;
                }
                b"end_header" => break,
                // Exporters also write remarks without "comment", but a declaration must not pass for one.
                _ if is_declaration(line) => {
                    let line = text::quoted(line);
                    return Err(words.error(format_args!("stray characters hide the declaration in {line}")));
                }
                _ => {}
            }
            if declared.max(elements.len()) > MOST_PROPERTIES {
                return Err(
                    words.error(format_args!("past the limit of {MOST_PROPERTIES} elements or properties"))
                );
            }
        }
        words.rest_of_line();
        // After a lone CR, an LF is the first byte of the body.
        if !(ends_lines_with_cr && words.take(b'\r')) {
            words.next_line();
        }
        let encoding = encoding.ok_or_else(|| Cause::invalid("the header has no \"format\" line"))?;
        elements.retain(|element| !element.properties.is_empty());
        Ok(Self { encoding, elements, textures, len: words.offset() })
    }
}

fn is_declaration(line: &[u8]) -> bool {
    let letters: Vec<u8> =
        line.iter().filter(|byte| byte.is_ascii_graphic()).map(u8::to_ascii_lowercase).collect();
    ["element", "property"].iter().any(|keyword| memchr::memmem::find(&letters, keyword.as_bytes()).is_some())
}

/// The next word in lower case, without characters that editors may not show at its ends.
fn read_name(words: &mut Words) -> String {
    text::name(words.word()).trim_matches(|letter: char| !letter.is_ascii_graphic()).to_lowercase()
}

fn read_encoding(words: &mut Words) -> Result<Encoding, Cause> {
    match { *words }.keyword(&mut [0; 24]) {
        b"ascii" => Ok(Encoding::Text),
        b"binary_little_endian" => Ok(Encoding::LittleEndian),
        b"binary_big_endian" => Ok(Encoding::BigEndian),
        _ => Err(words.expected("ascii, binary_little_endian or binary_big_endian")),
    }
}

fn read_element(words: &mut Words) -> Result<Element, Cause> {
    let name = read_name(words);
    let count = text::name({ *words }.word()).parse().map_err(|_| words.expected("a count"))?;
    Ok(Element { name, count, properties: Vec::new() })
}

fn read_property(words: &mut Words) -> Result<Property, Cause> {
    fn read_scalar(words: &mut Words) -> Result<Scalar, Cause> {
        let start = *words;
        Scalar::named(words.keyword(&mut [0; 24]))
            .ok_or_else(|| start.expected("a type such as float or uchar"))
    }
    let mut length = None;
    if { *words }.word().eq_ignore_ascii_case(b"list") {
        words.word();
        length = Some(read_scalar(words)?);
    }
    let scalar = read_scalar(words)?;
    Ok(Property { name: read_name(words), length, scalar, full: scalar.full() })
}
