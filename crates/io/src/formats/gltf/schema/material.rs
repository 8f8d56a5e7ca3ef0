//! Materials and textures.
//!
//! A material stays plain JSON. The tables here say where in it each factor and map lies, for reading, for writing
//! and for the pointers of animations.

use rastrum_scene::{Factor, MapKind};

use super::{Whole, objects};

pub type Material = serde_json::Value;

/// The values that glTF allows for a factor.
pub type Range = std::ops::RangeInclusive<f32>;
const UNIT: Range = 0.0..=1.0;
const POSITIVE: Range = 0.0..=f32::MAX;
const ANY: Range = f32::MIN..=f32::MAX;

macro_rules! extension {
    ($path:literal) => {
        concat!("/extensions/KHR_materials_", $path)
    };
}

pub const UNLIT: &str = extension!("unlit");
pub const SPECULAR_GLOSSINESS: &str = extension!("pbrSpecularGlossiness");

pub const FACTORS: [(Factor, &str, Range); 29] = [
    (Factor::BaseColor, "/pbrMetallicRoughness/baseColorFactor", UNIT),
    (Factor::Metallic, "/pbrMetallicRoughness/metallicFactor", UNIT),
    (Factor::Roughness, "/pbrMetallicRoughness/roughnessFactor", UNIT),
    (Factor::NormalScale, "/normalTexture/scale", ANY),
    (Factor::OcclusionStrength, "/occlusionTexture/strength", UNIT),
    (Factor::Emissive, "/emissiveFactor", UNIT),
    (Factor::AlphaCutoff, "/alphaCutoff", POSITIVE),
    (Factor::EmissiveStrength, extension!("emissive_strength/emissiveStrength"), POSITIVE),
    (Factor::Ior, extension!("ior/ior"), POSITIVE),
    (Factor::Specular, extension!("specular/specularFactor"), UNIT),
    (Factor::SpecularColor, extension!("specular/specularColorFactor"), POSITIVE),
    (Factor::Transmission, extension!("transmission/transmissionFactor"), UNIT),
    (Factor::Thickness, extension!("volume/thicknessFactor"), POSITIVE),
    (Factor::AttenuationColor, extension!("volume/attenuationColor"), UNIT),
    (Factor::AttenuationDistance, extension!("volume/attenuationDistance"), f32::MIN_POSITIVE..=f32::MAX),
    (Factor::Dispersion, extension!("dispersion/dispersion"), POSITIVE),
    (Factor::DiffuseTransmission, extension!("diffuse_transmission/diffuseTransmissionFactor"), UNIT),
    (
        Factor::DiffuseTransmissionColor,
        extension!("diffuse_transmission/diffuseTransmissionColorFactor"),
        UNIT,
    ),
    (Factor::Clearcoat, extension!("clearcoat/clearcoatFactor"), UNIT),
    (Factor::ClearcoatRoughness, extension!("clearcoat/clearcoatRoughnessFactor"), UNIT),
    (Factor::ClearcoatNormalScale, extension!("clearcoat/clearcoatNormalTexture/scale"), ANY),
    (Factor::SheenColor, extension!("sheen/sheenColorFactor"), UNIT),
    (Factor::SheenRoughness, extension!("sheen/sheenRoughnessFactor"), UNIT),
    (Factor::Iridescence, extension!("iridescence/iridescenceFactor"), UNIT),
    (Factor::IridescenceIor, extension!("iridescence/iridescenceIor"), 1.0..=f32::MAX),
    (Factor::IridescenceThicknessMin, extension!("iridescence/iridescenceThicknessMinimum"), POSITIVE),
    (Factor::IridescenceThicknessMax, extension!("iridescence/iridescenceThicknessMaximum"), POSITIVE),
    (Factor::Anisotropy, extension!("anisotropy/anisotropyStrength"), UNIT),
    (Factor::AnisotropyRotation, extension!("anisotropy/anisotropyRotation"), ANY),
];

/// Each is a [`TextureInfo`].
pub const MAPS: [(MapKind, &str); MapKind::ALL.len()] = [
    (MapKind::BaseColor, "/pbrMetallicRoughness/baseColorTexture"),
    (MapKind::MetallicRoughness, "/pbrMetallicRoughness/metallicRoughnessTexture"),
    (MapKind::Normal, "/normalTexture"),
    (MapKind::Occlusion, "/occlusionTexture"),
    (MapKind::Emissive, "/emissiveTexture"),
    (MapKind::Specular, extension!("specular/specularTexture")),
    (MapKind::SpecularColor, extension!("specular/specularColorTexture")),
    (MapKind::Transmission, extension!("transmission/transmissionTexture")),
    (MapKind::Thickness, extension!("volume/thicknessTexture")),
    (MapKind::DiffuseTransmission, extension!("diffuse_transmission/diffuseTransmissionTexture")),
    (MapKind::DiffuseTransmissionColor, extension!("diffuse_transmission/diffuseTransmissionColorTexture")),
    (MapKind::Clearcoat, extension!("clearcoat/clearcoatTexture")),
    (MapKind::ClearcoatRoughness, extension!("clearcoat/clearcoatRoughnessTexture")),
    (MapKind::ClearcoatNormal, extension!("clearcoat/clearcoatNormalTexture")),
    (MapKind::SheenColor, extension!("sheen/sheenColorTexture")),
    (MapKind::SheenRoughness, extension!("sheen/sheenRoughnessTexture")),
    (MapKind::Iridescence, extension!("iridescence/iridescenceTexture")),
    (MapKind::IridescenceThickness, extension!("iridescence/iridescenceThicknessTexture")),
    (MapKind::Anisotropy, extension!("anisotropy/anisotropyTexture")),
];

/// A material of which a file says nothing.
pub fn default_material() -> rastrum_scene::Material {
    rastrum_scene::Material { metallic: 1.0, ..Default::default() }
}

objects! {
    TextureInfo(index: Whole) {
        tex_coord: Whole,
        extensions: TextureInfoExtensions,
    }

    TextureInfoExtensions {
        #[serde(rename = "KHR_texture_transform")]
        transform: TextureTransform,
    }

    TextureTransform { offset: [f32; 2], rotation: f32, scale: Option<[f32; 2]>, tex_coord: Option<Whole> }

    Texture { sampler: Option<Whole>, source: Option<Whole>, extensions: TextureExtensions }

    TextureExtensions {
        #[serde(rename = "EXT_texture_webp")]
        webp: TextureSource,
        #[serde(rename = "KHR_texture_basisu")]
        basisu: TextureSource,
    }

    TextureSource { source: Option<Whole> }

    Image {
        name: String,
        uri: Option<String>,
        buffer_view: Option<Whole>,
        #[serde(skip_deserializing)]
        mime_type: &'static str,
    }

    Sampler { mag_filter: Whole, min_filter: Whole, wrap_s: Whole, wrap_t: Whole }
}
