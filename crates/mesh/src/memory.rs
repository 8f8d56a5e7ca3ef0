//! Large lists that are quick to fill.

use rastrum_math::memory::prefer_huge_pages;

/// Empties `list`, and makes room for `count` entries that are about to be written.
#[inline]
pub(crate) fn restart<T>(list: &mut Vec<T>, count: usize) {
    if list.capacity() >= count { list.clear() } else { *list = room(count) }
}

/// An empty list with room for `count` entries that are about to be written.
#[inline]
pub(crate) fn room<T>(count: usize) -> Vec<T> {
    let mut list = Vec::with_capacity(count);
    prefer_huge_pages(list.spare_capacity_mut());
    list
}

/// Collects `entries` into [`room`] for them.
#[inline]
pub(crate) fn collect<T>(entries: impl ExactSizeIterator<Item = T>) -> Vec<T> {
    let mut list = room(entries.len());
    list.extend(entries);
    list
}
