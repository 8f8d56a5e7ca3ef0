//! A material's maps, and the one table that lists them.

use rastrum_math::{Affine2, Sampler, Vec2};

use crate::{ImageId, Material};

/// An image laid over a surface.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Map {
    /// The image.
    pub image: ImageId,
    /// How it is filtered and repeated.
    pub sampler: Sampler,
    /// Whether it follows the mesh's second set of texture coordinates.
    pub second_uvs: bool,
    /// Applied to the coordinates before the image is read.
    pub transform: Affine2,
}

impl Map {
    /// The offset and the scale of its transform, and the rotation in radians. As v points down, that is
    /// counter-clockwise in the image. Shear is lost.
    pub fn transform_parts(&self) -> ([Vec2; 2], f32) {
        let (u, v) = (self.transform.matrix2.x_axis, self.transform.matrix2.y_axis);
        let along = u.try_normalize().unwrap_or(-v.normalize_or(Vec2::Y).perp());
        ([self.transform.translation, Vec2::new(along.dot(u), along.perp_dot(v))], -along.to_angle())
    }
}

impl From<ImageId> for Map {
    fn from(image: ImageId) -> Self {
        Self { image, sampler: Sampler::default(), second_uvs: false, transform: Affine2::IDENTITY }
    }
}

/// Defines [`MapKind`] from a row for each map: its field in a material, and whether its image holds sRGB colour.
macro_rules! map_table {
    ($($Kind:ident: $field:ident, $is_srgb:literal;)+) => {
        /// Names one of a [`Material`]'s maps.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum MapKind {
            $(#[doc = concat!("The material's `", stringify!($field), "`.")] $Kind,)+
        }

        impl MapKind {
            /// Every kind, in the order of their numbers.
            pub const ALL: &[Self] = &[$(Self::$Kind),+];

            /// Whether the image holds sRGB colour, and not plain numbers.
            pub const fn is_srgb(self) -> bool {
                match self {
                    $(Self::$Kind => $is_srgb,)+
                }
            }
        }

        impl Material {
            /// The map of one kind.
            pub fn map(&self, kind: MapKind) -> Option<Map> {
                match kind {
                    $(MapKind::$Kind => self.$field,)+
                }
            }

            /// The same, to change.
            pub fn map_mut(&mut self, kind: MapKind) -> &mut Option<Map> {
                match kind {
                    $(MapKind::$Kind => &mut self.$field,)+
                }
            }
        }
    };
}

map_table! {
    BaseColor: base_color_map, true;
    MetallicRoughness: metallic_roughness_map, false;
    Normal: normal_map, false;
    Occlusion: occlusion_map, false;
    Emissive: emissive_map, true;
    Specular: specular_map, false;
    SpecularColor: specular_color_map, true;
    Transmission: transmission_map, false;
    Thickness: thickness_map, false;
    DiffuseTransmission: diffuse_transmission_map, false;
    DiffuseTransmissionColor: diffuse_transmission_color_map, true;
    Clearcoat: clearcoat_map, false;
    ClearcoatRoughness: clearcoat_roughness_map, false;
    ClearcoatNormal: clearcoat_normal_map, false;
    SheenColor: sheen_color_map, true;
    SheenRoughness: sheen_roughness_map, false;
    Iridescence: iridescence_map, false;
    IridescenceThickness: iridescence_thickness_map, false;
    Anisotropy: anisotropy_map, false;
}

impl Material {
    /// Each map that the material has.
    pub fn maps(&self) -> impl Iterator<Item = (MapKind, Map)> {
        MapKind::ALL.iter().filter_map(|&kind| Some((kind, self.map(kind)?)))
    }
}
