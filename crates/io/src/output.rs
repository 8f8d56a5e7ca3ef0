//! Files that appear whole or not at all.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};

use crate::{Cause, Error};

/// The files that a job reads, which none of its outputs may replace.
#[derive(Clone, Debug, Default)]
pub struct Inputs {
    read: HashSet<PathBuf>,
    /// What a model names but may not read. These are never looked up, so they stay as they were spelled.
    refused: HashSet<PathBuf>,
}

impl Inputs {
    /// Protects the file at `path`, by whatever name or link it is reached.
    pub fn add(&mut self, path: impl AsRef<Path>) {
        self.read.extend(fs::canonicalize(path));
    }

    /// Protects files that a model names outside the folders that it may read.
    #[cfg(feature = "scene")]
    pub(crate) fn add_refused(&mut self, paths: HashSet<PathBuf>) {
        self.refused.extend(paths);
    }

    /// Whether the file at `path` is one of them.
    pub fn contains(&self, path: impl AsRef<Path>) -> bool {
        let is_refused = || std::path::absolute(&path).is_ok_and(|spelled| self.refused.contains(&spelled));
        fs::canonicalize(&path)
            .is_ok_and(|real| self.read.contains(&real) || self.refused.contains(&real) || is_refused())
    }

    /// The real paths of the files that are read, in no order.
    pub fn iter(&self) -> impl Iterator<Item = &Path> {
        self.read.iter().map(PathBuf::as_path)
    }
}

impl<P: AsRef<Path>> Extend<P> for Inputs {
    fn extend<I: IntoIterator<Item = P>>(&mut self, paths: I) {
        paths.into_iter().for_each(|path| self.add(path));
    }
}

impl<P: AsRef<Path>> FromIterator<P> for Inputs {
    fn from_iter<I: IntoIterator<Item = P>>(paths: I) -> Self {
        let mut inputs = Self::default();
        inputs.extend(paths);
        inputs
    }
}

/// A buffered file that has no name until [`Self::finish`] gives it one.
///
/// If it is dropped, or the process dies, the system frees it, and an older file of that name is untouched.
/// For the path `-`, it is finished by being copied to standard output.
#[derive(Debug)]
pub struct OutputFile {
    /// As the caller spelled it, for messages.
    path: PathBuf,
    /// With links followed, so that a link stays a link.
    target: PathBuf,
    file: BufWriter<File>,
}

impl OutputFile {
    /// Starts a file that will appear at `path`, and makes its folder if need be.
    ///
    /// # Errors
    /// If `path` is one of `inputs` or something other than a regular file, or its folder cannot be written.
    pub fn create(path: impl AsRef<Path>, inputs: &Inputs) -> Result<Self, Error> {
        let path = path.as_ref();
        Self::start(path, inputs).map_err(|cause| cause.in_file(path))
    }

    /// Finds out, without leaving anything behind, whether a file could be written at `path`.
    ///
    /// # Errors
    /// If not.
    pub fn check(path: impl AsRef<Path>) -> Result<(), Error> {
        let path = path.as_ref();
        let check = || match fs::canonicalize(path) {
            _ if is_standard_stream(path) => tempfile::tempfile(),
            Ok(target) if target.is_file() => nameless_file(folder_of(&target)),
            Ok(_) => Err(io::Error::other("not a regular file")),
            Err(error) if error.kind() != io::ErrorKind::NotFound => Err(error),
            Err(_) => nameless_file(
                folder_of(path).ancestors().find(|folder| folder.exists()).unwrap_or(Path::new(".")),
            ),
        };
        check().map(drop).map_err(|error| Cause::from(error).in_file(path))
    }

    /// Writes a whole file with `write`.
    ///
    /// # Errors
    /// Those of [`Self::create`], `write` and [`Self::finish`].
    pub fn write_with<T>(
        path: impl AsRef<Path>,
        inputs: &Inputs,
        write: impl FnOnce(&mut Self) -> Result<T, Cause>,
    ) -> Result<T, Error> {
        let mut file = Self::create(&path, inputs)?;
        let result = write(&mut file).map_err(|cause| cause.in_file(path.as_ref()))?;
        file.finish().map(|()| result)
    }

