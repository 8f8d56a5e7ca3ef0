//! Samples a texture for many groups of fragments at once.
//!
//! One sample is a long chain of steps that each wait for the last. A sample at a varying does not depend on
//! anything that the shader computes, so when the first group asks for it, it is made for all groups, a step
//! at a time. The processor then overlaps the groups' waits, for memory too. Maps of one size share their taps.

use std::ops::Range;

use rastrum_math::lanes::{Level, Row, Simd, Vec2s, dispatch};
use rastrum_math::{Affine2, UVec2, inlined};

use super::GROUPS;
use super::interpolants::{Inputs, Reading};
use crate::picker::Picker;
use crate::texture::{Lookup, Probes, Scratch, Taps};
use crate::{Sampler, Texture};

/// A shader's further samples are made one group at a time.
const SLOTS: usize = 8;

/// Where and how a texture is read.
#[derive(Clone, Copy, Debug)]
pub(super) struct Request<'a> {
    pub texture: &'a Texture,
    pub sampler: &'a Sampler,
    /// The first component of the varying.
    pub uv: usize,
    pub transform: Option<&'a Affine2>,
}

/// All of a request but its texture, in a form that is quick to compare.
#[derive(Clone, Copy, Debug, Default)]
struct Access {
    bits: u64,
    transform: Option<Affine2>,
}

impl Request<'_> {
    #[inline(always)]
    fn address(&self) -> usize {
        std::ptr::from_ref(self.texture).addr()
    }

    #[inline(always)]
    fn bits(&self) -> u64 {
        let Sampler {
            address_mode_u: u,
            address_mode_v: v,
            mag_filter,
            min_filter,
            mipmap_filter,
            in_texels,
            anisotropy_clamp,
        } = *self.sampler;
        let mipmap = mipmap_filter.map_or(2, |filter| filter as u8);
        u64::from_le_bytes([
            u as u8,
            v as u8,
            mag_filter as u8,
            min_filter as u8,
            mipmap,
            in_texels.into(),
            anisotropy_clamp,
            self.uv as u8,
        ])
    }

    #[inline(always)]
    fn reads_like(&self, access: &Access) -> bool {
        self.bits() == access.bits && self.transform == access.transform.as_ref()
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct SampleCache {
    /// For each slot in use: the texture's address, and how it was read.
    keys: [(usize, Access); SLOTS],
    len: usize,
    colors: [[[Row; 4]; GROUPS]; SLOTS + 1],
    lookups: [Lookup; GROUPS],
    taps: [Taps; GROUPS],
    taps_key: TapsKey,
    probes: [Probes; GROUPS],
    scratch: Scratch,
}

/// What the taps were last found for.
#[derive(Clone, Debug, Default)]
struct TapsKey {
    size: UVec2,
    levels: u32,
    access: Access,
    groups: Range<usize>,
}

impl SampleCache {
    #[inline(always)]
    pub fn clear(&mut self) {
        (self.len, self.taps_key.groups) = (0, 0..0);
    }

    /// The colours of `group`. Groups must ask in rising order.
    #[inline(always)]
    pub fn get(&mut self, level: Level, inputs: Inputs, group: usize, request: Request) -> &[Row; 4] {
        for slot in 0..self.len.min(SLOTS) {
            if self.keys[slot].0 == request.address() && request.reads_like(&self.keys[slot].1) {
                return &self.colors[slot][group];
            }
        }
        let Request { texture, sampler, uv, transform } = request;
        // Copied here, so that only this seldom-taken path needs them in memory.
        self.fill(level, &{ inputs }, group, &Request { texture, sampler, uv, transform })
    }

    /// Samples from group `first` on, and returns that group's colours.
    fn fill(&mut self, level: Level, inputs: &Inputs, first: usize, request: &Request) -> &[Row; 4] {
        let (slot, texture) = (self.len, request.texture);
        let (mut groups, access) =
            (first..first + 1, Access { bits: request.bits(), transform: request.transform.copied() });
        if let Some(key) = self.keys.get_mut(slot) {
            *key = (request.address(), access);
            self.len += 1;
            groups.end = inputs.places.len();
        }
        if request.sampler.anisotropy_clamp > 1 {
            dispatch!(level, simd => for_each_group(simd, inputs, groups.clone(), request, inlined!(|group: usize, coordinates| {
                self.probes[group] = Probes::new(request.sampler, texture.size(), coordinates);
            })));
            let (probes, colors) = (&self.probes[groups.clone()], &mut self.colors[slot][groups]);
            texture.mix_probes(level, request.sampler, probes, &mut self.scratch, colors);
            return &self.colors[slot][first];
        }
        let (known, size, levels) = (&self.taps_key, texture.size(), texture.levels());
        if !(known.groups == groups
            && (known.size, known.levels) == (size, levels)
            && request.reads_like(&known.access))
        {
            dispatch!(level, simd => for_each_group(simd, inputs, groups.clone(), request, inlined!(|group: usize, coordinates| {
                self.lookups[group] = Lookup::with_derivatives(request.sampler, size, coordinates);
            })));
            texture.find_taps(
                level,
                request.sampler,
                &self.lookups[groups.clone()],
                &mut self.taps[groups.clone()],
            );
            self.taps_key = TapsKey { size, levels, access, groups: groups.clone() };
        }
        texture.mix(level, &self.taps[groups.clone()], &mut self.colors[slot][groups]);
        &self.colors[slot][first]
    }
}

/// Passes to `visit` each of `groups`, with the coordinates that `request` reads there and their derivatives.
#[inline(always)]
fn for_each_group<S: Simd>(
    simd: S,
    inputs: &Inputs,
    groups: Range<usize>,
    request: &Request,
    mut visit: impl FnMut(usize, [Vec2s<S>; 3]),
) {
    let mut table = [inputs.batch.table[request.uv], inputs.batch.table[request.uv + 1]];
    if let Some(&transform) = request.transform {
        // The first corner's value is a point, and its changes to the others are vectors.
        let ([us, vs], linear) = (&mut table, Affine2::from_mat2(transform.matrix2));
        for ((u, v), transform) in us.iter_mut().zip(vs).zip([transform, linear, linear]) {
            let uv = transform * Vec2s::new(u.f32s(simd), v.f32s(simd));
            (*u, *v) = (Row::of(uv.x), Row::of(uv.y));
        }
    }
    for group in groups {
        let picker = Picker::new(inputs.places[group].u32s(simd));
        let read = inlined!(|reading| inputs.read(&table, group, picker, reading));
        visit(group, [read(Reading::Value), read(Reading::AlongX), read(Reading::AlongY)]);
    }
}
