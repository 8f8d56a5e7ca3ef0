//! Materials.

use rastrum_math::Vec3;
use rastrum_scene::{AlphaMode, Map, Material, MaterialId, Scene};
use serde::Deserialize;
use serde_json::Value;

use super::buffers::Source;
use super::schema::{self, FACTORS, MAPS, TextureInfo, Whole, default_material};
use super::texture::Textures;
use super::{Result, entry, invalid, specular, within};
use crate::loading::Loader;
use crate::{Cause, Limit};

/// For each material of the file, the two `TEXCOORD` attributes that its meshes keep.
pub(super) struct Materials(Vec<[usize; 2]>);

impl Materials {
    /// Adds the file's materials in its order, then the default one if a primitive needs it, and their images.
    pub fn add(source: &Source, scene: &mut Scene, loader: &mut Loader) -> Result<Self> {
        loader
            .budget
            .spend(Limit::MeshBytes, (source.document.materials.len() * size_of::<Material>()) as u64)?;
        let may_be_driven =
            source.document.extensions_used.iter().any(|name| name == "KHR_animation_pointer");
        let mut textures = Textures::new(source, loader);
        let mut uv_sets = Vec::new();
        for (index, json) in source.document.materials.iter().enumerate() {
            let mut maps = Maps { textures: &mut textures, uv_sets: [None; 2] };
            let mut material = material(json, &mut maps).map_err(within("material", index))?;
            if !may_be_driven {
                (material.emissive, material.emissive_strength) = (material.emission(), 1.0);
            }
            scene.add_material(material);
            uv_sets.push([0, 1].map(|slot| maps.uv_sets[slot].unwrap_or(slot)));
        }
        let mut primitives = source.document.meshes.iter().flat_map(|mesh| &mesh.primitives);
        scene.images = textures.images;
        if primitives.any(|primitive| primitive.material.is_none()) {
            scene.add_material(default_material());
        }
        Ok(Self(uv_sets))
    }

    /// The material that a primitive names, and its sets of coordinates.
    pub fn get(&self, index: Option<Whole>) -> Result<(MaterialId, [usize; 2])> {
        match index {
            Some(index) => Ok((MaterialId(index.0), *entry(&self.0, "material", index)?)),
            None => Ok((MaterialId(self.0.len()), [0, 1])),
        }
    }
}

/// Reads one material's maps, and deals a mesh's two sets of coordinates out to them.
pub(super) struct Maps<'a, 'b, 'r> {
    pub textures: &'a mut Textures<'b, 'r>,
    uv_sets: [Option<usize>; 2],
}

impl Maps<'_, '_, '_> {
    /// The map at `path` in `material`.
    pub fn read(&mut self, material: &Value, path: &str) -> Result<Option<Map>> {
        let Some(info) = &field::<TextureInfo>(material, path)? else { return Ok(None) };
        let set = info.uv_set();
        let taken = self.uv_sets.iter().position(|&taken| taken == Some(set));
        let preferred = if set == 0 { [0, 1] } else { [1, 0] };
        let Some(place) = taken.or(preferred.into_iter().find(|&place| self.uv_sets[place].is_none())) else {
            self.textures.loader.warn(format_args!(
                "texture {} is left out of a material that uses more than two sets of coordinates",
                info.index.0
            ));
            return Ok(None);
        };
        self.uv_sets[place] = Some(set);
        self.textures.map(info, place == 1)
    }
}

/// What `json` holds at `path`, unless that is absent or null.
fn field<'a, T: Deserialize<'a>>(json: &'a Value, path: &str) -> Result<Option<T>> {
    let value = json.pointer(path).filter(|value| !value.is_null());
    value
        .map(T::deserialize)
        .transpose()
        .map_err(|error| Cause::invalid(format_args!("{}: {error}", &path[1..])))
}

/// Overwrites `numbers` with the number or the list at `path`, if there is one.
pub(super) fn read_numbers(json: &Value, path: &str, numbers: &mut [f32]) -> Result<()> {
    match numbers {
        [] => {}
        [number] => *number = field(json, path)?.unwrap_or(*number),
        _ => match field::<Vec<f32>>(json, path)? {
            Some(found) if found.len() == numbers.len() => numbers.copy_from_slice(&found),
            Some(found) => invalid!("{} has {} numbers, not {}", &path[1..], found.len(), numbers.len()),
            None => {}
        },
    }
    Ok(())
}

fn material(json: &schema::Material, maps: &mut Maps) -> Result<Material> {
    let mut material = Material {
        name: field(json, "/name")?.unwrap_or_default(),
        alpha_mode: match field(json, "/alphaMode")? {
            None | Some("OPAQUE") => AlphaMode::Opaque,
            Some("MASK") => AlphaMode::Mask(0.5),
            Some("BLEND") => AlphaMode::Blend,
            Some(other) => invalid!("there is no alpha mode \"{other}\""),
        },
        double_sided: field(json, "/doubleSided")?.unwrap_or_default(),
        unlit: json.pointer(schema::UNLIT).is_some(),
        ..default_material()
    };
    // Beside specular-glossiness, metallic-roughness is only a fallback.
    let older = json.pointer(schema::SPECULAR_GLOSSINESS);
    let counts = |path: &str| older.is_none() || !path.starts_with("/pbrMetallicRoughness");
    if let Some(older) = older {
        specular::convert(older, &mut material, maps)?;
    }
    for (factor, path, _) in FACTORS.into_iter().filter(|(_, path, _)| counts(path)) {
        read_numbers(json, path, material.factor_mut(factor))?;
    }
    for (kind, path) in MAPS.into_iter().filter(|(_, path)| counts(path)) {
        *material.map_mut(kind) = maps.read(json, path)?.or(material.map(kind));
    }
    // Without the map that should mask it, the whole surface would glow.
    if material.emissive_map.is_none() && json.get("emissiveTexture").is_some() {
        material.emissive = Vec3::ZERO;
    }
    Ok(material)
}
