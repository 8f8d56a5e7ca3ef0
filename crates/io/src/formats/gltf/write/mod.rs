//! Writes a scene as GLB, or as JSON with its buffer beside it.

mod clips;
mod fixtures;
mod materials;
mod meshes;
mod nodes;
mod output;
mod transform;

use std::io::{Read, Write};

use percent_encoding::{CONTROLS, utf8_percent_encode};
use rastrum_scene::Scene;

use super::schema::{Buffer, Document, Variant, Whole};
use super::{Original, Result, container, document};
use crate::saver::Saver;
use crate::{Cause, Format};
use output::Output;

/// Writes `scene`, and says what glTF cannot hold. The hierarchy is written at rest, with its clips.
pub(crate) fn write(
    scene: &Scene,
    original: Option<&Original>,
    format: Format,
    file: &mut dyn Write,
    saver: &mut Saver,
) -> Result<()> {
    let mut out = Output::default();
    out.original = original;
    materials::add(scene, &mut out, saver);
    let written = nodes::add(scene, &mut out, saver)?;
    clips::add(scene, &written, &mut out, saver);

    if !scene.variants.is_empty() {
        out.json.extensions.variants.variants =
            scene.variants.iter().map(|variant| Variant { name: variant.name.clone() }).collect();
        out.extensions.insert("KHR_materials_variants");
    }

    let descent = std::mem::take(&mut out.descent);
    let (mut json, pieces) = out.finish();
    let length: usize = pieces.iter().map(|piece| piece.len()).sum();
    if length > 0 {
        let name = (format == Format::Gltf).then(|| saver.side_file("bin", pieces.concat()));
        let uri = name.map(|name| utf8_percent_encode(&name, CONTROLS).to_string());
        json.buffers.push(Buffer { uri, byte_length: Whole(length), name: saver.receipts().collect() });
    }
    let mut text = serde_json::to_vec(&json).map_err(Cause::invalid)?;
    if original.is_some() || format == Format::Gltf {
        let mut tree: serde_json::Value = serde_json::from_slice(&text).map_err(Cause::invalid)?;
        original
            .into_iter()
            .zip([descent])
            .for_each(|(original, descent)| original.annotate(&mut tree, descent, saver));
        if format == Format::Gltf {
            return Ok(writeln!(file, "{tree:#}")?);
        }
        text = tree.to_string().into();
    }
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

/// The receipts that [`write()`] left in a .gltf file, as the names of its buffers.
pub(crate) fn receipts(mut file: impl Read) -> Vec<String> {
    let mut json = Vec::new();
    let document = file.read_to_end(&mut json).ok().and_then(|_| document::from_json::<Document>(&json).ok());
    document.into_iter().flat_map(|document| document.buffers).map(|buffer| buffer.name).collect()
}
