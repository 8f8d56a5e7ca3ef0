//! Where a texture's texels lie in memory.
//!
//! Each level is cut into upright strips 16 texels wide, and each strip is stored whole. Texels that are near
//! in the picture are then near in memory along both axes, which spares the cache and its page tables. A strip
//! repeats the column to its left, and a level has a border of the texels that repeating brings, so the four
//! texels that a sample mixes always form a square in one strip.
//!
//! All levels together make a layer, from the smallest on, so that the largest can be left off. A texture has one for each face of a cube and each word of a texel.

use rastrum_math::UVec2;
use rastrum_math::lanes::{Bytes, F32s, I32s, LANES, Row, Simd, U32s};

use super::address::TEXEL;
use crate::picker::Picker;

/// The words in one row of a strip.
pub(super) const STRIDE: usize = LANES + 1;

/// More than one row of the next level is made of.
const LATEST_ROWS: usize = 4;

/// Each row holds a value for each level.
#[derive(Clone, Debug, Default)]
pub(super) struct Layout {
    starts: Row,
    /// How far the next strip starts past the 16th column of one.
    skips: Row,
    /// As floats, times [`TEXEL`].
    widths: Row,
    heights: Row,
    pub first_level: usize,
    pub last_level: u32,
    /// The words in a layer.
    pub len: usize,
}

impl Layout {
    pub fn new(size: UVec2, levels: usize) -> Self {
        Self::passing(size, levels, 0)
    }

    /// One in which the levels before `first_level` have room for only their latest rows. The others lie as in [`Self::new`].
    pub fn passing(size: UVec2, levels: usize, first_level: usize) -> Self {
        let mut layout = Self { last_level: levels as u32 - 1, first_level, ..Self::default() };
        for level in (0..=layout.last_level as usize).rev() {
            let size = (size >> level as u32).max(UVec2::ONE);
            let strip = if level < first_level { LATEST_ROWS } else { size.y as usize + 2 } * STRIDE;
            (layout.starts.0[level], layout.skips.0[level]) = (layout.len as u32, (strip - LANES) as u32);
            (layout.widths.0[level], layout.heights.0[level]) =
                ((size.x as f32 * TEXEL as f32).to_bits(), (size.y as f32 * TEXEL as f32).to_bits());
            layout.len += (size.x as usize / LANES + 1) * strip;
        }
        layout
    }

    /// The words of `level` and all smaller ones.
    pub fn len_from(&self, level: usize) -> usize {
        level.checked_sub(1).map_or(self.len, |larger| self.starts.0[larger] as usize)
    }

    pub fn size(&self, level: usize) -> UVec2 {
        UVec2::new(self.widths.f32(level) as u32, self.heights.f32(level) as u32) / TEXEL as u32
    }

    /// Where a strip's `row` starts. Row 0 is the border, and the row's first word is the repeated one.
    #[inline(always)]
    pub fn row_start(&self, level: usize, strip: usize, row: usize) -> usize {
        let row = if level < self.first_level { row % LATEST_ROWS } else { row };
        self.starts.0[level] as usize + strip * (self.skips.0[level] as usize + LANES) + row * STRIDE
    }

    /// The width and height of each lane's level, times [`TEXEL`].
    #[inline(always)]
    pub fn sizes<S: Simd>(&self, levels: Picker<S>) -> [F32s<S>; 2] {
        [levels.pick(&self.widths), levels.pick(&self.heights)]
    }

    /// Where the square starts whose top left texel is at `x` and `y`, counted from the border.
    #[inline(always)]
    pub fn squares<S: Simd>(&self, levels: Picker<S>, x: I32s<S>, y: I32s<S>) -> U32s<S> {
        let (start, skip): (I32s<S>, I32s<S>) =
            (levels.pick(&self.starts).bitcast(), levels.pick(&self.skips).bitcast());
        (start + x + y * STRIDE as i32 + (x >> 4) * skip).bitcast()
    }
}
