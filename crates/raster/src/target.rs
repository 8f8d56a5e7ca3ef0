//! Memory to draw into.

use bytemuck::Pod;
use rastrum_math::UVec2;
use rastrum_math::memory::prefer_huge_pages;

use crate::{Error, Format, Samples};

/// The greatest width or height of a target or texture.
pub const MAX_SIZE: u32 = 16384;

/// A caller's buffer, seen as rows of pixels from the top. Drawing writes straight into it.
#[derive(Debug)]
pub struct Target<'a> {
    pub(crate) bytes: &'a mut [u8],
    pub(crate) size: UVec2,
    pub(crate) stride: usize,
    pub(crate) format: Format,
    pub(crate) samples: Samples,
}

impl<'a> Target<'a> {
    /// A target whose rows follow each other without a gap. The buffer may be of bytes, `u32`s, floats or the like.
    ///
    /// # Errors
    /// If a side is 0 or above [`MAX_SIZE`], or the buffer is too short.
    pub fn new<T: Pod>(buffer: &'a mut [T], size: UVec2, format: Format) -> Result<Self, Error> {
        Self::with_stride(buffer, size, format, (size.x as usize).saturating_mul(format.bytes_per_pixel()))
    }

    /// A target that keeps all four samples of each pixel, so that a later pass can go on from them. The buffer
    /// holds a whole picture for each sample, one after another.
    ///
    /// # Errors
    /// As for [`Self::new`].
    pub fn multisampled<T: Pod>(buffer: &'a mut [T], size: UVec2, format: Format) -> Result<Self, Error> {
        let stride = (size.x as usize).saturating_mul(format.bytes_per_pixel());
        Self::over(bytemuck::cast_slice_mut(buffer), size, format, stride, Samples::Four)
    }

    /// A target whose rows start `stride` bytes apart. What lies between them is left alone.
    ///
    /// # Errors
    /// As for [`Self::new`], or if `stride` is less than a row.
    pub fn with_stride<T: Pod>(
        buffer: &'a mut [T],
        size: UVec2,
        format: Format,
        stride: usize,
    ) -> Result<Self, Error> {
        Self::over(bytemuck::cast_slice_mut(buffer), size, format, stride, Samples::One)
    }

    fn over(
        bytes: &'a mut [u8],
        size: UVec2,
        format: Format,
        stride: usize,
        samples: Samples,
    ) -> Result<Self, Error> {
        check_size(size)?;
        let row = size.x as usize * format.bytes_per_pixel();
        if stride < row {
            return Err(Error::Stride { stride, row });
        }
        let needed = stride.saturating_mul(size.y as usize * samples.count() - 1).saturating_add(row);
        check_length(needed, bytes.len())?;
        Ok(Self { bytes: &mut bytes[..needed], size, stride, format, samples })
    }

    /// Width and height.
    pub fn size(&self) -> UVec2 {
        self.size
    }

    /// How a pixel is stored.
    pub fn format(&self) -> Format {
        self.format
    }

    /// How many samples of each pixel it keeps.
    pub fn samples(&self) -> Samples {
        self.samples
    }

    /// The same target for a shorter time, so that several passes can take it in turn.
    pub fn reborrow(&mut self) -> Target<'_> {
        Target { bytes: self.bytes, ..*self }
    }

    /// The same pixels in the format that [`Format::with_srgb`] gives.
    #[must_use]
    pub fn with_srgb(self, srgb: bool) -> Self {
        Self { format: self.format.with_srgb(srgb), ..self }
    }

    /// The bytes of each row, from the top, and for each sample in turn.
    pub fn rows_mut(&mut self) -> impl Iterator<Item = &mut [u8]> {
        let row = self.size.x as usize * self.format.bytes_per_pixel();
        self.bytes.chunks_mut(self.stride).map(move |bytes| &mut bytes[..row])
    }
}

pub(crate) fn check_size(size: UVec2) -> Result<(), Error> {
    if size.min_element() == 0 || size.max_element() > MAX_SIZE { Err(Error::Size(size)) } else { Ok(()) }
}

pub(crate) fn check_length(needed: usize, found: usize) -> Result<(), Error> {
    if found < needed { Err(Error::BufferTooShort { needed, found }) } else { Ok(()) }
}

/// `len` zeros for pixels.
pub(crate) fn zeroed_words(len: usize) -> Result<Vec<u32>, Error> {
    let mut words = bytemuck::try_zeroed_vec(len).map_err(|()| Error::OutOfMemory(len.saturating_mul(4)))?;
    prefer_huge_pages(&mut words);
    Ok(words)
}
