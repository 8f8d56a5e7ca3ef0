//! A hint about large buffers, which the crates above share.
//!
//! Faulting in 4 kB pages takes several times as long as filling them, and reading a texture or a mesh
//! at random then waits on page tables.

/// The size of a huge page.
#[cfg(all(target_os = "linux", not(miri)))]
const HUGE_PAGE: usize = 2 << 20;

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
