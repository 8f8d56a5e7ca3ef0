//! Packs fragments into full lanes, shades them, and writes them back to their blocks in order.
//!
//! Most triangles fill a small part of a block. So each block's fragments are compressed onto the end of
//! one list, the shader runs over the list 16 at a time, and its results are expanded back.

use bytemuck::cast_slice_mut;
use rastrum_math::lanes::{
    Bytes, F32s, I32s, LANES, LaneMath, Row, Select, Simd, SimdBase, SimdMask, U32s, Vec4s, compress_into,
};
use rastrum_math::{inlined, separately};

use super::coverage::grid;
use super::depth::DepthTest;
use super::interpolants::prepare;
use super::layers::{Layer, Layers};
use super::output::{Output, Span, mask};
use super::{Frame, Surface};
use crate::counters::{Stopwatch, TileCounters};
use crate::encoding::Encoding;
use crate::geometry::Shapes;
use crate::plan::{PrimitiveKind, Run};
use crate::shader::{GROUPS, Groups, Interpolants, place};
use crate::{BlendState, Error};

const MOST_SPANS: usize = 64;
/// From this alpha on, nothing that lies behind changes a byte.
const OPAQUE: f32 = 254.5 / 255.0;

/// The shapes that the queued fragments belong to.
pub(super) struct Batch<'a, 'f> {
    frame: &'a Frame<'f>,
    run: &'a Run<'a>,
    shapes: &'a Shapes,
    /// Whether the queue's interpolants are this batch's yet. A batch that is all hidden never needs them.
    is_prepared: bool,
}

impl<'a, 'f> Batch<'a, 'f> {
    pub fn new(frame: &'a Frame<'f>, run: &'a Run<'a>, shapes: &'a Shapes) -> Self {
        Self { frame, run, shapes, is_prepared: false }
    }
}

#[derive(Debug)]
pub(super) struct Queue {
    groups: Groups,
    len: usize,
    spans: [Span; MOST_SPANS],
    span_count: usize,
    /// For each span of a draw that tests late, the depths that wait for the shader's verdict.
    depths: [[Row; 4]; MOST_SPANS],
    interpolants: Interpolants,
    pub layers: Layers,
    pub counters: TileCounters,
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
            layers: Layers::default(),
            counters: TileCounters::default(),
        }
    }
}

