//! Packs fragments into full lanes, shades them, and writes them back to their blocks in order.
//!
//! Most triangles fill a small part of a block. So each block's fragments are compressed onto the end of
//! one list, the shader runs over the list 16 at a time, and its results are expanded back.

use std::sync::OnceLock;

use bytemuck::{cast_slice, cast_slice_mut};
use rastrum_math::inlined;
use rastrum_math::lanes::{Bytes, I32s, LANES, Mask, Row, Select, Simd, SimdBase, SimdMask, U32s, Vec4s};
use rastrum_math::separately;

use super::coverage::grid;
use super::depth::DepthTest;
use super::interpolants::prepare;
use super::{Frame, Surface};
use crate::encoding::Encoding;
use crate::geometry::Shapes;
use crate::plan::{Figure, Run};
use crate::shader::{GROUPS, Groups, Interpolants, place};
use crate::{BlendState, ColorSpace, Error};

const MOST_SPANS: usize = 64;

/// The fragments that one block gave to the list.
#[derive(Clone, Copy, Debug, Default)]
struct Span {
    block: u8,
    /// A bit for each pixel that has a fragment, and for each sample, the pixels where it is covered.
    pixels: u16,
    samples: [u16; 4],
}

/// The shapes that the queued fragments belong to.
pub(super) struct Batch<'a> {
    failure: &'a OnceLock<Error>,
    run: &'a Run<'a>,
    shapes: &'a Shapes,
    /// Whether the queue's interpolants are this batch's yet. A batch that is all hidden never needs them.
    is_prepared: bool,
}

impl<'a> Batch<'a> {
    pub fn new(frame: &'a Frame, run: &'a Run<'a>, shapes: &'a Shapes) -> Self {
        Self { failure: frame.failure, run, shapes, is_prepared: false }
    }
}

#[derive(Debug)]
pub(super) struct Queue {
    groups: Groups,
    len: usize,
    spans: [Span; MOST_SPANS],
    span_count: usize,
    /// For each span of a draw that may discard, the depths that wait for the shader's verdict.
    depths: [[Row; 4]; MOST_SPANS],
    interpolants: Interpolants,
}

impl Default for Queue {
    fn default() -> Self {
        Self {
            groups: Groups::default(),
            len: 0,
            spans: [Span::default(); MOST_SPANS],
            span_count: 0,
            depths: [[Row::default(); 4]; MOST_SPANS],
            interpolants: Interpolants::default(),
        }
    }
}

impl Queue {
    pub fn clear(&mut self) {
        (self.len, self.span_count) = (0, 0);
    }

    /// Keeps a sample's depths for the span that is pushed next.
    #[inline(always)]
    pub fn hold_depth<S: Simd>(&mut self, sample: usize, depths: I32s<S>) {
        self.depths[self.span_count % MOST_SPANS][sample] = Row::of(depths);
    }

    /// Queues a fragment for each pixel of `block` that has a `covered` sample. `lanes` names their shapes.
    #[inline(always)]
    pub fn push<S: Simd, const N: usize>(
        &mut self,
        simd: S,
        block: u8,
        lanes: U32s<S>,
        covered: [Mask<S>; N],
        batch: &mut Batch,
        surface: &mut Surface<N>,
    ) {
        let (span, mut pixels) = (&mut self.spans[self.span_count % MOST_SPANS], covered[0]);
        for (bits, covered) in span.samples.iter_mut().zip(covered) {
            *bits = covered.to_bitmask() as u16;
            pixels |= covered;
        }
        let bits = pixels.to_bitmask() as u16;
        (span.block, span.pixels) = (block, bits);
        let [x, y] = grid(simd);
        let corner = place(u32::from(block % 16) * 4, u32::from(block / 16) * 4, 0);
        let places =
            (x * place(1, 0, 0) as i32 + y * place(0, 1, 0) as i32).bitcast::<U32s<S>>() + corner + lanes;
        places
            .compress(pixels)
            .store_slice(&mut cast_slice_mut(&mut self.groups.places)[self.len..][..LANES]);
        // An empty span is written too, and then overwritten: that is cheaper than a branch that is often wrong.
        self.len += bits.count_ones() as usize;
        self.span_count += usize::from(bits != 0);
        if self.len > (GROUPS - 1) * LANES || self.span_count == MOST_SPANS {
            self.drain(simd, batch, surface);
        }
    }

    /// Shades and writes all that is queued.
    #[inline(always)]
    pub fn drain<S: Simd, const N: usize>(&mut self, simd: S, batch: &mut Batch, surface: &mut Surface<N>) {
        #[inline(never)]
        fn out_of_line<S: Simd, const N: usize>(
            simd: S,
            queue: &mut Queue,
            batch: &mut Batch,
            surface: &mut Surface<N>,
        ) {
            separately!(simd, {
                let any_discarded = queue.shade(simd, batch, surface);
                queue.write(simd, batch.run, any_discarded, surface);
                queue.clear();
            });
        }
        if self.len > 0 {
            out_of_line(simd, self, batch, surface);
        }
    }

    #[inline(always)]
    fn shade<S: Simd, const N: usize>(&mut self, simd: S, batch: &mut Batch, surface: &Surface<N>) -> bool {
        let run = batch.run;
        // Spare lanes repeat a real fragment, so that shaders never see values from nowhere.
        let places: &mut [u32] = cast_slice_mut(&mut self.groups.places);
        U32s::splat(simd, places[self.len - 1]).store_slice(&mut places[self.len..][..LANES]);
        if !std::mem::replace(&mut batch.is_prepared, true) {
            prepare(simd, run, batch.shapes, surface.rect.first, &mut self.interpolants);
        }
        let count = self.len.div_ceil(LANES);
        for (places, weights) in self.groups.places.iter().zip(&mut self.groups.weights).take(count) {
            *weights =
                self.interpolants.weights(places.u32s(simd), N > 1 && run.plan.figure != Figure::Point);
        }
        let any_discarded =
            run.draw.program.fragments(simd.level(), &self.interpolants, &mut self.groups, count);
        if any_discarded && !run.draw.may_discard {
            batch.failure.get_or_init(|| Error::UndeclaredDiscard { draw: run.index });
        }
        any_discarded
    }

