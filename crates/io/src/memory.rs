//! Large buffers that are quick to fill, and whose failure is an error and not an abort.

use std::io;

use bytemuck::Zeroable;

/// `len` zeros, whose pages cost nothing until they are written.
pub(crate) fn zeroed<T: Zeroable>(len: usize) -> io::Result<Vec<T>> {
    let mut buffer = bytemuck::try_zeroed_vec(len).map_err(|()| {
        let bytes = len.saturating_mul(size_of::<T>());
        io::Error::new(io::ErrorKind::OutOfMemory, format!("not enough memory for {bytes} bytes"))
    })?;
    prefer_huge_pages(&mut buffer);
    Ok(buffer)
}

/// Faulting in 4 kB pages takes longer than parsing a binary mesh into them.
#[cfg(all(target_os = "linux", not(miri)))]
#[expect(unsafe_code, reason = "there is no safe way to give this hint for a Vec")]
fn prefer_huge_pages<T>(buffer: &mut [T]) {
    const HUGE_PAGE: usize = 2 << 20;
    let start = buffer.as_mut_ptr().cast::<u8>();
    let skipped = start.align_offset(HUGE_PAGE);
    let len = size_of_val(buffer).saturating_sub(skipped) / HUGE_PAGE * HUGE_PAGE;
    if len > 0 {
        let advice = rustix::mm::Advice::LinuxHugepage;
        // SAFETY: the range lies within `buffer`, and this advice changes no byte of it.
        // A kernel without huge pages refuses, which does no harm.
        let _ = unsafe { rustix::mm::madvise(start.add(skipped).cast(), len, advice) };
    }
}

#[cfg(not(all(target_os = "linux", not(miri))))]
fn prefer_huge_pages<T>(_: &mut [T]) {}
