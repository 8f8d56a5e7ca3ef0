//! Writes a scene as GLB, or as JSON with its buffer beside it.

mod clips;
mod fixtures;
mod materials;
mod meshes;
mod nodes;
mod output;
mod transform;

use std::io::Write;

use percent_encoding::{CONTROLS, utf8_percent_encode};
use rastrum_scene::{Scene, Up};
use serde_json::json;

use super::{Result, container};
use crate::scene::Saver;
use crate::{Cause, Format};
use output::Output;

/// Writes `scene`, and says what glTF cannot hold. A scene with a rig is written at rest, with its clips.
pub(crate) fn write(scene: &Scene, format: Format, file: &mut impl Write, saver: &mut Saver) -> Result<()> {
    if scene.up != Up::Y {
        saver
            .warn("the coordinates are kept, but glTF takes +Y as up, so viewers will show the model turned");
    }
    let mut out = Output::default();
    materials::add(scene, &mut out, saver);
    let written = nodes::add(scene, &mut out, saver)?;
    clips::add(&scene.rig, &written, &mut out, saver);

    let (mut json, pieces) = out.finish();
    let length: usize = pieces.iter().map(|piece| piece.len()).sum();
    if length > 0 {
        json["buffers"] = json!([{ "byteLength": length }]);
    }
    if format == Format::Gltf {
        if length > 0 {
            let name = saver.side_file("bin", &pieces.concat())?;
            json["buffers"][0]["uri"] = utf8_percent_encode(&name, CONTROLS).to_string().into();
        }
        return Ok(writeln!(file, "{json:#}")?);
    }
    let mut text = json.to_string().into_bytes();
    text.resize(text.len().next_multiple_of(4), b' ');
    let total = 20 + text.len() + if length > 0 { 8 + length } else { 0 };
    let total = u32::try_from(total)
        .map_err(|_| Cause::unsupported("a GLB cannot hold more than 4 GB; write a .gltf"))?;
    file.write_all(
        [*container::MAGIC, container::VERSION.to_le_bytes(), total.to_le_bytes()].as_flattened(),
    )?;
    file.write_all([(text.len() as u32).to_le_bytes(), *container::JSON].as_flattened())?;
    file.write_all(&text)?;
    if length > 0 {
        file.write_all([(length as u32).to_le_bytes(), *container::BINARY].as_flattened())?;
    }
    Ok(pieces.iter().try_for_each(|piece| file.write_all(piece))?)
}
