//! Follows one ray through the trees, testing eight boxes or triangles at a time.

use std::ops::ControlFlow::{self, Break, Continue};

use rastrum_math::glam::Vec3A;
use rastrum_math::lanes::fearless_simd::f32x8;
use rastrum_math::lanes::{Level, dispatch};
use rastrum_raster::prelude::*;

use super::{Hit, Ray, Source, World};
use crate::model::tree::{Link, Node, WIDTH};
use crate::render::prepare::Leaf;
use crate::render::vector_level;

/// More than the two deepest trees can need.
const STACK: usize = 512;
/// Widens each triangle by this much of itself, so that no ray slips between two.
const OVERLAP: f32 = 2e-5;
/// How far off a distance may be, head on. What is see-through counts as that much nearer, so that a decal lies on its
/// wall; and a solid back as that much farther, so that its twin's front hides it.
const ROUNDED: f32 = 4e-6;

/// One thread's means of searching a world.
pub(in crate::render) struct Searcher<'a> {
    world: &'a World<'a>,
    level: Level,
    /// What is yet to be searched, and where the ray enters it.
    stack: [(Link, f32); STACK],
}

impl<'a> Searcher<'a> {
    pub fn new(world: &'a World<'a>) -> Self {
        Self { world, level: vector_level(), stack: [Default::default(); STACK] }
    }

    /// The first hit that `counts` and whose rank is above `after`, with its own rank. Asking again with that gives
    /// the next, even at the same distance.
    pub fn nearest(&mut self, ray: &Ray, after: u64, counts: &dyn Fn(&Hit) -> bool) -> Option<(Hit, u64)> {
        let (world, mut found) = (self.world, None);
        let mut visit = |hit: Hit, reach: &mut f32| {
            let instance = &world.instances[hit.instance as usize];
            let distance = hit.distance
                * match (instance.is_solid, hit.is_front) {
                    (false, _) => 1.0 - ROUNDED,
                    (true, true) => 1.0,
                    (true, false) => 1.0 + ROUNDED / instance.facing(&hit, ray.direction).max(1e-3),
                };
            let rank = u64::from(distance.to_bits()) << 32 | u64::from(!hit.instance);
            if rank > after && found.is_none_or(|(_, best)| rank < best) && counts(&hit) {
                (found, *reach) = (Some((hit, rank)), distance * (1.0 + 3.0 * ROUNDED));
            }
            Continue(())
        };
        _ = dispatch!(self.level, simd => self.search::<_, true>(simd, ray, &mut visit));
        found
    }

    /// The fraction of the light of a `source` that comes down `ray`.
    pub fn transmittance(&mut self, ray: &Ray, source: Source) -> Vec3A {
        // Each way out of a volume adds its distance, and each way in takes it away, so the order is of no account.
        let (world, mut left, mut depth) = (self.world, Vec3A::ONE, Vec3A::ZERO);
        let mut visit = |hit: Hit, _: &mut f32| {
            let instance = &world.instances[hit.instance as usize];
            if instance.is_solid && source == Source::Environment {
                return Break(());
            }
            left *= instance.transmittance(&hit, ray.direction, source);
            if instance.surface.material.is_volume() {
                depth += Vec3A::from(instance.surface.material.absorption)
                    * if hit.is_front { -hit.distance } else { hit.distance };
            }
            if left.max_element() < 0.004 { Break(()) } else { Continue(()) }
        };
        match dispatch!(self.level, simd => self.search::<_, false>(simd, ray, &mut visit)) {
            Break(()) => Vec3A::ZERO,
            Continue(()) if depth.max_element() > 0.0 => left * (-depth).map(f32::exp2),
            Continue(()) => left,
        }
    }

    /// Shows `visit` what `ray` meets within a reach that it may shorten: from about the nearest on if `IN_ORDER`.
    #[inline(always)]
    fn search<S: Simd, const IN_ORDER: bool>(
        &mut self,
        simd: S,
        ray: &Ray,
        visit: &mut impl FnMut(Hit, &mut f32) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let (world, mut reach, outer) = (self.world, ray.reach, Spread::new(simd, ray.origin, ray.direction));
        let mut branches = Walk { next: Some(world.tree.root()), bottom: 0, top: 0 };
        while let Some(item) =
            branches.next_leaf::<S, IN_ORDER>(&mut self.stack, &world.tree.nodes, &outer, reach)
        {
            let (number, start) = world.branches[world.tree.leaves[item][0] as usize];
            let instance = &world.instances[number as usize];
            let (to_tree, boxes) = (&instance.to_tree, &instance.tree.boxes);
            let inner =
                Spread::new(simd, to_tree.transform_point3a(ray.origin), to_tree.matrix3 * ray.direction);
            let mut leaves = Walk { next: Some(start), bottom: branches.top, top: branches.top };
            while let Some(leaf) =
                leaves.next_leaf::<S, IN_ORDER>(&mut self.stack, &boxes.nodes, &inner, reach)
            {
                let corners = match instance.leaves.get(leaf) {
                    Some(corners) => corners,
                    None => &Leaf::new(instance.tree, instance.part.mesh(), &boxes.leaves[leaf]),
                };
                let (mut met, [distances, us, vs, areas]) = inner.meet_triangles(reach, corners);
                while let Some(nth) = take_lowest(&mut met) {
                    let (triangle, weights) = (boxes.leaves[leaf][nth], vec2(us[nth], vs[nth]));
                    visit(
                        Hit {
                            instance: number,
                            triangle,
                            distance: distances[nth],
                            weights,
                            is_front: areas[nth] > 0.0,
                        },
                        &mut reach,
                    )?;
                }
            }
        }
        Continue(())
    }
}

