//! Samples a texture for many groups of fragments at once.
//!
//! One sample is a long chain of steps that each wait for the last. A sample at a varying does not depend on
//! anything that the shader computes, so when the first group asks for it, it is made for all groups, a step
//! at a time. The processor then overlaps the groups' waits, for memory too. Maps of one size share their taps.

use std::ops::Range;

use rastrum_math::lanes::{Level, Row, Simd, Vec2s, dispatch};
use rastrum_math::{Affine2, UVec2, inlined};

use super::GROUPS;
use super::interpolants::{Inputs, Picker, Reading};
use crate::texture::{Lookup, Taps};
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
struct Way {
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
        } = *self.sampler;
        let mipmap = mipmap_filter.map_or(2, |filter| filter as u8);
        u64::from_le_bytes([
            u as u8,
            v as u8,
            mag_filter as u8,
            min_filter as u8,
            mipmap,
            in_texels.into(),
            self.uv as u8,
            0,
        ])
    }

    #[inline(always)]
    fn reads_like(&self, way: &Way) -> bool {
        self.bits() == way.bits && self.transform == way.transform.as_ref()
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct SampleCache {
    /// For each slot in use: the texture's address, and how it was read.
    keys: [(usize, Way); SLOTS],
    len: usize,
    colors: [[[Row; 4]; GROUPS]; SLOTS + 1],
    lookups: [Lookup; GROUPS],
    taps: [Taps; GROUPS],
    tapped: Tapped,
}

/// What the taps were last found for.
#[derive(Clone, Debug, Default)]
struct Tapped {
    size: UVec2,
    way: Way,
    groups: Range<usize>,
}

impl SampleCache {
    #[inline(always)]
    pub fn clear(&mut self) {
        (self.len, self.tapped.groups) = (0, 0..0);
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
        let (mut groups, way) =
            (first..first + 1, Way { bits: request.bits(), transform: request.transform.copied() });
        if let Some(key) = self.keys.get_mut(slot) {
            *key = (request.address(), way);
            self.len += 1;
            groups.end = inputs.places.len();
        }
        let known = &self.tapped;
        if !(known.groups == groups && known.size == texture.size() && request.reads_like(&known.way)) {
            dispatch!(level, simd => self.look_up(simd, inputs, groups.clone(), request));
            texture.find_taps(
                level,
                request.sampler,
                &self.lookups[groups.clone()],
                &mut self.taps[groups.clone()],
            );
            self.tapped = Tapped { size: texture.size(), way, groups: groups.clone() };
        }
        texture.mix(level, &self.taps[groups.clone()], &mut self.colors[slot][groups]);
        &self.colors[slot][first]
    }

    #[inline(always)]
    fn look_up<S: Simd>(&mut self, simd: S, inputs: &Inputs, groups: Range<usize>, request: &Request) {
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
            let coordinates = [read(Reading::Value), read(Reading::AlongX), read(Reading::AlongY)];
            self.lookups[group] =
                Lookup::with_derivatives(request.sampler, request.texture.size(), coordinates);
        }
    }
}
