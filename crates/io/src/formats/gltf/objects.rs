//! An object for each node that shows a mesh, or for each of its instances.

use std::collections::HashSet;

use rastrum_math::{DAffine3, DVec3, DVec4, Vec3, Vec4};
use rastrum_scene::animation::{Attached, Attachment, Property};
use rastrum_scene::{MaterialId, Object, Scene, Variant, VariantChange};

use super::buffers::Source;
use super::hierarchy::{Hierarchy, unit_rotation};
use super::meshes::{Carrier, Meshes};
use super::schema::{Document, Instancing, Kind, Node, Whole};
use super::{Result, entry, invalid, pointer, within};
use crate::Limit;
use crate::loading::Loader;

/// The shown nodes that have a mesh, in the file's order.
fn carriers<'a>(document: &'a Document, shown: &'a [bool]) -> impl Iterator<Item = (usize, &'a Node, Whole)> {
    let nodes = document.nodes.iter().enumerate().filter(|&(index, _)| shown[index]);
    nodes.filter_map(|(index, node)| Some((index, node, node.mesh?)))
}

/// How many copies `EXT_mesh_gpu_instancing` asks for.
fn copies(document: &Document, instancing: &Instancing) -> Result<usize> {
    let first = instancing.attributes.values().next();
    first.map_or(Ok(1), |&index| Ok(entry(&document.accessors, "accessor", index)?.count.0))
}

/// Counts the objects against the limits, before any is made.
pub(super) fn count(document: &Document, hierarchy: &Hierarchy, loader: &mut Loader) -> Result<()> {
    for (index, node, mesh) in carriers(document, &hierarchy.read) {
        let mesh = entry(&document.meshes, "mesh", mesh).map_err(within("node", index))?;
        let copies = node.extensions.instancing.as_ref().map_or(Ok(1), |json| copies(document, json));
        let copies = copies.map_err(within("node", index))?.max(1) as u64;
        loader.budget.spend(Limit::Instances, copies * mesh.primitives.len().max(1) as u64)?;
        let name = copies * node.name.len().max(mesh.name.len()) as u64;
        let weights = mesh.primitives.iter().map(|primitive| primitive.targets.len() as u64 * 8).max();
        loader.budget.spend(Limit::MeshBytes, name + weights.unwrap_or(0))?;
    }
    Ok(())
}

/// Adds the objects and ties them to their nodes, which get their weights. Returns the file's mesh of each.
pub(super) fn add(
    source: &Source,
    hierarchy: &mut Hierarchy,
    meshes: &mut Meshes,
    scene: &mut Scene,
    loader: &mut Loader,
) -> Result<Vec<Whole>> {
    let (document, mut of_objects) = (source.document, Vec::new());
    let targets = document.animations.iter().flat_map(|clip| &clip.channels).map(|channel| &channel.target);
    let morphing: HashSet<_> = targets
        .filter_map(pointer::resolve)
        .filter_map(|(property, node)| (property == Property::Weights).then_some(node))
        .collect();
    let variants = document.extensions.variants.variants.iter();
    scene.variants = variants.map(|json| Variant { name: json.name.clone(), changes: Vec::new() }).collect();
    for (index, json, mesh) in carriers(document, &hierarchy.read) {
        let node = hierarchy.places[index];
        let skin = json.skin.map(|skin| entry(&document.skins, "skin", skin).map(|_| skin.0));
        let skin = skin.transpose().map_err(within("node", index))?;
        let has_own_weights = !json.weights.is_empty() || morphing.contains(&Whole(index));
        let placed = meshes.book(&Carrier { node, mesh, skin, has_own_weights }, loader)?;

        let (number, mesh) = (mesh, &document.meshes[mesh.0]);
        let weights = if json.weights.is_empty() { &mesh.weights } else { &json.weights };
        hierarchy.nodes[node].weights =
            weights.iter().copied().chain(std::iter::repeat(0.0)).take(placed.target_count).collect();

        let name = if json.name.is_empty() { &mesh.name } else { &json.name };
        let offsets = match json.extensions.instancing.as_ref().filter(|_| placed.skin.is_none()) {
            Some(instancing) => instances(source, instancing).map_err(within("node", index))?,
            None => vec![DAffine3::IDENTITY],
        };
        loader.budget.spend(Limit::Primitives, placed.drawn.saturating_mul(offsets.len() as u64))?;
        for offset in offsets {
            let object = scene.objects.len();
            of_objects.push(number);
            let attached = placed
                .skin
                .map_or(Attached::Object(object, offset), |skin| Attached::Skinned { object, skin });
            scene.rig.attachments.push(Attachment { node, attached });
            let drawn =
                mesh.primitives.iter().filter(|primitive| primitive.attributes.contains_key("POSITION"));
            for (part, primitive) in drawn.enumerate() {
                for mapping in &primitive.extensions.variants.mappings {
                    entry(&document.materials, "material", mapping.material)
                        .map_err(within("node", index))?;
                    loader.budget.spend(
                        Limit::MeshBytes,
                        ((1 + mapping.variants.len()) * size_of::<VariantChange>()) as u64,
                    )?;
                    for &variant in &mapping.variants {
                        entry(&scene.variants, "variant", variant).map_err(within("node", index))?;
                        scene.variants[variant.0].changes.push(VariantChange {
                            object,
                            part,
                            material: MaterialId(mapping.material.0),
                        });
                    }
                }
            }
            scene.objects.push(Object {
                name: name.clone(),
                parts: placed.parts.clone(),
                ..Object::default()
            });
        }
    }
    Ok(of_objects)
}

/// From each instance's space to its node's.
fn instances(source: &Source, json: &Instancing) -> Result<Vec<DAffine3>> {
    let count = copies(source.document, json)?;
    let list = |name: &str, kind: Kind| {
        let Some(&index) = json.attributes.get(name) else { return Ok(Vec::new()) };
        let accessor = source.accessor(index, &[kind])?;
        if accessor.layout.count != count {
            invalid!("it has {count} instances, but {} values of {name}", accessor.layout.count);
        }
        match kind {
            Kind::Vec4 => accessor.read(None, Vec4::from_array),
            _ => accessor.read(None, |numbers| Vec3::from_array(numbers).extend(0.0)),
        }
    };
    let (translations, rotations) = (list("TRANSLATION", Kind::Vec3)?, list("ROTATION", Kind::Vec4)?);
    let scales = list("SCALE", Kind::Vec3)?;
    let transforms = (0..count).map(|nth| {
        let value = |list: &[Vec4]| list.get(nth).map(|value| value.as_dvec4());
        DAffine3::from_scale_rotation_translation(
            value(&scales).map_or(DVec3::ONE, DVec4::truncate),
            unit_rotation(value(&rotations).unwrap_or(DVec4::W)),
            value(&translations).map_or(DVec3::ZERO, DVec4::truncate),
        )
    });
    Ok(transforms.collect())
}