#[inline(always)]
fn take_lowest(bits: &mut u32) -> Option<usize> {
    let lowest = (*bits != 0).then_some(bits.trailing_zeros() as usize % WIDTH);
    *bits &= bits.wrapping_sub(1);
    lowest
}

/// A ray's way through one tree. It owns the stack from `bottom` up to `top`.
struct Walk {
    next: Option<Link>,
    bottom: usize,
    top: usize,
}

impl Walk {
    #[inline(always)]
    fn next_leaf<S: Simd, const IN_ORDER: bool>(
        &mut self,
        stack: &mut [(Link, f32); STACK],
        nodes: &[Node],
        ray: &Spread<S>,
        reach: f32,
    ) -> Option<usize> {
        loop {
            let Some(link) = self.next.take() else {
                self.top = self.top.checked_sub(1).filter(|&top| top >= self.bottom)?;
                let (link, distance) = stack[self.top % STACK];
                self.next = (!IN_ORDER || distance <= reach).then_some(link);
                continue;
            };
            if link.is_leaf() {
                return Some(link.index());
            }
            let node = &nodes[link.index()];
            let (mut met, distances) = ray.meet_boxes(node, reach);
            let Some(nth) = take_lowest(&mut met) else { continue };
            let (first, mut nearest) = (self.top, (node.links[nth], distances[nth]));
            while let Some(nth) = take_lowest(&mut met) {
                let (mut other, mut place) = ((node.links[nth], distances[nth]), self.top);
                if IN_ORDER && other.1 < nearest.1 {
                    std::mem::swap(&mut other, &mut nearest);
                }
                while IN_ORDER && place > first && stack[(place - 1) % STACK].1 < other.1 {
                    stack[place % STACK] = stack[(place - 1) % STACK];
                    place -= 1;
                }
                stack[place % STACK] = other;
                self.top += 1;
            }
            self.next = Some(nearest.0);
        }
    }
}

type Triple<S> = [f32x8<S>; 3];

/// A ray in all eight lanes.
struct Spread<S: Simd> {
    origin: Triple<S>,
    direction: Triple<S>,
    inverse: Triple<S>,
    /// For each axis, which of a node's planes it crosses first, and which last.
    planes: [[usize; 2]; 3],
}

impl<S: Simd> Spread<S> {
    #[inline(always)]
    fn new(simd: S, origin: Vec3A, direction: Vec3A) -> Self {
        let spread = inlined!(|vector: Vec3A| [
            f32x8::splat(simd, vector.x),
            f32x8::splat(simd, vector.y),
            f32x8::splat(simd, vector.z)
        ]);
        let (signs, inverse) =
            (direction.is_negative_bitmask(), direction.recip().clamp(Vec3A::MIN, Vec3A::MAX));
        let planes =
            inlined!(|axis: usize| if signs >> axis & 1 == 0 { [axis, axis + 3] } else { [axis + 3, axis] });
        Self {
            origin: spread(origin),
            direction: spread(direction),
            inverse: spread(inverse),
            planes: [planes(0), planes(1), planes(2)],
        }
    }

    /// A bit for each box that it meets, and where it enters them.
    #[inline(always)]
    fn meet_boxes(&self, node: &Node, reach: f32) -> (u32, [f32; WIDTH]) {
        let simd = self.origin[0].token();
        let cross = inlined!(|axis: usize, side: usize| {
            (f32x8::simd_from(simd, node.planes[self.planes[axis][side]]) - self.origin[axis])
                * self.inverse[axis]
        });
        let enter = cross(0, 0).max(cross(1, 0)).max(cross(2, 0).max(0.0));
        let leave = cross(0, 1).min(cross(1, 1)).min(cross(2, 1).min(reach));
        (enter.simd_le(leave).to_bitmask() as u32, enter.into())
    }

    /// A bit for each triangle that it meets (Möller and Trumbore, 1997), with their distances, the weights of their
    /// second and third corners, and their signed areas.
    #[inline(always)]
    fn meet_triangles(&self, reach: f32, Leaf([a, b, c]): &Leaf) -> (u32, [[f32; WIDTH]; 4]) {
        let simd = self.origin[0].token();
        let load = inlined!(|[x, y, z]: &[[f32; WIDTH]; 3]| [
            f32x8::simd_from(simd, *x),
            f32x8::simd_from(simd, *y),
            f32x8::simd_from(simd, *z)
        ]);
        let minus = inlined!(|a: Triple<S>, b: Triple<S>| [a[0] - b[0], a[1] - b[1], a[2] - b[2]]);
        let dot = inlined!(|a: Triple<S>, b: Triple<S>| a[0].mul_add(b[0], a[1].mul_add(b[1], a[2] * b[2])));
        let cross = inlined!(|[ax, ay, az]: Triple<S>, [bx, by, bz]: Triple<S>| {
            [ay.mul_sub(bz, az * by), az.mul_sub(bx, ax * bz), ax.mul_sub(by, ay * bx)]
        });
        let (ab, ac, offset) =
            (minus(load(b), load(a)), minus(load(c), load(a)), minus(self.origin, load(a)));
        let (across_ac, across_ab) = (cross(self.direction, ac), cross(offset, ab));
        let area = dot(ab, across_ac);
        let scale = 1.0 / area;
        let (u, v, distance) = (
            dot(offset, across_ac) * scale,
            dot(self.direction, across_ab) * scale,
            dot(ac, across_ab) * scale,
        );
        let is_inside = u.min(v).min(1.0 - u - v).simd_ge(-OVERLAP);
        let met = is_inside & distance.simd_gt(0.0) & distance.simd_lt(reach);
        (met.to_bitmask() as u32, [distance.into(), u.into(), v.into(), area.into()])
    }
}
