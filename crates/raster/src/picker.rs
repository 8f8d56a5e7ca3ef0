//! Tables of 16 values, such as one for each primitive of a batch or each level of a texture.

use rastrum_math::lanes::{Bytes, ExtractToken, F32s, Row, Simd, SimdBase, SimdMask, U32s, permute};
use rastrum_math::separately;

/// Brings each lane its own of the 16 values in a row.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Picker<S: Simd> {
    pub choices: U32s<S>,
    /// The one choice of all lanes, where knowing that saves time.
    only: Option<usize>,
}

impl<S: Simd> Picker<S> {
    /// The lowest four bits of each of `places` are its choice.
    #[inline(always)]
    pub fn new(places: U32s<S>) -> Self {
        let choices = places & 15;
        let shuffles_are_cheap = S::u32s::LEN == 16;
        let is_one = !shuffles_are_cheap && choices.simd_eq(choices[0]).all_true();
        Self { choices, only: is_one.then_some(choices[0] as usize) }
    }

    #[inline(always)]
    pub fn simd(self) -> S {
        self.choices.token()
    }

    #[inline(always)]
    pub fn pick(self, row: &Row) -> F32s<S> {
        separately!(
            self.simd(),
            match self.only {
                Some(lane) => F32s::splat(self.simd(), row.f32(lane)),
                None => permute(row.u32s(self.simd()), self.choices).bitcast(),
            }
        )
    }

    /// Compiles `work` once for each way of picking, so that its picks do not each have to choose.
    #[inline(always)]
    pub fn specialised<T>(self, work: impl Fn(Self) -> T) -> T {
        if const { S::u32s::LEN < 16 }
            && let Some(lane) = self.only
        {
            return work(Self { only: Some(lane), ..self });
        }
        work(Self { only: None, ..self })
    }
}
