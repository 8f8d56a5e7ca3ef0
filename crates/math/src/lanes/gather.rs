//! Loads from a different place for each lane.
//!
//! Hardware gathers fetch a word at a time, and are slow on many processors. Here each lane's
//! neighbouring words come in one plain load, and shuffles sort them into lanes.
//!
//! The loads are `unsafe` so that one vector operation can bound all 16 places at once. With a check for each
//! lane, frames of many triangles or much texturing took 15 to 25% longer.

use bytemuck::{Pod, cast_slice};
use fearless_simd::{u32x4, u64x2};
use glam::{Vec2, Vec3, Vec4};

use super::shuffle::{join, unzip_blocks};
use super::{
    Bytes, ExtractToken, F32s, LANES, Row, Simd, SimdBase, SimdFrom, SimdMask, U32s, Vec2s, Vec3s, Vec4s,
};
use crate::inlined;

/// A value of which 16 can be fetched into lanes.
pub trait Gather: Pod {
    /// 16 of the value.
    type Lanes<S: Simd>: Copy;

    /// For each lane, the element of `values` that `index` names, or zero if there is none.
    fn gather<S: Simd>(values: &[Self], index: U32s<S>) -> Self::Lanes<S>;

    /// What `value` gives for each lane's number.
    fn collect<S: Simd>(simd: S, value: impl Fn(usize) -> Self) -> Self::Lanes<S>;
}

macro_rules! gather {
    ($Value:ty => $Lanes:ident, $count:literal, |$words:pat_param| $lanes:expr) => {
        impl Gather for $Value {
            type Lanes<S: Simd> = $Lanes<S>;

            #[inline(always)]
            fn gather<S: Simd>(values: &[Self], index: U32s<S>) -> $Lanes<S> {
                let $words = gather_words::<S, Self, $count>(values, index);
                $lanes
            }

            #[inline(always)]
            fn collect<S: Simd>(simd: S, value: impl Fn(usize) -> Self) -> $Lanes<S> {
                let load = inlined!(|lane| {
                    let mut words = [0; $count];
                    bytemuck::bytes_of_mut(&mut words)[..size_of::<Self>()]
                        .copy_from_slice(bytemuck::bytes_of(&value(lane)));
                    words
                });
                let $words = transpose(simd, load);
                $lanes
            }
        }
    };
}

gather!(u32 => U32s, 1, |[x]| x);
gather!(f32 => F32s, 1, |[x]| x.bitcast());
gather!(Vec2 => Vec2s, 2, |[x, y]| Vec2s::new(x.bitcast(), y.bitcast()));
gather!([f32; 2] => Vec2s, 2, |[x, y]| Vec2s::new(x.bitcast(), y.bitcast()));
gather!(Vec3 => Vec3s, 4, |[x, y, z, _]| Vec3s::new(x.bitcast(), y.bitcast(), z.bitcast()));
gather!([f32; 3] => Vec3s, 4, |[x, y, z, _]| Vec3s::new(x.bitcast(), y.bitcast(), z.bitcast()));
gather!(Vec4 => Vec4s, 4, |[x, y, z, w]| Vec4s::new(x.bitcast(), y.bitcast(), z.bitcast(), w.bitcast()));
gather!([f32; 4] => Vec4s, 4, |[x, y, z, w]| Vec4s::new(x.bitcast(), y.bitcast(), z.bitcast(), w.bitcast()));

/// For each lane, the `N` words (1, 2 or 4) that start at the element of `values` that `index` names.
/// What lies past the end of `values` reads as zero.
#[inline(always)]
pub fn gather_words<S: Simd, T: Pod, const N: usize>(values: &[T], index: U32s<S>) -> [U32s<S>; N] {
    let (simd, places) = (index.token(), Row::of(index));
    let spanned = (4 * N).div_ceil(size_of::<T>());
    let limit = u32::try_from(values.len().saturating_sub(spanned - 1)).unwrap_or(u32::MAX);
    if index.simd_lt(limit).all_true() {
        #[expect(unsafe_code, reason = "see the module's docs")]
        // SAFETY: every place is below `limit`, so the elements that its words span are in `values`.
        return unsafe { load_unchecked(simd, values, in_memory(&places)) };
    }
    let mut words = [index; N];
    for (lanes, row) in words.iter_mut().zip(&padded_words::<N>(cast_slice(values), size_of::<T>(), &places))
    {
        *lanes = row.u32s(simd);
    }
    words
}

/// For each lane, the place of a square of four words in a picture with `STRIDE` words to a row.
#[derive(Clone, Copy, Debug, Default)]
pub struct Squares<const STRIDE: usize> {
    /// None is above `last`.
    places: Row,
    last: u32,
}

impl<const STRIDE: usize> Squares<STRIDE> {
    /// The squares whose top left words `index` names. One that does not lie within `len` words becomes the last that does.
    #[inline(always)]
    pub fn new<S: Simd>(index: U32s<S>, len: usize) -> Self {
        let last = u32::try_from(len.saturating_sub(STRIDE + 2)).unwrap_or(u32::MAX);
        Self { places: Row::of(index.min(last)), last }
    }

