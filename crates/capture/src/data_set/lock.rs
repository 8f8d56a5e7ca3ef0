//! One run at a time in a data set's folder.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use rastrum_io::{Cause, Error};

/// Keeps other runs out of a folder, until it is dropped or the process ends.
pub(crate) struct FolderLock {
    _folder: Option<File>,
    /// The folder, if it was made for the lock. It goes again if nothing comes into it.
    made: Option<PathBuf>,
}

impl FolderLock {
    pub fn new(path: &Path) -> Result<Self, Error> {
        let is_new = !path.exists();
        fs::create_dir_all(path).map_err(|error| Cause::from(error).in_file(path))?;
        // Some systems cannot open or lock a folder, and must do without.
        let folder = File::open(path).ok();
        if let Some(Err(TryLockError::WouldBlock)) = folder.as_ref().map(File::try_lock) {
            return Err(Cause::invalid("another run is writing a data set into this folder").in_file(path));
        }
        Ok(Self { _folder: folder, made: is_new.then(|| path.into()) })
    }
}

impl Drop for FolderLock {
    fn drop(&mut self) {
        self.made.iter().for_each(|folder| _ = fs::remove_dir(folder));
    }
}