    fn start(path: &Path, inputs: &Inputs) -> Result<Self, Cause> {
        if is_standard_stream(path) {
            return Ok(Self {
                path: path.into(),
                target: path.into(),
                file: BufWriter::new(tempfile::tempfile()?),
            });
        }
        // Made first, so that a path such as `new/../input.obj` resolves.
        fs::create_dir_all(folder_of(path)).map_err(|error| match error.kind() {
            io::ErrorKind::AlreadyExists => io::ErrorKind::NotADirectory.into(),
            _ => error,
        })?;
        let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        if inputs.contains(path) {
            return Err(Cause::ReplacesInput);
        }
        if fs::metadata(&target).is_ok_and(|old| !old.is_file()) {
            return Err(io::Error::other("not a regular file").into());
        }
        let file = BufWriter::with_capacity(1 << 16, nameless_file(folder_of(&target))?);
        Ok(Self { path: path.to_owned(), target, file })
    }

    /// Gives the file its name, in place of any file that had it.
    ///
    /// # Errors
    /// If the disk is full or the folder is gone. Nothing is left behind then.
    pub fn finish(self) -> Result<(), Error> {
        self.publish(true)
    }

    /// Gives the file its name; without `replace`, only if no file has it.
    pub(crate) fn publish(mut self, replace: bool) -> Result<(), Error> {
        self.name(replace).map_err(|error| Cause::from(error).in_file(self.path))
    }

    fn name(&mut self, replace: bool) -> io::Result<()> {
        self.file.flush()?;
        let file = self.file.get_mut();
        if is_standard_stream(&self.path) {
            file.rewind()?;
            return io::copy(file, &mut io::stdout()).and_then(|_| io::stdout().flush());
        } else if link(file, &self.target).is_ok() {
            return Ok(());
        }
        // Only a rename replaces a file in one step, and it needs a name to start from.
        let (mut names, folder) = (tempfile::Builder::new(), folder_of(&self.target));
        names.prefix(".rastrum-");
        let named = match names.make_in(folder, |name| link(file, name)) {
            Ok(linked) => linked.into_temp_path(),
            Err(_) => {
                let mut copy = names.make_in(folder, |name| File::create_new(name))?;
                file.rewind()?;
                io::copy(file, copy.as_file_mut())?;
                copy.into_temp_path()
            }
        };
        if let Ok(old) = fs::metadata(&self.target) {
            // A private file stays private. Some file systems have no permissions to set.
            let _ = fs::set_permissions(&named, old.permissions());
        }
        Ok(if replace { named.persist(&self.target) } else { named.persist_noclobber(&self.target) }?)
    }
}

impl Write for OutputFile {
    #[inline]
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    #[inline]
    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.file.write_all(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

/// Whether `path` is `-`, which stands for standard input or output.
pub fn is_standard_stream(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// The folder that holds `path`: `.` for a bare name.
pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn nameless_file(folder: &Path) -> io::Result<File> {
    // Unlike `tempfile`, this leaves the permissions to the umask, as for any new file.
    #[cfg(target_os = "linux")]
    {
        use rustix::fs::{Mode, OFlags};
        let flags = OFlags::TMPFILE | OFlags::RDWR | OFlags::CLOEXEC;
        if let Ok(file) = rustix::fs::open(folder, flags, Mode::from_raw_mode(0o666)) {
            return Ok(file.into());
        }
    }
    tempfile::tempfile_in(folder)
}

/// Names a nameless file without copying it. Fails if the name is taken.
#[cfg(target_os = "linux")]
fn link(file: &File, name: &Path) -> io::Result<()> {
    use rustix::fs::{AtFlags, CWD, linkat};
    use std::os::fd::AsRawFd;
    Ok(linkat(CWD, format!("/proc/self/fd/{}", file.as_raw_fd()), CWD, name, AtFlags::SYMLINK_FOLLOW)?)
}

#[cfg(not(target_os = "linux"))]
fn link(_: &File, _: &Path) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}
