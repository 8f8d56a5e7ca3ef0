//! The two ways to split a node's items in two.

use rastrum_math::glam::Vec3A;

use super::Aabb;

const BINS: usize = 16;
/// The cells along each axis of the Morton curve.
const CELLS: u32 = 1 << 10;

/// Puts the items of the first half first, by the binned surface area heuristic (Wald, 2007). Returns their
/// number and each half's area, unless all have one centre.
pub(super) fn by_area(items: &mut [u64], boxes: &[Aabb], leaf_size: usize) -> Option<(usize, [f32; 2])> {
    let bounds = |item: u64| boxes[item as u32 as usize];
    let centers = items.iter().map(|&item| bounds(item).center());
    let Aabb { min, max } = centers.fold(Aabb::EMPTY, |all, at| all.union(Aabb { min: at, max: at }));
    let axis = (max - min).max_position();
    let (first, scale) = (min[axis], BINS as f32 / (max[axis] - min[axis]));
    let bin_of = |item| (((bounds(item).center()[axis] - first) * scale) as usize).min(BINS - 1);

    let mut bins = [(Aabb::EMPTY, 0_usize); BINS];
    for &item in &*items {
        let bin = &mut bins[bin_of(item)];
        *bin = (bin.0.union(bounds(item)), bin.1 + 1);
    }
    let merged = |a: (Aabb, usize), b: (Aabb, usize)| (a.0.union(b.0), a.1 + b.1);
    let (mut up_to, mut from) = (bins, bins);
    for bin in 1..BINS {
        up_to[bin] = merged(up_to[bin - 1], bins[bin]);
        from[BINS - 1 - bin] = merged(from[BINS - bin], bins[BINS - 1 - bin]);
    }
    // A leaf costs the same however full it is.
    let cost = |(bounds, count): (Aabb, usize)| bounds.area() * count.div_ceil(leaf_size) as f32;
    let cuts = (1..BINS).filter(|&cut| up_to[cut - 1].1 > 0 && from[cut].1 > 0);
    let (cut, _) =
        cuts.map(|cut| (cut, cost(up_to[cut - 1]) + cost(from[cut]))).min_by(|a, b| a.1.total_cmp(&b.1))?;

    let mut middle = 0;
    for nth in 0..items.len() {
        let is_first = bin_of(items[nth]) < cut;
        items.swap(nth, middle);
        middle += usize::from(is_first);
    }
    Some((middle, [up_to[cut - 1].0.area(), from[cut].0.area()]))
}

/// Where sorted items first differ in the highest bit of their places (Lauterbach and others, 2009).
pub(super) fn by_place(items: &[u64]) -> Option<usize> {
    let bit = 32 + ((items.first()? ^ items.last()?) >> 32).checked_ilog2()?;
    Some(items.partition_point(|item| item >> bit & 1 == 0))
}

/// The place of a box on a Morton curve through `whole`. The highest bits keep large boxes apart from small ones.
pub(super) fn place(bounds: Aabb, whole: Aabb) -> u32 {
    const STEPS: [(u32, u32); 4] = [(16, 0x0300_00ff), (8, 0x0300_f00f), (4, 0x030c_30c3), (2, 0x0924_9249)];
    let scale = CELLS as f32 / (whole.max - whole.min).max_element();
    let cell = ((bounds.center() - whole.min) * scale).min(Vec3A::splat((CELLS - 1) as f32)).as_uvec3();
    let spread = STEPS.iter().fold(cell, |bits, &(shift, mask)| (bits | bits << shift) & mask);
    let cells = (bounds.max - bounds.min).max_element() * scale;
    (u32::from(cells > 24.0) + u32::from(cells > 160.0)) << 30 | spread.x << 2 | spread.y << 1 | spread.z
}

/// A radix sort, which is three times as fast here as one by comparison.
pub(super) fn sort_by_place(items: &mut Vec<u64>) {
    const BITS: u32 = 11;
    let mut sorted = vec![0; items.len()];
    for shift in (32..64).step_by(BITS as usize) {
        let (digit, mut starts) = (|item: u64| (item >> shift) as usize % (1 << BITS), [0_u32; 1 << BITS]);
        items.iter().for_each(|&item| starts[digit(item)] += 1);
        starts.iter_mut().fold(0, |sum, count| sum + std::mem::replace(count, sum));
        for &item in &*items {
            sorted[starts[digit(item)] as usize] = item;
            starts[digit(item)] += 1;
        }
        std::mem::swap(items, &mut sorted);
    }
}
