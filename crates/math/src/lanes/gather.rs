//! Loads from a different place for each lane.
//!
//! Hardware gathers fetch a word at a time, and are slow on many processors. Here each lane's
//! neighbouring words come in one plain load, and shuffles sort them into lanes.

use crate::separately;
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
    gather_rows::<S, T, N, 1>(values, index, 0)[0]
}

/// For each lane, the square of four words whose top left one `index` names, in a picture with
/// `stride` words to a row: `[[top left, top right], [bottom left, bottom right]]`.
/// What lies past the end of `words` reads as zero.
#[inline(always)]
pub fn gather_quads<S: Simd>(words: &[u32], index: U32s<S>, stride: usize) -> [[U32s<S>; 2]; 2] {
    gather_rows(words, index, stride)
}

#[inline(always)]
fn gather_rows<S: Simd, T: Pod, const N: usize, const ROWS: usize>(
    values: &[T],
    index: U32s<S>,
    stride: usize,
) -> [[U32s<S>; N]; ROWS] {
    separately!(index.token(), {
        let (simd, places) = (index.token(), Row::of(index));
        let reach = ((ROWS - 1) * stride).saturating_add((4 * N).div_ceil(size_of::<T>()) - 1);
        let limit = u32::try_from(values.len().saturating_sub(reach)).unwrap_or(u32::MAX);
        let mut rows = [[index; N]; ROWS];
        if index.simd_lt(limit).all_true() {
            for (row, lanes) in rows.iter_mut().enumerate() {
                #[expect(unsafe_code, reason = "a bounds check for each lane slows texturing by a third")]
                // SAFETY: every place is below `values.len() - reach`, so the `N` words from it lie within
                // `values` in each row. `T` is plain data, so those bytes are initialised. The volatile read
                // is of a local; it stops the compiler from extracting lanes one by one, which is slower.
                let load = inlined!(|lane: usize| unsafe {
                    let place = std::ptr::read_volatile(&places.0[lane]) as usize;
                    values.as_ptr().add(row * stride).add(place).cast::<[u32; N]>().read_unaligned()
                });
                *lanes = transpose(simd, load);
            }
        } else {
            for (row, lanes) in rows.iter_mut().enumerate() {
                let words = padded_words::<N>(cast_slice(values), size_of::<T>(), places, row * stride);
                for (lanes, words) in lanes.iter_mut().zip(&words) {
                    *lanes = words.u32s(simd);
                }
            }
        }
        rows
    })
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
fn padded_words<const N: usize>(bytes: &[u8], element: usize, places: Row, skip: usize) -> [Row; N] {
    let mut rows = [Row::default(); N];
    for lane in 0..LANES {
        let start = (places.0[lane] as usize).saturating_add(skip).saturating_mul(element);
        let rest = bytes.get(start..).unwrap_or_default();
        let (mut words, present) = ([0_u32; N], rest.len().min(4 * N));
        bytemuck::cast_slice_mut(&mut words)[..present].copy_from_slice(&rest[..present]);
        for (row, word) in rows.iter_mut().zip(words) {
            row.0[lane] = word;
        }
    }
    rows
}
