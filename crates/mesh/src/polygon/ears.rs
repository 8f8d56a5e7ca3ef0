//! Ear clipping that takes at most quadratic time, whatever the outline.
//!
//! The usual libraries search a tangled outline for a diagonal, in cubic time, so that one face in a
//! stranger's file could take hours. Here each corner is tried a bounded number of times, and what is
//! still left becomes a fan. Corners in a row are kept, so triangles meet their neighbours edge to edge.

use std::collections::VecDeque;

use rastrum_math::DVec2;

/// So many corners in a row share a box, which lets most of them be passed over.
const RUN: usize = 32;
/// How often all corners are tried. One lap finishes an outline that does not touch itself.
const LAPS: usize = 4;

#[derive(Clone, Copy)]
struct Corner {
    at: DVec2,
    before: usize,
    after: usize,
    is_cut: bool,
    /// How many places it has in the queue. Only the last counts, which keeps triangles well shaped.
    queued: u32,
}

#[derive(Default)]
pub(super) struct Ears {
    corners: Vec<Corner>,
    boxes: Vec<[DVec2; 2]>,
    queue: VecDeque<usize>,
    /// Where the outline comes back along both edges of a corner, that is a slit with the inside all around,
    /// or an arm with none at all. Only when other ears have run out is it taken for a slit.
    trusts_slits: bool,
}

/// Twice the area of a triangle: positive if `point` is left of the way `from` `to`.
#[inline]
pub(super) fn side(from: DVec2, to: DVec2, point: DVec2) -> f64 {
    (to - from).perp_dot(point - from)
}

fn box_around(points: &[DVec2]) -> [DVec2; 2] {
    points.iter().fold([DVec2::INFINITY, DVec2::NEG_INFINITY], |[min, max], &at| [min.min(at), max.max(at)])
}

impl Ears {
    /// Replaces `triangles` with those that fill a counter-clockwise `outline`, which may touch itself.
    pub fn cut(&mut self, outline: &[DVec2], triangles: &mut Vec<[u32; 3]>) {
        let count = outline.len();
        triangles.clear();
        self.corners.clear();
        self.corners.extend(outline.iter().enumerate().map(|(nth, &at)| {
            let (before, after) = (nth.checked_sub(1).unwrap_or(count - 1), (nth + 1) % count);
            Corner { at, before, after, is_cut: false, queued: 0 }
        }));
        self.boxes.clear();
        self.boxes.extend(outline.chunks(RUN).map(box_around));

        let mut left = count;
        for lap in 0..LAPS {
            self.trusts_slits = lap >= LAPS / 2;
            self.queue.clear();
            (0..count).for_each(|corner| self.enqueue(corner));
            while left > 2
                && let Some(corner) = self.queue.pop_front()
            {
                left -= usize::from(self.try_cut(corner, triangles));
            }
            if left <= 2 {
                return;
            }
        }
        let mut rest = (0..count as u32).filter(|&corner| !self.corners[corner as usize].is_cut);
        let hub = rest.next().unwrap_or_default();
        triangles.extend(rest.clone().zip(rest.skip(1)).map(|(from, to)| [hub, from, to]));
    }

    fn enqueue(&mut self, corner: usize) {
        if !self.corners[corner].is_cut {
            self.corners[corner].queued += 1;
            self.queue.push_back(corner);
        }
    }

    /// Cuts off `corner` if it is an ear, a repeated point or the tip of a spike without width.
    fn try_cut(&mut self, corner: usize, triangles: &mut Vec<[u32; 3]>) -> bool {
        self.corners[corner].queued -= 1;
        let Corner { at, before, after, queued: 0, .. } = self.corners[corner] else { return false };
        let ear @ [a, b, c] = [self.corners[before].at, at, self.corners[after].at];
        let turn = side(a, b, c);
        if turn > 0.0 && !self.is_blocked(ear, [before, corner, after]) {
            triangles.push([before, corner, after].map(|corner| corner as u32));
        } else if turn != 0.0 || (b - a).dot(c - b) > 0.0 {
            return false;
        }
        self.corners[corner].is_cut = true;
        (self.corners[before].after, self.corners[after].before) = (after, before);
        self.enqueue(before);
        self.enqueue(after);
        true
    }

    fn is_blocked(&self, ear: [DVec2; 3], own: [usize; 3]) -> bool {
        let [min, max] = box_around(&ear);
        let is_near = |[low, high]: [DVec2; 2]| (low.cmple(max) & high.cmpge(min)).all();
        let mut runs = self.boxes.iter().zip(self.corners.chunks(RUN)).zip((0..).step_by(RUN));
        runs.any(|((&bounds, run), first)| {
            is_near(bounds)
                && run.iter().zip(first..).any(|(other, nth)| {
                    !other.is_cut && is_near([other.at; 2]) && self.enters(other, ear) && !own.contains(&nth)
                })
        })
    }

    /// Whether the outline at `other` comes into the `ear`, or touches the diagonal that would cut it off.
    #[inline]
    fn enters(&self, other: &Corner, [a, b, c]: [DVec2; 3]) -> bool {
        let sides = |point| [side(c, a, point), side(a, b, point), side(b, c, point)];
        let here = sides(other.at);
        if here.iter().any(|&side| side < 0.0) {
            return false;
        } else if here[1] > 0.0 && here[2] > 0.0 {
            return true;
        }
        // It lies on one of the ear's own edges, as where a slit leads to a hole.
        let [before, after] = [other.before, other.after].map(|corner| sides(self.corners[corner].at));
        let heads_in = |next: [f64; 3]| (0..3).all(|edge| here[edge] > 0.0 || next[edge] > 0.0);
        let runs_back =
            other.at == b && before[2] == 0.0 && after[1] == 0.0 && before[1].min(after[2]) >= 0.0;
        heads_in(before) || heads_in(after) || (runs_back && !self.trusts_slits)
    }
}
