//! Reading files.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use crate::limits::Budget;
use crate::{Cause, Limit, memory};

/// The bytes of the regular file at `path`, which count against the file size limit.
pub(crate) fn read_file(path: &Path, budget: &mut Budget) -> Result<Vec<u8>, Cause> {
    // Asked before opening, since opening a pipe or a device may block or act.
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() {
        return Err(io::Error::other("not a regular file").into());
    }
    budget.spend(Limit::FileBytes, metadata.len())?;
    let mut bytes = memory::zeroed(usize::try_from(metadata.len()).unwrap_or(usize::MAX))?;
    File::open(path)?.read_exact(&mut bytes)?;
    Ok(bytes)
}
