//! Writing MTL.

use std::collections::{BTreeMap, HashMap, HashSet};

use rastrum_math::{Affine2, Vec3};
use rastrum_scene::{AddressMode, AlphaMode, FilterMode, Map, Material, Scene};

use super::SHARPEST;
use crate::Format;
use crate::geometry::SIGNATURE;
use crate::geometry::placed::one_word;
use crate::loading::textures::{Channel, Opacity};
use crate::saver::Saver;

/// Writes the scene's materials that are keys of `names` to a side file, with their textures, and returns its
/// name. Each value becomes the name that the material has there.
pub(crate) fn write(scene: &Scene, names: &mut BTreeMap<usize, String>, saver: &mut Saver) -> String {
    let (mut text, mut taken, mut files) = (format!("# {SIGNATURE}\n"), HashSet::new(), HashMap::new());
    let mut opacities = HashMap::new();
    for (&number, name) in names {
        let material = &scene.materials[number];
        *name = if material.name.is_empty() { "material".into() } else { one_word(&material.name) };
        while !taken.insert(name.to_lowercase()) {
            *name = format!("{name}.{number}");
        }
        text += &format!("\nnewmtl {name}\n{}", factors(material));
        let mut opacity = Opacity::Solid;
        if let Some(map) = material.base_color_map.filter(|_| material.alpha_mode != AlphaMode::Opaque)
            && let Some(image) = scene.images.get(map.image.0)
        {
            opacity = *opacities.entry(map.image).or_insert_with(|| {
                let found = Opacity::of(image, Channel::Alpha, &saver.allowance);
                saver.unless_damaged(image, found).unwrap_or(Opacity::Solid)
            });
        }
        for (statement, map) in
            maps(material).filter(|(statement, _)| statement != "map_d" || opacity != Opacity::Solid)
        {
            let Some(image) = scene.images.get(map.image.0) else { continue };
            if let std::collections::hash_map::Entry::Vacant(place) = files.entry(map.image) {
                place.insert(saver.texture_file(image));
            }
            if let Some(file) = &files[&map.image] {
                let clamp =
                    if map.sampler.address_mode_u == AddressMode::ClampToEdge { " -clamp on" } else { "" };
                text += &format!("{statement}{clamp} {file}\n");
            }
        }
        warn_of_losses(material, opacity, saver);
    }
    saver.side_file("mtl", text.into_bytes())
}

fn factors(material: &Material) -> String {
    let rgb = |rgb: Vec3| format!("{} {} {}", rgb.x, rgb.y, rgb.z);
    let &Material { base_color, roughness, metallic, alpha_mode, .. } = material;
    let (diffuse, emissive) = (rgb(base_color.truncate()), rgb(material.emission()));
    let exponent = SHARPEST * (1.0 - roughness).powi(2);
    // Readers take an opacity of zero for a mistake.
    let opacity = if alpha_mode == AlphaMode::Blend { base_color.w.max(1e-4) } else { 1.0 };
    format!(
        "Kd {diffuse}\nKs 0.5 0.5 0.5\nKe {emissive}\nNs {exponent}\nd {opacity}\nillum 2\nPr {roughness}\nPm {metallic}\n"
    )
}

fn maps(material: &Material) -> impl Iterator<Item = (String, Map)> {
    let opacity = material.base_color_map.filter(|_| material.alpha_mode != AlphaMode::Opaque);
    let maps = [
        ("map_Kd".into(), material.base_color_map),
        ("map_d".into(), opacity),
        ("map_Ke".into(), material.emissive_map.filter(|_| material.emission() != Vec3::ZERO)),
        (format!("map_Bump -bm {}", material.normal_scale), material.normal_map),
        ("map_Pr -imfchan g".into(), material.metallic_roughness_map),
        ("map_Pm -imfchan b".into(), material.metallic_roughness_map),
    ];
    maps.into_iter().filter_map(|(statement, map)| Some((statement, map?)))
}

fn warn_of_losses(material: &Material, opacity: Opacity, saver: &mut Saver) {
    let placing = |map: &Map| (map.transform, map.second_uvs);
    let baked = material.base_color_map.as_ref().map_or((Affine2::IDENTITY, false), placing);
    let is_plain = |map: Map| {
        let modes = [map.sampler.address_mode_u, map.sampler.address_mode_v];
        modes[0] == modes[1]
            && modes[0] != AddressMode::MirrorRepeat
            && map.sampler.mag_filter == FilterMode::Linear
    };
    // Readers choose between cutting out and blending by the look of the map.
    let alpha = material.base_color.w;
    let is_alpha_lost = match (material.alpha_mode, opacity) {
        (AlphaMode::Mask(cutoff), Opacity::Solid) => alpha < cutoff,
        (AlphaMode::Mask(cutoff), _) => opacity != Opacity::Cutout || cutoff != 0.5 * alpha,
        (AlphaMode::Blend, Opacity::Cutout) => alpha >= 1.0,
        _ => false,
    };
    for (what, is_lost) in [
        ("occlusion maps", material.occlusion_map.is_some()),
        ("transmission", material.transmission > 0.0),
        ("clearcoat", material.clearcoat > 0.0),
        ("sheen", material.sheen_color != Vec3::ZERO),
        ("iridescence", material.iridescence > 0.0),
        ("anisotropy", material.anisotropy != 0.0),
        ("diffuse transmission", material.diffuse_transmission > 0.0),
        (
            "specular colours or an index of refraction",
            (material.specular, material.specular_color, material.ior) != (1.0, Vec3::ONE, 1.5)
                || material.specular_map.or(material.specular_color_map).is_some(),
        ),
        ("unlit materials", material.unlit),
        ("maps that are placed unlike the colour map", maps(material).any(|(_, map)| placing(&map) != baked)),
        ("mirrored repeats of a texture, or its filter", !maps(material).all(|(_, map)| is_plain(map))),
        ("the way in which alpha cuts out or blends", is_alpha_lost),
    ] {
        saver.warnings.cannot_hold(Format::Obj, what, is_lost);
    }
}
