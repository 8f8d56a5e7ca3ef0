//! Making a texture of a few rows at a time.

use std::ops::Range;

use rastrum_math::UVec2;
use rastrum_math::lanes::{Level, dispatch};

use super::layout::Layout;
use super::mipmap::Layer;
use super::{ColorSpace, Texture, level_count};
use crate::encoding::Encoding;
use crate::target::check_length;
use crate::{Error, VectorLevel};

/// Takes a picture's rows from the top, as a decoder gives them, so that the picture need never be in memory whole.
#[derive(Debug)]
pub struct TextureBuilder {
    texture: Texture,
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
        let texture = Texture::blank(size, Encoding::Bytes(color_space), 1, levels(size, first_level))?;
        Ok(Self { texture, rows: 0, vectors: VectorLevel::best()?.or_lower().1 })
    }

    /// The bytes that such a texture takes.
    pub fn bytes(size: UVec2, first_level: u32) -> u64 {
        let size = size.min(UVec2::splat(crate::MAX_SIZE));
        let levels = levels(size, first_level);
        4 * Layout::passing(size, levels.end, levels.start).len as u64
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
        let mut layer = layer(&mut self.texture);
        for rows in texels.chunks(if layer.layout.first_level > 0 { size.x } else { usize::MAX }) {
            dispatch!(vectors, _ => layer.fill((0, self.rows), rows, word));
            layer.pass_down(vectors, self.rows);
            self.rows += rows.len() / size.x;
        }
    }

    /// The texture, with its mipmaps.
    ///
    /// # Errors
    /// If rows are missing.
    pub fn finish(self) -> Result<Texture, Error> {
        let Self { mut texture, rows, vectors } = self;
        check_length(texture.size.y as usize, rows)?;
        let first_level = texture.layout.first_level;
        layer(&mut texture).finish(vectors, first_level..first_level + 1);
        texture.layout = Layout::new(texture.size, level_count(texture.size));
        texture.words.truncate(texture.layout.len_from(first_level));
        Ok(texture)
    }
}

/// Those that are kept.
fn levels(size: UVec2, first_level: u32) -> Range<usize> {
    (first_level as usize).min(level_count(size) - 1)..level_count(size)
}

fn layer(texture: &mut Texture) -> Layer<'_> {
    Layer { words: &mut texture.words, layout: &texture.layout, encoding: texture.encoding }
}
