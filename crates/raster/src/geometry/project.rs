//! From clip space to shapes on the subpixel grid, leaving out what cannot cover a sample.

use rastrum_math::inlined;
use rastrum_math::lanes::{
    ExtractToken, F32s, I32s, LaneMath, Mask, Select, Simd, SimdBase, SimdFloat, SimdInt, SimdMask, Vec4s,
};
use rastrum_math::separately;

use super::{Corners, cull};
use crate::plan::{PrimitiveKind, Rect, Run};
use crate::{MAX_SIZE, Samples};

/// Corners snap to 1/256 of a pixel.
pub(crate) const SUBPIXEL_BITS: u32 = 8;
const SUBPIXELS: f32 = (1 << SUBPIXEL_BITS) as f32;

/// The pixels, along either axis, outside which shapes are clipped. With the widest line added it spans
/// under 24,576 pixels, so that an edge's function fits 32 bits across a tile.
pub(super) const GUARD_BAND: [f32; 2] = [-3072.0, MAX_SIZE as f32 + 3072.0];

/// How far four samples lie from the centre along either axis, at most.
const SAMPLE_REACH: i32 = sample_offsets(4)[1][0] - 128;

/// Where in a pixel each sample lies, in subpixels.
pub(crate) const fn sample_offsets(samples: usize) -> &'static [[i32; 2]] {
    if samples == 1 { &[[128, 128]] } else { &[[96, 32], [224, 96], [32, 160], [160, 224]] }
}

/// `a · b`, which may need more than 32 bits: exact in the lanes that the mask holds, and as a float in all.
#[inline(always)]
pub(crate) fn wide_dot<S: Simd>(a: [I32s<S>; 2], b: [I32s<S>; 2]) -> (Mask<S>, I32s<S>, F32s<S>) {
    let float = I32s::to_float::<F32s<S>>;
    let estimate = float(a[0]).mul_add(float(b[0]), float(a[1]) * float(b[1]));
    // Products that wrap still give the right sum, if that sum fits.
    (estimate.abs().simd_lt(1e9), a[0] * b[0] + a[1] * b[1], estimate)
}

/// 16 triangles, or 16 parallelograms for points and lines, each given by three corners.
pub(crate) struct Projected<S: Simd> {
    /// In subpixels.
    pub x: [I32s<S>; 3],
    pub y: [I32s<S>; 3],
    pub depth: [F32s<S>; 3],
    pub inverse_w: [F32s<S>; 3],
    /// The cross product of the sides from the first corner. Its sign is exact.
    pub area: F32s<S>,
    /// The first and the last pixel that each may cover, as x and y.
    pub first: [I32s<S>; 2],
    pub last: [I32s<S>; 2],
    /// A bit for each lane that holds a shape, and for each that faces the camera.
    pub live: u16,
    pub front: u16,
}

impl<S: Simd> Projected<S> {
    /// Triangles that surely cover none of the `N` samples of any pixel, although their box holds up to four pixels. Where
    /// triangles are as small as pixels, most are like that.
    #[inline(always)]
    pub fn tiny_misses<const N: usize>(&self) -> u16 {
        let (x, y, [left, top], [right, bottom]) = (self.x, self.y, self.first, self.last);
        let is_tiny = ((right - left) | (bottom - top)).simd_lt(2);
        if is_tiny.to_bitmask() as u16 & self.live == 0 {
            return 0;
        }
        let (is_reversed, mut lengths) = (self.area.simd_lt(0.0), I32s::splat(left.token(), 0));
        // For each edge: its function at the box's corner, and its steps.
        let mut edges = [[lengths; 3]; 3];
        for (from, to) in [(0, 1), (1, 2), (2, 0)] {
            let (step_x, step_y) = (y[from] - y[to], x[to] - x[from]);
            let (step_x, step_y) = (is_reversed.select(-step_x, step_x), is_reversed.select(-step_y, step_y));
            let corner =
                step_x * ((left << SUBPIXEL_BITS) - x[from]) + step_y * ((top << SUBPIXEL_BITS) - y[from]);
            (edges[from], lengths) = ([corner, step_x, step_y], lengths | step_x.abs() | step_y.abs());
        }
        let mut all = I32s::splat(left.token(), -1);
        for &[sample_x, sample_y] in sample_offsets(N) {
            // Negative where the sample is outside an edge: at the top left, top right, bottom left and bottom right.
            let mut signs = [I32s::splat(left.token(), 0); 4];
            for [corner, step_x, step_y] in edges {
                let first = corner + step_x * sample_x + step_y * sample_y;
                let (across, down) = (step_x << SUBPIXEL_BITS, step_y << SUBPIXEL_BITS);
                signs = [
                    signs[0] | first,
                    signs[1] | (first + across),
                    signs[2] | (first + down),
                    signs[3] | (first + across + down),
                ];
            }
            all &= signs[0] & signs[1] & signs[2] & signs[3];
        }
        (is_tiny & lengths.simd_lt(4 << SUBPIXEL_BITS) & all.simd_lt(0)).to_bitmask() as u16
    }
}

