//! Where the files that a model names come from.

use std::collections::HashMap;
use std::io;
use std::path::{Component, Path, PathBuf};

/// A file that a [`Resolver`] has found.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Entry {
    /// The same for all names of the file. What the file itself names is looked for beside this path.
    pub path: PathBuf,
    /// Its length in bytes, which is checked against the limits before it is read.
    pub size: u64,
}

/// Gives a model its side files, such as buffers, materials and textures: from memory, an archive or a database.
///
/// The paths come from the model, which may be a stranger's: they may be absolute, or lead out through `..`.
pub trait Resolver {
    /// The file at `path`, which starts from the model's folder. Separators and percent-encoding are dealt with.
    ///
    /// # Errors
    /// After [`io::ErrorKind::NotFound`], other spellings are tried. Any other error should end a sentence that
    /// starts with the file's name, such as "is encrypted".
    fn find(&mut self, path: &Path) -> io::Result<Entry>;

    /// The bytes of what [`Self::find`] gave.
    ///
    /// # Errors
    /// If they cannot be read.
    fn read(&mut self, entry: &Entry) -> io::Result<Vec<u8>>;
}

/// Side files in memory, by their paths from the model's folder. Letter case does not count.
///
/// ```
/// # use rastrum_io::*;
/// let obj = b"mtllib a.mtl\nusemtl red\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3";
/// let mut files = MemoryFiles::from_iter([("a.mtl", "newmtl red\nKd 1 0 0")]);
/// let model = load_with(obj, Format::Obj, &mut files, &LoadOptions::default())?;
/// assert_eq!(model.scene.materials[0].base_color.y, 0.0);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct MemoryFiles(HashMap<PathBuf, Vec<u8>>);

impl<P: AsRef<Path>, B: Into<Vec<u8>>> FromIterator<(P, B)> for MemoryFiles {
    fn from_iter<I: IntoIterator<Item = (P, B)>>(files: I) -> Self {
        Self(files.into_iter().map(|(path, bytes)| (key(path.as_ref()), bytes.into())).collect())
    }
}

impl Resolver for MemoryFiles {
    fn find(&mut self, path: &Path) -> io::Result<Entry> {
        let (path, bytes) = self.0.get_key_value(&key(path)).ok_or(io::ErrorKind::NotFound)?;
        Ok(Entry { path: path.clone(), size: bytes.len() as u64 })
    }

    fn read(&mut self, entry: &Entry) -> io::Result<Vec<u8>> {
        Ok(self.0.get(&entry.path).ok_or(io::ErrorKind::NotFound)?.clone())
    }
}

fn key(path: &Path) -> PathBuf {
    without_dots(Path::new(&path.to_string_lossy().replace('\\', "/").to_lowercase()))
}

/// `path` with each `..` applied to the part before it.
pub(super) fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in path.components() {
        match part {
            Component::ParentDir => _ = plain.pop(),
            Component::CurDir => {}
            other => plain.push(other),
        }
    }
    plain
}
