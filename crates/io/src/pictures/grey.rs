//! Pictures of one channel, as PNG.

use std::io::Write;

use rastrum_math::UVec2;

use crate::Cause;

/// Borrowed values to write, in rows from the top.
#[derive(Clone, Copy, Debug)]
pub enum GreyPicture<'a> {
    /// Of 8 bits.
    Bytes(&'a [u8]),
    /// Of 16 bits.
    Words(&'a [u16]),
}

impl GreyPicture<'_> {
    /// Writes the bytes of a PNG of `size` to `out`.
    ///
    /// # Errors
    /// If the size is at odds with the values, or `out` fails.
    pub fn encode(&self, size: UVec2, out: &mut dyn Write) -> Result<(), Cause> {
        let (depth, bytes) = match self {
            Self::Bytes(bytes) => (png::BitDepth::Eight, bytes.to_vec()),
            Self::Words(words) => {
                (png::BitDepth::Sixteen, words.iter().flat_map(|word| word.to_be_bytes()).collect())
            }
        };
        let mut encoder = super::still::png_encoder(out, size, false);
        encoder.set_color(png::ColorType::Grayscale);
        encoder.set_depth(depth);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&bytes)?;
        Ok(writer.finish()?)
    }
}
