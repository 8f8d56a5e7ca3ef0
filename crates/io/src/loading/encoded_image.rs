//! Textures that stay in their picture file until they are drawn.
//!
//! glTF's three formats go straight to their decoders, since the `image` crate takes as long to build as all the
//! rest of a glTF loader.

use std::error::Error;
use std::fmt::{self, Debug};
use std::io::{self, BufReader, Cursor, Read, Seek, SeekFrom};

use memchr::memmem;
use rastrum_math::{Allowance, Cancel, UVec2, Vec3, srgb_byte_to_linear};
use rastrum_scene::{DecodeError, ImageSource, Pixels, TakeRows};
use zune_jpeg::zune_core::{bytestream::ZCursor, colorspace::ColorSpace, options::DecoderOptions};
use zune_jpeg::{JpegDecoder, ScanlineReadStatus};

use crate::{Cause, PictureFormat, identity};

/// The rows that are decoded at a time, so that they stay in cache.
const BAND: u32 = 32;

type Decoded<T> = Result<T, Box<dyn Error>>;

/// A PNG, JPEG, WebP, GIF, BMP, TGA, TIFF or DDS file in memory, as the source of a texture.
#[derive(Clone)]
pub struct EncodedImage {
    file: Vec<u8>,
    size: UVec2,
}

impl EncodedImage {
    /// Reads the header of `file`, whose content tells its format. It decodes no texel and checks no limit.
    ///
    /// # Errors
    /// If the format is another one, or the header is damaged.
    pub fn new(file: Vec<u8>) -> Result<Self, Cause> {
        let size = size_of_picture(&file).map_err(|error| {
            match identity::of(&file).filter(|_| PictureFormat::of_content(&file).is_none()) {
                Some(identity) => Cause::invalid(format_args!("it is really {identity}")),
                None => Cause::invalid(error),
            }
        })?;
        if size.min_element() == 0 {
            return Err(Cause::invalid("the picture has no pixels"));
        }
        Ok(Self { file, size })
    }

    /// The colours in linear light: floats as they are, and bytes as sRGB.
    pub(crate) fn radiance(&self) -> Result<Vec<Vec3>, Cause> {
        #[cfg(feature = "more-images")]
        if let Ok(image::ImageFormat::Hdr | image::ImageFormat::OpenExr) = image::guess_format(&self.file) {
            let decode = || {
                Decoded::Ok(image::DynamicImage::from_decoder(other_decoder(&self.file, Cancel::default())?)?)
            };
            return Ok(bytemuck::cast_slice(&decode().map_err(Cause::invalid)?.into_rgb32f()).to_vec());
        }
        let linear = |texel: &[u8]| Vec3::from([0, 1, 2].map(|channel| srgb_byte_to_linear(texel[channel])));
        Ok(Pixels::of(self, &Allowance::default())?.0.texels().map(linear).collect())
    }

    /// Whether the file ends as its format says that it must. If not, it is likely to be cut off.
    pub(crate) fn has_end(&self) -> bool {
        let file = &self.file[..];
        match PictureFormat::of_content(file) {
            Some(PictureFormat::Png) => memmem::rfind(file, b"IEND\xae\x42\x60\x82").is_some(),
            // The end of the image comes after the start of its last scan.
            Some(PictureFormat::Jpeg) => memmem::rfind(file, b"\xff\xd9")
                .is_some_and(|end| memmem::find(&file[end..], b"\xff\xda").is_none()),
            Some(PictureFormat::WebP) => {
                file[4..].first_chunk().is_some_and(|len| u32::from_le_bytes(*len) as usize <= file.len() - 8)
            }
            _ => true,
        }
    }

    fn png_rows(&self, allowance: &Allowance, take: &mut TakeRows) -> Result<(), DecodeError> {
        let mut reader =
            png_decoder(&self.file, allowance.cancel.clone()).read_info().map_err(DecodeError::damaged)?;
        let (channels, is_interlaced) = (reader.output_color_type().0.samples(), reader.info().interlaced);
        let height = if is_interlaced { self.size.y } else { BAND.min(self.size.y) };
        let (mut band, _room) =
            Pixels::blank(self.size.with_y(height), channels % 2 == 0, &allowance.memory)?;
        let (width, wide) = (self.size.x as usize, 3 + usize::from(band.has_alpha));
        for top in (0..self.size.y).step_by(height as usize) {
            band.size.y = height.min(self.size.y - top);
            let texels = width * band.size.y as usize;
            band.bytes.truncate(texels * wide);
            let stored = &mut band.bytes[..texels * channels];
            match is_interlaced {
                true => reader.next_frame(stored).map(drop),
                false => {
                    stored.chunks_mut(width * channels).try_for_each(|row| reader.read_row(row).map(drop))
                }
            }
            .map_err(DecodeError::damaged)?;
            // Greys spread in place, from the last on.
            match channels {
                1 => (0..texels).rev().for_each(|nth| {
                    let grey = band.bytes[nth];
                    band.bytes.as_chunks_mut().0[nth] = [grey; 3];
                }),
                2 => (0..texels).rev().for_each(|nth| {
                    let [grey, alpha] = band.bytes.as_chunks().0[nth];
                    band.bytes.as_chunks_mut().0[nth] = [grey, grey, grey, alpha];
                }),
                _ => {}
            }
            take(&mut band)?;
        }
        Ok(())
    }