    /// The squares that lie `offsets` words further on, or the last one.
    #[inline(always)]
    #[must_use]
    pub fn moved<S: Simd>(&self, offsets: U32s<S>) -> Self {
        Self {
            places: Row::of((self.places.u32s(offsets.token()) + offsets).min(self.last)),
            last: self.last,
        }
    }

    /// How many words hold all of the squares.
    pub fn reach(&self) -> usize {
        self.places.0.iter().fold(0, |most, &place| place.max(most)) as usize + STRIDE + 2
    }

    /// The same squares, to be loaded from only `len` words. One that does not lie within them becomes the last that does.
    #[must_use]
    pub fn within(&self, len: usize) -> Self {
        let last = self.last.min(u32::try_from(len.saturating_sub(STRIDE + 2)).unwrap_or(u32::MAX));
        Self { places: Row(self.places.0.map(|place| place.min(last))), last }
    }

    /// The squares' words: `[[top left, top right], [bottom left, bottom right]]`.
    ///
    /// # Panics
    /// If there are fewer `words` than the squares were made for, or too few for one square.
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S, words: &[u32]) -> [[U32s<S>; 2]; 2] {
        let bottom = &words[STRIDE..];
        assert!(
            bottom.len() >= 2 && bottom.len() - 2 >= self.last as usize,
            "the squares lie within the words"
        );
        #[expect(unsafe_code, reason = "see the module's docs")]
        // SAFETY: no place is above `last`, from which two words are left in `bottom`, and more in `words`.
        unsafe {
            [load_unchecked(simd, words, &self.places), load_unchecked(simd, bottom, &self.places)]
        }
    }
}

/// Left to itself, the compiler would extract the places from their vector one by one, which is slower.
#[inline(always)]
fn in_memory(places: &Row) -> &Row {
    std::hint::black_box(places);
    places
}

/// # Safety
/// The `N` words from each of `places` must lie within `values`.
#[expect(unsafe_code, reason = "see the module's docs")]
#[inline(always)]
unsafe fn load_unchecked<S: Simd, T: Pod, const N: usize>(
    simd: S,
    values: &[T],
    places: &Row,
) -> [U32s<S>; N] {
    transpose(
        simd,
        #[inline(always)]
        // SAFETY: the caller vouches for the range, and every byte of plain data is initialised.
        |lane| unsafe { values.as_ptr().add(places.0[lane] as usize).cast::<[u32; N]>().read_unaligned() },
    )
}

/// Turns `N` words for each lane into `N` vectors of lanes.
#[inline(always)]
fn transpose<S: Simd, const N: usize>(simd: S, load: impl Fn(usize) -> [u32; N]) -> [U32s<S>; N] {
    const { assert!(N == 1 || N == 2 || N == 4) };
    // Block `b` of vector `v` takes the words of the `4 / N` lanes from `4 * b + v * 4 / N` on.
    let mut vectors = [U32s::splat(simd, 0); N];
    for (v, vector) in vectors.iter_mut().enumerate() {
        let block = inlined!(|b: usize| {
            let lane = 4 * b + v * 4 / N;
            match N {
                1 => u32x4::simd_from(
                    simd,
                    [load(lane)[0], load(lane + 1)[0], load(lane + 2)[0], load(lane + 3)[0]],
                ),
                2 => u64x2::simd_from(simd, [bytemuck::cast(load(lane)), bytemuck::cast(load(lane + 1))])
                    .bitcast(),
                _ => u32x4::from_slice(simd, &load(lane)),
            }
        });
        *vector = join([block(0), block(1), block(2), block(3)]);
    }
    match &mut vectors[..] {
        [a, b] => [*a, *b] = unzip_blocks(*a, *b),
        [a, b, c, d] => {
            let ([xz_front, yw_front], [xz_back, yw_back]) = (unzip_blocks(*a, *b), unzip_blocks(*c, *d));
            ([*a, *c], [*b, *d]) = (unzip_blocks(xz_front, xz_back), unzip_blocks(yw_front, yw_back));
        }
        _ => {}
    }
    vectors
}

/// The slow way, for lanes at or past the end.
#[cold]
#[inline(never)]
fn padded_words<const N: usize>(bytes: &[u8], element: usize, places: &Row) -> [Row; N] {
    let mut rows = [Row::default(); N];
    for lane in 0..LANES {
        let start = (places.0[lane] as usize).saturating_mul(element);
        let rest = bytes.get(start..).unwrap_or_default();
        for (index, row) in rows.iter_mut().enumerate() {
            row.0[lane] = match rest.get(4 * index..).unwrap_or_default() {
                [a, b, c, d, ..] => u32::from_le_bytes([*a, *b, *c, *d]),
                part => part.iter().rfold(0, |word, byte| word << 8 | u32::from(*byte)),
            };
        }
    }
    rows
}

/// Asks for the cache line at `address` without waiting for it. Any address is harmless.
#[inline(always)]
pub fn prefetch<T>(address: *const T) {
    #[cfg(target_arch = "x86_64")]
    if let Some(sse2) = fearless_simd::Level::baseline().as_sse2() {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        fearless_simd::kernel!(
            #[inline(always)]
            fn ask(_level: Sse2, address: *const i8) {
                _mm_prefetch::<_MM_HINT_T0>(address);
            }
        );
        ask(sse2, address.cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = address;
}