#[derive(Clone, Copy)]
struct Corner<S: Simd> {
    x: I32s<S>,
    y: I32s<S>,
    depth: F32s<S>,
    inverse_w: F32s<S>,
}

/// The shapes of `corners`, or `None` if some need clipping first.
#[inline(always)]
pub(super) fn project<S: Simd>(
    simd: S,
    run: &Run,
    corners: &Corners,
    rect: Rect,
    is_clipped: bool,
) -> Option<Projected<S>> {
    let (plan, state) = (run.plan, &run.draw.state);
    let (mut inside, mut in_front) = (Mask::splat(simd, true), Mask::splat(simd, true));
    let mut screen = inlined!(|corner: usize| {
        let clip = Vec4s::from_rows(simd, &corners.positions[corner]);
        let inverse_w = clip.w.recip();
        let (x, x_inside) = snap(clip.x * inverse_w, plan.scale.x, plan.offset.x);
        let (y, y_inside) = snap(clip.y * inverse_w, plan.scale.y, plan.offset.y);
        inside &= x_inside & y_inside & clip.z.simd_ge(0.0) & clip.z.simd_le(clip.w);
        in_front &= inverse_w.simd_gt(0.0) & inverse_w.simd_lt(f32::INFINITY);
        Corner { x, y, depth: (clip.z * inverse_w).mul_add(plan.scale.z, plan.offset.z), inverse_w }
    });
    let a = screen(0);
    let b = if plan.kind == PrimitiveKind::Point { a } else { screen(1) };
    let c = if plan.kind == PrimitiveKind::Triangle { screen(2) } else { b };

    // What has been clipped is outside by rounding at most.
    let whole = if is_clipped { in_front } else { in_front & inside }.to_bitmask() as u16;
    let mut live = corners.live & whole;
    if live != corners.live && !is_clipped && plan.kind != PrimitiveKind::Point {
        live = corners.live & !beyond_one_plane(simd, plan.kind, corners);
        if live & !whole != 0 {
            return None;
        }
    }

    let [x, y] = match plan.kind {
        PrimitiveKind::Point => square(state.point_size, a.x, a.y),
        PrimitiveKind::Line | PrimitiveKind::Edge => {
            widen(state.line_width, plan.samples, [a.x, b.x], [a.y, b.y])
        }
        PrimitiveKind::Triangle => [[a.x, b.x, c.x], [a.y, b.y, c.y]],
    };
    let (fits, exact, estimate) = wide_dot([x[1] - x[0], y[0] - y[1]], [y[2] - y[0], x[2] - x[0]]);
    let area = fits.select(exact.to_float::<F32s<S>>(), estimate);
    // The picture's y runs down, so counter-clockwise is negative.
    let (front, kept) = match plan.kind {
        PrimitiveKind::Triangle => cull(state, area.simd_lt(0.0).to_bitmask() as u16),
        _ => (!corners.back, u16::MAX),
    };

    let reach = if plan.samples == Samples::One { 0 } else { SAMPLE_REACH };
    let (first_sample, last_sample) = (128 - reach, 128 + reach);
    let span = inlined!(|[a, b, c]: [I32s<S>; 3], axis: usize| {
        let (mut least, mut most) = (a.min(b).min(c), a.max(b).max(c));
        if plan.kind != PrimitiveKind::Triangle {
            (least, most) = (least.min(a - b + c), most.max(a - b + c));
        }
        // A sample right on the far side is outside by the fill rule.
        let first = ((least + (255 - last_sample)) >> SUBPIXEL_BITS).max(rect.first[axis]);
        (first, ((most - (first_sample + 1)) >> SUBPIXEL_BITS).min(rect.last[axis]))
    });
    let ((left, right), (top, bottom)) = (span(x, 0), span(y, 1));
    live &= kept & (area.simd_ne(0.0) & left.simd_le(right) & top.simd_le(bottom)).to_bitmask() as u16;
    let (depth, inverse_w) = ([a.depth, b.depth, c.depth], [a.inverse_w, b.inverse_w, c.inverse_w]);
    Some(Projected { x, y, depth, inverse_w, area, first: [left, top], last: [right, bottom], live, front })
}

