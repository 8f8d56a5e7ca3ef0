//! The output merger: writes shaded fragments back to their blocks, in order.

use bytemuck::cast_slice;
use rastrum_math::inlined;
use rastrum_math::lanes::{Bytes, Mask, Row, Select, Simd, SimdMask, U32s, Vec4s, expand_from};

use super::surface::{Plane, words};
use crate::encoding::Encoding;
use crate::shader::{Channels, GROUPS};
use crate::{BlendState, ColorSpace};

/// The fragments that one block gave to the queue.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Span {
    pub block: u8,
    /// A bit for each pixel that has a fragment, and for each sample, the pixels where it is covered.
    pub pixels: u16,
    pub samples: [u16; 4],
}

impl Span {
    /// The values of `channel` from `start` on, moved to the span's pixels.
    #[inline(always)]
    pub fn expand<S: Simd>(&self, simd: S, channel: &[Row; GROUPS + 1], start: usize) -> U32s<S> {
        expand_from(simd, &cast_slice(channel)[start..], self.pixels)
    }
}

/// What a shader gave for one colour target.
pub(super) struct Output<'a> {
    pub channels: &'a mut Channels,
    pub groups: usize,
    pub spans: &'a [Span],
}

impl Output<'_> {
    /// Blends the fragments into a target's `planes`, or replaces what is there.
    #[inline(always)]
    pub fn merge<S: Simd, const N: usize>(
        self,
        simd: S,
        encoding: Encoding,
        blend: Option<BlendState>,
        planes: &mut [Plane<N>],
    ) {
        // The common cases are spelled out, so that each is compiled with its choices made.
        const UNORM: Encoding = Encoding::Bytes(ColorSpace::Unorm);
        match (encoding, blend) {
            (UNORM, None) => self.replace(simd, UNORM, &mut planes[..1]),
            (_, None) => self.replace(simd, encoding, planes),
            (UNORM, Some(BlendState::ALPHA_BLENDING)) => {
                self.blend(simd, UNORM, BlendState::ALPHA_BLENDING, &mut planes[..1])
            }
            (_, Some(blend)) => self.blend(simd, encoding, blend, planes),
        }
    }

    #[inline(always)]
    fn replace<S: Simd, const N: usize>(self, simd: S, encoding: Encoding, planes: &mut [Plane<N>]) {
        if let Encoding::Bytes(_) | Encoding::SharedExponent = encoding {
            let [red, green, blue, alpha] = &mut *self.channels;
            for group in 0..self.groups.min(GROUPS) {
                let color = Vec4s::new(
                    red[group].f32s(simd),
                    green[group].f32s(simd),
                    blue[group].f32s(simd),
                    alpha[group].f32s(simd),
                );
                red[group] = Row::of(encoding.encode(color)[0]);
            }
        }
        for (channel, plane) in self.channels.iter().zip(planes) {
            let mut start = 0;
            for span in self.spans {
                let words = span.expand(simd, channel, start);
                for (stored, &covered) in plane[usize::from(span.block)].iter_mut().zip(&span.samples) {
                    *stored = Row::of(mask(simd, covered).select(words, stored.u32s(simd)));
                }
                start += span.pixels.count_ones() as usize;
            }
        }
    }

    #[inline(always)]
    fn blend<S: Simd, const N: usize>(
        self,
        simd: S,
        encoding: Encoding,
        blend: BlendState,
        planes: &mut [Plane<N>],
    ) {
        let ([red, green, blue, alpha], mut start) = (&*self.channels, 0);
        for span in self.spans {
            let channel = inlined!(|channel| span.expand(simd, channel, start).bitcast());
            let source = Vec4s::new(channel(red), channel(green), channel(blue), channel(alpha));
            let source = if let Encoding::Bytes(_) = encoding { source.saturate() } else { source };
            for (sample, &covered) in span.samples[..N].iter().enumerate() {
                let stored = words(simd, planes, span.block.into(), sample);
                let blended = encoding.encode(blend.apply(source, encoding.decode(stored)));
                for (word, plane) in planes.iter_mut().enumerate().take(4) {
                    plane[usize::from(span.block)][sample] =
                        Row::of(mask(simd, covered).select(blended[word], stored[word]));
                }
            }
            start += span.pixels.count_ones() as usize;
        }
    }
}

#[inline(always)]
pub(super) fn mask<S: Simd>(simd: S, bits: u16) -> Mask<S> {
    Mask::from_bitmask(simd, bits.into())
}
