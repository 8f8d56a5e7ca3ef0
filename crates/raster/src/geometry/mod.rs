//! From primitive numbers to shapes on the screen, 16 at a time.
//!
//! Every primitive goes through here twice: once to be binned, and again in each tile that it touches.
//! In lanes that costs less than storing the result and fetching it back, and a frame's memory is then
//! four bytes for each primitive in each tile.

mod bins;
mod clip;
mod fetch;
mod project;

use rastrum_math::inlined;
use rastrum_math::lanes::{Mask, Row, Select, Simd, SimdBase, SimdFloat, SimdMask, U32s, Vec3s, Vec4s};
use rastrum_math::separately;

pub(crate) use bins::{Binner, Bins};
pub(crate) use project::{SUBPIXEL_BITS, sample_offsets, wide_dot};

use crate::plan::{Figure, Rect, Run};
use crate::{CullMode, Error, FrontFace, State};

/// Where the corners of 16 shapes came from.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Source {
    /// The primitive's vertices.
    pub vertices: [Row; 3],
    /// Its number, from the start of its run.
    pub number: Row,
    /// At each corner, the shares of the second and third vertex. A corner need not be a vertex: clipping
    /// makes new ones, and so does widening a line.
    pub shares: [[Row; 2]; 3],
}

/// 16 triangles, or 16 parallelograms for points and lines, each given by three corners.
#[derive(Clone, Debug, Default)]
pub(crate) struct Shapes {
    pub source: Source,
    /// In subpixels.
    pub x: [Row; 3],
    pub y: [Row; 3],
    pub depth: [Row; 3],
    pub inverse_w: [Row; 3],
    /// The cross product of the sides from the first corner, as a float whose sign is exact.
    pub area: Row,
    /// The first and the last pixel that each may cover, as x and y.
    pub first: [Row; 2],
    pub last: [Row; 2],
    /// A bit for each lane that holds a shape, and for each that faces the camera.
    pub live: u16,
    pub front: u16,
}

/// A list whose elements are written in place, as they are too large to move.
#[derive(Debug, Default)]
pub(crate) struct ShapeList {
    slots: Vec<Shapes>,
    len: usize,
}

impl ShapeList {
    pub fn as_slice(&self) -> &[Shapes] {
        &self.slots[..self.len]
    }

    pub fn truncate(&mut self, len: usize) {
        self.len = self.len.min(len);
    }

    /// The slot after the end, with stale contents.
    #[inline(always)]
    fn spare(&mut self) -> &mut Shapes {
        if self.len == self.slots.len() {
            self.grow();
        }
        &mut self.slots[self.len]
    }

    #[cold]
    fn grow(&mut self) {
        self.slots.push(Shapes::default());
    }

    /// Makes the spare slot an element, unless nothing in it is left to draw.
    #[inline(always)]
    fn keep_spare(&mut self) {
        self.len += usize::from(self.slots[self.len].live != 0);
    }
}

/// The clip-space corners of 16 primitives: one for a point, two for a line.
#[derive(Clone, Copy, Debug, Default)]
struct Corners {
    positions: [[Row; 4]; 3],
    live: u16,
    /// Set here only for the edges of wire triangles.
    back: u16,
}

/// Appends to `shapes` what can be seen within `rect` of the `live` lanes of `numbers`, in order.
/// The numbers count from the start of `run`. Tells whether any was clipped, which may make several shapes of it.
#[inline(always)]
pub(crate) fn assemble<S: Simd>(
    simd: S,
    run: &Run,
    numbers: U32s<S>,
    live: u16,
    rect: Rect,
    shapes: &mut ShapeList,
) -> Result<bool, Error> {
    separately!(simd, {
        let (state, figure) = (&run.draw.state, run.plan.figure);
        let numbers = Mask::from_bitmask(simd, live.into()).select(numbers, U32s::splat(simd, numbers[0]));
        let primitive = primitives(figure, numbers);
        let source = &mut shapes.spare().source;
        source.number = Row::of(numbers);
        let vertices = &mut source.vertices[..state.topology.corners()];
        fetch::vertices(run, primitive, vertices)?;

        let mut corners = Corners { live, ..Corners::default() };
        run.draw.program.positions(simd.level(), run.instance, vertices, &mut corners.positions);
        let (zero, one) = (Row::default(), Row([1.0_f32.to_bits(); 16]));
        source.shares = [[zero, zero], [one, zero], [zero, one]];
        if figure == Figure::Edge {
            take_edges(simd, state, numbers - primitive * 3, &mut corners, source);
        }

        let needs_clipping = !project::project(simd, run, &corners, rect, false, shapes.spare());
        if needs_clipping {
            assemble_clipped(simd, run, &corners, rect, shapes);
        } else {
            shapes.keep_spare();
        }
        Ok(needs_clipping)
    })
}

#[cold]
#[inline(never)]
fn assemble_clipped<S: Simd>(simd: S, run: &Run, corners: &Corners, rect: Rect, shapes: &mut ShapeList) {
    let source = shapes.spare().source;
    clip::clip(run.plan, corners, &source, &mut |corners, source| {
        shapes.spare().source = *source;
        project::project(simd, run, corners, rect, true, shapes.spare());
        shapes.keep_spare();
    });
}

/// The point, line or triangle of its draw that each number stands for.
#[inline(always)]
pub(crate) fn primitives<S: Simd>(figure: Figure, mut numbers: U32s<S>) -> U32s<S> {
    if figure == Figure::Edge {
        for number in numbers.as_mut_slice() {
            *number /= 3;
        }
    }
    numbers
}

/// Culls wire triangles, and leaves in the first two corners the ends of each lane's `side`.
#[inline(always)]
fn take_edges<S: Simd>(simd: S, state: &State, side: U32s<S>, corners: &mut Corners, source: &mut Source) {
    separately!(simd, {
        let point = inlined!(|corner: usize| {
            let position = load(simd, &corners.positions[corner]);
            Vec3s::new(position.x, position.y, position.w)
        });
        // This determinant tells the winding even of a triangle that reaches behind the camera.
        let turn = point(0).dot((point(1) - point(0)).cross(point(2) - point(0)));
        let (front, kept) = cull(state, turn.simd_ge(0.0).to_bitmask() as u16);
        corners.live &= kept & turn.is_finite().to_bitmask() as u16;
        corners.back = !front;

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
        let [a, b, c] = &mut source.shares;
        for axis in 0..2 {
            (a[axis], b[axis]) = ends([a[axis], b[axis], c[axis]]);
        }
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

#[inline(always)]
fn load<S: Simd>(simd: S, [x, y, z, w]: &[Row; 4]) -> Vec4s<S> {
    Vec4s::new(x.f32s(simd), y.f32s(simd), z.f32s(simd), w.f32s(simd))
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
