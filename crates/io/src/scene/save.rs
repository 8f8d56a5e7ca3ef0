//! Saving a scene, with the side files that its format needs.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;

use rastrum_math::Allowance;
use rastrum_mesh::Mesh;
use rastrum_scene::{MeshId, Scene, Unit, Up};

use super::export::export;
use super::import::would_be_smoothed;
use super::load::Remainder;
use crate::formats::gltf;
use crate::saver::{RECEIPT, Saver, receipt};
use crate::{Cause, Error, Format, Inputs, OutputFile, Warning, is_standard_stream};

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
/// The coordinates stay as they are. The files appear whole or not at all. Side files, such as an MTL or a texture,
/// replace only those that rastrum wrote for the same `path`, if nobody has changed them since.
///
/// # Errors
/// If `path` is one of `inputs` or cannot be written.
pub fn save(scene: &Scene, path: impl AsRef<Path>, inputs: &Inputs) -> Result<Vec<Warning>, Error> {
    save_whole(
        scene,
        &Remainder::default(),
        (path.as_ref(), Format::of_path(&path)?),
        inputs,
        &Allowance::default(),
    )
}

pub(super) fn save_whole(
    scene: &Scene,
    remainder: &Remainder,
    (path, format): (&Path, Format),
    inputs: &Inputs,
    allowance: &Allowance,
) -> Result<Vec<Warning>, Error> {
    /// So many side files are written before any gets its name. Each stays open until then.
    const AT_ONCE: usize = 32;
    let mut file = OutputFile::create(path, inputs)?;
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let mut older = own_side_files(path, format, &Saver::stem(&stem));
    older.retain(|name| !inputs.contains(path.with_file_name(name)));
    let is_taken = |name: &str| !older.contains(name) && path.with_file_name(name).symlink_metadata().is_ok();
    let mut saver = Saver::new(&stem, &is_taken);
    saver.allowance = allowance.clone();
    let Encoded { side_files, warnings } =
        write(scene, remainder, format, &mut file, saver).map_err(|cause| cause.in_file(path))?;

    if is_standard_stream(path) && !side_files.is_empty() {
        return Err(Cause::invalid(
            "standard output cannot take the model's side files; GLB and 3MF need none",
        )
        .in_file(path));
    }
    // The side files come first, so that the model never appears without them.
    let mut added = Vec::new();
    let sides = side_files.chunks(AT_ONCE).try_for_each(|sides| {
        let start = |(name, bytes): &(String, Vec<u8>)| {
            let mut side = OutputFile::create(path.with_file_name(name), inputs)?;
            side.write_all(bytes)
                .and_then(|()| side.flush())
                .map_err(|error| Cause::from(error).in_file(path.with_file_name(name)))?;
            Ok(side)
        };
        let written = sides.iter().map(start).collect::<Result<Vec<_>, Error>>()?;
        written.into_iter().zip(sides).try_for_each(|(side, (name, _))| {
            let replaces = older.remove(name);
            side.publish(replaces).map(|()| added.extend((!replaces).then_some(name)))
        })
    });
    let remove = |name: &String| _ = fs::remove_file(path.with_file_name(name));
    sides.and_then(|()| file.finish()).inspect_err(|_| added.into_iter().for_each(remove))?;
    older.iter().for_each(remove);
    Ok(warnings)
}

/// The side files for which the model at `path` has receipts that still hold.
fn own_side_files(path: &Path, format: Format, stem: &str) -> HashSet<String> {
    let Ok(file) = File::open(path).map(BufReader::new) else { return HashSet::new() };
    let receipts: Vec<String> = match format {
        Format::Gltf => gltf::receipts(file),
        Format::Obj | Format::Ply => {
            let lines =
                file.take(1 << 24).lines().map_while(Result::ok).skip(2 * usize::from(format == Format::Ply));
            lines
                .map_while(|line| Some(line.strip_prefix("# ").or(line.strip_prefix("comment "))?.into()))
                .collect()
        }
        Format::Glb | Format::Stl | Format::ThreeMf => Vec::new(),
    };
    let own = receipts.iter().filter_map(|line| {
        let (name, _) = line.strip_prefix(RECEIPT)?.split_once(' ')?;
        let rest = name.strip_prefix(stem)?;
        let is_beside = rest.starts_with(['.', '-']) && !rest.contains(['/', '\\']);
        let side = Some(path.with_file_name(name))
            .filter(|side| is_beside && side.symlink_metadata().is_ok_and(|side| side.is_file()))?;
        (receipt(name, &fs::read(side).ok()?) == *line).then(|| name.into())
    });
    own.collect()
}

/// Writes `scene` to `out` in `format`. The names of its side files start with `stem`.
///
/// # Errors
/// If the format holds nothing of the scene, or `out` fails.
pub fn encode(scene: &Scene, format: Format, stem: &str, mut out: impl Write) -> Result<Encoded, Cause> {
    write(scene, &Remainder::default(), format, &mut out, Saver::new(stem, &|_| false))
}

fn write(
    scene: &Scene,
    remainder: &Remainder,
    format: Format,
    out: &mut dyn Write,
    mut saver: Saver,
) -> Result<Encoded, Cause> {
    let up = format.up().unwrap_or(Up::Y);
    if scene.up != up {
        saver.warn(format_args!("the coordinates are kept, but viewers take +{up:?} as up in this format, and will show the model turned"));
    }
    // A reader guesses at an OBJ or a PLY without normals, and takes the others as flat. Only an OBJ can say which.
    let is_lost = |(id, mesh): (usize, &Mesh)| {
        let is_changed = match format {
            Format::Obj => false,
            _ => remainder.undecided.contains(&MeshId(id)) != (format == Format::Ply),
        };
        is_changed && mesh.normals.is_empty() && mesh.validate().is_ok() && would_be_smoothed(mesh)
    };
    let shading =
        if format == Format::Ply { "flat shading without normals" } else { "smooth shading without normals" };
    saver.warnings.cannot_hold(format, shading, scene.meshes().enumerate().any(is_lost));
    // Programs take lengths without a unit for millimetres, and glTF's are known to be metres.
    let is_odd = scene.unit.is_some_and(|unit| !matches!(unit, Unit::Millimeter | Unit::Meter));
    saver.warnings.cannot_hold(format, "the unit of length", is_odd && format != Format::ThreeMf);
    match format {
        Format::Gltf | Format::Glb => gltf::write(scene, remainder.gltf.as_ref(), format, out, &mut saver)?,
        Format::Obj | Format::Stl | Format::Ply | Format::ThreeMf => {
            export(scene, &remainder.undecided, format, out, &mut saver)?
        }
    }
    out.flush()?;
    saver
        .failure
        .map_or(Ok(Encoded { side_files: saver.side_files, warnings: saver.warnings.into_vec() }), Err)
}
