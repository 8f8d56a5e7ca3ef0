//! Joins holes to their outline with slits, so that all can be cut as one polygon.

use rastrum_math::{DVec2, Vec2};

use super::ears::side;

/// One counter-clockwise way through all `points`, which are those of the clockwise outline in `rings` and
/// then of its counter-clockwise holes. It passes the ends of each slit twice.
pub(super) fn joined(rings: &[Vec<Vec2>], points: &[DVec2]) -> Vec<u32> {
    let at = |point: u32| points[point as usize];
    let mut numbers = 0..;
    let mut ways = rings.iter().map(|ring| {
        let mut way: Vec<u32> = numbers.by_ref().take(ring.len()).collect();
        way.reverse();
        let rightmost = (0..way.len()).max_by(|&a, &b| at(way[a]).x.total_cmp(&at(way[b]).x));
        way.rotate_left(rightmost.unwrap_or(0));
        way
    });
    let mut way = ways.next().unwrap_or_default();
    let mut holes: Vec<_> = ways.collect();
    // From the right, so that no slit to the right can meet a hole that is yet to be joined.
    holes.sort_by(|a, b| at(b[0]).x.total_cmp(&at(a[0]).x));
    for hole in holes {
        let outline: Vec<DVec2> = way.iter().copied().map(at).collect();
        let end = slit_end(&outline, at(hole[0]), at(hole[1]));
        let back = [hole[0], way[end]];
        way.splice(end + 1..end + 1, hole.into_iter().chain(back));
    }
    way
}

/// The nearest corner of `outline` that can be seen to the right of a hole's corner `start`, from which
/// the hole goes on to `next`. A hole that strays may see none, and gets the first.
fn slit_end(outline: &[DVec2], start: DVec2, next: DVec2) -> usize {
    let count = outline.len();
    let faces_hole = |&nth: &usize| {
        let [before, at, after] = [nth + count - 1, nth, nth + 1].map(|nth| outline[nth % count]);
        let hole = if at == start { next } else { start };
        let (first, second) = (side(before, at, hole) >= 0.0, side(at, after, hole) >= 0.0);
        if side(before, at, after) > 0.0 { first && second } else { first || second }
    };
    let is_in_sight = |&nth: &usize| {
        let (end, mut edges) = (outline[nth], outline.iter().zip(outline.iter().cycle().skip(1)));
        !edges.any(|(&from, &to)| {
            side(from, to, start) * side(from, to, end) < 0.0
                && side(start, end, from) * side(start, end, to) <= 0.0
        })
    };
    let mut ends: Vec<_> =
        (0..count).filter(|&nth| outline[nth].x > start.x || outline[nth] == start).collect();
    ends.sort_by_cached_key(|&nth| outline[nth].distance_squared(start).to_bits());
    ends.into_iter().filter(faces_hole).find(is_in_sight).unwrap_or(0)
}
