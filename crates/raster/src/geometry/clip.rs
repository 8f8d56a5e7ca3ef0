//! Cuts primitives at the near and far planes and the guard band. Few need it, so it takes one at a time.

use rastrum_math::lanes::LANES;
use rastrum_math::{DVec2, DVec4, dvec4};

use super::project::GUARD_BAND;
use super::{Corners, set_bits};
use crate::plan::{Plan, PrimitiveKind};

#[derive(Clone, Copy, Default)]
struct Corner {
    position: DVec4,
    barycentrics: DVec2,
}

/// A convex outline, or a line if it is open. Each of the six planes adds a corner at most, unless
/// rounding has dented it.
#[derive(Clone, Copy, Default)]
struct Outline {
    corners: [Corner; 12],
    len: usize,
}

impl Outline {
    fn push(&mut self, corner: Corner) {
        if let Some(slot) = self.corners.get_mut(self.len) {
            *slot = corner;
            self.len += 1;
        }
    }

    /// Keeps the part where the dot product with `plane` is not negative (Sutherland and Hodgman, 1974).
    fn cut(&mut self, plane: DVec4, is_closed: bool) {
        let distance = |corner: &Corner| plane.dot(corner.position);
        if self.corners[..self.len].iter().all(|corner| distance(corner) >= 0.0) {
            return;
        }
        let whole = std::mem::take(self);
        for (index, corner) in whole.corners[..whole.len].iter().enumerate() {
            let (next, is_inside) = (&whole.corners[(index + 1) % whole.len], distance(corner) >= 0.0);
            if is_inside {
                self.push(*corner);
            }
            if is_inside != (distance(next) >= 0.0) && (is_closed || index + 1 < whole.len) {
                // Always from the inside out, so that two triangles cut their shared edge at the very same point.
                let (from, to) = if is_inside { (corner, next) } else { (next, corner) };
                let t = distance(from) / (distance(from) - distance(to));
                let position = from.position + (to.position - from.position) * t;
                self.push(Corner { position, barycentrics: from.barycentrics.lerp(to.barycentrics, t) });
            }
        }
    }
}

/// Appends to `batches`, in order, the pieces that are left of the live lanes.
#[cold]
pub(super) fn clip(plan: &Plan, corners: &Corners, batches: &mut Vec<Corners>) {
    let (count, planes) = (plan.kind.corners(), planes(plan));
    let (source, mut filled) = (&corners.source, 0);
    for lane in set_bits(corners.live.into()) {
        let mut outline = Outline::default();
        for (position, barycentrics) in corners.positions.iter().zip(&source.barycentrics).take(count) {
            outline.push(Corner {
                position: DVec4::from_array(position.each_ref().map(|row| row.f32(lane).into())),
                barycentrics: DVec2::from_array(barycentrics.each_ref().map(|row| row.f32(lane).into())),
            });
        }
        if !outline.corners[..count].iter().all(|corner| corner.position.is_finite()) {
            continue;
        }
        for plane in planes {
            outline.cut(plane, plan.kind == PrimitiveKind::Triangle);
        }

        for last in count - 1..outline.len {
            if filled == 0 {
                batches.push(Corners { live: 0, back: 0, ..*corners });
            }
            let newest = batches.len() - 1;
            let pieces = &mut batches[newest];
            let piece = if count == 2 { [0, 1, 1] } else { [0, last - 1, last] };
            for (index, Corner { position, barycentrics }) in
                piece.map(|index| outline.corners[index]).iter().enumerate()
            {
                let rows = pieces.positions[index].iter_mut().chain(&mut pieces.source.barycentrics[index]);
                for (row, value) in rows.zip(position.to_array().into_iter().chain(barycentrics.to_array())) {
                    row.0[filled] = (value as f32).to_bits();
                }
                pieces.source.vertices[index].0[filled] = source.vertices[index].0[lane];
            }
            pieces.source.number.0[filled] = source.number.0[lane];
            pieces.live |= 1 << filled;
            pieces.back |= (corners.back >> lane & 1) << filled;
            filled = (filled + 1) % LANES;
        }
    }
}

fn planes(plan: &Plan) -> [DVec4; 6] {
    let (scale, offset) = (plan.scale.as_dvec3(), plan.offset.as_dvec3());
    // Dot products with these give pixel coordinates times w.
    let (x, y) = (dvec4(scale.x, 0.0, 0.0, offset.x), dvec4(0.0, scale.y, 0.0, offset.y));
    let [low, high] = GUARD_BAND.map(|limit| DVec4::W * f64::from(limit));
    [DVec4::Z, DVec4::W - DVec4::Z, x - low, high - x, y - low, high - y]
}
