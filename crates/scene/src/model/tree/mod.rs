//! A tree of boxes, eight to a node, in which rays find what they meet. Picking and light share it.

mod split;
mod triangles;

use rastrum_math::Cancel;
use rastrum_math::glam::Vec3A;
use rayon::prelude::*;

pub(crate) use triangles::TriangleTree;

/// How many children a node has room for, and how many items a leaf.
pub(crate) const WIDTH: usize = 8;
/// Fills the places of a leaf that hold no item.
pub(crate) const NO_ITEM: u32 = u32::MAX;
/// Below this level, splits are even, which bounds the depth of any tree.
const UNEVEN_LEVELS: usize = 16;
/// Fewer items than this are not worth a task.
const TASK: usize = 2048;
/// Splitting by surface area gives the tree that is quickest to search, but takes four times as long as a sort.
const MOST_SPLIT_BY_AREA: usize = 100_000;

/// An axis-aligned box.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Aabb {
    pub min: Vec3A,
    pub max: Vec3A,
}

impl Aabb {
    pub const EMPTY: Self = Self { min: Vec3A::INFINITY, max: Vec3A::NEG_INFINITY };

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub fn center(self) -> Vec3A {
        self.min.midpoint(self.max)
    }

    /// Half of its surface, to which the chance that a ray meets it is proportional.
    pub fn area(self) -> f32 {
        let size = (self.max - self.min).max(Vec3A::ZERO);
        size.dot(Vec3A::new(size.y, size.z, size.x))
    }
}

/// Names a node or a leaf.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Link(u32);

impl Link {
    #[inline(always)]
    pub fn is_leaf(self) -> bool {
        self.0 & 1 == 1
    }

    #[inline(always)]
    pub fn index(self) -> usize {
        (self.0 >> 1) as usize
    }
}

#[derive(Clone, Copy, Debug)]
#[repr(C, align(32))]
pub(crate) struct Node {
    /// The children's least x, y and z, and then their greatest. A child that is absent has an empty box.
    pub planes: [[f32; WIDTH]; 6],
    pub links: [Link; WIDTH],
}

impl Node {
    pub fn children(&self) -> impl Iterator<Item = (Aabb, Link)> {
        let corner = |nth: usize, first: usize| {
            Vec3A::from([0, 1, 2].map(|axis: usize| self.planes[first + axis][nth]))
        };
        let all =
            (0..WIDTH).map(move |nth| (Aabb { min: corner(nth, 0), max: corner(nth, 3) }, self.links[nth]));
        all.filter(|(bounds, _)| bounds.min.x <= bounds.max.x)
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct BoxTree {
    /// The last is the root.
    pub nodes: Vec<Node>,
    /// The numbers of each one's items.
    pub leaves: Vec<[u32; WIDTH]>,
}

/// What the making of a tree needs. An item is its number, below a place on the Morton curve if it has one.
struct Recipe<'a> {
    bounds: &'a (dyn Fn(u32) -> Aabb + Sync),
    /// Each item's box if splits are by area, and else nothing.
    boxes: Vec<Aabb>,
    leaf_size: usize,
    cancel: &'a Cancel,
}

impl BoxTree {
    /// A tree over `count` items that lie within `whole`. Those whose `bounds` are not finite are left out, as are
    /// many others if it is cancelled.
    pub fn new(
        count: usize,
        leaf_size: usize,
        whole: Aabb,
        cancel: &Cancel,
        bounds: &(dyn Fn(u32) -> Aabb + Sync),
    ) -> Self {
        let boxes: Vec<Aabb> =
            if count <= MOST_SPLIT_BY_AREA { (0..count as u32).map(bounds).collect() } else { Vec::new() };
        let mut items = vec![0; count];
        items.par_chunks_mut(TASK).enumerate().filter(|_| !cancel.is_cancelled()).for_each(
            |(task, items)| {
                for (number, item) in (task * TASK..).zip(items) {
                    let own = boxes.get(number).copied().unwrap_or_else(|| bounds(number as u32));
                    let is_finite = own.min.is_finite() && own.max.is_finite();
                    *item = if is_finite {
                        u64::from(split::place(own, whole)) << 32 | number as u64
                    } else {
                        u64::MAX
                    };
                }
            },
        );
        let is_cancelled = cancel.is_cancelled();
        items.retain(|&item| item != u64::MAX && !is_cancelled);
        if boxes.is_empty() {
            split::sort_by_place(&mut items);
        }
        let mut tree = Self::default();
        tree.add_node(&Recipe { bounds, boxes, leaf_size, cancel }, &mut items, 0);
        tree
    }