    fn jpeg_rows(&self, allowance: &Allowance, take: &mut TakeRows) -> Result<(), DecodeError> {
        // The decoder reads ahead, and must not run out where only the end mark is missing.
        let (has_end, cancel) = (self.has_end(), allowance.cancel.clone());
        let padded = (!has_end).then(|| [&self.file[..], &[0; 16]].concat());
        let mut decoder = jpeg_decoder(padded.as_ref().unwrap_or(&self.file));
        decoder.set_cancel(move || cancel.is_cancelled());
        decoder.decode_headers().map_err(DecodeError::damaged)?;
        let has_scans = decoder.buffers_all_coefficients() == Some(true);
        if has_scans && !has_end {
            return Err(DecodeError::damaged("it is cut off"));
        }
        // Unless it is strict, it makes up grey for what is damaged. Flaws between scans do no harm.
        decoder.set_options(decoder.options().set_strict_mode(!has_scans));
        let coefficients = u64::from(has_scans) * 6 * self.size.as_u64vec2().element_product();
        let _coefficients = allowance.memory.reserve(coefficients)?;
        // By bands, it would copy the coefficients of several scans over and over.
        let height = if has_scans { self.size.y } else { BAND.min(self.size.y) };
        let (mut band, _room) = Pixels::blank(self.size.with_y(height), false, &allowance.memory)?;
        if has_scans {
            return match decoder.decode_into(&mut band.bytes) {
                Err(error) if error.to_string().contains("allocate") => {
                    Err(DecodeError::OutOfMemory(coefficients as usize))
                }
                Err(error) if decoder.decoded_scanlines() < Some(height as usize) => {
                    Err(DecodeError::damaged(error))
                }
                _ => take(&mut band),
            };
        }
        let (stride, mut session) = (3 * self.size.x as usize, decoder.scanline_output());
        for top in (0..self.size.y).step_by(height as usize) {
            band.size.y = height.min(self.size.y - top);
            band.bytes.truncate(band.size.y as usize * stride);
            let mut rest = &mut band.bytes[..];
            while !rest.is_empty() {
                match session.read_scanlines(rest, stride).map_err(DecodeError::damaged)? {
                    ScanlineReadStatus::RowsProcessed { rows: rows @ 1.. } => {
                        rest = &mut rest[rows * stride..]
                    }
                    _ => return Err(DecodeError::damaged("it is cut off")),
                }
            }
            take(&mut band)?;
        }
        Ok(())
    }

    fn webp_rows(&self, allowance: &Allowance, take: &mut TakeRows) -> Result<(), DecodeError> {
        let file = Stoppable::buffered(&self.file, allowance.cancel.clone());
        let mut decoder = image_webp::WebPDecoder::new(file).map_err(DecodeError::damaged)?;
        let _planes = allowance.memory.reserve(4 * self.size.as_u64vec2().element_product())?;
        let (mut pixels, _room) = Pixels::blank(self.size, decoder.has_alpha(), &allowance.memory)?;
        decoder.read_image(&mut pixels.bytes).map_err(DecodeError::damaged)?;
        take(&mut pixels)
    }

    #[cfg(feature = "more-images")]
    fn other_rows(&self, allowance: &Allowance, take: &mut TakeRows) -> Result<(), DecodeError> {
        let decoder = other_decoder(&self.file, allowance.cancel.clone()).map_err(DecodeError::damaged)?;
        let stored = image::ImageDecoder::total_bytes(&decoder);
        let _room = allowance.memory.reserve(2 * stored + 4 * self.size.as_u64vec2().element_product())?;
        let image = image::DynamicImage::from_decoder(decoder).map_err(DecodeError::damaged)?;
        let has_alpha = image.color().has_alpha();
        let bytes = if has_alpha { image.into_rgba8().into_raw() } else { image.into_rgb8().into_raw() };
        take(&mut Pixels { size: self.size, has_alpha, bytes })
    }

    #[cfg(not(feature = "more-images"))]
    fn other_rows(&self, _: &Allowance, _: &mut TakeRows) -> Result<(), DecodeError> {
        Err(DecodeError::damaged(UNKNOWN))
    }
}

/// A file in memory whose reading fails once it is cancelled, which stops any decoder.
struct Stoppable<'a>(Cursor<&'a [u8]>, Cancel);

