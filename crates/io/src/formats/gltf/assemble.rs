//! The steps from a file's bytes to a scene.

use rastrum_scene::Scene;

use super::buffers::{Buffers, Source};
use super::hierarchy::Hierarchy;
use super::material::Materials;
use super::meshes::Meshes;
use super::schema::{Document, Node, Whole, push};
use super::{Original, Result, animation, container, document, fixtures, objects};
use crate::Limit;
use crate::loading::Loader;

/// Reads a .gltf or .glb file into a scene in its rest pose. If `is_whole`, that has the nodes of all the file's scenes,
/// and comes with the rest of the file.
pub(crate) fn read(file: &[u8], loader: &mut Loader, is_whole: bool) -> Result<(Scene, Option<Original>)> {
    let chunks = container::split(file)?;
    let mut document = document::parse(chunks.json, loader)?;
    if document.nodes.is_empty() && document.scenes.is_empty() {
        // A library of meshes: show them where they are.
        let meshes = (0..document.meshes.len()).map(|mesh| Some(Whole(mesh)));
        document.nodes = meshes.map(|mesh| Node { mesh, ..Node::default() }).collect();
    }
    add_offset(&mut document);
    let mut hierarchy = Hierarchy::new(&document, &loader.budget.limits, is_whole)?;
    if document.scenes.len() > 1 && !is_whole {
        loader.unkept.add("scenes other than the default one are left out");
    }
    objects::count(&document, &hierarchy, loader)?;
    loader.budget.spend(Limit::MeshBytes, animation::cost(&document))?;
    let buffers = Buffers::load(&document, chunks.binary, loader)?;
    let source = Source::new(&document, &buffers, loader)?;

    let mut scene = Scene::default();
    let materials = Materials::add(&source, &mut scene, loader)?;
    let mut meshes = Meshes::new(&source, &materials, is_whole);
    let of_objects = objects::add(&source, &mut hierarchy, &mut meshes, &mut scene, loader)?;
    let lights = fixtures::add(&document, &hierarchy, &mut scene, loader)?;
    let further = meshes.decode_into(&mut scene, &loader.budget)?;

    scene.rig.skins = animation::skins(&source, &hierarchy)?;
    scene.rig.clips = animation::clips(&source, &hierarchy, &lights, loader)?;
    let mut original = None;
    if is_whole {
        let roots = document
            .scenes
            .iter()
            .map(|scene| scene.nodes.iter().map(|&root| hierarchy.place(root)).collect());
        let (json, scenes) = (document::from_json(chunks.json)?, roots.collect::<Result<_>>()?);
        original =
            Some(Original { json, scenes, nodes: hierarchy.places, meshes: of_objects, lights, further });
    }
    scene.rig.nodes = hierarchy.nodes;
    scene.rig.play_together();
    scene.rest();
    Ok((scene, original))
}

/// Hangs the scene that is shown on a node that `CESIUM_RTC` places.
fn add_offset(document: &mut Document) {
    let scene = document.scenes.get_mut(document.scene.unwrap_or_default().0);
    if let Some((offset, scene)) = document.extensions.offset.take().zip(scene) {
        let ([x, y, z], children) = (offset.center, std::mem::take(&mut scene.nodes));
        scene
            .nodes
            .push(push(&mut document.nodes, Node { children, translation: [x, z, -y], ..Node::default() }));
    }
}
