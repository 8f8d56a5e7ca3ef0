//! Making a texture of a few rows at a time.

use rastrum_math::UVec2;
use rastrum_math::lanes::{LANES, Level, dispatch};

use super::layout::{Layout, STRIDE};
use super::mipmap::Layer;
use super::{ColorSpace, Texture, level_count};
use crate::encoding::Encoding;
use crate::target::check_length;
use crate::{Error, VectorLevel};

/// Takes a picture's rows from the top, as a decoder gives them, so that the picture need never be in memory whole.
#[derive(Debug)]
pub struct TextureBuilder {
    texture: Texture,
    first_level: usize,
    /// The rows that make one row of the largest level that `texture` has room for, if that is not the first.
    band: Option<Texture>,
    rows: usize,
    vectors: Level,
}

impl TextureBuilder {
    /// Starts a texture that leaves out the mip levels before `first_level`: see [`Texture::fetching`]. The others are
    /// the same as if it had all.
    ///
    /// # Errors
    /// If a side is 0 or above [`MAX_SIZE`](crate::MAX_SIZE), or memory runs out.
    pub fn new(size: UVec2, color_space: ColorSpace, first_level: u32) -> Result<Self, Error> {
        let (first_level, skipped) = levels(size, first_level);
        let blank = |size, levels| Texture::blank(size, Encoding::Bytes(color_space), 1, levels);
        Ok(Self {
            texture: blank(size, skipped..level_count(size))?,
            first_level,
            band: (skipped > 0).then(|| blank(size.with_y(1 << skipped), 0..skipped + 1)).transpose()?,
            rows: 0,
            vectors: VectorLevel::best()?.or_lower().1,
        })
    }

    /// The bytes that such a texture takes while it is built, and afterwards.
    pub fn bytes(size: UVec2, first_level: u32) -> [u64; 2] {
        let size = size.min(UVec2::splat(crate::MAX_SIZE));
        let ((first_level, skipped), layout) =
            (levels(size, first_level), Layout::new(size, level_count(size)));
        [skipped, first_level].map(|level| 4 * layout.len_from(level) as u64)
    }

    /// Adds whole rows of red, green, blue and alpha bytes.
    pub fn push_rgba(&mut self, bytes: &[u8]) {
        self.push(bytes.as_chunks().0, u32::from_le_bytes);
    }

    /// Adds whole rows of red, green and blue bytes.
    pub fn push_rgb(&mut self, bytes: &[u8]) {
        self.push(bytes.as_chunks().0, |[red, green, blue]: [u8; 3]| {
            u32::from_le_bytes([red, green, blue, 255])
        });
    }

    fn push<T: Copy>(&mut self, texels: &[T], word: impl Fn(T) -> u32 + Copy) {
        let (size, vectors) = (self.texture.size.as_usizevec2(), self.vectors);
        let texels = &texels[..(texels.len() / size.x).min(size.y - self.rows) * size.x];
        let fill = |texture: &mut Texture, row, texels: &[T]| dispatch!(vectors, _ => layer(texture).fill((0, row), texels, word));
        let Some(band) = &mut self.band else {
            fill(&mut self.texture, self.rows, texels);
            return self.rows += texels.len() / size.x;
        };
        let (height, level) = (band.size.y as usize, band.layout.last_level as usize);
        for row in texels.chunks(size.x) {
            fill(band, self.rows % height, row);
            self.rows += 1;
            if self.rows.is_multiple_of(height) {
                (1..=level).for_each(|level| dispatch!(vectors, simd => layer(band).reduce(simd, level)));
                for strip in 0..(band.layout.size(level).x as usize).div_ceil(LANES) {
                    let start = self.texture.layout.row_start(level, strip, self.rows / height);
                    let reduced = &band.words[band.layout.row_start(level, strip, 1)..][..STRIDE];
                    self.texture.words[start..][..STRIDE].copy_from_slice(reduced);
                }
            }
        }
    }

    /// The texture, with its mipmaps.
    ///
    /// # Errors
    /// If rows are missing.
    pub fn finish(self) -> Result<Texture, Error> {
        let Self { mut texture, first_level, band, rows, vectors } = self;
        check_length(texture.size.y as usize, rows)?;
        let filled = band.map_or(0, |band| band.layout.last_level as usize);
        layer(&mut texture).finish(vectors, filled..filled + 1);
        texture.words.truncate(texture.layout.len_from(first_level));
        texture.words.shrink_to_fit();
        Ok(texture)
    }
}

/// The first level that is kept, and how many are never made. Bands can be halved apart only while the height is even.
fn levels(size: UVec2, first_level: u32) -> (usize, usize) {
    let first_level = (first_level as usize).min(level_count(size) - 1);
    (first_level, first_level.min(size.y.trailing_zeros() as usize))
}

fn layer(texture: &mut Texture) -> Layer<'_> {
    Layer { words: &mut texture.words, layout: &texture.layout, encoding: texture.encoding }
}
