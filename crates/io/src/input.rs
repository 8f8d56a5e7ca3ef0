//! Reading files.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use crate::limits::Budget;
use crate::parallel::try_blocks;
use crate::{Cause, Limit, memory};

const PIECE: usize = 4 << 20;

/// The bytes of the regular file at `path`, which count against the file size limit.
pub(crate) fn read_file(path: &Path, budget: &mut Budget) -> Result<Vec<u8>, Cause> {
    // Asked before opening, since opening a pipe or a device may block or act.
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() {
        return Err(io::Error::other("not a regular file").into());
    }
    budget.spend(Limit::FileBytes, metadata.len())?;
    let mut bytes = memory::zeroed(usize::try_from(metadata.len()).unwrap_or(usize::MAX))?;
    // Copying from the system's cache is as slow as parsing a binary mesh, so it too is shared.
    try_blocks(bytes.chunks_mut(PIECE).enumerate(), |(nth, piece)| {
        let mut file = File::open(path)?;
        file.seek(SeekFrom::Start((nth * PIECE) as u64))?;
        file.read_exact(piece)
    })?;
    Ok(bytes)
}
