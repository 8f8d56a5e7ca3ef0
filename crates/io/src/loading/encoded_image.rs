//! Textures that stay in their picture file until they are drawn.
//!
//! glTF's three formats go straight to their decoders, since the `image` crate takes as long to build as all the
//! rest of a glTF loader.

use std::error::Error;
use std::fmt::{self, Debug};
use std::io::Cursor;

use rastrum_math::{UVec2, Vec3, srgb_byte_to_linear};
use rastrum_scene::{ImageSource, Pixels};
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::{bytestream::ZCursor, colorspace::ColorSpace, options::DecoderOptions};

use crate::{Cause, PictureFormat, memory};

type Decoded<T> = Result<T, Box<dyn Error>>;

/// A PNG, JPEG, WebP, GIF, BMP or TGA file in memory, as the source of a texture.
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
        let size = size_of_picture(&file).map_err(Cause::invalid)?;
        if size.min_element() == 0 {
            return Err(Cause::invalid("the picture has no pixels"));
        }
        Ok(Self { file, size })
    }

    /// The colours in linear light: floats as they are, and bytes as sRGB.
    pub(crate) fn radiance(&self) -> Result<Vec<Vec3>, Cause> {
        #[cfg(feature = "more-images")]
        if let Ok(image::ImageFormat::Hdr | image::ImageFormat::OpenExr) = image::guess_format(&self.file) {
            let decode = || Decoded::Ok(image::DynamicImage::from_decoder(other_decoder(&self.file)?)?);
            return Ok(bytemuck::cast_slice(&decode().map_err(Cause::invalid)?.into_rgb32f()).to_vec());
        }
        let Pixels { has_alpha, bytes, .. } = self.decode().map_err(Cause::Invalid)?;
        let linear = |texel: &[u8]| Vec3::from([0, 1, 2].map(|channel| srgb_byte_to_linear(texel[channel])));
        Ok(bytes.chunks_exact(3 + usize::from(has_alpha)).map(linear).collect())
    }

    /// The texels, and how many bytes each has: grey or RGB, with or without alpha.
    fn texels(&self) -> Decoded<(Vec<u8>, usize)> {
        let room = |channels: usize| {
            memory::zeroed(self.size.as_usizevec2().element_product().saturating_mul(channels))
        };
        Ok(match PictureFormat::of_content(&self.file) {
            Some(PictureFormat::Png) => {
                let mut reader = png_decoder(&self.file).read_info()?;
                let channels = reader.output_color_type().0.samples();
                let mut bytes = room(channels)?;
                reader.next_frame(&mut bytes)?;
                (bytes, channels)
            }
            Some(PictureFormat::Jpeg) => {
                let mut bytes = room(3)?;
                jpeg_decoder(&self.file).decode_into(&mut bytes)?;
                (bytes, 3)
            }
            Some(PictureFormat::WebP) => {
                let mut decoder = image_webp::WebPDecoder::new(Cursor::new(&self.file))?;
                let channels = 3 + usize::from(decoder.has_alpha());
                let mut bytes = room(channels)?;
                decoder.read_image(&mut bytes)?;
                (bytes, channels)
            }
            #[cfg(feature = "more-images")]
            _ => match image::DynamicImage::from_decoder(other_decoder(&self.file)?)? {
                image if image.color().has_alpha() => (image.into_rgba8().into_raw(), 4),
                image => (image.into_rgb8().into_raw(), 3),
            },
            #[cfg(not(feature = "more-images"))]
            _ => return Err(UNKNOWN.into()),
        })
    }
}

const UNKNOWN: &str = match cfg!(feature = "more-images") {
    true => "it is not a PNG, JPEG, WebP, GIF, BMP, TGA, HDR or EXR picture",
    false => {
        "it is not a PNG, JPEG or WebP picture, and other formats need the feature `more-images` of rastrum-io"
    }
};

fn size_of_picture(file: &[u8]) -> Decoded<UVec2> {
    Ok(match PictureFormat::of_content(file) {
        Some(PictureFormat::Png) => png_decoder(file).read_header_info()?.size().into(),
        Some(PictureFormat::Jpeg) => {
            let mut decoder = jpeg_decoder(file);
            decoder.decode_headers()?;
            decoder.info().map_or(UVec2::ZERO, |info| UVec2::new(info.width.into(), info.height.into()))
        }
        Some(PictureFormat::WebP) => image_webp::WebPDecoder::new(Cursor::new(file))?.dimensions().into(),
        #[cfg(feature = "more-images")]
        _ => image::ImageDecoder::dimensions(&other_decoder(file)?).into(),
        #[cfg(not(feature = "more-images"))]
        _ => return Err(UNKNOWN.into()),
    })
}

fn png_decoder(file: &[u8]) -> png::Decoder<Cursor<&[u8]>> {
    let mut decoder = png::Decoder::new(Cursor::new(file));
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
fn other_decoder(file: &[u8]) -> Decoded<impl image::ImageDecoder> {
    use image::{ImageFormat, ImageReader};
    // TGA alone has no signature.
    let format = image::guess_format(file).ok().filter(|&format| format != ImageFormat::Ico);
    let mut reader = ImageReader::with_format(Cursor::new(file), format.unwrap_or(ImageFormat::Tga));
    // Callers check the size against limits of their own.
    reader.no_limits();
    reader.into_decoder().map_err(|error| if format.is_some() { error.into() } else { UNKNOWN.into() })
}

impl ImageSource for EncodedImage {
    fn size(&self) -> UVec2 {
        self.size
    }

    fn decode(&self) -> Result<Pixels, String> {
        let (bytes, channels) = self.texels().map_err(|error| error.to_string())?;
        let bytes = match channels {
            1 => bytes.iter().flat_map(|&grey| [grey; 3]).collect(),
            2 => bytes.as_chunks().0.iter().flat_map(|&[grey, alpha]| [grey, grey, grey, alpha]).collect(),
            _ => bytes,
        };
        Ok(Pixels { size: self.size, has_alpha: channels % 2 == 0, bytes })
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
