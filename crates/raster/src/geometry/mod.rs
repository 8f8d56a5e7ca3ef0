//! From primitive numbers to shapes on the screen, 16 at a time.
//!
//! Every primitive goes through here twice: once to be binned, and again in each tile that it touches.
//! In lanes that costs less than storing the result and fetching it back, and a frame's memory is then
//! four bytes for each primitive in each tile.

mod bins;
mod candidates;
mod clip;
mod fetch;
mod project;
mod reversal;
mod shapes;

use rastrum_math::lanes::{
    ExtractToken, LANES, LaneMath, Mask, Row, Select, Simd, SimdBase, SimdFloat, SimdMask, U32s, Vec3s, Vec4s,
};
use rastrum_math::{inlined, separately};

pub(crate) use self::bins::{Binner, Bins};
pub(crate) use self::project::{Projected, SUBPIXEL_BITS, sample_offsets, wide_dot};
pub(crate) use self::reversal::DepthReversal;
pub(crate) use self::shapes::{ShapeList, Shapes, Source};
use crate::plan::{PrimitiveKind, Rect, Run};
use crate::{CLUSTER, CullMode, Error, FrontFace, State};

/// How many batches go through each step together, so that their waits for memory overlap.
const BATCHES: usize = CLUSTER / LANES;

/// 16 primitives in clip space. A point has one position, and a line two.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Corners {
    pub source: Source,
    pub positions: [[Row; 4]; 3],
    live: u16,
    /// Set only for the edges of wire triangles.
    back: u16,
}

/// Turns primitives into shapes.
#[derive(Debug, Default)]
pub(crate) struct Assembler {
    batches: Box<[Corners; BATCHES]>,
    /// What clipping has left of one batch.
    pieces: Vec<Corners>,
}

impl Assembler {
    /// Passes to `emit`, in order, what can be seen within `rect` of up to a cluster of `run`'s primitives.
    ///
    /// `numbers` gives 16 of their numbers from any offset. With the shapes come their source, and whether they
    /// were clipped, which may make several of one primitive.
    #[inline(always)]
    pub fn assemble<S: Simd>(
        &mut self,
        simd: S,
        run: &Run,
        count: usize,
        numbers: impl Fn(usize) -> U32s<S>,
        rect: Rect,
        mut emit: impl FnMut(&Projected<S>, &Source, bool),
    ) -> Result<(), Error> {
        let batches = &mut self.batches[..count.div_ceil(LANES)];
        for (offset, batch) in (0..).step_by(LANES).zip(batches.iter_mut()) {
            (batch.live, batch.back) = (u16::MAX >> LANES.saturating_sub(count - offset), 0);
            let numbers = numbers(offset) - run.start;
            batch.source.number =
                Row::of(Mask::from_bitmask(simd, batch.live.into()).select(numbers, U32s::splat(simd, 0)));
        }
        place(simd, run, batches)?;

        for batch in &*batches {
            self.pieces.clear();
            // Piece 0 is the batch itself. If that needs clipping, the pieces that it leaves follow.
            let mut piece = 0;
            while piece <= self.pieces.len() {
                let corners = if piece == 0 { batch } else { &self.pieces[piece - 1] };
                match project::project(simd, run, corners, rect, piece > 0) {
                    Some(shapes) if shapes.live == 0 => {}
                    Some(shapes) => emit(&shapes, &corners.source, piece > 0),
                    None => clip::clip(run.plan, batch, &mut self.pieces),
                }
                piece += 1;
            }
        }
        Ok(())
    }

    /// For up to a cluster of `run`'s primitives: a word that is the greater the farther its nearest corner is.
    #[inline(always)]
    pub fn distances<S: Simd>(&mut self, simd: S, run: &Run, numbers: &[u32]) -> [Row; BATCHES] {
        let batches = &mut self.batches[..numbers.len().div_ceil(LANES)];
        for (batch, numbers) in batches.iter_mut().zip(numbers.chunks(LANES)) {
            batch.source.number =
                Row(std::array::from_fn(|lane| numbers[lane.min(numbers.len() - 1)] - run.start));
        }
        // Binning has already met any bad index.
        _ = place(simd, run, batches);
        let (mut distances, flip) =
            ([Row::default(); BATCHES], if run.draw.state.is_reversed() { u32::MAX } else { 0 });
        for (distance, batch) in distances.iter_mut().zip(batches) {
            let mut least = U32s::splat(simd, u32::MAX);
            for [.., z, w] in &batch.positions[..run.plan.kind.corners()] {
                least = least.min((z.f32s(simd) / w.f32s(simd)).saturate().to_bits() ^ flip);
            }
            *distance = Row::of(least);
        }
        distances
    }
}

