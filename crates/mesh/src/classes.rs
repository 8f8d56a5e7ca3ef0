//! Sorting vertices into classes of equal or near ones.

use std::hash::{BuildHasher, Hash};
use std::hint::black_box;

use hashbrown::{DefaultHashBuilder, HashMap};
use rastrum_math::{DVec3, Vec3};

use crate::memory::{collect, room};

/// Items sorted into classes, which are numbered in order of appearance.
pub(crate) struct Classes {
    /// The class of each item.
    pub of_item: Vec<u32>,
    /// The first item of each class.
    pub firsts: Vec<u32>,
}

impl Classes {
    /// Sorts the items `0..count` by `key`, with room for `expected` classes at first.
    pub fn by_key<K: Hash + Eq>(count: usize, expected: usize, key: impl Fn(usize) -> K) -> Self {
        /// The slots of so many items are fetched together, so that their cache misses overlap.
        const BATCH: usize = 64;
        let hasher = DefaultHashBuilder::default();
        let mut table = Table::with_room(expected);
        let (mut of_item, mut firsts) = (room(count), room::<u32>(expected));
        let mut tags = [0; BATCH];
        for start in (0..count).step_by(BATCH) {
            let items = start..count.min(start + BATCH);
            let tags = &mut tags[..items.len()];
            table.make_room(firsts.len() + tags.len());
            for (tag, item) in tags.iter_mut().zip(items.clone()) {
                *tag = (hasher.hash_one(key(item)) >> 32) as u32 | 1;
            }
            black_box(tags.iter().fold(0, |sum, &tag| sum ^ table.0[table.home(tag)].tag));
            of_item.extend(tags.iter().zip(items).map(|(&tag, item)| {
                let slot = table.find(tag, |class| key(firsts[class as usize] as usize) == key(item));
                if slot.tag == 0 {
                    *slot = Slot { tag, class: firsts.len() as u32 };
                    firsts.push(item as u32);
                }
                slot.class
            }));
        }
        Self { of_item, firsts }
    }

    /// Puts each point in the class of an earlier first point within `tolerance`, if there is one.
    pub fn by_distance(points: &[Vec3], tolerance: f64) -> Self {
        // Most points are then clear of their cell's walls, yet a cell holds a bounded number of classes.
        const CELL_IN_TOLERANCES: f64 = 12.0;
        const END: u32 = u32::MAX;
        let scale = (CELL_IN_TOLERANCES * tolerance).recip();
        // Cells are centred on the axes, where flat models lie.
        let cell_of = |point: DVec3| (point * scale + 0.5).floor().to_array().map(f64::to_bits);

        let mut newest_in_cell = HashMap::<[u64; 3], u32>::with_capacity(points.len() / 4);
        let (mut older, mut firsts) = (Vec::<u32>::new(), Vec::<u32>::new());
        let of_item = points.iter().enumerate().map(|(item, point)| {
            let point = point.as_dvec3();
            let (low, high) = (cell_of(point - tolerance), cell_of(point + tolerance));
            let straddled =
                (0..3).filter(|&axis| low[axis] != high[axis]).fold(0, |bits, axis| bits | 1 << axis);
            for neighbour in (0..8).filter(|neighbour| neighbour & !straddled == 0) {
                let cell =
                    [0, 1, 2].map(|axis| if neighbour >> axis & 1 == 0 { low[axis] } else { high[axis] });
                let mut class = newest_in_cell.get(&cell).copied().unwrap_or(END);
                while class != END {
                    let first = points[firsts[class as usize] as usize].as_dvec3();
                    if first.distance_squared(point) <= tolerance * tolerance {
                        return class;
                    }
                    class = older[class as usize];
                }
            }
            let class = firsts.len() as u32;
            firsts.push(item as u32);
            let previous = point.is_finite().then(|| newest_in_cell.insert(cell_of(point), class));
            older.push(previous.flatten().unwrap_or(END));
            class
        });
        Self { of_item: collect(of_item), firsts }
    }
}

/// A class, and some bits of its key's hash, which are 0 only in a free slot.
#[derive(Clone, Copy, Default)]
struct Slot {
    tag: u32,
    class: u32,
}

/// A hash table whose slots can be fetched ahead, and lie in huge pages. A library's table allows neither,
/// and takes three times as long for each vertex once it has outgrown the cache.
struct Table(Vec<Slot>);

impl Table {
    fn with_room(classes: usize) -> Self {
        Self(collect(std::iter::repeat_n(Slot::default(), 2 * classes + 1)))
    }

    #[inline]
    fn make_room(&mut self, classes: usize) {
        if 2 * classes > self.0.len() {
            let old = std::mem::replace(self, Self::with_room(2 * classes));
            old.0
                .into_iter()
                .filter(|slot| slot.tag != 0)
                .for_each(|slot| *self.find(slot.tag, |_| false) = slot);
        }
    }

    #[inline]
    fn home(&self, tag: u32) -> usize {
        ((u128::from(tag) * self.0.len() as u128) >> 32) as usize
    }

    /// The slot with `tag` whose class `is_wanted`, or else a free one for it.
    #[inline]
    fn find(&mut self, tag: u32, is_wanted: impl Fn(u32) -> bool) -> &mut Slot {
        let mut place = self.home(tag);
        loop {
            let slot = self.0[place];
            if slot.tag == 0 || (slot.tag == tag && is_wanted(slot.class)) {
                return &mut self.0[place];
            }
            place = if place + 1 < self.0.len() { place + 1 } else { 0 };
        }
    }
}

/// The bits of a vector, with both zeros alike.
#[inline]
pub(crate) fn bits<const N: usize>(vector: impl Into<[f32; N]>) -> [u32; N] {
    vector.into().map(|component| (component + 0.0).to_bits())
}