    #[inline(always)]
    fn write<S: Simd, const N: usize>(
        &mut self,
        simd: S,
        run: &Run,
        any_discarded: bool,
        surface: &mut Surface<N>,
    ) {
        let state = &run.draw.state;
        if run.draw.may_discard {
            self.settle_depths(simd, DepthTest::new(state), any_discarded, surface);
        }
        let Some(encoding) = surface.encoding.filter(|_| state.color_write) else { return };
        // The common cases are spelled out, so that each is compiled with its choices made.
        const UNORM: Encoding = Encoding::Bytes(ColorSpace::Unorm);
        match (encoding, run.plan.blend) {
            (UNORM, None) => self.replace(simd, UNORM, surface),
            (_, None) => self.replace(simd, encoding, surface),
            (UNORM, Some(BlendState::ALPHA_BLENDING)) => {
                self.blend(simd, UNORM, BlendState::ALPHA_BLENDING, surface)
            }
            (_, Some(blend)) => self.blend(simd, encoding, blend, surface),
        }
    }

    /// Takes the discarded fragments out of their spans, and puts the others through the depth test.
    #[inline(always)]
    fn settle_depths<S: Simd, const N: usize>(
        &mut self,
        simd: S,
        test: DepthTest,
        any_discarded: bool,
        surface: &mut Surface<N>,
    ) {
        separately!(simd, {
            let mut start = 0;
            for (span, depths) in self.spans[..self.span_count].iter_mut().zip(&self.depths) {
                let mut kept = mask(simd, span.pixels);
                if any_discarded {
                    let words = &self.groups.discarded[start / LANES..];
                    let discarded = (u32::from(words[0]) | u32::from(words[1]) << 16) >> (start % LANES);
                    kept = Mask::from_vector(mask(simd, !discarded as u16).to_vector().expand(kept));
                }
                for (number, sample) in surface.samples[usize::from(span.block)].iter_mut().enumerate() {
                    let won = test.apply(
                        mask(simd, span.samples[number]) & kept,
                        depths[number].i32s(simd),
                        &mut sample.depth,
                    );
                    span.samples[number] = won.to_bitmask() as u16;
                }
                start += span.pixels.count_ones() as usize;
            }
        })
    }

    #[inline(always)]
    fn replace<S: Simd, const N: usize>(&mut self, simd: S, encoding: Encoding, surface: &mut Surface<N>) {
        if let Encoding::Bytes(_) = encoding {
            let [red, green, blue, alpha] = &mut self.groups.channels;
            for group in 0..self.len.div_ceil(LANES).min(GROUPS) {
                let color = Vec4s::new(
                    red[group].f32s(simd),
                    green[group].f32s(simd),
                    blue[group].f32s(simd),
                    alpha[group].f32s(simd),
                );
                red[group] = Row::of(encoding.encode(color)[0]);
            }
        }
        for (channel, plane) in self.groups.channels.iter().zip(&mut *surface.colors) {
            let mut start = 0;
            for span in &self.spans[..self.span_count] {
                let words = expanded(simd, channel, start, span);
                for (stored, &covered) in plane[usize::from(span.block)].iter_mut().zip(&span.samples) {
                    *stored = Row::of(mask(simd, covered).select(words, stored.u32s(simd)));
                }
                start += span.pixels.count_ones() as usize;
            }
        }
    }

    #[inline(always)]
    fn blend<S: Simd, const N: usize>(
        &self,
        simd: S,
        encoding: Encoding,
        blend: BlendState,
        surface: &mut Surface<N>,
    ) {
        let ([red, green, blue, alpha], mut start) = (&self.groups.channels, 0);
        for span in &self.spans[..self.span_count] {
            let channel = inlined!(|channel| expanded(simd, channel, start, span).bitcast());
            let source = Vec4s::new(channel(red), channel(green), channel(blue), channel(alpha));
            let source = if let Encoding::Bytes(_) = encoding { source.saturate() } else { source };
            for (sample, &covered) in span.samples[..N].iter().enumerate() {
                let stored = surface.color(simd, encoding, span.block.into(), sample);
                let blended = encoding.encode(blend.apply(source, encoding.decode(stored)));
                for word in 0..encoding.words() {
                    let chosen = mask(simd, covered).select(blended[word], stored[word]);
                    surface.colors[word][usize::from(span.block)][sample] = Row::of(chosen);
                }
            }
            start += span.pixels.count_ones() as usize;
        }
    }
}

/// The values of `channel` from `start` on, moved to the pixels of `span`.
#[inline(always)]
fn expanded<S: Simd>(simd: S, channel: &[Row; GROUPS + 1], start: usize, span: &Span) -> U32s<S> {
    let words = U32s::from_slice(simd, &cast_slice(channel)[start..][..LANES]);
    let is_cheap = S::u32s::LEN == LANES;
    if !is_cheap && span.pixels == u16::MAX { words } else { words.expand(mask(simd, span.pixels)) }
}

#[inline(always)]
fn mask<S: Simd>(simd: S, bits: u16) -> Mask<S> {
    Mask::from_bitmask(simd, bits.into())
}
