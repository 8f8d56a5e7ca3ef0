//! Parses the JSON, and decides whether its version and extensions can be read.

use std::fmt::Display;

use serde::de::DeserializeOwned;
use serde_json::Value;

use super::schema::{Asset, Document};
use super::{Result, invalid};
use crate::loading::Loader;
use crate::{Cause, text};

const EXTENSIONS: &[&str] = &[
    "CESIUM_RTC",
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    "KHR_animation_pointer",
    "KHR_draco_mesh_compression",
    "KHR_lights_punctual",
    "KHR_materials_anisotropy",
    "KHR_materials_clearcoat",
    "KHR_materials_diffuse_transmission",
    "KHR_materials_dispersion",
    "KHR_materials_emissive_strength",
    "KHR_materials_ior",
    "KHR_materials_iridescence",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_sheen",
    "KHR_materials_specular",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_materials_variants",
    "KHR_materials_volume",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_node_visibility",
    "KHR_texture_basisu",
    "KHR_texture_transform",
];

/// These do not change what a picture shows.
pub(super) const UNSEEN: &[&str] = &[
    "EXT_instance_features",
    "EXT_mesh_features",
    "EXT_structural_metadata",
    "KHR_node_hoverability",
    "KHR_node_selectability",
    "KHR_xmp",
    "KHR_xmp_json_ld",
];
/// A file that requires these can still be shown: at rest, as points, or without sound or outlines.
const DISPENSABLE: &[&str] = &[
    "CESIUM_primitive_outline",
    "KHR_audio_emitter",
    "KHR_implicit_shapes",
    "KHR_physics_rigid_bodies",
    "MSFT_audio_emitter",
    "MSFT_lod",
    "KHR_gaussian_splatting",
    "KHR_interactivity",
];

/// A JSON object of two bytes may become a hundred times that, so their number is limited.
const MOST_OBJECTS: u64 = 2_000_000;
const OBJECT_BYTES: u64 = 512;

pub(super) fn parse(json: &[u8], loader: &mut Loader) -> Result<Document> {
    let objects = json.iter().filter(|&&byte| byte == b'{').count() as u64;
    let allowed = MOST_OBJECTS.max(loader.budget.limits.instances.saturating_mul(2));
    if objects > allowed {
        let message = format!(
            "{objects} JSON objects is past the limit of {allowed}, which grows with the instance count limit"
        );
        return Err(Cause::Unsupported(message));
    }
    loader.budget.memory.grow(objects * OBJECT_BYTES)?;
    let document: Document = from_json(json).map_err(|error| match from_json(json) {
        Ok(Value::Object(root)) => {
            match (root.get("asset").and_then(|asset| asset.get("version")), root.get("meshes")) {
                (Some(Value::String(version)), _) if !version.starts_with('2') => other_version(version),
                // Only the first version had numbers there, and its lists by name.
                (Some(Value::Number(version)), _) if version.as_f64() < Some(2.0) => other_version(version),
                (_, Some(Value::Object(_))) => other_version("1.0"),
                _ => error,
            }
        }
        _ => error,
    })?;
    let Some(asset) = &document.asset else { invalid!("not glTF: the JSON has no \"asset\"") };
    check_version(asset)?;
    check_extensions(&document, loader)?;
    Ok(document)
}

/// Reads JSON as exporters write it.
pub(super) fn from_json<T: DeserializeOwned>(json: &[u8]) -> Result<T> {
    let text = text::unmarked(json);
    let text = String::from_utf8_lossy(&text);
    // Some pad a GLB's chunk with zeros where the specification asks for spaces.
    let text = text.trim_end_matches(['\0', '\x1a', ' ', '\r', '\n']);
    serde_json::from_str(text).or_else(|error| {
        // A second reading of a plain tree keeps the last of repeated keys, as JavaScript does.
        let mended = serde_json::from_str::<Value>(&without_nan(text)).map(|tree| tree.to_string());
        mended
            .and_then(|text| serde_json::from_str(&text))
            .map_err(|_| Cause::invalid(format_args!("not valid glTF JSON: {error}")))
    })
}

/// `json` with null for the numbers that JSON lacks, but Python and JavaScript print.
fn without_nan(json: &str) -> String {
    let (mut mended, mut is_string) = (String::with_capacity(json.len()), false);
    for piece in json.split_inclusive('"') {
        let escapes = piece.bytes().rev().skip(1).take_while(|&byte| byte == b'\\').count();
        match is_string {
            true => mended += piece,
            false => {
                mended += &["-Infinity", "Infinity", "NaN"]
                    .iter()
                    .fold(piece.to_owned(), |piece, word| piece.replace(word, "null"))
            }
        }
        is_string ^= escapes.is_multiple_of(2);
    }
    mended
}

#[cfg(not(all(feature = "draco", feature = "meshopt", feature = "basis")))]
pub(super) fn lacks_feature(feature: &str) -> Cause {
    Cause::unsupported(format_args!("it needs the feature `{feature}` of rastrum-io, which this build lacks"))
}

pub(super) fn other_version(version: impl Display) -> Cause {
    Cause::unsupported(format_args!("glTF version {version} cannot be read, only 2.0"))
}

/// A later 2.x can be read as 2.0, unless it says otherwise.
fn check_version(asset: &Asset) -> Result<()> {
    match &asset.min_version {
        Some(least) if least != "2.0" => Err(other_version(least)),
        _ if asset.version.split('.').next() != Some("2") => Err(other_version(&asset.version)),
        _ => Ok(()),
    }
}

fn check_extensions(document: &Document, loader: &mut Loader) -> Result<()> {
    let is_unknown = |name: &&str| !EXTENSIONS.contains(name) && !UNSEEN.contains(name);
    let missing: Vec<_> = document
        .extensions_required
        .iter()
        .map(String::as_str)
        .filter(is_unknown)
        .filter(|name| !DISPENSABLE.contains(name))
        .take(10)
        .collect();
    if !missing.is_empty() {
        let names = missing.join(", ");
        return Err(Cause::unsupported(format_args!(
            "it requires an extension that is not supported: {names}"
        )));
    }
    for name in document.extensions_used.iter().map(String::as_str).filter(is_unknown) {
        loader.warn(format_args!("the extension {name} is ignored"));
    }
    Ok(())
}
