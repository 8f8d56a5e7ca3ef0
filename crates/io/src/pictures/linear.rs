//! Pictures of linear light, as OpenEXR.

use std::io::Write;
use std::path::Path;

use rastrum_math::UVec2;

use crate::{Cause, Error, Inputs, OutputFile};

/// Borrowed light to write as OpenEXR, in 32-bit floats. That needs the feature `more-images`.
#[derive(Clone, Copy, Debug)]
pub struct LinearPicture<'a> {
    /// Width and height.
    pub size: UVec2,
    /// Rows from the top, without padding: red, green and blue with the primaries of sRGB, premultiplied, and alpha.
    pub rgba: &'a [f32],
}

impl LinearPicture<'_> {
    /// Writes the picture, whole or not at all.
    ///
    /// # Errors
    /// Those of [`Self::encode`] and [`OutputFile`].
    pub fn save(&self, path: impl AsRef<Path>, inputs: &Inputs) -> Result<(), Error> {
        OutputFile::write_with(path, inputs, |file| self.encode(file))
    }

    /// Writes the bytes of the file to `out`.
    ///
    /// # Errors
    /// If the size is zero or at odds with the floats, or `out` fails.
    pub fn encode(&self, mut out: impl Write) -> Result<(), Cause> {
        let (UVec2 { x, y }, len) = (self.size, self.rgba.len());
        if len == 0 || len as u64 != 4 * u64::from(x) * u64::from(y) {
            return Err(Cause::invalid(format_args!("{len} floats do not make an RGBA picture of {x}x{y}")));
        }
        Ok(out.write_all(&self.file()?)?)
    }

    #[cfg(feature = "more-images")]
    fn file(&self) -> Result<Vec<u8>, Cause> {
        use image::{ExtendedColorType, ImageEncoder, codecs::openexr::OpenExrEncoder};
        let (mut file, bytes) = (std::io::Cursor::new(Vec::new()), bytemuck::cast_slice(self.rgba));
        OpenExrEncoder::new(&mut file)
            .write_image(bytes, self.size.x, self.size.y, ExtendedColorType::Rgba32F)
            .map_err(Cause::invalid)?;
        Ok(file.into_inner())
    }

    #[cfg(not(feature = "more-images"))]
    fn file(&self) -> Result<Vec<u8>, Cause> {
        Err(Cause::unsupported("OpenEXR needs the feature `more-images` of rastrum-io"))
    }
}
