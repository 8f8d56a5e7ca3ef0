//! What a material is bound for, and so which of its maps are read.

use rastrum_math::Vec3;
use rastrum_raster::ColorSpace;

use crate::{AlphaMode, Map, MapKind, Material, Shading};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::render) enum Purpose {
    Shade(Shading),
    Guide {
        is_linear: bool,
    },
    /// It reads only alpha, from the textures that a picture with the same settings reads.
    Measure {
        is_linear: bool,
    },
}

impl Purpose {
    pub(super) fn is_linear(self) -> bool {
        matches!(
            self,
            Self::Shade(Shading::Pbr) | Self::Guide { is_linear: true } | Self::Measure { is_linear: true }
        )
    }

    pub(super) fn shading(self, material: &Material) -> Shading {
        match self {
            Self::Shade(Shading::Pbr | Shading::HalfLambert) if material.unlit => Shading::Unlit,
            Self::Shade(shading) => shading,
            Self::Guide { .. } => Shading::Unlit,
            Self::Measure { .. } => Shading::Normals,
        }
    }

    /// The maps of `material` that will be read.
    pub fn maps(self, material: &Material) -> impl Iterator<Item = (MapKind, Map, ColorSpace)> {
        use MapKind::*;
        let shading = self.shading(material);
        let is_read = move |kind| match kind {
            BaseColor => shading != Shading::Normals || material.alpha_mode != AlphaMode::Opaque,
            _ if shading != Shading::Pbr => false,
            MetallicRoughness | Normal | Specular | SpecularColor => true,
            Occlusion => material.occlusion_strength != 0.0,
            Emissive => material.emission() != Vec3::ZERO,
            Transmission => material.transmission > 0.0,
            Thickness => material.thickness > 0.0,
            DiffuseTransmission | DiffuseTransmissionColor => material.diffuse_transmission > 0.0,
            Clearcoat | ClearcoatRoughness | ClearcoatNormal => material.clearcoat > 0.0,
            SheenColor | SheenRoughness => material.sheen_color != Vec3::ZERO,
            Iridescence | IridescenceThickness => material.iridescence > 0.0,
            Anisotropy => material.anisotropy != 0.0,
        };
        material.maps().filter(move |&(kind, _)| is_read(kind)).map(move |(kind, map)| {
            (kind, map, if kind.is_srgb() && self.is_linear() { ColorSpace::Srgb } else { ColorSpace::Unorm })
        })
    }
}
