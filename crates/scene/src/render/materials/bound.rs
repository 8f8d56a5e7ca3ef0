//! A material as the shaders of one picture need it: its textures decoded, its factors in the right space.

use rastrum_math::{Affine2, Vec3, Vec4, linear_to_srgb, srgb_byte_to_linear};
use rastrum_raster::{ColorSpace, Sampler, Texture};

use crate::render::prepare::{Decoded, decode_images};
use crate::{AlphaMode, Map, MapKind, Material, Scene, Settings, Shading};

const MAPS: usize = MapKind::ALL.len();

/// From this alpha on, nothing that lies behind changes a byte.
pub(in crate::render) const SOLID: f32 = 254.5 / 255.0;

/// What a material is bound for.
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
    fn is_linear(self) -> bool {
        matches!(
            self,
            Self::Shade(Shading::Pbr) | Self::Guide { is_linear: true } | Self::Measure { is_linear: true }
        )
    }

    fn shading(self, material: &Material) -> Shading {
        match self {
            Self::Shade(Shading::Pbr | Shading::HalfLambert) if material.unlit => Shading::Unlit,
            Self::Shade(shading) => shading,
            Self::Guide { .. } => Shading::Unlit,
            Self::Measure { .. } => Shading::Normals,
        }
    }

    /// The maps of `material` that will be read.
    pub fn maps(self, material: &Material) -> impl Iterator<Item = (MapKind, Map, ColorSpace)> {
        let shading = self.shading(material);
        let is_read = move |kind| match kind {
            MapKind::BaseColor => shading != Shading::Normals || material.alpha_mode != AlphaMode::Opaque,
            _ if shading != Shading::Pbr => false,
            MapKind::Occlusion => material.occlusion_strength != 0.0,
            MapKind::Emissive => material.emissive != Vec3::ZERO,
            MapKind::Transmission => material.transmission > 0.0,
            _ => true,
        };
        material.maps().filter(move |&(kind, _)| is_read(kind)).map(move |(kind, map)| {
            (kind, map, if kind.is_srgb() && self.is_linear() { ColorSpace::Srgb } else { ColorSpace::Unorm })
        })
    }
}

/// A map, ready to sample.
#[derive(Clone, Copy, Debug)]
pub(in crate::render) struct Binding<'a> {
    pub texture: &'a Texture,
    most_alpha: u8,
    pub sampler: Sampler,
    pub second_uvs: bool,
    pub transform: Option<Affine2>,
}

#[derive(Clone, Debug)]
pub(in crate::render) struct BoundMaterial<'a> {
    pub shading: Shading,
    /// Whether colours are mixed in linear light, and not as sRGB values.
    pub is_linear: bool,
    pub is_guide: bool,
    /// Whether vertex colours are ignored.
    pub is_plain: bool,
    pub is_blended: bool,
    /// Whether the surface's alpha counts as coverage when it is blended.
    pub has_alpha: bool,
    /// Fragments with less alpha are discarded.
    pub cutoff: Option<f32>,
    /// The material of a blended surface's solid fragments, which are drawn apart.
    pub solid: Option<Box<Self>>,
    pub double_sided: bool,
    pub base_color: Vec4,
    pub maps: [Option<Binding<'a>>; MAPS],
    /// Whether occlusion is the red of the metallic-roughness map, and so needs no sample of its own.
    pub has_packed_occlusion: bool,
    pub metallic: f32,
    pub roughness: f32,
    pub normal_scale: f32,
    pub occlusion_strength: f32,
    pub emissive: Vec3,
    pub transmission: f32,
}

