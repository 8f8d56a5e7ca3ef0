//! Textures that stay in their picture file until they are drawn.

use std::fmt::{self, Debug};
use std::io::Cursor;

use image::{ColorType, DynamicImage, ImageDecoder, ImageFormat, ImageReader};
use rastrum_math::UVec2;
use rastrum_scene::{ImageSource, Pixels};

use crate::{Cause, memory};

/// A PNG, JPEG, WebP, GIF, BMP or TGA file in memory, as the source of a texture.
#[derive(Clone)]
pub struct EncodedImage {
    file: Vec<u8>,
    format: ImageFormat,
    size: UVec2,
}

impl EncodedImage {
    /// Reads the header of `file`, whose content tells its format. It decodes no texel and checks no limit.
    ///
    /// # Errors
    /// If the format is another one, or the header is damaged.
    pub fn new(file: Vec<u8>) -> Result<Self, Cause> {
        // TGA alone has no signature.
        let format = image::guess_format(&file).ok().filter(|&format| format != ImageFormat::Ico);
        let header = decoder(&file, format.unwrap_or(ImageFormat::Tga)).map(|decoder| decoder.dimensions());
        let size = UVec2::from(header.map_err(|cause| match format {
            Some(_) => cause,
            None => Cause::unsupported("it is not a PNG, JPEG, WebP, GIF, BMP or TGA picture"),
        })?);
        if size.min_element() == 0 {
            return Err(Cause::invalid("the picture has no pixels"));
        }
        Ok(Self { file, format: format.unwrap_or(ImageFormat::Tga), size })
    }

    fn pixels(&self) -> Result<Pixels, Cause> {
        let decoder = decoder(&self.file, self.format)?;
        let color = decoder.color_type();
        let has_alpha = color.has_alpha();
        let bytes = if matches!(color, ColorType::Rgb8 | ColorType::Rgba8) {
            let mut bytes = memory::zeroed(usize::try_from(decoder.total_bytes()).unwrap_or(usize::MAX))?;
            decoder.read_image(&mut bytes)?;
            bytes
        } else {
            let image = DynamicImage::from_decoder(decoder)?;
            if has_alpha { image.into_rgba8().into_raw() } else { image.into_rgb8().into_raw() }
        };
        Ok(Pixels { size: self.size, has_alpha, bytes })
    }
}

fn decoder(file: &[u8], format: ImageFormat) -> Result<impl ImageDecoder, Cause> {
    Ok(ImageReader::with_format(Cursor::new(file), format).into_decoder()?)
}

impl ImageSource for EncodedImage {
    fn size(&self) -> UVec2 {
        self.size
    }

    fn decode(&self) -> Result<Pixels, String> {
        self.pixels().map_err(|cause| cause.to_string())
    }

    fn file(&self) -> Option<&[u8]> {
        Some(&self.file)
    }
}

impl Debug for EncodedImage {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{:?} of {}x{}", self.format, self.size.x, self.size.y)
    }
}
