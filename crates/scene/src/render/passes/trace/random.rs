//! Random numbers that depend on the pixel, the sample and the path alone, and so not on threads or earlier frames.

use rastrum_raster::prelude::*;

/// A rank-1 lattice with this generator is well spread for 16, 32, 64, 128 and 256 points alike.
const GENERATOR: u32 = 39;

/// The seed for one use of `seed`. This is the last step of MurmurHash3.
#[inline]
pub(super) fn derive(seed: u32, purpose: u32) -> u32 {
    let bits = seed.wrapping_add(purpose.wrapping_mul(0x9e37_79b9));
    let bits = (bits ^ bits >> 16).wrapping_mul(0x85eb_ca6b);
    let bits = (bits ^ bits >> 13).wrapping_mul(0xc2b2_ae35);
    bits ^ bits >> 16
}

/// Points of the unit square. Each 16 samples with one seed form a lattice, in an order that differs for each seed
/// and `purpose` (Burley, 2020). `samples` are their numbers with the bits reversed.
#[inline(always)]
pub(super) fn pair<S: Simd>(seeds: U32s<S>, samples: U32s<S>, purpose: u32) -> Vec2s<S> {
    separately!(seeds.token(), {
        let seeds = (seeds ^ seeds >> (11 + purpose)) * (0x2c1b_3c6d + 2 * purpose);
        // Each bit is changed by the lower ones alone (Laine and Karras, 2011).
        let mut bits = samples + (seeds ^ seeds >> 15);
        for factor in [0x6c50_b47c_u32, 0xb82f_1e52, 0xc7af_e638, 0x8d22_f6e6] {
            bits ^= bits * factor;
        }
        let unit = inlined!(
            |bits: U32s<S>| (bits >> 8).bitcast::<I32s<S>>().to_float::<F32s<S>>() / (1 << 24) as f32
        );
        Vec2s::new(unit(bits), unit(bits * GENERATOR + seeds * 0x297a_2d39))
    })
}
