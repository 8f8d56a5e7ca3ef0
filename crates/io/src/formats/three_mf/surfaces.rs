//! From the triangles of one 3MF object to meshes and materials.

use std::collections::{BTreeMap, HashMap};
use std::ops::RangeInclusive;
use std::rc::Rc;

use rastrum_math::{UVec2, Vec3, Vec4, srgb_byte_to_linear, uvec2};
use rastrum_mesh::{Indices, Mesh, Topology};
use rastrum_scene::{AlphaMode, Image, ImageId, Map, Material, MaterialId, Part, Pixels, Scene};

use super::document::{Definition, Property};
use super::package::Package;
use super::paint::Subdivision;
use super::properties::{Look, Resources, layered};
use super::slicer::Settings;
use crate::geometry::color;
use crate::loading::{Loader, plain_material};
use crate::{Cause, Limit};

pub(super) struct Source<'a> {
    pub path: &'a Rc<str>,
    pub resources: &'a Resources,
    pub object: &'a Definition,
    pub filament: u32,
    pub volumes: &'a [(RangeInclusive<usize>, Settings)],
}

/// What the triangles of one material have in common.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Coat {
    Filament(u32),
    Base((u32, u32)),
    Colors,
    /// The bits of the colour under them, and each one's id with whether it multiplies.
    Textures(Option<[u32; 4]>, Vec<(u32, bool)>),
}

/// A scene, and the materials that it has so far.
pub(super) struct Palette<'a> {
    pub scene: Scene,
    filaments: &'a [Option<Vec4>],
    materials: HashMap<(Option<Rc<str>>, Coat), MaterialId>,
    images: HashMap<String, Option<ImageId>>,
}

impl<'a> Palette<'a> {
    pub fn new(filaments: &'a [Option<Vec4>]) -> Self {
        Self { scene: Scene::default(), filaments, materials: HashMap::new(), images: HashMap::new() }
    }

    pub fn parts(
        &mut self,
        source: &Source,
        package: &mut Package,
        loader: &mut Loader,
    ) -> Result<Vec<Part>, Cause> {
        let meshes = source.meshes(loader)?;
        let part = |(coat, mesh)| {
            let key = ((!matches!(coat, Coat::Filament(_))).then(|| source.path.clone()), coat);
            if !self.materials.contains_key(&key) {
                let material = self.material(&key.1, source.resources, package, loader)?;
                self.materials.insert(key.clone(), self.scene.add_material(material));
            }
            Ok(Part { mesh: self.scene.add_mesh(mesh), material: self.materials[&key] })
        };
        meshes.into_iter().map(part).collect()
    }

    fn material(
        &mut self,
        coat: &Coat,
        resources: &Resources,
        package: &mut Package,
        loader: &mut Loader,
    ) -> Result<Material, Cause> {
        let white = Material { base_color: Vec4::ONE, ..plain_material() };
        let material = match coat {
            Coat::Filament(nth) => {
                self.filaments.get(*nth as usize - 1).copied().flatten().map(|color| Material {
                    name: format!("filament {nth}"),
                    // Slicers give a clear filament no alpha at all.
                    base_color: color.with_w(color.w.max(0.3)),
                    ..white
                })
            }
            Coat::Base(base) => resources.material(*base),
            Coat::Colors => Some(white),
            Coat::Textures(under, layers) => {
                let (under, mut maps) = (under.map(|bits| Vec4::from(bits.map(f32::from_bits))), Vec::new());
                for (id, multiplies) in layers {
                    let missing = || Cause::invalid(format_args!("texture {id} is used, but not defined"));
                    let (path, sampler) = resources.textures.get(id).ok_or_else(missing)?;
                    let image = self.image(path, package, loader)?;
                    maps.extend(image.map(|image| (Map { sampler: *sampler, ..image.into() }, *multiplies)));
                }
                let map = match (under, &maps[..]) {
                    (_, []) => None,
                    (None, [(map, _)]) => Some(*map),
                    (_, [.., (top, _)]) => {
                        let image = self.flattened(under, &maps, loader);
                        loader.optional("texture", image)?.map(|image| Map { image, ..*top })
                    }
                };
                map.map(|map| Material { base_color_map: Some(map), ..white })
            }
        };
        let material = material.unwrap_or_else(plain_material);
        let alpha_mode = if material.base_color.w < 1.0 { AlphaMode::Blend } else { AlphaMode::Opaque };
        Ok(Material { alpha_mode, ..material })
    }

    fn image(
        &mut self,
        path: &str,
        package: &mut Package,
        loader: &mut Loader,
    ) -> Result<Option<ImageId>, Cause> {
        if !self.images.contains_key(path) {
            let image = package.read(path, &mut loader.budget).and_then(|file| loader.image(path, file));
            let image = loader.optional("texture", image)?;
            self.images.insert(path.into(), image.map(|image| self.scene.add_image(image)));
        }
        Ok(self.images[path])
    }

