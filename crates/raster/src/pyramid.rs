//! Occlusion culling with a hierarchical z-buffer (Greene, Kass and Miller, 1993).

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use rastrum_math::glam::IVec2;
use rastrum_math::{Mat4, UVec2, Vec2, Vec3, Vec4, inlined, uvec2, vec2, vec4};

use crate::Error;
use crate::target::check_size;

/// What [`Pass::occluders`](crate::Pass::occluders) has drawn, for asking what that hides. Depth is reversed: it runs
/// from 1 at the near plane to 0 at the far one.
///
/// If the picture's pass draws the same occluders, with the same size and samples, then leaving out what they hide
/// changes no pixel.
#[derive(Debug)]
pub struct DepthPyramid {
    size: UVec2,
    /// From the finest on. Each has half the columns and rows of the last.
    levels: Vec<Level>,
}

#[derive(Debug)]
struct Level {
    size: UVec2,
    /// The bits of the farthest depth in each cell.
    depths: Vec<AtomicU32>,
}

impl Level {
    fn cell(&self, place: UVec2) -> &AtomicU32 {
        &self.depths[(place.y * self.size.x + place.x) as usize]
    }
}

impl DepthPyramid {
    /// The finest cells are 8 pixels wide and high.
    pub(crate) const CELL_BITS: u32 = 3;

    /// One for pictures of `size`, which hides nothing yet.
    ///
    /// # Errors
    /// If a side is 0 or above [`MAX_SIZE`](crate::MAX_SIZE).
    pub fn new(size: UVec2) -> Result<Self, Error> {
        check_size(size)?;
        let sizes = std::iter::successors(Some(((size - 1) >> Self::CELL_BITS) + 1), |&finer| {
            (finer != UVec2::ONE).then_some((finer + 1) / 2)
        });
        let level =
            |size: UVec2| Level { size, depths: (0..size.element_product()).map(|_| 0.into()).collect() };
        Ok(Self { size, levels: sizes.map(level).collect() })
    }

    /// The size of its pictures.
    pub fn size(&self) -> UVec2 {
        self.size
    }

    /// Whether a box, widened by `margin` pixels in the picture, surely lies behind the occluders. It reaches `reach`
    /// from its `center` along each axis, and `to_clip` projects it.
    pub fn hides(&self, to_clip: &Mat4, center: Vec3, reach: Vec3, margin: f32) -> bool {
        let middle = *to_clip * center.extend(1.0);
        let [x, y, z] = [to_clip.x_axis * reach.x, to_clip.y_axis * reach.y, to_clip.z_axis * reach.z];
        // One coordinate of the eight corners, as two faces.
        let corners = inlined!(|axis: usize| {
            let face =
                middle[axis] + x[axis] * vec4(-1.0, 1.0, -1.0, 1.0) + y[axis] * vec4(-1.0, -1.0, 1.0, 1.0);
            (face - z[axis], face + z[axis])
        });
        let w = corners(3);
        if !(w.0.cmpgt(Vec4::ZERO) & w.1.cmpgt(Vec4::ZERO)).all() {
            return false;
        }
        let inverse_w = [w.0.recip(), w.1.recip()];
        let range = inlined!(|axis| {
            let (a, b) = (corners(axis).0 * inverse_w[0], corners(axis).1 * inverse_w[1]);
            (a.min(b).min_element(), a.max(b).max_element())
        });
        let ((left, right), (bottom, top), (farthest, nearest)) = (range(0), range(1), range(2));
        // A shader's sums round otherwise than these, and a sliver's plane may miss its corners by a little.
        let rounding = 1e-6
            * (to_clip.abs() * (center.abs() + reach).extend(1.0))
            * inverse_w[0].max(inverse_w[1]).max_element();
        let nearest = nearest + 1e-2 * (nearest - farthest) + rounding.z + rounding.w * nearest;

        let (size, margin) = (self.size.as_vec2(), margin + 1.0);
        let cell = inlined!(|corner: Vec2, margin: f32| ((corner + 1.0) * size / 2.0 + margin)
            .as_uvec2()
            .min(self.size - 1)
            >> Self::CELL_BITS);
        let (first, last) = (cell(vec2(left, -top), -margin), cell(vec2(right, -bottom), margin));
        let span = last.saturating_sub(first).max_element();
        let coarseness = (span / 2).checked_ilog2().unwrap_or(0);
        let (level, first, last) =
            (&self.levels[coarseness as usize], first >> coarseness, last >> coarseness);
        let is_nearer = |x, y| f32::from_bits(level.cell(uvec2(x, y)).load(Relaxed)) > nearest.max(0.0);
        (left + top + nearest).is_finite()
            && (first.y..last.y + 1).all(|y| (first.x..last.x + 1).all(|x| is_nearer(x, y)))
    }

    pub(crate) fn clear(&mut self) {
        self.levels.iter_mut().flat_map(|level| &mut level.depths).for_each(|depth| *depth = 0.into());
    }

    /// Gives the finest cell that holds `pixel` the bits of its farthest depth.
    pub(crate) fn set(&self, pixel: IVec2, depth: u32) {
        self.levels[0].cell(pixel.as_uvec2() >> Self::CELL_BITS).store(depth, Relaxed);
    }

    /// Works out the coarser levels from the finest.
    pub(crate) fn finish(&self) {
        for [finer, coarser] in self.levels.array_windows() {
            let mut rows = finer.depths.chunks(finer.size.x as usize);
            for cells in coarser.depths.chunks(coarser.size.x as usize) {
                let upper = rows.next().unwrap_or_default();
                let lower = rows.next().unwrap_or(upper);
                for (cell, (upper, lower)) in cells.iter().zip(upper.chunks(2).zip(lower.chunks(2))) {
                    let least =
                        |pair: &[AtomicU32]| pair[0].load(Relaxed).min(pair[pair.len() - 1].load(Relaxed));
                    cell.store(least(upper).min(least(lower)), Relaxed);
                }
            }
        }
    }
}
