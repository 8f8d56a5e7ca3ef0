//! From ordinary depth to reversed depth.
//!
//! Reversed z is w - z. But far from the near plane the two are all but equal, and rounding has left few digits of
//! their difference. Under a central projection z also follows from w, which still has all of its digits.

use rastrum_math::lanes::{Row, Select, Simd, SimdBase, SimdFloat};
use rastrum_math::{Projection, UVec2, separately};

use super::Corners;

#[derive(Clone, Copy, Debug)]
pub(crate) struct DepthReversal {
    /// Under a central projection, reversed z is w times the first plus the second.
    from_w: Option<[f32; 2]>,
}

impl DepthReversal {
    pub fn new(projection: &Projection) -> Self {
        let matrix = projection.matrix(UVec2::ONE);
        let from_w = [1.0 + matrix.z_axis.z, -matrix.w_axis.z].map(|number| number as f32);
        Self { from_w: (!projection.is_parallel()).then_some(from_w) }
    }

    #[inline(never)]
    pub(super) fn apply<S: Simd>(self, simd: S, batches: &mut [Corners]) {
        separately!(simd, {
            for [.., z_row, w] in batches.iter_mut().flat_map(|batch| &mut batch.positions) {
                let (z, w) = (z_row.f32s(simd), w.f32s(simd));
                let mut reversed = w - z;
                if let Some([scale, offset]) = self.from_w {
                    // A shader that sets z in some other way, as a sky does to lie on the far plane, keeps it.
                    let precise = w.mul_add(scale, offset);
                    let agrees = (precise - reversed).abs().simd_le(w.abs() * 2e-6) & z.simd_ne(w);
                    reversed = agrees.select(precise, reversed);
                }
                *z_row = Row::of(reversed);
            }
        })
    }
}