impl Queue {
    /// Makes room for the outputs to this many colour targets.
    pub fn set_targets(&mut self, count: usize) {
        self.groups
            .further_outputs
            .resize_with(count.saturating_sub(1), || [[Row::default(); GROUPS + 1]; 4]);
    }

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
        covered: [u16; N],
        batch: &mut Batch,
        surface: &mut Surface<N>,
    ) {
        let (span, bits) =
            (&mut self.spans[self.span_count % MOST_SPANS], covered.iter().fold(0, |all, bits| all | bits));
        span.samples[..N].copy_from_slice(&covered);
        (span.block, span.pixels) = (block, bits);
        let [x, y] = grid(simd);
        let corner = place(u32::from(block % 16) * 4, u32::from(block / 16) * 4, 0);
        let places =
            (x * place(1, 0, 0) as i32 + y * place(0, 1, 0) as i32).bitcast::<U32s<S>>() + corner + lanes;
        compress_into(places, bits, &mut cast_slice_mut(&mut self.groups.places)[self.len..]);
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
                let mut stopwatch = Stopwatch::start(batch.frame.is_counting);
                let any_discarded = queue.shade(simd, batch, surface);
                queue.write(simd, batch, any_discarded, surface);
                if batch.frame.is_counting {
                    queue.counters.shaded += queue.len as u64;
                    queue.counters.shading += stopwatch.lap();
                }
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
            prepare(simd, run, batch.shapes, surface.origin, &mut self.interpolants);
        }
        let count = self.len.div_ceil(LANES);
        for (places, weights) in self.groups.places.iter().zip(&mut self.groups.weights).take(count) {
            *weights =
                self.interpolants.weights(places.u32s(simd), N > 1 && run.plan.kind != PrimitiveKind::Point);
        }
        let any_discarded =
            run.draw.program.fragments(simd.level(), &self.interpolants, &mut self.groups, count);
        if any_discarded && !run.draw.may_discard {
            batch.frame.failure.get_or_init(|| Error::UndeclaredDiscard { draw: run.index });
        }
        any_discarded
    }

    #[inline(always)]
    fn write<S: Simd, const N: usize>(
        &mut self,
        simd: S,
        batch: &Batch,
        any_discarded: bool,
        surface: &mut Surface<N>,
    ) {
        let (run, count) = (batch.run, self.len.div_ceil(LANES).min(GROUPS));
        if run.plan.tests_late {
            self.test_late(simd, batch, any_discarded, surface);
        }
        if !run.plan.has_color {
            return;
        }
        if run.draw.state.alpha_to_coverage {
            self.groups.output[3][..count].fill(Row::of(F32s::splat(simd, 1.0)));
        }
        if run.draw.encodes_srgb {
            for channel in &mut self.groups.output[..3] {
                for row in &mut channel[..count] {
                    *row = Row::of(row.f32s(simd).saturate().linear_to_srgb());
                }
            }
        }
        if run.draw.state.sort_fragments {
            return self.keep_for_sorting(simd, batch, surface);
        }
        let outputs = [&mut self.groups.output].into_iter().chain(&mut self.groups.further_outputs);
        for (location, (channels, color)) in outputs.zip(&batch.frame.colors).enumerate() {
            let blend = run.draw.state.blend_of(location);
            let blend =
                if color.target.format.has_alpha() { blend } else { blend.map(BlendState::onto_opaque) };
            let output = Output { channels, groups: count, spans: &self.spans[..self.span_count] };
            output.merge(simd, color.encoding, blend, &mut surface.colors[color.planes.clone()]);
        }
    }

    #[inline(never)]
    fn keep_for_sorting<S: Simd, const N: usize>(
        &mut self,
        simd: S,
        batch: &Batch,
        surface: &mut Surface<N>,
    ) {
        separately!(simd, {
            let (state, target, [red, green, blue, alpha]) =
                (&batch.run.draw.state, &batch.frame.colors[0], &self.groups.output);
            let (planes, mut start) = (&mut surface.colors[target.planes.clone()], 0);
            for (span, depths) in self.spans[..self.span_count].iter().zip(&self.depths) {
                let channel = inlined!(|channel| span.expand(simd, channel, start).bitcast());
                let mut color = Vec4s::new(channel(red), channel(green), channel(blue), channel(alpha));
                if let Encoding::Bytes(_) = target.encoding {
                    color = color.saturate();
                }
                if state.blend == Some(BlendState::ALPHA_BLENDING) {
                    color = (color.truncate() * color.w).extend(color.w);
                }
                let layer = Layer::new(simd, color, &depths[..N], &span.samples[..N], state.is_reversed());
                self.layers.insert(simd, span.block.into(), layer, target.encoding, planes);
                start += span.pixels.count_ones() as usize;
            }
        })
    }

    /// Takes out of their spans the samples that the shader gave up, and puts the others through the tests.
    #[inline(always)]
    fn test_late<S: Simd, const N: usize>(
        &mut self,
        simd: S,
        batch: &Batch,
        any_discarded: bool,
        surface: &mut Surface<N>,
    ) {
        separately!(simd, {
            let state = &batch.run.draw.state;
            let (test, mut start) = (DepthTest::new(state), 0);
            for (span, depths) in self.spans[..self.span_count].iter_mut().zip(&self.depths) {
                let mut kept = span.pixels;
                if any_discarded {
                    kept &= span.expand(simd, &self.groups.discarded, start).simd_eq(0).to_bitmask() as u16;
                }
                let (block, needs_alpha) =
                    (usize::from(span.block), state.alpha_to_coverage || state.sort_fragments);
                let alpha: Option<F32s<S>> = if needs_alpha {
                    Some(span.expand(simd, &self.groups.output[3], start).bitcast())
                } else {
                    None
                };
                for (number, sample) in surface.samples[block].iter_mut().enumerate() {
                    let (mut covered, depths) =
                        (mask(simd, span.samples[number] & kept), depths[number].i32s(simd));
                    let old_depths = sample.depth;
                    if let Some(alpha) = alpha.filter(|_| state.alpha_to_coverage) {
                        covered &= alpha.simd_ge((number as f32 + 0.5) / N as f32);
                    }
                    let won = if let Some(stencil) = &state.stencil {
                        // In order, a span's fragments are all of one shape.
                        let lane = self.groups.places[start / LANES].0[start % LANES] % LANES as u32;
                        let (is_front, values) =
                            (batch.shapes.front >> lane & 1 == 1, &mut surface.stencil[block][number]);
                        test.apply_with_stencil(stencil, is_front, covered, depths, &mut sample.depth, values)
                    } else {
                        test.apply(covered, depths, &mut sample.depth).to_bitmask()
                    };
                    if let Some(alpha) = alpha.filter(|_| state.sort_fragments) {
                        sample.depth = Row::of(
                            alpha.simd_ge(OPAQUE).select(sample.depth.u32s(simd), old_depths.u32s(simd)),
                        );
                    }
                    span.samples[number] = won as u16;
                }
                start += span.pixels.count_ones() as usize;
            }
        })
    }
}