/// A device coordinate on the subpixel grid, and whether it lies within the guard band.
#[inline(always)]
fn snap<S: Simd>(coordinate: F32s<S>, scale: f32, offset: f32) -> (I32s<S>, Mask<S>) {
    separately!(coordinate.token(), {
        let exact = coordinate.mul_add(scale * SUBPIXELS, offset * SUBPIXELS);
        let banded = exact.at_least(GUARD_BAND[0] * SUBPIXELS).min(GUARD_BAND[1] * SUBPIXELS);
        (banded.round_ties_even().to_int(), banded.simd_eq(exact))
    })
}

/// The lanes whose corners all lie beyond the same side of the view, and so need no clipping to be dropped.
#[inline(always)]
fn beyond_one_plane<S: Simd>(simd: S, kind: PrimitiveKind, corners: &Corners) -> u16 {
    separately!(simd, {
        let mut beyond = [Mask::splat(simd, true); 6];
        for position in &corners.positions[..kind.corners()] {
            let clip = Vec4s::from_rows(simd, position);
            let distances =
                [clip.z, clip.w - clip.z, clip.w - clip.x, clip.w + clip.x, clip.w - clip.y, clip.w + clip.y];
            for (beyond, distance) in beyond.iter_mut().zip(distances) {
                *beyond &= distance.simd_lt(0.0);
            }
        }
        // A wide line may reach into the picture from beyond its sides.
        let sides = if kind == PrimitiveKind::Triangle {
            (beyond[2] | beyond[3] | beyond[4] | beyond[5]).to_bitmask()
        } else {
            0
        };
        ((beyond[0] | beyond[1]).to_bitmask() | sides) as u16
    })
}

/// Makes each point a square, with the corners at its top left, top right and bottom right.
#[inline(always)]
fn square<S: Simd>(size: f32, x: I32s<S>, y: I32s<S>) -> [[I32s<S>; 3]; 2] {
    let reach = (size * SUBPIXELS / 2.0 + 0.5) as i32;
    [[x - reach, x + reach, x + reach], [y - reach, y - reach, y + reach]]
}

/// Makes each line a parallelogram, with one corner at its start and two at its end.
///
/// A thin line is widened straight up or sideways, which gives one pixel in each column or row, the first
/// included and the last not. A wide or anti-aliased one is a true rectangle.
#[inline(always)]
fn widen<S: Simd>(width: f32, samples: Samples, x: [I32s<S>; 2], y: [I32s<S>; 2]) -> [[I32s<S>; 3]; 2] {
    let (reach, along) = (width * SUBPIXELS / 2.0, [x[1] - x[0], y[1] - y[0]]);
    let [across, nudge] = offsets(reach, width <= 1.0 && samples == Samples::One, along);
    let corners = inlined!(|[start, end]: [I32s<S>; 2], axis: usize| {
        let (start, end, across) = (start + nudge[axis], end + nudge[axis], across[axis]);
        [start - across, end - across, end + across]
    });
    [corners(x, 0), corners(y, 1)]
}

/// How far the sides of lines lie from their middle, and how far the whole line is moved.
#[inline(always)]
fn offsets<S: Simd>(reach: f32, is_thin: bool, [x, y]: [I32s<S>; 2]) -> [[I32s<S>; 2]; 2] {
    separately!(x.token(), {
        let zero = I32s::splat(x.token(), 0);
        if is_thin {
            let (is_level, reach) = (x.abs().simd_ge(y.abs()), zero + (reach + 0.5) as i32);
            // The fill rule keeps the left and top ends. One subpixel's nudge makes it keep the start.
            let nudge = [is_level.select(-(x >> 31), zero), is_level.select(zero, -(y >> 31))];
            return [[is_level.select(zero, reach), is_level.select(reach, zero)], nudge];
        }
        let (x, y): (F32s<S>, F32s<S>) = (x.to_float(), y.to_float());
        let scale = reach / x.mul_add(x, y * y).max(1.0).sqrt();
        [[(-y * scale).round_ties_even().to_int(), (x * scale).round_ties_even().to_int()], [zero; 2]]
    })
}
