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

/// How many indices to make room for, when `count` are needed beside three lists of `vertex_bytes` in all.
///
/// glibc keeps freed memory up to twice the size of the largest block that it has seen, if that is under 32 MB.
/// With one list as large as the others together, the next mesh gets this one's pages and takes half the time.
/// The extra room is never written, and costs only addresses.
pub(crate) fn index_room(count: usize, vertex_bytes: usize) -> usize {
    let is_in_range = cfg!(target_env = "gnu") && (2 * HUGE_PAGE..11 * HUGE_PAGE).contains(&vertex_bytes);
    if is_in_range { count.max((vertex_bytes + 3 * HUGE_PAGE) / size_of::<u32>()) } else { count }
}
