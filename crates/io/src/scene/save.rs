//! Saving a scene, with the side files that its format needs.

use std::fs;
use std::io::Write;
use std::path::Path;

use rastrum_scene::Scene;

use super::export::export;
use crate::formats::gltf;
use crate::saver::Saver;
use crate::{Cause, Error, Format, Inputs, OutputFile, Warning};

/// What goes with a model that [`encode`] wrote.
#[derive(Clone, Debug)]
pub struct Encoded {
    /// The names and bytes of the files that belong beside it, such as an MTL or a texture. A GLB has none.
    pub side_files: Vec<(String, Vec<u8>)>,
    /// What the format cannot hold.
    pub warnings: Vec<Warning>,
}

/// Writes `scene` in the format that the extension of `path` names, and says what that format cannot hold.
///
/// The files appear whole or not at all. Side files, such as an MTL or a texture, take names that are free.
///
/// # Errors
/// If `path` is one of `inputs` or cannot be written.
pub fn save(scene: &Scene, path: impl AsRef<Path>, inputs: &Inputs) -> Result<Vec<Warning>, Error> {
    let path = path.as_ref();
    let (format, mut file) = (Format::of_path(path)?, OutputFile::create(path, inputs)?);
    let is_taken = |name: &str| path.with_file_name(name).symlink_metadata().is_ok();
    let saver = Saver::new(&path.file_stem().unwrap_or_default().to_string_lossy(), &is_taken);
    let Encoded { side_files, warnings } =
        write(scene, format, &mut file, saver).map_err(|cause| cause.in_file(path))?;

    // The side files come first, so that the model never appears without them.
    let mut written = Vec::new();
    let sides = side_files.into_iter().try_for_each(|(name, bytes)| {
        let path = path.with_file_name(name);
        let mut side = OutputFile::create(&path, inputs)?;
        side.write_all(&bytes).map_err(|error| Cause::from(error).in_file(&path))?;
        side.publish(false).map(|()| written.push(path))
    });
    sides
        .and_then(|()| file.finish())
        .inspect_err(|_| written.iter().for_each(|path| _ = fs::remove_file(path)))?;
    Ok(warnings)
}

/// Writes `scene` to `out` in `format`. The names of its side files start with `stem`.
///
/// # Errors
/// If the format holds nothing of the scene, or `out` fails.
pub fn encode(scene: &Scene, format: Format, stem: &str, mut out: impl Write) -> Result<Encoded, Cause> {
    write(scene, format, &mut out, Saver::new(stem, &|_| false))
}

fn write(scene: &Scene, format: Format, out: &mut dyn Write, mut saver: Saver) -> Result<Encoded, Cause> {
    match format {
        Format::Gltf | Format::Glb => gltf::write(scene, format, out, &mut saver)?,
        Format::Obj | Format::Stl | Format::Ply => export(scene, format, out, &mut saver)?,
    }
    out.flush()?;
    Ok(Encoded { side_files: saver.side_files, warnings: saver.warnings.into_vec() })
}
