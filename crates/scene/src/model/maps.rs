//! A material's maps, and the one table that lists them.

use rastrum_math::{Affine2, Sampler};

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

impl From<ImageId> for Map {
    fn from(image: ImageId) -> Self {
        Self { image, sampler: Sampler::default(), second_uvs: false, transform: Affine2::IDENTITY }
    }
}

/// Defines [`MapKind`] from a row for each map: its field in a material, and whether its image holds sRGB colour.
macro_rules! map_table {
    ($($Kind:ident: $($field:ident).+, $is_srgb:literal;)+) => {
        /// Names one of a [`Material`]'s maps.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum MapKind {
            $(#[doc = concat!("The material's `", stringify!($($field).+), "`.")] $Kind,)+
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
                    $(MapKind::$Kind => self.$($field).+,)+
                }
            }

            /// The same, to change.
            pub fn map_mut(&mut self, kind: MapKind) -> &mut Option<Map> {
                match kind {
                    $(MapKind::$Kind => &mut self.$($field).+,)+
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
    Transmission: transmission_map, false;
}

impl Material {
    /// Each map that the material has.
    pub fn maps(&self) -> impl Iterator<Item = (MapKind, Map)> {
        MapKind::ALL.iter().filter_map(|&kind| Some((kind, self.map(kind)?)))
    }
}
