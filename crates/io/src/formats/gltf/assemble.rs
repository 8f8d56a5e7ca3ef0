//! The steps from a file's bytes to a scene.

use rastrum_scene::Scene;

use super::buffers::{Buffers, Source};
use super::hierarchy::Hierarchy;
use super::material::Materials;
use super::meshes::Meshes;
use super::schema::{Node, Whole};
use super::{Result, animation, container, document, fixtures, objects};
use crate::Limit;
use crate::loading::Loader;

/// Reads a .gltf or .glb file into a scene in its rest pose.
pub(crate) fn read(file: &[u8], loader: &mut Loader) -> Result<Scene> {
    let chunks = container::split(file)?;
    let mut document = document::parse(chunks.json, loader)?;
    if document.nodes.is_empty() && document.scenes.is_empty() {
        // A library of meshes: show them where they are.
        let meshes = (0..document.meshes.len()).map(|mesh| Some(Whole(mesh)));
        document.nodes = meshes.map(|mesh| Node { mesh, ..Node::default() }).collect();
    }
    let mut hierarchy = Hierarchy::new(&document, &loader.budget.limits)?;
    objects::count(&document, &hierarchy, loader)?;
    loader.budget.spend(Limit::MeshBytes, animation::cost(&document))?;
    let buffers = Buffers::load(&document, chunks.binary, loader)?;
    let source = Source::new(&document, &buffers, loader)?;

    let mut scene = Scene::default();
    let materials = Materials::add(&source, &mut scene, loader)?;
    let mut meshes = Meshes::new(&source, &materials);
    objects::add(&source, &mut hierarchy, &mut meshes, &mut scene, loader)?;
    let lights = fixtures::add(&document, &hierarchy, &mut scene, loader)?;
    meshes.decode_into(&mut scene)?;

    scene.rig.skins = animation::skins(&source, &hierarchy)?;
    scene.rig.clips = animation::clips(&source, &hierarchy, &lights, loader)?;
    scene.rig.nodes = hierarchy.nodes;
    scene.rig.play_together();
    scene.rest();
    Ok(scene)
}
