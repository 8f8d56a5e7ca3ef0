//! From clip space to shapes on the subpixel grid, leaving out what cannot cover a sample.

use rastrum_math::inlined;
use rastrum_math::lanes::{F32s, I32s, Mask, Row, Select, Simd, SimdBase, SimdFloat, SimdInt, SimdMask};
use rastrum_math::separately;

use super::{Corners, Shapes, cull, load};
use crate::plan::{Figure, Rect, Run};
use crate::{MAX_SIZE, Samples};

/// Corners snap to 1/256 of a pixel.
pub(crate) const SUBPIXEL_BITS: u32 = 8;
const SUBPIXELS: f32 = (1 << SUBPIXEL_BITS) as f32;

/// The pixels, along either axis, outside which shapes are clipped. With the widest line added it spans
/// under 24,576 pixels, so that an edge's function fits 32 bits across a tile.
pub(super) const GUARD_BAND: [f32; 2] = [-3072.0, MAX_SIZE as f32 + 3072.0];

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

/// Fills in `shapes`, whose source is already there. Returns false if some corner needs clipping first.
#[inline(always)]
pub(super) fn project<S: Simd>(
    simd: S,
    run: &Run,
    corners: &Corners,
    rect: Rect,
    is_clipped: bool,
    shapes: &mut Shapes,
) -> bool {
    separately!(simd, {
        let (plan, state) = (run.plan, &run.draw.state);
        let [low, high] = GUARD_BAND;
        let (mut inside, mut in_front) = (Mask::splat(simd, true), Mask::splat(simd, true));
        for corner in 0..plan.figure.corners() {
            let clip = load(simd, &corners.positions[corner]);
            let inverse_w = clip.w.recip();
            let snap = inlined!(|coordinate: F32s<S>, scale: f32, offset: f32| {
                let exact = (coordinate * inverse_w).mul_add(scale * SUBPIXELS, offset * SUBPIXELS);
                let banded = exact.max_precise(low * SUBPIXELS).min(high * SUBPIXELS);
                (Row::of(banded.round_ties_even().to_int::<I32s<S>>()), banded.simd_eq(exact))
            });
            let (x, x_inside) = snap(clip.x, plan.scale.x, plan.offset.x);
            let (y, y_inside) = snap(clip.y, plan.scale.y, plan.offset.y);
            inside &= x_inside & y_inside & clip.z.simd_ge(0.0) & clip.z.simd_le(clip.w);
            in_front &= inverse_w.simd_gt(0.0) & inverse_w.simd_lt(f32::INFINITY);
            (shapes.x[corner], shapes.y[corner], shapes.inverse_w[corner]) = (x, y, Row::of(inverse_w));
            shapes.depth[corner] = Row::of((clip.z * inverse_w).mul_add(plan.scale.z, plan.offset.z));
        }
        // What has been clipped is outside by rounding at most.
        let whole = if is_clipped { in_front } else { in_front & inside }.to_bitmask() as u16;
        let mut live = corners.live & whole;
        if live != corners.live && !is_clipped && plan.figure != Figure::Point {
            live = corners.live & !beyond_one_plane(simd, plan.figure, corners);
            if live & !whole != 0 {
                return false;
            }
        }

        match plan.figure {
            Figure::Point => square(simd, state.point_size, shapes),
            Figure::Line | Figure::Edge => widen(simd, state.line_width, plan.samples, shapes),
            Figure::Triangle => {}
        }
        let x = [shapes.x[0].i32s(simd), shapes.x[1].i32s(simd), shapes.x[2].i32s(simd)];
        let y = [shapes.y[0].i32s(simd), shapes.y[1].i32s(simd), shapes.y[2].i32s(simd)];
        let (fits, exact, estimate) = wide_dot([x[1] - x[0], y[0] - y[1]], [y[2] - y[0], x[2] - x[0]]);
        let area = fits.select(exact.to_float(), estimate);
        shapes.area = Row::of(area);
        shapes.front = !corners.back;
        live &= area.simd_ne(0.0).to_bitmask() as u16;
        if plan.figure == Figure::Triangle {
            // The picture's y runs down, so counter-clockwise is negative.
            let kept;
            (shapes.front, kept) = cull(state, area.simd_lt(0.0).to_bitmask() as u16);
            live &= kept;
        }

        let (first_sample, last_sample) = if plan.samples == Samples::One { (128, 128) } else { (32, 224) };
        for (axis, [a, b, c]) in [x, y].into_iter().enumerate() {
            let fourth = if plan.figure == Figure::Triangle { a } else { a - b + c };
            let (least, most) = (a.min(b).min(c.min(fourth)), a.max(b).max(c.max(fourth)));
            // A sample right on the far side is outside by the fill rule.
            let first = ((least + (255 - last_sample)) >> SUBPIXEL_BITS).max(rect.first[axis]);
            let last = ((most - (first_sample + 1)) >> SUBPIXEL_BITS).min(rect.last[axis]);
            live &= first.simd_le(last).to_bitmask() as u16;
            (shapes.first[axis], shapes.last[axis]) = (Row::of(first), Row::of(last));
        }
        shapes.live = live;
        true
    })
}

