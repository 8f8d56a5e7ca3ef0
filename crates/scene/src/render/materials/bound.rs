//! A material as the shaders of one picture need it: its textures decoded, its factors in the right space.

use std::sync::{Arc, LazyLock};

use rastrum_math::{Affine2, linear_to_srgb, srgb_byte_to_linear};
use rastrum_mesh::Mesh;
use rastrum_raster::prelude::*;
use rayon::prelude::*;

use super::Purpose;
use crate::render::prepare::{Decoded, Decoding, decode_images};
use crate::{AlphaMode, DecodeError, FilterMode, Map, MapKind, Material, Quality, Scene, Settings, Shading};

/// From this alpha on, nothing that lies behind changes a byte.
const SOLID: f32 = 254.5 / 255.0;
/// The most samples of a slanted pixel, for the maps whose blur the eye notices most.
const ANISOTROPY: u8 = 8;

/// A map, ready to sample.
#[derive(Clone, Copy, Debug)]
pub(in crate::render) struct Binding<'a> {
    pub texture: &'a Texture,
    decoded: &'a Decoded,
    pub sampler: Sampler,
    pub second_uvs: bool,
    pub transform: Option<Affine2>,
}

#[derive(Clone, Debug)]
pub(in crate::render) struct BoundMaterial<'a> {
    pub source: &'a Material,
    pub shading: Shading,
    /// Whether colours are mixed in linear light, and not as sRGB values.
    pub is_linear: bool,
    pub is_guide: bool,
    /// Whether vertex colours are ignored.
    pub is_plain: bool,
    /// Whether the surface's alpha counts as coverage.
    pub has_alpha: bool,
    /// Fragments with less alpha are discarded.
    pub cutoff: Option<f32>,
    /// The base colour's map with the holes cut, and premultiplied, so that its mipmaps hold true coverage.
    pub cutout: Option<Arc<Decoded>>,
    pub double_sided: bool,
    pub base_color: Vec4,
    pub emission: Vec3,
    /// For each kind of map: its place in `bindings`, or a place past their end.
    places: [u8; MapKind::ALL.len()],
    bindings: Vec<Binding<'a>>,
    /// Whether occlusion is the red of the metallic-roughness map, and so needs no sample of its own.
    pub has_packed_occlusion: bool,
    /// Whether any extension changes how it reflects.
    pub is_layered: bool,
    /// Of its volume, for each unit of the world, to base 2.
    pub absorption: Vec3,
}

