//! Materials, in glTF's metallic-roughness model.

use rastrum_math::{Vec3, Vec4};

use crate::Map;

/// What a material's alpha means.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum AlphaMode {
    /// Nothing: the surface is solid.
    #[default]
    Opaque,
    /// The surface is solid where alpha reaches this cutoff, and absent elsewhere.
    Mask(f32),
    /// The surface covers that fraction of what lies behind it.
    Blend,
}

/// How a surface looks. Factors are linear, and multiply their maps. The default is white, matte plastic.
#[derive(Clone, Debug, PartialEq)]
pub struct Material {
    /// What the file calls it.
    pub name: String,
    /// Colour and alpha. The mesh's vertex colours multiply it.
    pub base_color: Vec4,
    /// sRGB colour, and alpha.
    pub base_color_map: Option<Map>,
    /// 0 for a dielectric, 1 for a metal.
    pub metallic: f32,
    /// 0 for a mirror, 1 for matte.
    pub roughness: f32,
    /// Roughness in green and metalness in blue.
    pub metallic_roughness_map: Option<Map>,
    /// Normals in tangent space. A mesh without tangents gets them from its texture coordinates.
    pub normal_map: Option<Map>,
    /// Multiplies the tilt of the normal map.
    pub normal_scale: f32,
    /// In red, the fraction of ambient light that arrives.
    pub occlusion_map: Option<Map>,
    /// How much of the occlusion applies.
    pub occlusion_strength: f32,
    /// Light that the surface gives off; it may exceed 1.
    pub emissive: Vec3,
    /// sRGB colour of that light.
    pub emissive_map: Option<Map>,
    /// The fraction of light that passes through, as in glass.
    pub transmission: f32,
    /// Transmission in red.
    pub transmission_map: Option<Map>,
    /// What alpha means.
    pub alpha_mode: AlphaMode,
    /// Whether back faces are drawn too.
    pub double_sided: bool,
    /// Whether the base colour is shown as it is, without light or tone mapping.
    pub unlit: bool,
}

impl Default for Material {
    fn default() -> Self {
        Self {
            name: String::new(),
            base_color: Vec4::ONE,
            base_color_map: None,
            metallic: 0.0,
            roughness: 1.0,
            metallic_roughness_map: None,
            normal_map: None,
            normal_scale: 1.0,
            occlusion_map: None,
            occlusion_strength: 1.0,
            emissive: Vec3::ZERO,
            emissive_map: None,
            transmission: 0.0,
            transmission_map: None,
            alpha_mode: AlphaMode::Opaque,
            double_sided: false,
            unlit: false,
        }
    }
}