    pub fn root(&self) -> Link {
        Link((self.nodes.len() as u32 - 1) << 1)
    }

    fn add(&mut self, recipe: &Recipe, items: &mut [u64], level: usize) -> (Aabb, Link) {
        if items.len() > recipe.leaf_size {
            return (self.add_node(recipe, items, level), self.root());
        }
        self.leaves.push(std::array::from_fn(|nth| items.get(nth).map_or(NO_ITEM, |&item| item as u32)));
        let boxes = items.iter().map(|&item| (recipe.bounds)(item as u32));
        (boxes.fold(Aabb::EMPTY, Aabb::union), Link((self.leaves.len() as u32 - 1) << 1 | 1))
    }

    fn add_node(&mut self, recipe: &Recipe, items: &mut [u64], level: usize) -> Aabb {
        let is_large = items.len() > WIDTH * TASK;
        let items = if items.len() > TASK && recipe.cancel.is_cancelled() { &mut [] } else { items };
        let parts = recipe.divide(items, level >= UNEVEN_LEVELS);
        let children: Vec<_> = if is_large {
            let apart = |part| {
                let mut branch = Self::default();
                (branch.add(recipe, part, level + 1), branch)
            };
            let branches: Vec<_> = parts.into_par_iter().map(apart).collect();
            branches.into_iter().map(|((bounds, link), branch)| (bounds, self.graft(branch, link))).collect()
        } else {
            parts.into_iter().map(|part| self.add(recipe, part, level + 1)).collect()
        };
        let child = |nth: usize| children.get(nth).copied().unwrap_or((Aabb::EMPTY, Link::default()));
        let plane = |side: usize, Aabb { min, max }| [min, max][side / 3][side % 3];
        self.nodes.push(Node {
            planes: std::array::from_fn(|side| std::array::from_fn(|nth| plane(side, child(nth).0))),
            links: std::array::from_fn(|nth| child(nth).1),
        });
        children.iter().fold(Aabb::EMPTY, |all, child| all.union(child.0))
    }

    /// Takes over all of `branch`, and returns what has become of its link `top`.
    fn graft(&mut self, branch: Self, top: Link) -> Link {
        let firsts = [self.nodes.len(), self.leaves.len()].map(|len| (len as u32) << 1);
        let moved = |link: Link| Link(link.0 + firsts[usize::from(link.is_leaf())]);
        self.nodes.extend(branch.nodes.iter().map(|node| Node { links: node.links.map(moved), ..*node }));
        self.leaves.extend(branch.leaves);
        moved(top)
    }
}

impl Recipe<'_> {
    /// Splits the part that rays will meet most, until there is one for each child of a node.
    fn divide<'i>(&self, items: &'i mut [u64], is_even: bool) -> Vec<&'i mut [u64]> {
        let mut parts = Vec::with_capacity(WIDTH);
        parts.push((0.0_f32, items));
        while parts.len() < WIDTH {
            let large = parts.iter().enumerate().filter(|(_, (_, part))| part.len() > self.leaf_size);
            let Some((nth, _)) = large.max_by(|(_, a), (_, b)| a.0.total_cmp(&b.0)) else { break };
            let (_, part) = parts.swap_remove(nth);
            let by_count = |middle: usize, len: usize| (middle, [middle as f32, (len - middle) as f32]);
            let uneven = match (is_even, self.boxes.is_empty()) {
                (true, _) => None,
                (_, true) => split::by_place(part).map(|middle| by_count(middle, part.len())),
                (_, false) => split::by_area(part, &self.boxes, self.leaf_size),
            };
            let (middle, ranks) = uneven.unwrap_or(by_count(part.len() / 2, part.len()));
            parts.extend(ranks.into_iter().zip(<[_; 2]>::from(part.split_at_mut(middle))));
        }
        parts.into_iter().map(|(_, part)| part).filter(|part| !part.is_empty()).collect()
    }
}
