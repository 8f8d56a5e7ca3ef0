//! Materials and textures. A factor that is absent takes its default where it is read.

use serde::{Deserialize, Serialize};

use super::{Whole, objects};

/// Boxed, so that a file of empty materials cannot swell.
pub type Slot = Option<Box<TextureInfo>>;

#[derive(Clone, Copy, Default, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum AlphaMode {
    #[default]
    Opaque,
    Mask,
    Blend,
}

objects! {
    Material {
        name: String,
        pbr_metallic_roughness: MetallicRoughness,
        normal_texture: Slot,
        occlusion_texture: Slot,
        emissive_texture: Slot,
        emissive_factor: [f32; 3],
        alpha_mode: AlphaMode,
        alpha_cutoff: Option<f32>,
        double_sided: bool,
        extensions: MaterialExtensions,
    }

    MetallicRoughness {
        base_color_factor: Option<[f32; 4]>,
        base_color_texture: Slot,
        metallic_factor: Option<f32>,
        roughness_factor: Option<f32>,
        metallic_roughness_texture: Slot,
    }

    MaterialExtensions {
        #[serde(rename = "KHR_materials_unlit")]
        unlit: Option<Unlit>,
        #[serde(rename = "KHR_materials_emissive_strength")]
        emission: EmissiveStrength,
        #[serde(rename = "KHR_materials_transmission")]
        transmission: Transmission,
        #[serde(rename = "KHR_materials_pbrSpecularGlossiness")]
        specular_glossiness: Option<Box<SpecularGlossiness>>,
    }

    Unlit {}

    EmissiveStrength { emissive_strength: Option<f32> }

    Transmission { transmission_factor: f32, transmission_texture: Slot }

    SpecularGlossiness {
        diffuse_factor: Option<[f32; 4]>,
        diffuse_texture: Slot,
        specular_factor: Option<[f32; 3]>,
        glossiness_factor: Option<f32>,
        specular_glossiness_texture: Slot,
    }

    TextureInfo(index: Whole) {
        tex_coord: Whole,
        /// Only a normal map has one.
        scale: Option<f32>,
        /// Only an occlusion map has one.
        strength: Option<f32>,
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