impl<'a> BoundMaterial<'a> {
    /// Binds each material of `scene`. Those that no object uses get no textures.
    pub fn of_scene(scene: &'a Scene, settings: &Settings, purpose: Purpose) -> Vec<Self> {
        decode_images(scene, |material| purpose.maps(material));
        let bind = |map: Map, space| {
            let Decoded { texture, most_alpha } =
                scene.images.get(map.image.0)?.decoded(space)?.as_ref().ok()?;
            Some(Binding {
                texture,
                most_alpha: *most_alpha,
                sampler: settings.texture_filter.map_or(map.sampler, |filter| filter.applied_to(map.sampler)),
                second_uvs: map.second_uvs,
                transform: Some(map.transform).filter(|transform| *transform != Affine2::IDENTITY),
            })
        };
        let bound = |material| {
            let mut bound = Self::untextured(material, purpose);
            bound.double_sided = settings.double_sided.unwrap_or(material.double_sided);
            purpose
                .maps(material)
                .for_each(|(kind, map, space)| bound.maps[kind as usize] = bind(map, space));
            if material.occlusion_map == material.metallic_roughness_map {
                bound.has_packed_occlusion = bound.maps[MapKind::Occlusion as usize].take().is_some();
            }
            if purpose == Purpose::Shade(Shading::Pbr) {
                bound.set_solid_apart();
            }
            bound
        };
        scene.materials.iter().map(bound).collect()
    }

    /// One flat colour, given in the space of the picture, which a mesh's own colours do not change.
    pub fn plain(color: Vec4) -> Self {
        Self {
            base_color: color,
            is_plain: true,
            ..Self::untextured(&Material::default(), Purpose::Guide { is_linear: true })
        }
    }

    /// Exporters often mark a material as blended that is solid all over, or all but its rims. Blending does not
    /// store depth, so the far side of such a surface would be drawn over the near one.
    fn set_solid_apart(&mut self) {
        let most = self.maps[MapKind::BaseColor as usize].map_or(u8::MAX, |map| map.most_alpha);
        if self.has_alpha && self.transmission == 0.0 && self.base_color.w * f32::from(most) / 255.0 >= SOLID
        {
            self.solid = Some(Box::new(Self { is_blended: false, cutoff: Some(SOLID), ..self.clone() }));
        }
    }

    /// Whether its shader may discard fragments.
    pub fn may_discard(&self) -> bool {
        self.cutoff.is_some() || self.solid.is_some()
    }

    fn untextured(material: &Material, purpose: Purpose) -> Self {
        let (shading, is_linear) = (purpose.shading(material), purpose.is_linear());
        let is_measured = matches!(purpose, Purpose::Measure { .. });
        let has_alpha = material.alpha_mode == AlphaMode::Blend;
        let is_glass = material.transmission > 0.0 && !material.unlit;
        let mut base_color = in_space(material.base_color, is_linear);
        let cutoff = match material.alpha_mode {
            AlphaMode::Mask(cutoff) => Some(cutoff),
            AlphaMode::Blend if is_measured => Some(0.5 / 255.0),
            _ => None,
        };
        // The classic modes have no glass, so they make it faint.
        let is_faint =
            is_glass && matches!(shading, Shading::Unlit | Shading::HalfLambert) && cutoff.is_none();
        if is_faint {
            let alpha = if has_alpha { base_color.w } else { 1.0 };
            base_color.w = alpha * (1.0 - 0.75 * material.transmission.min(1.0));
        }
        Self {
            shading,
            is_linear,
            is_guide: matches!(purpose, Purpose::Guide { .. }),
            is_plain: false,
            is_blended: !is_measured && (has_alpha || is_faint || (is_glass && shading == Shading::Pbr)),
            has_alpha: has_alpha || is_faint,
            cutoff,
            solid: None,
            double_sided: material.double_sided,
            base_color,
            maps: [None; MAPS],
            has_packed_occlusion: false,
            metallic: material.metallic,
            roughness: material.roughness,
            normal_scale: material.normal_scale,
            occlusion_strength: material.occlusion_strength,
            emissive: material.emission(),
            transmission: material.transmission,
        }
    }
}

/// A linear colour in the space of the picture.
pub(in crate::render) fn in_space(color: Vec4, is_linear: bool) -> Vec4 {
    if is_linear { color } else { color.truncate().map(linear_to_srgb).extend(color.w) }
}

/// sRGB bytes in the space of the picture.
pub(in crate::render) fn color_from_bytes(bytes: [u8; 4], is_linear: bool) -> Vec4 {
    let color = Vec4::from_array(bytes.map(f32::from)) / 255.0;
    if is_linear { Vec4::from_array(bytes.map(srgb_byte_to_linear)).with_w(color.w) } else { color }
}