impl<'a> Stoppable<'a> {
    fn buffered(file: &'a [u8], cancel: Cancel) -> BufReader<Self> {
        BufReader::new(Self(Cursor::new(file), cancel))
    }
}

impl Read for Stoppable<'_> {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        if self.1.is_cancelled() { Err(io::Error::other("cancelled")) } else { self.0.read(bytes) }
    }
}

impl Seek for Stoppable<'_> {
    fn seek(&mut self, place: SeekFrom) -> io::Result<u64> {
        self.0.seek(place)
    }
}

/// Runs a decoder. Its panic counts as damage, but no failure does once the work is cancelled.
pub(crate) fn guarded(
    cancel: &Cancel,
    decode: impl FnOnce() -> Result<(), DecodeError>,
) -> Result<(), DecodeError> {
    let outcome = Cause::of_panic(decode).map_err(DecodeError::damaged).flatten();
    outcome.map_err(|error| if cancel.is_cancelled() { DecodeError::Cancelled } else { error })
}

impl From<DecodeError> for Cause {
    fn from(error: DecodeError) -> Self {
        match error {
            DecodeError::Damaged(cause) => Self::Invalid(cause),
            DecodeError::Cancelled => Self::Cancelled,
            DecodeError::Shortage(shortage) => shortage.into(),
            DecodeError::OutOfMemory(_) => io::Error::new(io::ErrorKind::OutOfMemory, error).into(),
        }
    }
}

const UNKNOWN: &str = match cfg!(feature = "more-images") {
    true => "it is not a PNG, JPEG, WebP, GIF, BMP, TGA, TIFF, DDS, HDR or EXR picture",
    false => {
        "it is not a PNG, JPEG or WebP picture, and other formats need the feature `more-images` of rastrum-io"
    }
};

fn size_of_picture(file: &[u8]) -> Decoded<UVec2> {
    Ok(match PictureFormat::of_content(file) {
        Some(PictureFormat::Png) => png_decoder(file, Cancel::default()).read_header_info()?.size().into(),
        Some(PictureFormat::Jpeg) => {
            let mut decoder = jpeg_decoder(file);
            decoder.decode_headers()?;
            decoder.info().map_or(UVec2::ZERO, |info| UVec2::new(info.width.into(), info.height.into()))
        }
        Some(PictureFormat::WebP) => {
            image_webp::WebPDecoder::new(Stoppable::buffered(file, Cancel::default()))?.dimensions().into()
        }
        #[cfg(feature = "more-images")]
        _ => image::ImageDecoder::dimensions(&other_decoder(file, Cancel::default())?).into(),
        #[cfg(not(feature = "more-images"))]
        _ => return Err(UNKNOWN.into()),
    })
}

fn png_decoder(file: &[u8], cancel: Cancel) -> png::Decoder<BufReader<Stoppable<'_>>> {
    let mut decoder = png::Decoder::new(Stoppable::buffered(file, cancel));
    decoder.set_transformations(png::Transformations::normalize_to_color8());
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    decoder
}

fn jpeg_decoder(file: &[u8]) -> JpegDecoder<ZCursor<&[u8]>> {
    let options = DecoderOptions::default().set_strict_mode(false).jpeg_set_out_colorspace(ColorSpace::RGB);
    JpegDecoder::new_with_options(
        ZCursor::new(file),
        options.set_max_width(usize::MAX).set_max_height(usize::MAX),
    )
}

#[cfg(feature = "more-images")]
fn other_decoder(file: &[u8], cancel: Cancel) -> Decoded<impl image::ImageDecoder> {
    use image::{ImageFormat, ImageReader};
    // TGA alone has no signature.
    let format = image::guess_format(file).ok().filter(|&format| format != ImageFormat::Ico);
    let mut reader =
        ImageReader::with_format(Stoppable::buffered(file, cancel), format.unwrap_or(ImageFormat::Tga));
    // Callers check the size against limits of their own.
    reader.no_limits();
    reader.into_decoder().map_err(|error| if format.is_some() { error.into() } else { UNKNOWN.into() })
}

impl ImageSource for EncodedImage {
    fn size(&self) -> UVec2 {
        self.size
    }

    fn decode(&self) -> Result<Pixels, String> {
        Pixels::of_rows(self)
    }

    fn decode_rows(&self, allowance: &Allowance, take: &mut TakeRows) -> Result<(), DecodeError> {
        guarded(&allowance.cancel, || match PictureFormat::of_content(&self.file) {
            Some(PictureFormat::Png) => self.png_rows(allowance, take),
            Some(PictureFormat::Jpeg) => self.jpeg_rows(allowance, take),
            Some(PictureFormat::WebP) => self.webp_rows(allowance, take),
            _ => self.other_rows(allowance, take),
        })
    }

    fn file(&self) -> Option<&[u8]> {
        Some(&self.file)
    }
}

impl Debug for EncodedImage {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "EncodedImage of {}x{}", self.size.x, self.size.y)
    }
}
