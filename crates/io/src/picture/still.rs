//! Single pictures: PNG, JPEG and WebP.

use std::borrow::Cow;
use std::io::{self, Write};
use std::path::Path;

use image::codecs::{jpeg::JpegEncoder, webp::WebPEncoder};
use image::{ExtendedColorType, ImageError};
use rastrum_math::UVec2;

use crate::format::by_extension;
use crate::{Cause, Error, Inputs, OutputFile};

const JPEG_QUALITY: u8 = 92;

/// A format of single pictures.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PictureFormat {
    /// Lossless, with alpha if any pixel needs it.
    Png,
    /// Lossy. It has no alpha, so transparent pixels are laid over white.
    Jpeg,
    /// Lossless WebP, with alpha if any pixel needs it.
    WebP,
}

impl PictureFormat {
    /// The format that the extension of `path` names, in any letter case.
    ///
    /// # Errors
    /// If it names none.
    pub fn of_path(path: impl AsRef<Path>) -> Result<Self, Error> {
        let choices = [("png", Self::Png), ("jpg", Self::Jpeg), ("jpeg", Self::Jpeg), ("webp", Self::WebP)];
        by_extension(path.as_ref(), "picture", &choices)
    }
}

/// Borrowed pixels to write.
#[derive(Clone, Copy, Debug)]
pub struct Picture<'a> {
    /// Width and height.
    pub size: UVec2,
    /// Rows from the top, without padding: 8-bit sRGB red, green and blue, and straight alpha.
    pub rgba: &'a [u8],
}

impl Picture<'_> {
    /// Writes the picture, whole or not at all, in the format that the extension of `path` names.
    ///
    /// # Errors
    /// Those of [`PictureFormat::of_path`], [`Self::encode`] and [`OutputFile`].
    pub fn save(&self, path: impl AsRef<Path>, inputs: &Inputs) -> Result<(), Error> {
        let format = PictureFormat::of_path(&path)?;
        OutputFile::write_with(path, inputs, |file| self.encode(format, file))
    }

    /// Writes the picture as [`Self::save`] does, unless something has that name, and says whether it did.
    ///
    /// Of two programs that try one name at once, just one gets it.
    ///
    /// # Errors
    /// Those of [`Self::save`].
    pub fn save_new(&self, path: impl AsRef<Path>) -> Result<bool, Error> {
        let (path, format) = (path.as_ref(), PictureFormat::of_path(&path)?);
        if path.symlink_metadata().is_ok() {
            return Ok(false);
        }
        let mut file = OutputFile::create(path, &Inputs::default())?;
        self.encode(format, &mut file).map_err(|cause| cause.in_file(path))?;
        match file.publish(false) {
            Err(_) if path.symlink_metadata().is_ok() => Ok(false),
            published => published.map(|()| true),
        }
    }

    /// Writes the bytes of a picture file to `out`.
    ///
    /// # Errors
    /// If the size is zero, too large for the format or at odds with the bytes, or `out` fails.
    pub fn encode(&self, format: PictureFormat, mut out: impl Write) -> Result<(), Cause> {
        self.encode_to(format, &mut out)
    }

    fn encode_to(&self, format: PictureFormat, out: &mut dyn Write) -> Result<(), Cause> {
        let pixels = self.pixels()?;
        let UVec2 { x: width, y: height } = self.size;
        let has_alpha = format != PictureFormat::Jpeg && !is_opaque(pixels);
        let (bytes, color) = match has_alpha {
            true => (Cow::Borrowed(self.rgba), ExtendedColorType::Rgba8),
            false => (Cow::Owned(over_white(pixels).into_flattened()), ExtendedColorType::Rgb8),
        };
        match format {
            PictureFormat::Png => {
                let mut writer = png_encoder(out, self.size, has_alpha).write_header()?;
                writer.write_image_data(&bytes)?;
                writer.finish()?;
            }
            PictureFormat::Jpeg => {
                JpegEncoder::new_with_quality(out, JPEG_QUALITY).encode(&bytes, width, height, color)?;
            }
            PictureFormat::WebP => WebPEncoder::new_lossless(out).encode(&bytes, width, height, color)?,
        }
        Ok(())
    }

    /// The pixels, if there are as many as the size says.
    fn pixels(&self) -> Result<&[[u8; 4]], Cause> {
        let (UVec2 { x, y }, (pixels, rest)) = (self.size, self.rgba.as_chunks());
        if pixels.is_empty() || !rest.is_empty() || pixels.len() as u64 != u64::from(x) * u64::from(y) {
            let len = self.rgba.len();
            return Err(Cause::invalid(format_args!("{len} bytes do not make an RGBA picture of {x}x{y}")));
        }
        Ok(pixels)
    }
}

pub(super) fn png_encoder<W: Write>(out: W, size: UVec2, has_alpha: bool) -> png::Encoder<'static, W> {
    let mut encoder = png::Encoder::new(out, size.x, size.y);
    encoder.set_color(if has_alpha { png::ColorType::Rgba } else { png::ColorType::Rgb });
    encoder.set_compression(png::Compression::Fast);
    encoder
}

fn is_opaque(pixels: &[[u8; 4]]) -> bool {
    // Without an early exit, the loop is vectorised.
    pixels.iter().fold(u32::MAX, |all, &pixel| all & u32::from_le_bytes(pixel)) >> 24 == 255
}

pub(super) fn over_white(pixels: &[[u8; 4]]) -> Vec<[u8; 3]> {
    pixels.iter().copied().map(pixel_over_white).collect()
}

#[inline]
pub(super) fn pixel_over_white([r, g, b, alpha]: [u8; 4]) -> [u8; 3] {
    let blend = |value: u8| 255 - ((u16::from(255 - value) * u16::from(alpha) + 127) / 255) as u8;
    if alpha == 255 { [r, g, b] } else { [blend(r), blend(g), blend(b)] }
}

impl From<png::EncodingError> for Cause {
    fn from(error: png::EncodingError) -> Self {
        match error {
            png::EncodingError::IoError(error) => Self::Io(error),
            other => Self::invalid(other),
        }
    }
}

impl From<ImageError> for Cause {
    fn from(error: ImageError) -> Self {
        match error {
            ImageError::IoError(error) if error.kind() == io::ErrorKind::UnexpectedEof => {
                Self::invalid("the picture is cut off")
            }
            ImageError::IoError(error) => Self::Io(error),
            ImageError::Unsupported(error) => Self::unsupported(error),
            other => Self::invalid(other),
        }
    }
}