/// Given their numbers, finds the vertices and positions of `batches`.
#[inline(never)]
fn place<S: Simd>(simd: S, run: &Run, batches: &mut [Corners]) -> Result<(), Error> {
    separately!(simd, {
        let (state, kind) = (&run.draw.state, run.plan.kind);
        let (zero, one) = (Row::of(U32s::splat(simd, 0)), Row::of(U32s::splat(simd, 1.0_f32.to_bits())));
        for Corners { source, .. } in batches.iter_mut() {
            fetch::vertices(run, primitives(kind, source.number.u32s(simd)), &mut source.vertices)?;
            // These are the barycentrics at the corners of the shape that the primitive will become.
            source.barycentrics = match kind {
                PrimitiveKind::Point => [[zero, zero], [one, zero], [one, one]],
                PrimitiveKind::Line => [[zero, zero], [one, zero], [one, zero]],
                PrimitiveKind::Edge | PrimitiveKind::Triangle => [[zero, zero], [one, zero], [zero, one]],
            };
        }
        run.draw.program.positions(simd.level(), run.instance, batches, state.topology.corners());
        if let Some(reversal) = run.draw.reversal {
            reversal.apply(simd, batches);
        }
        if kind == PrimitiveKind::Edge {
            batches.iter_mut().for_each(|batch| take_edges(simd, state, batch));
        }
        Ok(())
    })
}

/// The point, line or triangle of its draw that each number stands for.
#[inline(always)]
pub(crate) fn primitives<S: Simd>(kind: PrimitiveKind, numbers: U32s<S>) -> U32s<S> {
    if kind != PrimitiveKind::Edge {
        return numbers;
    }
    let mut thirds = Row::of(numbers);
    for number in &mut std::hint::black_box(&mut thirds).0 {
        *number /= 3;
    }
    thirds.u32s(numbers.token())
}

/// Culls wire triangles, and leaves in the first two corners the ends of the side that each lane stands for.
#[inline(always)]
fn take_edges<S: Simd>(simd: S, state: &State, corners: &mut Corners) {
    separately!(simd, {
        let point = inlined!(|corner: usize| {
            let position = Vec4s::from_rows(simd, &corners.positions[corner]);
            // Scaling a corner changes no sign, and keeps the products in range.
            let size = position.x.abs().max(position.y.abs()).max(position.w.abs());
            Vec3s::new(position.x, position.y, position.w) / size
        });
        // This determinant tells the winding even of a triangle that reaches behind the camera.
        let turn = point(0).dot((point(1) - point(0)).cross(point(2) - point(0)));
        let (front, kept) = cull(state, turn.simd_ge(0.0).to_bitmask() as u16);
        corners.live &= kept & turn.is_finite().to_bitmask() as u16;
        corners.back = !front;

        let numbers = corners.source.number.u32s(simd);
        let side = numbers - primitives(PrimitiveKind::Edge, numbers) * 3;
        let (is_first, is_second) = (side.simd_eq(0), side.simd_eq(1));
        let ends = inlined!(|[a, b, c]: [Row; 3]| {
            let (a, b, c) = (a.u32s(simd), b.u32s(simd), c.u32s(simd));
            (
                Row::of(is_first.select(a, is_second.select(b, c))),
                Row::of(is_first.select(b, is_second.select(c, a))),
            )
        });
        let [a, b, c] = &mut corners.positions;
        for axis in 0..4 {
            (a[axis], b[axis]) = ends([a[axis], b[axis], c[axis]]);
        }
        let [a, b, c] = &mut corners.source.barycentrics;
        for axis in 0..2 {
            (a[axis], b[axis]) = ends([a[axis], b[axis], c[axis]]);
        }
        *c = *b;
    })
}

/// Given the lanes whose triangles run counter-clockwise: those that face the camera, and those to draw.
#[inline(always)]
fn cull(state: &State, counter_clockwise: u16) -> (u16, u16) {
    let front = if state.front_face == FrontFace::Ccw { counter_clockwise } else { !counter_clockwise };
    let kept = match state.cull_mode {
        CullMode::None => u16::MAX,
        CullMode::Front => !front,
        CullMode::Back => front,
    };
    (front, kept)
}

/// The positions of the set bits, from the lowest.
#[inline(always)]
pub(crate) fn set_bits(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let position = (bits != 0).then_some(bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        position
    })
}
