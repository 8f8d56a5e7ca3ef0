//! A picture's memory as a grid of cells, which threads write side by side.
//!
//! The rows of a cell lie between those of its neighbours, so safe slices could only lend out whole bands, for which
//! threads would queue, or else a slice for each row of each cell: 32,000 in every pass of 1920x1080.

use std::marker::PhantomData;
use std::sync::Mutex;

use rastrum_math::glam::USizeVec2;

use crate::tasks::lock;

/// Sizes are in bytes across and in rows down.
pub(super) struct Cells<'a> {
    start: *mut u8,
    size: USizeVec2,
    stride: usize,
    cell: USizeVec2,
    /// One for each cell. Only one task ever wants it.
    claims: Vec<Mutex<()>>,
    bytes: PhantomData<&'a mut [u8]>,
}

#[expect(unsafe_code, reason = "see the module's docs")]
// SAFETY: the bytes are borrowed exclusively, and each is reached only under the claim of its cell.
unsafe impl Sync for Cells<'_> {}

impl<'a> Cells<'a> {
    /// # Panics
    /// If the rows overlap, or do not lie within `bytes`.
    pub fn new(bytes: &'a mut [u8], size: USizeVec2, stride: usize, cell: USizeVec2) -> Self {
        assert!(size.x <= stride && stride.saturating_mul(size.y - 1).saturating_add(size.x) <= bytes.len());
        let claims = (0..size.x.div_ceil(cell.x) * size.y.div_ceil(cell.y)).map(|_| Mutex::new(())).collect();
        Self { start: bytes.as_mut_ptr(), size, stride, cell, claims, bytes: PhantomData }
    }

    /// Where the byte at `place` is.
    #[inline(always)]
    pub fn address(&self, place: USizeVec2) -> *mut u8 {
        self.start.wrapping_add(place.y * self.stride + place.x)
    }

    /// Visits each row of the cell that holds `place`, with its number in the picture.
    #[inline(always)]
    pub fn for_each_row(&self, place: USizeVec2, mut visit: impl FnMut(&mut [u8], usize)) {
        assert!(place.cmplt(self.size).all());
        let nth = place / self.cell;
        let (first, end) = (nth * self.cell, ((nth + 1) * self.cell).min(self.size));
        let _claim = lock(&self.claims[nth.y * self.size.x.div_ceil(self.cell.x) + nth.x]);
        for y in first.y..end.y {
            #[expect(unsafe_code, reason = "see the module's docs")]
            // SAFETY: the row lies within the bytes, as `new` has checked, and in this cell alone, which is claimed.
            visit(
                unsafe { std::slice::from_raw_parts_mut(self.address(first.with_y(y)), end.x - first.x) },
                y,
            );
        }
    }
}