impl<'a> BoundMaterial<'a> {
    /// Binds each material of `scene`. Those that no object uses get no textures.
    pub fn of_scene(
        scene: &'a Scene,
        settings: &Settings,
        purpose: Purpose,
        decoding: Decoding,
    ) -> Result<Vec<Self>, DecodeError> {
        decode_images(scene, |material| purpose.maps(material), decoding)?;
        let is_fine = settings.quality >= Quality::Standard && !matches!(purpose, Purpose::Measure { .. });
        let bind = |kind, map: Map, space| {
            let decoded = scene.images.get(map.image.0)?.decoded(space)?.as_ref().ok()?;
            let is_trilinear =
                map.sampler.mipmap_filter.is_some() && map.sampler.min_filter == FilterMode::Linear;
            let sampler = match (settings.texture_filter, kind) {
                (Some(filter), _) => filter.applied_to(map.sampler),
                (None, MapKind::BaseColor | MapKind::Emissive) if is_fine && is_trilinear => {
                    map.sampler.with_anisotropy(map.sampler.anisotropy_clamp.max(ANISOTROPY))
                }
                _ => map.sampler,
            };
            let transform = Some(map.transform).filter(|transform| *transform != Affine2::IDENTITY);
            Some(Binding {
                texture: &decoded.texture,
                decoded,
                sampler,
                second_uvs: map.second_uvs,
                transform,
            })
        };
        let bound = |material: &'a Material| {
            let mut bound = Self::untextured(material, purpose);
            bound.double_sided = settings.double_sided.unwrap_or(material.double_sided);
            for (kind, map, space) in purpose.maps(material) {
                let Some(binding) = bind(kind, map, space) else {
                    // Without the map that should mask it, the whole surface would glow.
                    bound.emission *= f32::from(kind != MapKind::Emissive);
                    continue;
                };
                if kind == MapKind::Occlusion && Some(map) == material.metallic_roughness_map {
                    bound.has_packed_occlusion = true;
                    continue;
                }
                let is_mipmapped = kind == MapKind::BaseColor && binding.sampler.mipmap_filter.is_some();
                if let Some(cutoff) =
                    bound.cutoff.filter(|_| is_fine && is_mipmapped && binding.decoded.least_alpha < 255)
                {
                    bound.cutout = Some(scene.images[map.image.0].cutout(
                        space,
                        cutoff / material.base_color.w,
                        decoding,
                    )?);
                }
                bound.places[kind as usize] = bound.bindings.len() as u8;
                bound.bindings.push(binding);
            }
            Ok(bound)
        };
        scene.materials.par_iter().with_min_len(64).map(bound).collect()
    }

    /// One flat colour, given in the space of the picture, which a mesh's own colours do not change.
    pub fn plain(color: Vec4) -> Self {
        static PLAIN: LazyLock<Material> = LazyLock::new(Material::default);
        Self {
            base_color: color,
            is_plain: true,
            ..Self::untextured(&PLAIN, Purpose::Guide { is_linear: true })
        }
    }

    fn untextured(material: &'a Material, purpose: Purpose) -> Self {
        let (shading, is_linear) = (purpose.shading(material), purpose.is_linear());
        let mut base_color = in_space(material.base_color, is_linear);
        let (mut has_alpha, cutoff) = match material.alpha_mode {
            AlphaMode::Opaque => (false, None),
            AlphaMode::Mask(cutoff) => (false, Some(cutoff)),
            AlphaMode::Blend if matches!(purpose, Purpose::Measure { .. }) => (false, Some(0.5 / 255.0)),
            AlphaMode::Blend => (true, None),
        };
        // The classic modes have no glass, so they make it faint.
        let is_classic = matches!(shading, Shading::Unlit | Shading::HalfLambert);
        if is_classic && material.transmission > 0.0 && !material.unlit && cutoff.is_none() {
            let alpha = if has_alpha { base_color.w } else { 1.0 };
            (has_alpha, base_color.w) = (true, alpha * (1.0 - 0.75 * material.transmission.min(1.0)));
        }
        let Material { transmission, diffuse_transmission, clearcoat, iridescence, anisotropy, .. } =
            *material;
        let distance =
            Some(material.attenuation_distance).filter(|distance| *distance > 0.0).unwrap_or(f32::INFINITY);
        Self {
            source: material,
            shading,
            is_linear,
            is_guide: matches!(purpose, Purpose::Guide { .. }),
            is_plain: false,
            has_alpha,
            cutoff,
            cutout: None,
            double_sided: material.double_sided,
            base_color,
            emission: material.emission(),
            places: [u8::MAX; MapKind::ALL.len()],
            bindings: Vec::new(),
            has_packed_occlusion: false,
            is_layered: [transmission, diffuse_transmission, clearcoat, iridescence, anisotropy] != [0.0; 5]
                || (material.ior, material.specular, material.specular_color) != (1.5, 1.0, Vec3::ONE)
                || material.specular_map.or(material.specular_color_map).is_some()
                || material.sheen_color != Vec3::ZERO,
            absorption: material.attenuation_color.map(|left| -left.clamp(1e-9, 1.0).log2() / distance),
        }
    }

    #[inline(always)]
    pub fn map(&self, kind: MapKind) -> Option<&Binding<'a>> {
        self.bindings.get(usize::from(self.places[kind as usize]))
    }

    pub fn textures(&self) -> impl Iterator<Item = &Decoded> {
        self.bindings.iter().map(|binding| binding.decoded).chain(self.cutout.as_deref())
    }

    /// Whether what lies behind `mesh` may show through its alpha. Exporters often mark a solid material as blended.
    pub fn is_faint_on(&self, mesh: &Mesh) -> bool {
        let least =
            self.map(MapKind::BaseColor).map_or(1.0, |map| f32::from(map.decoded.least_alpha) / 255.0);
        self.has_alpha && (self.base_color.w * least < SOLID || !mesh.colors.is_empty())
    }

    /// The base colour of a mask, with its coverage in alpha. `mean` is a sample of [`Self::cutout`], with the steps of
    /// the coordinates across a pixel.
    #[inline(always)]
    pub fn masked<S: Simd>(
        &self,
        texel: Vec4s<S>,
        factor: Vec4s<S>,
        mean: Option<(Vec4s<S>, [Vec2s<S>; 2])>,
    ) -> Vec4s<S> {
        let (color, cutoff) = (texel * factor, self.cutoff.unwrap_or_default());
        let is_kept = color.w.simd_ge(cutoff);
        let Some(((mean, [across, down]), map)) = mean.zip(self.map(MapKind::BaseColor)) else {
            return color.truncate().extend(is_kept.select(1.0, 0.0));
        };
        separately!(color.w.token(), {
            // Where a texel is larger than a pixel, the cutoff draws a smooth outline. Farther off, it would eat thin
            // shapes away, and their true coverage takes its place.
            let in_texels = Affine2::from_scale(map.texture.size().as_vec2())
                * Affine2::from_mat2(map.transform.unwrap_or_default().matrix2);
            let far = ((in_texels * across).length_squared().max((in_texels * down).length_squared()).sqrt()
                - 1.0)
                .saturate();
            let mean = factor.w.simd_ge(cutoff).select(mean, Vec4::ZERO);
            let mixed = is_kept.select(texel.truncate().extend(1.0), Vec4::ZERO).lerp(mean, far);
            ((mixed.truncate() / mixed.w.max(1e-6)).saturate() * factor.truncate()).extend(mixed.w)
        })
    }

    /// Whether it stops all light.
    pub fn is_solid_on(&self, mesh: &Mesh) -> bool {
        !(self.is_faint_on(mesh) || self.cutoff.is_some() || self.is_glass())
    }

    pub fn is_glass(&self) -> bool {
        self.shading == Shading::Pbr && self.source.transmission > 0.0
    }

    /// Whether it is glass that encloses a volume, and not a thin wall.
    pub fn is_volume(&self) -> bool {
        self.is_glass() && self.source.thickness > 0.0
    }

    /// The fraction of light that is left after a `distance` in its volume, by the law of Beer and Lambert.
    #[inline(always)]
    pub fn attenuation<S: Simd>(&self, distance: F32s<S>) -> Vec3s<S> {
        separately!(distance.token(), (Vec3s::splat(distance.token(), -self.absorption) * distance).exp2())
    }

    /// The index of refraction for red, green and blue, as `KHR_materials_dispersion` spreads it.
    pub fn indices(&self) -> Vec3 {
        let ior = self.source.ior.max(1.0);
        (ior + vec3(-1.0, 0.0, 1.0) * (ior - 1.0) * 0.025 * self.source.dispersion).max(Vec3::ONE)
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