/// The lanes whose corners all lie beyond the same side of the view, and so need no clipping to be dropped.
#[inline(always)]
fn beyond_one_plane<S: Simd>(simd: S, figure: Figure, corners: &Corners) -> u16 {
    let mut beyond = [Mask::splat(simd, true); 6];
    for position in &corners.positions[..figure.corners()] {
        let clip = load(simd, position);
        let distances =
            [clip.z, clip.w - clip.z, clip.w - clip.x, clip.w + clip.x, clip.w - clip.y, clip.w + clip.y];
        for (beyond, distance) in beyond.iter_mut().zip(distances) {
            *beyond &= distance.simd_lt(0.0);
        }
    }
    // A wide line may reach into the picture from beyond its sides.
    let sides = if figure == Figure::Triangle {
        (beyond[2] | beyond[3] | beyond[4] | beyond[5]).to_bitmask()
    } else {
        0
    };
    ((beyond[0] | beyond[1]).to_bitmask() | sides) as u16
}

/// Makes each point a square, with the corners at its top left, top right and bottom right.
#[inline(always)]
fn square<S: Simd>(simd: S, size: f32, shapes: &mut Shapes) {
    let reach = (size * SUBPIXELS / 2.0 + 0.5) as i32;
    let (x, y) = (shapes.x[0].i32s(simd), shapes.y[0].i32s(simd));
    shapes.x = [Row::of(x - reach), Row::of(x + reach), Row::of(x + reach)];
    shapes.y = [Row::of(y - reach), Row::of(y - reach), Row::of(y + reach)];
    (shapes.depth, shapes.inverse_w) = ([shapes.depth[0]; 3], [shapes.inverse_w[0]; 3]);
    shapes.source.shares[2][0] = shapes.source.shares[1][0];
}

/// Makes each line a parallelogram, with one corner at its start and two at its end.
///
/// A thin line is widened straight up or sideways, which gives one pixel in each column or row, the first
/// included and the last not. A wide or anti-aliased one is a true rectangle.
#[inline(always)]
fn widen<S: Simd>(simd: S, width: f32, samples: Samples, shapes: &mut Shapes) {
    separately!(simd, {
        let (reach, zero) = (width * SUBPIXELS / 2.0, I32s::splat(simd, 0));
        let (x, y) = (
            [shapes.x[0].i32s(simd), shapes.x[1].i32s(simd)],
            [shapes.y[0].i32s(simd), shapes.y[1].i32s(simd)],
        );
        let (along_x, along_y) = (x[1] - x[0], y[1] - y[0]);
        let (across, nudge) = if width <= 1.0 && samples == Samples::One {
            let (is_level, reach) = (along_x.abs().simd_ge(along_y.abs()), zero + (reach + 0.5) as i32);
            // The fill rule keeps the left and top ends. One subpixel's nudge makes it keep the start.
            let nudge = [is_level.select(-(along_x >> 31), zero), is_level.select(zero, -(along_y >> 31))];
            ([is_level.select(zero, reach), is_level.select(reach, zero)], nudge)
        } else {
            let (along_x, along_y): (F32s<S>, F32s<S>) = (along_x.to_float(), along_y.to_float());
            let scale = reach / along_x.mul_add(along_x, along_y * along_y).max(1.0).sqrt();
            (
                [(-along_y * scale).round_ties_even().to_int(), (along_x * scale).round_ties_even().to_int()],
                [zero; 2],
            )
        };
        for (axis, (rows, [start, end])) in [(&mut shapes.x, x), (&mut shapes.y, y)].into_iter().enumerate() {
            let (start, end, across) = (start + nudge[axis], end + nudge[axis], across[axis]);
            *rows = [Row::of(start - across), Row::of(end - across), Row::of(end + across)];
        }
        (shapes.depth[2], shapes.inverse_w[2]) = (shapes.depth[1], shapes.inverse_w[1]);
        shapes.source.shares[2] = shapes.source.shares[1];
    })
}
