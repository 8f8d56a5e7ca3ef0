//! Textures in the KTX2 files of `KHR_texture_basisu`.

use std::fmt::{self, Debug};

use basisu::{DecodeFlags, SourceFormat, TargetFormat, Transcoder};
use rastrum_math::UVec2;
use rastrum_scene::{ImageSource, Pixels};

pub(super) struct Ktx2 {
    file: Vec<u8>,
    size: UVec2,
}

impl Ktx2 {
    pub const SIGNATURE: &[u8] = b"\xabKTX 20\xbb\r\n\x1a\n";

    /// Reads the header of `file`.
    pub fn new(file: Vec<u8>) -> Result<Self, String> {
        let Some(header) = file.as_chunks().0.first_chunk::<26>() else { return Err("it is cut off".into()) };
        let field = |offset: usize| u32::from_le_bytes(header[offset / 4]);
        let size = UVec2::new(field(20), field(24));
        if size.min_element() == 0 || field(28) != 0 || field(32) > 1 || field(36) != 1 {
            return Err("it is not one flat picture".into());
        }
        // The transcoder inflates a level to the size that its entry states.
        let inflated = u64::from(field(96)) | u64::from(field(100)) << 32;
        if inflated / 16 > size.as_u64vec2().map(|side| side.div_ceil(4)).element_product() {
            return Err(format!("its {inflated} bytes of blocks are too many for {}x{}", size.x, size.y));
        }
        Ok(Self { file, size })
    }
}

impl ImageSource for Ktx2 {
    fn size(&self) -> UVec2 {
        self.size
    }

    fn decode(&self) -> Result<Pixels, String> {
        let damaged = |error| format!("the KTX2 data is damaged, or is not Basis Universal ({error:?})");
        let transcoder = Transcoder::new(&self.file).map_err(damaged)?;
        if !matches!(transcoder.source_format(), SourceFormat::Etc1s | SourceFormat::UastcLdr) {
            return Err("the KTX2 data is neither ETC1S nor UASTC".into());
        }
        let bytes = transcoder.transcode(0, TargetFormat::Rgba32, DecodeFlags::NONE).map_err(damaged)?;
        Ok(Pixels { size: self.size, has_alpha: true, bytes })
    }
}

impl Debug for Ktx2 {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "Ktx2 of {}x{}", self.size.x, self.size.y)
    }
}
