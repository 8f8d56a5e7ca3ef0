//! Moves some of 16 lanes to and from a dense list.
//!
//! AVX2 has no instruction for that. Going through memory, each half needs only one shuffle, and the halves need not
//! be joined: a third of the instructions that the portable way takes.

use super::{LANES, Mask, Simd, SimdBase, SimdMask, U32s};

/// Writes the lanes that `bits` names to the start of `list`, and anything to the rest of its first 16 words.
#[inline(always)]
pub fn compress_into<S: Simd>(values: U32s<S>, bits: u16, list: &mut [u32]) {
    let (simd, list) = (super::ExtractToken::token(&values), &mut list[..LANES]);
    if is_whole::<S>(bits) {
        return values.store_slice(list);
    }
    #[cfg(target_arch = "x86_64")]
    if const { S::u32s::LEN == 8 }
        && let Some(avx2) = simd.level().as_avx2()
    {
        let ([low, high], [first, second]) = (bits.to_le_bytes(), bytemuck::cast(*values));
        list[..8].copy_from_slice(&avx2::shuffle(avx2, first, avx2::COMPRESS[usize::from(low)]));
        list[low.count_ones() as usize..][..8].copy_from_slice(&avx2::shuffle(
            avx2,
            second,
            avx2::COMPRESS[usize::from(high)],
        ));
        return;
    }
    values.compress(Mask::from_bitmask(simd, bits.into())).store_slice(list);
}

/// The first words of `list`, which has at least 16, in the lanes that `bits` names. The others get anything.
#[inline(always)]
pub fn expand_from<S: Simd>(simd: S, list: &[u32], bits: u16) -> U32s<S> {
    let list = &list[..LANES];
    if is_whole::<S>(bits) {
        return U32s::from_slice(simd, list);
    }
    #[cfg(target_arch = "x86_64")]
    if const { S::u32s::LEN == 8 }
        && let Some(avx2) = simd.level().as_avx2()
    {
        let [low, high] = bits.to_le_bytes();
        let half = crate::inlined!(|start: usize, bits: u8| {
            let words = bytemuck::pod_read_unaligned(bytemuck::cast_slice(&list[start..][..8]));
            avx2::shuffle(avx2, words, avx2::EXPAND[usize::from(bits)])
        });
        return U32s::load_array(simd, bytemuck::cast([half(0, low), half(low.count_ones() as usize, high)]));
    }
    U32s::from_slice(simd, list).expand(Mask::from_bitmask(simd, bits.into()))
}

/// Whether all lanes are chosen, at a level where a branch costs less than moving them.
#[inline(always)]
fn is_whole<S: Simd>(bits: u16) -> bool {
    S::u32s::LEN < LANES && bits == u16::MAX
}

#[cfg(target_arch = "x86_64")]
mod avx2 {
    use std::arch::x86_64::*;

    use bytemuck::cast;

    /// For each set of eight lanes: a byte for each lane of the result, which names its source.
    pub static COMPRESS: [u64; 256] = orders(true);
    pub static EXPAND: [u64; 256] = orders(false);

    const fn orders(compresses: bool) -> [u64; 256] {
        let (mut orders, mut nth) = ([0; 256], 0_usize);
        while nth < 8 * 256 {
            let (bits, lane) = (nth / 8, nth % 8);
            let rank = (bits % (1 << lane)).count_ones() as usize;
            if bits >> lane & 1 == 1 {
                orders[bits] |=
                    if compresses { (lane as u64) << (8 * rank) } else { (rank as u64) << (8 * lane) };
            }
            nth += 1;
        }
        orders
    }

    fearless_simd::kernel!(
        #[inline(always)]
        pub fn shuffle(_level: Avx2, words: [u32; 8], order: u64) -> [u32; 8] {
            cast(_mm256_permutevar8x32_epi32(cast(words), _mm256_cvtepu8_epi32(cast([order, 0]))))
        }
    );
}
