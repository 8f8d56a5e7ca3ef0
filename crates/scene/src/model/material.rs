//! Materials, and the table of their factors.

use std::slice;

use bytemuck::{cast_slice, cast_slice_mut};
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

/// Defines [`Material`] with each field's default beside it.
macro_rules! material {
    ($($(#[$doc:meta])+ $field:ident: $Type:ty = $default:expr,)+) => {
        /// How a surface looks: glTF's metallic-roughness model, with its `KHR_materials_` extensions.
        ///
        /// Factors are linear, and multiply their maps. The default is white, matte plastic.
        #[derive(Clone, Debug, PartialEq)]
        pub struct Material {
            $($(#[$doc])+ pub $field: $Type,)+
        }

        impl Default for Material {
            fn default() -> Self {
                Self { $($field: $default,)+ }
            }
        }
    };
}

material! {
    /// What the file calls it.
    name: String = String::new(),
    /// Colour and alpha. The mesh's vertex colours multiply it.
    base_color: Vec4 = Vec4::ONE,
    /// sRGB colour, and alpha.
    base_color_map: Option<Map> = None,
    /// 0 for a dielectric, 1 for a metal.
    metallic: f32 = 0.0,
    /// 0 for a mirror, 1 for matte.
    roughness: f32 = 1.0,
    /// Roughness in green and metalness in blue.
    metallic_roughness_map: Option<Map> = None,
    /// Normals in tangent space. A mesh without tangents gets those of MikkTSpace.
    normal_map: Option<Map> = None,
    /// Multiplies the tilt of the normal map.
    normal_scale: f32 = 1.0,
    /// In red, the fraction of ambient light that arrives.
    occlusion_map: Option<Map> = None,
    /// How much of the occlusion applies.
    occlusion_strength: f32 = 1.0,
    /// Light that the surface gives off; it may exceed 1.
    emissive: Vec3 = Vec3::ZERO,
    /// Multiplies that. A loaded material has its strength in `emissive`, unless a clip may drive it.
    emissive_strength: f32 = 1.0,
    /// sRGB colour of that light.
    emissive_map: Option<Map> = None,
    /// What alpha means.
    alpha_mode: AlphaMode = AlphaMode::Opaque,
    /// Whether back faces are drawn too.
    double_sided: bool = false,
    /// Whether the base colour is shown as it is, without light or tone mapping.
    unlit: bool = false,

    /// The index of refraction, which sets how much a dielectric reflects. 0 makes it reflect all.
    ior: f32 = 1.5,
    /// The strength of a dielectric's reflection.
    specular: f32 = 1.0,
    /// That strength, in alpha.
    specular_map: Option<Map> = None,
    /// Multiplies what a dielectric reflects head on.
    specular_color: Vec3 = Vec3::ONE,
    /// sRGB colour for that.
    specular_color_map: Option<Map> = None,

    /// The fraction of light that passes through, as in glass.
    transmission: f32 = 0.0,
    /// Transmission in red.
    transmission_map: Option<Map> = None,
    /// How thick the volume under the surface is, in the mesh's units. At 0 the surface is a thin wall.
    thickness: f32 = 0.0,
    /// Thickness in green.
    thickness_map: Option<Map> = None,
    /// What becomes of white light after [`Self::attenuation_distance`] in the volume.
    attenuation_color: Vec3 = Vec3::ONE,
    /// That distance, in the world's units.
    attenuation_distance: f32 = f32::INFINITY,
    /// How far the volume spreads colours apart: 20 over its Abbe number.
    dispersion: f32 = 0.0,

    /// The fraction of diffuse light that leaves by the far side, as in a leaf or a lampshade.
    diffuse_transmission: f32 = 0.0,
    /// That fraction, in alpha.
    diffuse_transmission_map: Option<Map> = None,
    /// The colour of that light.
    diffuse_transmission_color: Vec3 = Vec3::ONE,
    /// sRGB colour for that.
    diffuse_transmission_color_map: Option<Map> = None,

    /// The strength of a layer of clear varnish.
    clearcoat: f32 = 0.0,
    /// That strength, in red.
    clearcoat_map: Option<Map> = None,
    /// The varnish's roughness.
    clearcoat_roughness: f32 = 0.0,
    /// That roughness, in green.
    clearcoat_roughness_map: Option<Map> = None,
    /// The varnish's own normals. Without them it ignores the normal map.
    clearcoat_normal_map: Option<Map> = None,
    /// Multiplies their tilt.
    clearcoat_normal_scale: f32 = 1.0,

    /// The colour of a layer of fibres, as on velvet.
    sheen_color: Vec3 = Vec3::ZERO,
    /// sRGB colour for that.
    sheen_color_map: Option<Map> = None,
    /// The fibres' roughness.
    sheen_roughness: f32 = 0.0,
    /// That roughness, in alpha.
    sheen_roughness_map: Option<Map> = None,

    /// The strength of a thin film, as on a soap bubble.
    iridescence: f32 = 0.0,
    /// That strength, in red.
    iridescence_map: Option<Map> = None,
    /// The film's index of refraction.
    iridescence_ior: f32 = 1.3,
    /// Its thickness in nanometres where its map is 0.
    iridescence_thickness_min: f32 = 100.0,
    /// Its thickness where the map is 1, or if there is none.
    iridescence_thickness_max: f32 = 400.0,
    /// From the one to the other, in green.
    iridescence_thickness_map: Option<Map> = None,

    /// How far reflections are stretched along the tangent, as on brushed metal.
    anisotropy: f32 = 0.0,
    /// Radians from the tangent to that direction, counter-clockwise.
    anisotropy_rotation: f32 = 0.0,
    /// The direction in red and green, and the strength in blue.
    anisotropy_map: Option<Map> = None,
}

/// Defines [`Factor`] from the field of each.
macro_rules! factor_table {
    ($($Kind:ident: $field:ident,)+) => {
        /// Names one of a [`Material`]'s numbers or colours.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Factor {
            $(#[doc = concat!("The material's `", stringify!($field), "`.")] $Kind,)+
            /// The cutoff of [`AlphaMode::Mask`].
            AlphaCutoff,
        }

        impl Material {
            /// The numbers of one factor. The alpha cutoff of a material that is no mask has none.
            pub fn factor(&self, factor: Factor) -> &[f32] {
                match (factor, &self.alpha_mode) {
                    $((Factor::$Kind, _) => cast_slice(slice::from_ref(&self.$field)),)+
                    (Factor::AlphaCutoff, AlphaMode::Mask(cutoff)) => slice::from_ref(cutoff),
                    (Factor::AlphaCutoff, _) => &[],
                }
            }

            /// The same, to change.
            pub fn factor_mut(&mut self, factor: Factor) -> &mut [f32] {
                match (factor, &mut self.alpha_mode) {
                    $((Factor::$Kind, _) => cast_slice_mut(slice::from_mut(&mut self.$field)),)+
                    (Factor::AlphaCutoff, AlphaMode::Mask(cutoff)) => slice::from_mut(cutoff),
                    (Factor::AlphaCutoff, _) => &mut [],
                }
            }
        }
    };
}

factor_table! {
    BaseColor: base_color,
    Metallic: metallic,
    Roughness: roughness,
    NormalScale: normal_scale,
    OcclusionStrength: occlusion_strength,
    Emissive: emissive,
    EmissiveStrength: emissive_strength,
    Ior: ior,
    Specular: specular,
    SpecularColor: specular_color,
    Transmission: transmission,
    Thickness: thickness,
    AttenuationColor: attenuation_color,
    AttenuationDistance: attenuation_distance,
    Dispersion: dispersion,
    DiffuseTransmission: diffuse_transmission,
    DiffuseTransmissionColor: diffuse_transmission_color,
    Clearcoat: clearcoat,
    ClearcoatRoughness: clearcoat_roughness,
    ClearcoatNormalScale: clearcoat_normal_scale,
    SheenColor: sheen_color,
    SheenRoughness: sheen_roughness,
    Iridescence: iridescence,
    IridescenceIor: iridescence_ior,
    IridescenceThicknessMin: iridescence_thickness_min,
    IridescenceThicknessMax: iridescence_thickness_max,
    Anisotropy: anisotropy,
    AnisotropyRotation: anisotropy_rotation,
}

impl Material {
    /// The light that it gives off: [`Self::emissive`] times its strength.
    pub fn emission(&self) -> Vec3 {
        self.emissive * self.emissive_strength
    }

    /// Whether shading it takes tangents.
    pub fn needs_tangents(&self) -> bool {
        let has_coat_normals = self.clearcoat > 0.0 && self.clearcoat_normal_map.is_some();
        !self.unlit && (self.normal_map.is_some() || self.anisotropy != 0.0 || has_coat_normals)
    }
}
