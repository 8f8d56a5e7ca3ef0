//! Textures in the KTX2 files of `KHR_texture_basisu`.
//!
//! The transcoder trusts a file's offsets and its Zstandard stream, so both are dealt with here first.

use std::borrow::Cow;
use std::fmt::{self, Debug};
use std::io::{self, Read};
use std::ops::Range;

use basisu::{DecodeFlags, SourceFormat, TargetFormat, Transcoder};
use rastrum_math::{Allowance, UVec2};
use rastrum_scene::{DecodeError, ImageSource, Pixels, TakeRows};
use ruzstd::decoding::{BlockDecodingStrategy, FrameDecoder};

use crate::loading::guarded;
use crate::memory;

// Where the header's fields lie. Those from `LEVEL_START` on describe the full-size level.
const WIDTH: Range<usize> = 20..24;
const HEIGHT: Range<usize> = 24..28;
const DEPTH: Range<usize> = 28..32;
const LAYERS: Range<usize> = 32..36;
const FACES: Range<usize> = 36..40;
const SUPERCOMPRESSION: Range<usize> = 44..48;
const METADATA_LENGTH: Range<usize> = 60..64;
const CODEBOOK_START: Range<usize> = 64..72;
const LEVEL_START: Range<usize> = 80..88;
const LEVEL_LENGTH: Range<usize> = 88..96;
const INFLATED_LENGTH: Range<usize> = 96..104;

const ZSTANDARD: u64 = 2;

fn field(file: &[u8], place: Range<usize>) -> u64 {
    file[place].iter().rev().fold(0, |number, &byte| number << 8 | u64::from(byte))
}

fn set_field(file: &mut [u8], place: Range<usize>, number: usize) {
    file[place].iter_mut().zip((number as u64).to_le_bytes()).for_each(|(byte, new)| *byte = new);
}

pub(super) struct Ktx2 {
    file: Vec<u8>,
    size: UVec2,
}

impl Ktx2 {
    /// Checks the header of `file`.
    pub fn new(mut file: Vec<u8>) -> Result<Self, String> {
        let get = |place| field(&file, place);
        let reach = || get(LEVEL_START).saturating_add(get(LEVEL_LENGTH)).max(get(CODEBOOK_START));
        if file.len() < INFLATED_LENGTH.end || reach() > file.len() as u64 {
            return Err("it is cut off".into());
        }
        let size = UVec2::new(get(WIDTH) as u32, get(HEIGHT) as u32);
        if size.min_element() == 0 || get(DEPTH) != 0 || get(LAYERS) > 1 || get(FACES) != 1 {
            return Err("it is not one flat picture".into());
        }
        let inflated = get(INFLATED_LENGTH);
        if inflated / 16 > size.as_u64vec2().map(|side| side.div_ceil(4)).element_product() {
            return Err(format!("its {inflated} bytes of blocks are too many for {}x{}", size.x, size.y));
        }
        // Nothing in it is needed, and a damaged entry makes the transcoder panic.
        set_field(&mut file, METADATA_LENGTH, 0);
        Ok(Self { file, size })
    }

    /// The file, with its full-size level free of Zstandard.
    fn inflated(&self) -> Result<Cow<'_, [u8]>, Box<dyn std::error::Error>> {
        let get = |place| field(&self.file, place) as usize;
        if field(&self.file, SUPERCOMPRESSION) != ZSTANDARD {
            return Ok(Cow::Borrowed(&self.file));
        }
        let (mut stream, length) =
            (&self.file[get(LEVEL_START)..][..get(LEVEL_LENGTH)], get(INFLATED_LENGTH));
        let mut decoder = FrameDecoder::new();
        decoder.reset(&mut stream)?;
        if !decoder.decode_blocks(&mut stream, BlockDecodingStrategy::UptoBytes(length + 1))? {
            return Err("it swells past its stated size".into());
        }
        let mut file = memory::zeroed(self.file.len() + length)?;
        let (old, level) = file.split_at_mut(self.file.len());
        old.copy_from_slice(&self.file);
        decoder.read_exact(level)?;
        for (place, number) in [(SUPERCOMPRESSION, 0), (LEVEL_START, self.file.len()), (LEVEL_LENGTH, length)]
        {
            set_field(&mut file, place, number);
        }
        Ok(file.into())
    }
}

impl ImageSource for Ktx2 {
    fn size(&self) -> UVec2 {
        self.size
    }

    fn decode(&self) -> Result<Pixels, String> {
        Pixels::of_rows(self)
    }

    fn decode_rows(&self, allowance: &Allowance, take: &mut TakeRows) -> Result<(), DecodeError> {
        guarded(&allowance.cancel, || {
            let _blocks =
                allowance.memory.reserve(self.file.len() as u64 + 2 * field(&self.file, INFLATED_LENGTH))?;
            let (mut pixels, _room) = Pixels::blank(self.size, true, &allowance.memory)?;
            let file = self.inflated().map_err(|error| match error.downcast_ref::<io::Error>() {
                Some(error) if error.kind() == io::ErrorKind::OutOfMemory => {
                    DecodeError::OutOfMemory(self.file.len())
                }
                _ => DecodeError::damaged(format_args!("the Zstandard data is damaged: {error}")),
            })?;
            let damaged = |_| DecodeError::damaged("the KTX2 data is damaged, or is not Basis Universal");
            let transcoder = Transcoder::new(&file).map_err(damaged)?;
            if !matches!(transcoder.source_format(), SourceFormat::Etc1s | SourceFormat::UastcLdr) {
                return Err(DecodeError::damaged("the KTX2 data is neither ETC1S nor UASTC"));
            }
            transcoder
                .transcode_into(0, TargetFormat::Rgba32, DecodeFlags::NONE, &mut pixels.bytes)
                .map_err(damaged)?;
            take(&mut pixels)
        })
    }
}

impl Debug for Ktx2 {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "Ktx2 of {}x{}", self.size.x, self.size.y)
    }
}
