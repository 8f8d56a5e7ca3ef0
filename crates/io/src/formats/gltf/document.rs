//! Parses the JSON, and decides whether its version and extensions can be read.

use std::fmt::Display;

use super::schema::{Asset, Document, Preamble};
use super::{Result, invalid};
use crate::Cause;
use crate::loading::Loader;

const EXTENSIONS: &[&str] = &[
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
const UNSEEN: &[&str] = &["KHR_node_hoverability", "KHR_node_selectability", "KHR_xmp", "KHR_xmp_json_ld"];
/// A file that requires these can still be shown, at rest or as points.
const DISPENSABLE: &[&str] = &["KHR_gaussian_splatting", "KHR_interactivity"];

/// A JSON object of two bytes may become a hundred times that, so their number is limited.
const MOST_OBJECTS: u64 = 2_000_000;

pub(super) fn parse(json: &[u8], loader: &mut Loader) -> Result<Document> {
    let objects = json.iter().filter(|&&byte| byte == b'{').count() as u64;
    let allowed = MOST_OBJECTS.max(loader.budget.limits.instances.saturating_mul(2));
    if objects > allowed {
        let message = format!(
            "{objects} JSON objects is past the limit of {allowed}, which grows with the instance count limit"
        );
        return Err(Cause::Unsupported(message));
    }
    let text = String::from_utf8_lossy(json);
    // Some exporters pad a GLB's chunk with zeros where the specification asks for spaces.
    let text = text.trim_start_matches('\u{feff}').trim_end_matches(['\0', ' ']);
    let document: Document = match serde_json::from_str(text) {
        Ok(document) => document,
        Err(error) => {
            if let Ok(Preamble { asset }) = serde_json::from_str(text) {
                check_version(&asset)?;
            }
            invalid!("not valid glTF JSON: {error}");
        }
    };
    let Some(asset) = &document.asset else { invalid!("not glTF: the JSON has no \"asset\"") };
    check_version(asset)?;
    check_extensions(&document, loader)?;
    Ok(document)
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
