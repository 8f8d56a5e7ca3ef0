//! Single pictures from bytes.

use std::borrow::Cow;
use std::io::{self, Write};
use std::path::Path;

use rastrum_math::{UVec2, srgb_byte_to_linear};

use crate::format::by_extension;
use crate::{Cause, Error, Inputs, LinearPicture, OutputFile};

/// A format of single pictures.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PictureFormat {
    /// Lossless, with alpha if any pixel needs it.
    Png,
    /// Lossy. It has no alpha, so transparent pixels are laid over white.
    Jpeg,
    /// Lossless WebP, with alpha if any pixel needs it.
    WebP,
    /// OpenEXR. [`LinearPicture`] writes it with light that is brighter than white.
    Exr,
}

impl PictureFormat {
    /// The format that the extension of `path` names, in any letter case.
    ///
    /// # Errors
    /// If it names none.
    pub fn of_path(path: impl AsRef<Path>) -> Result<Self, Error> {
        let choices = [
            ("png", Self::Png),
            ("jpg", Self::Jpeg),
            ("jpeg", Self::Jpeg),
            ("webp", Self::WebP),
            ("exr", Self::Exr),
        ];
        by_extension(path.as_ref(), "picture", &choices)
    }

    /// The format whose signature `file` starts with.
    pub fn of_content(file: &[u8]) -> Option<Self> {
        match file {
            [0x89, b'P', b'N', b'G', ..] => Some(Self::Png),
            [0xff, 0xd8, 0xff, ..] => Some(Self::Jpeg),
            [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => Some(Self::WebP),
            [0x76, 0x2f, 0x31, 0x01, ..] => Some(Self::Exr),
            _ => None,
        }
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
    /// The quality of a JPEG, unless another is asked for.
    pub const JPEG_QUALITY: u8 = 92;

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
        self.encode_with(format, Self::JPEG_QUALITY, &mut out)
    }

    /// As [`Self::encode`]. A JPEG gets `jpeg_quality`, from 1 to 100.
    ///
    /// # Errors
    /// Those of [`Self::encode`].
    pub fn encode_with(
        &self,
        format: PictureFormat,
        jpeg_quality: u8,
        out: &mut dyn Write,
    ) -> Result<(), Cause> {
        let pixels = self.pixels()?;
        let UVec2 { x: width, y: height } = self.size;
        let has_alpha = format != PictureFormat::Jpeg && !is_opaque(pixels);
        let bytes = if has_alpha {
            Cow::Borrowed(self.rgba)
        } else {
            Cow::Owned(over_white(pixels).into_flattened())
        };
        match format {
            PictureFormat::Png => {
                let mut writer = png_encoder(out, self.size, has_alpha).write_header()?;
                writer.write_image_data(&bytes)?;
                writer.finish()?;
            }
            PictureFormat::Jpeg => {
                let (Ok(width), Ok(height)) = (width.try_into(), height.try_into()) else {
                    return Err(Cause::unsupported("JPEG holds 65535 pixels a side"));
                };
                let mut encoder = jpeg_encoder::Encoder::new(out, jpeg_quality);
                encoder.set_sampling_factor(jpeg_encoder::SamplingFactor::R_4_4_4);
                encoder.encode_image(JpegRows { rgb: bytes.as_chunks().0, width, height }).map_err(
                    |error| match error {
                        jpeg_encoder::EncodingError::IoError(error) => error,
                        other => io::Error::other(other),
                    },
                )?;
            }
            PictureFormat::Exr => {
                let linear = |&[red, green, blue, alpha]: &[u8; 4]| {
                    [red, green, blue, u8::MAX]
                        .map(|byte| srgb_byte_to_linear(byte) * f32::from(alpha) / 255.0)
                };
                LinearPicture { size: self.size, rgba: &pixels.iter().flat_map(linear).collect::<Vec<_>>() }
                    .encode(out)?;
            }
            PictureFormat::WebP => {
                let color =
                    if has_alpha { image_webp::ColorType::Rgba8 } else { image_webp::ColorType::Rgb8 };
                image_webp::WebPEncoder::new(out).encode(&bytes, width, height, color).map_err(|error| {
                    match error {
                        image_webp::EncodingError::IoError(error) => error,
                        other => io::Error::other(other),
                    }
                })?;
            }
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

/// Given plain bytes, the JPEG encoder would be compiled nine times, for each of its kinds of pixel.
struct JpegRows<'a> {
    rgb: &'a [[u8; 3]],
    width: u16,
    height: u16,
}

impl jpeg_encoder::ImageBuffer for JpegRows<'_> {
    fn get_jpeg_color_type(&self) -> jpeg_encoder::JpegColorType {
        jpeg_encoder::JpegColorType::Ycbcr
    }

    fn width(&self) -> u16 {
        self.width
    }

    fn height(&self) -> u16 {
        self.height
    }

    fn fill_buffers(&self, y: u16, [luma, blue, red, _]: &mut [Vec<u8>; 4]) {
        let row = self.rgb[usize::from(y) * usize::from(self.width)..][..self.width.into()].iter();
        let row = row.map(|&[red, green, blue]| jpeg_encoder::rgb_to_ycbcr(red, green, blue));
        luma.extend(row.clone().map(|pixel| pixel.0));
        blue.extend(row.clone().map(|pixel| pixel.1));
        red.extend(row.map(|pixel| pixel.2));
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
