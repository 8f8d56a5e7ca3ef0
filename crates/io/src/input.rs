//! Reading files.
//!
//! They are not mapped into memory: an exporter that rewrote one meanwhile would kill the process.

use std::borrow::Cow;
use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::Path;

use crate::limits::Budget;
use crate::parallel::try_blocks;
use crate::{Cause, Error, Limit, Limits, memory, text};

/// The text of the regular file at `path`: UTF-8 or Latin-1, or whatever a byte order mark says.
///
/// # Errors
/// If the file cannot be read, is empty, or is past the file size limit.
pub fn read_text(path: impl AsRef<Path>, limits: &Limits) -> Result<String, Error> {
    let read = |path| {
        let bytes = Source::open(path, &mut Budget::new(*limits))?.filled()?.all()?;
        Ok(text::name(&text::unmarked(&bytes)).into_owned())
    };
    read(path.as_ref()).map_err(|cause: Cause| cause.in_file(path.as_ref()))
}

/// Bytes in memory or in a file, which threads can read a part at a time.
#[derive(Clone, Copy)]
pub(crate) enum Source<'a> {
    #[cfg_attr(not(feature = "scene"), expect(dead_code, reason = "bare meshes come from files"))]
    Bytes(&'a [u8]),
    File(&'a Path, usize),
}

impl<'a> Source<'a> {
    /// The regular file at `path`, which counts against the file size limit.
    pub fn open(path: &'a Path, budget: &mut Budget) -> Result<Self, Cause> {
        // Asked before opening, since opening a pipe or a device may block or act.
        let metadata = fs::metadata(path)?;
        if !metadata.is_file() {
            return Err(io::Error::other("not a regular file").into());
        }
        budget.spend(Limit::FileBytes, metadata.len())?;
        Ok(Self::File(path, usize::try_from(metadata.len()).unwrap_or(usize::MAX)))
    }

    pub fn len(self) -> usize {
        match self {
            Self::Bytes(bytes) => bytes.len(),
            Self::File(_, len) => len,
        }
    }

    /// The source, unless it is empty, as a failed export leaves it.
    pub fn filled(self) -> Result<Self, Cause> {
        if self.len() == 0 { Err(Cause::invalid("the file is empty")) } else { Ok(self) }
    }

    pub fn all(self) -> io::Result<Cow<'a, [u8]>> {
        self.part(0..self.len())
    }

    /// The bytes in `range`, which must lie within [`Self::len`].
    pub fn part(self, range: Range<usize>) -> io::Result<Cow<'a, [u8]>> {
        const PIECE: usize = 4 << 20;
        let path = match self {
            Self::Bytes(bytes) => return Ok(bytes[range].into()),
            Self::File(path, _) => path,
        };
        let mut bytes = memory::zeroed(range.len())?;
        // Copying from the system's cache is as slow as parsing a binary mesh, so it too is shared.
        try_blocks(bytes.chunks_mut(PIECE).zip(range.step_by(PIECE)), |(piece, start)| {
            let mut file = File::open(path)?;
            file.seek(SeekFrom::Start(start as u64))?;
            file.read_exact(piece)
        })?;
        Ok(bytes.into())
    }
}
