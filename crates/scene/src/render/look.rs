//! A material as the shaders of one picture need it: its textures decoded, its factors in the right space.

use rastrum_math::{Affine2, Vec3, Vec4, linear_to_srgb, srgb_to_linear};
use rastrum_raster::{ColorSpace, Sampler, Texture};
use rayon::prelude::*;

use super::{Settings, Shading};
use crate::image::Decoded;
use crate::{AlphaMode, Image, Map, Material, Scene};

/// What a material's maps are for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Slot {
    BaseColor,
    MetallicRoughness,
    Normal,
    Occlusion,
    Emissive,
    Transmission,
}

const SLOTS: usize = 6;

/// From this alpha on, nothing that lies behind changes a byte.
pub(super) const SOLID: f32 = 254.5 / 255.0;

/// What a look is made for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Purpose {
    Shaded(Shading),
    Guide { is_linear: bool },
    Measure,
}

impl Purpose {
    fn is_linear(self) -> bool {
        // Measuring needs only alpha, and so shares the texture of a picture with the default settings.
        matches!(self, Self::Shaded(Shading::Pbr) | Self::Guide { is_linear: true } | Self::Measure)
    }

    fn shading(self, material: &Material) -> Shading {
        match self {
            Self::Shaded(Shading::Pbr | Shading::HalfLambert) if material.unlit => Shading::Unlit,
            Self::Shaded(shading) => shading,
            Self::Guide { .. } => Shading::Unlit,
            Self::Measure => Shading::Normals,
        }
    }

    /// The maps of `material` that will be read, in the order of their slots.
    fn maps(self, material: &Material) -> [Option<(Map, ColorSpace)>; SLOTS] {
        let shading = self.shading(material);
        let color = if self.is_linear() { ColorSpace::Srgb } else { ColorSpace::Unorm };
        let needs_base = shading != Shading::Normals || material.alpha_mode != AlphaMode::Opaque;
        let detail = |map: Option<Map>, space, matters: bool| {
            Some((map?, space)).filter(|_| shading == Shading::Pbr && matters)
        };
        [
            material.base_color_map.filter(|_| needs_base).map(|map| (map, color)),
            detail(material.metallic_roughness_map, ColorSpace::Unorm, true),
            detail(material.normal_map, ColorSpace::Unorm, true),
            detail(material.occlusion_map, ColorSpace::Unorm, material.occlusion_strength != 0.0),
            detail(material.emissive_map, ColorSpace::Srgb, material.emissive != Vec3::ZERO),
            detail(material.transmission_map, ColorSpace::Unorm, material.transmission > 0.0),
        ]
    }
}

/// A map, ready to sample.
#[derive(Clone, Copy, Debug)]
pub(super) struct Binding<'a> {
    pub texture: &'a Texture,
    most_alpha: u8,
    pub sampler: Sampler,
    pub second_uvs: bool,
    pub transform: Option<Affine2>,
}

#[derive(Clone, Debug)]
pub(super) struct Look<'a> {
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
    /// The look of a blended surface's solid fragments, which are drawn apart.
    pub solid: Option<Box<Self>>,
    pub double_sided: bool,
    pub base_color: Vec4,
    pub maps: [Option<Binding<'a>>; SLOTS],
    /// Whether occlusion is the red of the metallic-roughness map, and so needs no sample of its own.
    pub has_packed_occlusion: bool,
    pub metallic: f32,
    pub roughness: f32,
    pub normal_scale: f32,
    pub occlusion_strength: f32,
    pub emissive: Vec3,
    pub transmission: f32,
}

impl<'a> Look<'a> {
    /// The look of each material of `scene`. Those that no object uses get no textures.
    pub fn of_scene(scene: &'a Scene, settings: &Settings, purpose: Purpose) -> Vec<Self> {
        decode_images(scene, purpose);
        let bind = |(map, space): (Map, ColorSpace)| {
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
        let look = |material| {
            let mut look = Self::untextured(material, purpose);
            look.double_sided = settings.double_sided.unwrap_or(material.double_sided);
            look.maps = purpose.maps(material).map(|map| map.and_then(bind));
            if material.occlusion_map == material.metallic_roughness_map {
                look.has_packed_occlusion = look.maps[Slot::Occlusion as usize].take().is_some();
            }
            if purpose == Purpose::Shaded(Shading::Pbr) {
                look.set_solid_apart();
            }
            look
        };
        scene.materials.iter().map(look).collect()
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
        let most = self.maps[Slot::BaseColor as usize].map_or(u8::MAX, |map| map.most_alpha);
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
        let has_alpha = material.alpha_mode == AlphaMode::Blend;
        let is_glass = material.transmission > 0.0 && !material.unlit;
        let mut base_color = in_space(material.base_color, is_linear);
        let cutoff = match material.alpha_mode {
            AlphaMode::Mask(cutoff) => Some(cutoff),
            AlphaMode::Blend if purpose == Purpose::Measure => Some(0.5 / 255.0),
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
            is_blended: purpose != Purpose::Measure
                && (has_alpha || is_faint || (is_glass && shading == Shading::Pbr)),
            has_alpha: has_alpha || is_faint,
            cutoff,
            solid: None,
            double_sided: material.double_sided,
            base_color,
            maps: [None; SLOTS],
            has_packed_occlusion: false,
            metallic: material.metallic,
            roughness: material.roughness,
            normal_scale: material.normal_scale,
            occlusion_strength: material.occlusion_strength,
            emissive: material.emissive,
            transmission: material.transmission,
        }
    }
}

/// Decodes, in parallel, the images that the objects of `scene` need for `purpose`, and returns them.
pub(super) fn decode_images(scene: &Scene, purpose: Purpose) -> Vec<(&Image, ColorSpace)> {
    if scene.images.is_empty() {
        return Vec::new();
    }
    let mut is_used = vec![false; scene.materials.len()];
    for part in scene.objects.iter().flat_map(|object| &object.parts) {
        if let Some(is_used) = is_used.get_mut(part.material.0) {
            *is_used = true;
        }
    }
    let materials = scene.materials.iter().zip(is_used).filter(|(_, is_used)| *is_used);
    let maps = materials.flat_map(|(material, _)| purpose.maps(material)).flatten();
    let mut wanted: Vec<(usize, ColorSpace)> = maps.map(|(map, space)| (map.image.0, space)).collect();
    wanted.sort_unstable_by_key(|&(image, space)| (image, space as u8));
    wanted.dedup();
    let images: Vec<_> =
        wanted.into_iter().filter_map(|(image, space)| Some((scene.images.get(image)?, space))).collect();

    let mut missing: Vec<_> =
        images.iter().filter(|(image, space)| image.decoded(*space).is_none()).collect();
    if !missing.is_empty() {
        // The slowest first, so that the threads end together.
        missing.sort_by_key(|(image, _)| std::cmp::Reverse(image.source().file().map_or(0, <[u8]>::len)));
        missing.into_iter().par_bridge().for_each(|(image, space)| _ = image.texture(*space));
    }
    images
}

/// A linear colour in the space of the picture.
pub(super) fn in_space(color: Vec4, is_linear: bool) -> Vec4 {
    if is_linear { color } else { color.truncate().map(linear_to_srgb).extend(color.w) }
}

/// sRGB bytes in the space of the picture.
pub(super) fn color_from_bytes(bytes: [u8; 4], is_linear: bool) -> Vec4 {
    let color = Vec4::from_array(bytes.map(f32::from)) / 255.0;
    if is_linear { color.truncate().map(srgb_to_linear).extend(color.w) } else { color }
}
