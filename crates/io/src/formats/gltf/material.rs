//! Materials.

use rastrum_math::{Vec3, Vec4};
use rastrum_scene::{AlphaMode, Map, Material, MaterialId, Scene};

use super::buffers::Source;
use super::schema::{self, Slot, Whole};
use super::texture::Textures;
use super::{Result, entry, specular, within};
use crate::loading::Loader;

/// For each material of the file, the two `TEXCOORD` attributes that its meshes keep.
pub(super) struct Materials(Vec<[usize; 2]>);

impl Materials {
    /// Adds the file's materials in its order, then the default one if a primitive needs it, and their images.
    pub fn add(source: &Source, scene: &mut Scene, loader: &mut Loader) -> Result<Self> {
        let mut textures = Textures::new(source, loader);
        let mut uv_sets = Vec::new();
        for (index, json) in source.document.materials.iter().enumerate() {
            let mut maps = Maps { textures: &mut textures, uv_sets: [None; 2] };
            scene.add_material(material(json, &mut maps).map_err(within("material", index))?);
            uv_sets.push([0, 1].map(|slot| maps.uv_sets[slot].unwrap_or(slot)));
        }
        let mut primitives = source.document.meshes.iter().flat_map(|mesh| &mesh.primitives);
        if primitives.any(|primitive| primitive.material.is_none()) {
            scene.add_material(Material { metallic: 1.0, ..Material::default() });
        }
        scene.images = textures.images;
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
struct Maps<'a, 'b, 'r> {
    textures: &'a mut Textures<'b, 'r>,
    uv_sets: [Option<usize>; 2],
}

impl Maps<'_, '_, '_> {
    fn read(&mut self, slot: &Slot) -> Result<Option<Map>> {
        let Some(info) = slot else { return Ok(None) };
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

fn material(json: &schema::Material, maps: &mut Maps) -> Result<Material> {
    let extensions = &json.extensions;
    let surface = if let Some(older) = &extensions.specular_glossiness {
        let (diffuse, specular) =
            (maps.read(&older.diffuse_texture)?, maps.read(&older.specular_glossiness_texture)?);
        specular::convert(older, diffuse, specular, maps.textures)?
    } else {
        let pbr = &json.pbr_metallic_roughness;
        Material {
            base_color: pbr.base_color_factor.map_or(Vec4::ONE, Vec4::from),
            base_color_map: maps.read(&pbr.base_color_texture)?,
            metallic: pbr.metallic_factor.unwrap_or(1.0),
            roughness: pbr.roughness_factor.unwrap_or(1.0),
            metallic_roughness_map: maps.read(&pbr.metallic_roughness_texture)?,
            ..Material::default()
        }
    };
    let emissive_map = maps.read(&json.emissive_texture)?;
    // Without the map that should mask it, the whole surface would glow.
    let glows = emissive_map.is_some() || json.emissive_texture.is_none();
    let strength = if glows { extensions.emission.emissive_strength.unwrap_or(1.0) } else { 0.0 };
    Ok(Material {
        name: json.name.clone(),
        normal_map: maps.read(&json.normal_texture)?,
        normal_scale: json.normal_texture.as_ref().and_then(|info| info.scale).unwrap_or(1.0),
        occlusion_map: maps.read(&json.occlusion_texture)?,
        occlusion_strength: json.occlusion_texture.as_ref().and_then(|info| info.strength).unwrap_or(1.0),
        emissive: Vec3::from(json.emissive_factor) * strength,
        emissive_map,
        transmission: extensions.transmission.transmission_factor,
        transmission_map: maps.read(&extensions.transmission.transmission_texture)?,
        alpha_mode: match json.alpha_mode {
            schema::AlphaMode::Opaque => AlphaMode::Opaque,
            schema::AlphaMode::Mask => AlphaMode::Mask(json.alpha_cutoff.unwrap_or(0.5)),
            schema::AlphaMode::Blend => AlphaMode::Blend,
        },
        double_sided: json.double_sided,
        unlit: extensions.unlit.is_some(),
        ..surface
    })
}
