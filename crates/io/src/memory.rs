//! Large buffers that are quick to fill, and whose failure is an error and not an abort.

use std::io;

use bytemuck::Zeroable;
use rastrum_math::memory::prefer_huge_pages;

/// `len` zeros, whose pages cost nothing until they are written.
pub(crate) fn zeroed<T: Zeroable>(len: usize) -> io::Result<Vec<T>> {
    let mut buffer = bytemuck::try_zeroed_vec(len).map_err(|()| {
        let bytes = len.saturating_mul(size_of::<T>());
        io::Error::new(io::ErrorKind::OutOfMemory, format!("not enough memory for {bytes} bytes"))
    })?;
    prefer_huge_pages(&mut buffer);
    Ok(buffer)
}
