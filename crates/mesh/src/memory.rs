//! Large lists that are quick to fill.

use rastrum_math::memory::{HUGE_PAGE, prefer_huge_pages};

/// Empties `list`, and makes room for `count` entries that are about to be written.
#[inline]
pub(crate) fn restart<T>(list: &mut Vec<T>, count: usize) {
    if list.capacity() >= count { list.clear() } else { *list = room(count) }
}

/// An empty list with room for `count` entries that are about to be written.
#[inline]
pub(crate) fn room<T>(count: usize) -> Vec<T> {
    if count.saturating_mul(size_of::<T>()) < HUGE_PAGE {
        return Vec::with_capacity(count);
    }
    // The slack lets the end of the list lie in a huge page too.
    let mut list = Vec::with_capacity(count + HUGE_PAGE / size_of::<T>());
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