    /// One image of several layers that share their coordinates.
    fn flattened(
        &mut self,
        under: Option<Vec4>,
        maps: &[(Map, bool)],
        loader: &mut Loader,
    ) -> Result<ImageId, Cause> {
        let decode =
            |(map, _): &(Map, bool)| Pixels::of(self.scene.images[map.image.0].source(), &loader.allowance);
        let layers = maps.iter().map(decode).collect::<Result<Vec<_>, _>>()?;
        let size = layers.iter().map(|(pixels, _)| pixels.size).fold(UVec2::ONE, UVec2::max);
        loader.budget.spend(Limit::Texels, size.as_u64vec2().element_product())?;
        loader.budget.memory.grow(4 * size.as_u64vec2().element_product())?;
        let texel = |x, y| {
            let mixed = layers.iter().zip(maps).fold(under, |under, ((pixels, _), &(_, multiplies))| {
                let at = uvec2(x, y).as_u64vec2() * pixels.size.as_u64vec2() / size.as_u64vec2();
                let texel = pixels.texels().nth((at.y * u64::from(pixels.size.x) + at.x) as usize)?;
                let alpha = texel.get(3).map_or(1.0, |&alpha| f32::from(alpha) / 255.0);
                let top = Vec3::from([0, 1, 2].map(|nth| srgb_byte_to_linear(texel[nth]))).extend(alpha);
                Some(under.map_or(top, |under| layered(under, top, multiplies)))
            });
            color::encode(mixed.unwrap_or_default().with_w(1.0))
                .to_array()
                .map(|value| (value * 255.0).round() as u8)
        };
        Ok(self.scene.add_image(Image::from_fn("layers", size, texel)))
    }
}

impl Source<'_> {
    fn meshes(&self, loader: &mut Loader) -> Result<BTreeMap<Coat, Mesh>, Cause> {
        let Definition { vertices, triangles, properties, paint, property, .. } = self.object;
        if properties.is_empty() && paint.is_empty() && self.volumes.is_empty() {
            let (coat, looks) = self.coat(*property, self.filament, loader);
            let indices = Indices::narrowed(triangles.as_flattened().to_vec());
            let mut mesh = Mesh::new(Topology::Triangles, vertices.clone(), indices);
            loader.budget.spend(Limit::MeshBytes, 12 * (vertices.len() + triangles.len()) as u64)?;
            vertices.iter().for_each(|_| add_look(&mut mesh, &coat, &looks[0]));
            return Ok(BTreeMap::from([(coat, mesh)]));
        }
        let (mut subdivision, mut patches) = (Subdivision::new(vertices.clone()), Vec::new());
        loader.budget.memory.grow(48 * triangles.len() as u64)?;
        for (nth, &triangle) in triangles.iter().enumerate() {
            let before = &self.volumes[..self.volumes.partition_point(|(run, _)| *run.start() <= nth)];
            let volume = before.last().filter(|(run, _)| run.contains(&nth)).map(|(_, settings)| settings);
            let filament = volume.and_then(|volume| volume.filament).unwrap_or(self.filament);
            let property = properties.get(nth).copied().flatten().or(*property);
            match paint.get(&nth) {
                _ if volume.is_some_and(|volume| volume.is_unprinted) => {}
                Some(code) => subdivision.paint(triangle, code, &mut loader.budget, |patch, painted| {
                    patches.push(if painted > 0 {
                        (patch, None, painted)
                    } else {
                        (patch, property, filament)
                    });
                })?,
                None => patches.push((triangle, property, filament)),
            }
        }
        let mut meshes = BTreeMap::new();
        for (patch, property, filament) in patches {
            let (coat, looks) = self.coat(property, filament, loader);
            let mesh = meshes
                .entry(coat.clone())
                .or_insert_with(|| Mesh::new(Topology::Triangles, [], Indices::None));
            subdivision.mend(patch, |corners| {
                loader.budget.spend_on_vertices(
                    3,
                    false,
                    matches!(coat, Coat::Textures(..)),
                    coat == Coat::Colors,
                )?;
                mesh.positions.extend(corners.map(|corner| subdivision.vertices[corner as usize]));
                looks.iter().for_each(|look| add_look(mesh, &coat, look));
                Ok(())
            })?;
        }
        Ok(meshes)
    }

    fn coat(&self, property: Option<Property>, filament: u32, loader: &mut Loader) -> (Coat, [Look; 3]) {
        let looks = property.map(|(group, entries)| entries.map(|entry| self.resources.look(group, entry)));
        let Some([Some(a), Some(b), Some(c)]) = looks else {
            if property.is_some() {
                loader.warn("a colour or material that the file does not define is left out");
            }
            return (Coat::Filament(filament), Default::default());
        };
        let looks = [a, b, c];
        let first = &looks[0];
        let coat = match (first.base, first.color, first.textures.len()) {
            (Some(base), None, 0) => Coat::Base(base),
            (.., 0) => Coat::Colors,
            (.., count) => {
                let is_aligned = |&layer: &usize| {
                    looks.iter().all(|look| {
                        look.textures.get(layer).map(|it| it.1) == look.textures.last().map(|it| it.1)
                    })
                };
                let layers: Vec<_> = (0..count)
                    .filter(is_aligned)
                    .map(|nth| (first.textures[nth].0, first.textures[nth].2))
                    .collect();
                if layers.len() < count {
                    loader.warn("textures under another, with coordinates of their own, are left out");
                }
                Coat::Textures(
                    self.resources.under(first).map(|color| color.to_array().map(f32::to_bits)),
                    layers,
                )
            }
        };
        (coat, looks)
    }
}

fn add_look(mesh: &mut Mesh, coat: &Coat, look: &Look) {
    match coat {
        Coat::Colors => mesh.colors.push(look.color.unwrap_or(Vec4::ONE)),
        Coat::Textures(..) => mesh.uvs.push(look.textures.last().map(|layer| layer.1).unwrap_or_default()),
        Coat::Filament(_) | Coat::Base(_) => {}
    }
}
