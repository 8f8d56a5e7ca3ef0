//! The two shuffles that the portable library cannot express in one instruction on x86.

use crate::separately;
use fearless_simd::u32x4;

use super::{Bytes, ExtractToken, LANES, Simd, SimdBase, SimdCombine, SimdSplit, U32s};

/// For each lane, the lane of `values` that `from` names. Each of `from` must be below 16.
#[inline(always)]
pub fn permute<S: Simd>(values: U32s<S>, from: U32s<S>) -> U32s<S> {
    let simd = values.token();
    separately!(simd, {
        #[cfg(target_arch = "x86_64")]
        if const { S::u32s::LEN > 4 } {
            if let Some(avx512) = simd.level().as_avx512() {
                return U32s::load_array(simd, x86::permute_512(avx512, *values, *from));
            } else if let Some(avx2) = simd.level().as_avx2() {
                return U32s::load_array(simd, x86::permute_256(avx2, *values, *from));
            }
        }
        if const { cfg!(target_arch = "aarch64") } {
            values.swizzle_dyn((from * 0x0404_0404 + 0x0302_0100).to_bytes())
        } else {
            U32s::load_array(simd, from.map(|lane| values[lane as usize % LANES]))
        }
    })
}

/// Within each block of four lanes: the even lanes of `a` and then of `b`, and likewise the odd ones.
#[inline(always)]
pub(super) fn unzip_blocks<S: Simd>(a: U32s<S>, b: U32s<S>) -> [U32s<S>; 2] {
    separately!(a.token(), unzip_at(a, b))
}

#[inline(always)]
fn unzip_at<S: Simd>(a: U32s<S>, b: U32s<S>) -> [U32s<S>; 2] {
    #[cfg(target_arch = "x86_64")]
    if const { S::u32s::LEN > 4 } {
        let (simd, level) = (a.token(), a.token().level());
        let [even, odd] = match (level.as_avx512(), level.as_avx2()) {
            (Some(avx512), _) => x86::unzip_512(avx512, *a, *b),
            (None, Some(avx2)) => x86::unzip_256(avx2, *a, *b),
            (None, None) => unreachable!("only AVX2 and AVX-512 have more than four lanes"),
        };
        return [U32s::load_array(simd, even), U32s::load_array(simd, odd)];
    }
    let (mut even, mut odd) = (blocks(a), blocks(b));
    for block in 0..4 {
        (even[block], odd[block]) = even[block].deinterleave(odd[block]);
    }
    [join(even), join(odd)]
}

#[inline(always)]
fn blocks<S: Simd>(lanes: U32s<S>) -> [u32x4<S>; 4] {
    let (low, high) = lanes.split();
    let ((a, b), (c, d)) = (low.split(), high.split());
    [a, b, c, d]
}

#[inline(always)]
pub(super) fn join<S: Simd>([a, b, c, d]: [u32x4<S>; 4]) -> U32s<S> {
    a.combine(b).combine(c.combine(d))
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;

    use bytemuck::cast;
    use fearless_simd::kernel;

    type Words = [u32; 16];

    kernel!(
        #[inline(always)]
        pub fn permute_512(_level: Avx512, values: Words, from: Words) -> Words {
            cast(_mm512_permutexvar_epi32(cast(from), cast(values)))
        }
    );

    kernel!(
        #[inline(always)]
        pub fn permute_256(_level: Avx2, values: Words, from: Words) -> Words {
            let [low, high]: [__m256; 2] = cast(values);
            let pick = |from| {
                let in_high = _mm256_castsi256_ps(_mm256_slli_epi32::<28>(from));
                _mm256_blendv_ps(
                    _mm256_permutevar8x32_ps(low, from),
                    _mm256_permutevar8x32_ps(high, from),
                    in_high,
                )
            };
            let from: [__m256i; 2] = cast(from);
            cast([pick(from[0]), pick(from[1])])
        }
    );

    kernel!(
        #[inline(always)]
        pub fn unzip_512(_level: Avx512, a: Words, b: Words) -> [Words; 2] {
            let (a, b) = (cast(a), cast(b));
            [cast(_mm512_shuffle_ps::<0x88>(a, b)), cast(_mm512_shuffle_ps::<0xdd>(a, b))]
        }
    );

    kernel!(
        #[inline(always)]
        pub fn unzip_256(_level: Avx2, a: Words, b: Words) -> [Words; 2] {
            let ([a0, a1], [b0, b1]): ([__m256; 2], [__m256; 2]) = (cast(a), cast(b));
            [
                cast([_mm256_shuffle_ps::<0x88>(a0, b0), _mm256_shuffle_ps::<0x88>(a1, b1)]),
                cast([_mm256_shuffle_ps::<0xdd>(a0, b0), _mm256_shuffle_ps::<0xdd>(a1, b1)]),
            ]
        }
    );
}
