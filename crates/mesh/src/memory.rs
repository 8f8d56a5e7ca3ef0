//! Large lists that are quick to fill.
//!
//! Faulting in 4 kB pages takes several times as long as writing a sphere into them.

const HUGE_PAGE: usize = 2 << 20;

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

/// Asks for huge pages under `buffer`, and for the small pages before the first of them all at once.
#[cfg(all(target_os = "linux", not(miri)))]
#[expect(unsafe_code, reason = "there is no safe way to give this hint for a Vec")]
pub fn prefer_huge_pages<T>(buffer: &mut [T]) {
    let start = buffer.as_mut_ptr().cast::<u8>();
    let (first_small, first_huge) = (start.align_offset(4096), start.align_offset(HUGE_PAGE));
    let huge = size_of_val(buffer).saturating_sub(first_huge) / HUGE_PAGE * HUGE_PAGE;
    if huge > 0 {
        // SAFETY: both ranges lie within `buffer`, and neither advice changes a byte of it. A kernel
        // that lacks one, or has other sizes of page, refuses it, which does no harm.
        unsafe {
            libc::madvise(start.add(first_huge).cast(), huge, libc::MADV_HUGEPAGE);
            libc::madvise(start.add(first_small).cast(), first_huge - first_small, libc::MADV_POPULATE_WRITE);
        }
    }
}

/// Does nothing on this system.
#[cfg(not(all(target_os = "linux", not(miri))))]
pub fn prefer_huge_pages<T>(_: &mut [T]) {}
