//! The node tree: the rig's nodes with what hangs on them, and a node for everything else.

use std::collections::HashMap;

use rastrum_math::{DAffine3, DQuat, DVec3};
use rastrum_scene::Scene;
use rastrum_scene::animation::{Attached, Attachment, Placement};
use serde_json::{Value, json};

use super::meshes::{Deformation, Meshes};
use super::output::{Output, append, named};
use super::{clips, fixtures, transform};
use crate::gltf::hierarchy::unit_rotation;
use crate::gltf::{Result, invalid};
use crate::scene::Saver;

/// Where a node of the rig went.
pub(super) struct Written {
    pub index: usize,
    /// The nodes that hold the meshes whose morph targets it weighs.
    pub morphed: Vec<usize>,
}

struct Tree<'a, 'b> {
    out: &'b mut Output<'a>,
}

/// Adds the nodes, with their meshes, cameras and lights, and the scene that holds them.
pub(super) fn add<'a>(scene: &'a Scene, out: &mut Output<'a>, saver: &mut Saver) -> Result<Vec<Written>> {
    out.json["scene"] = out.push("scenes", json!({})).into();
    let mut tree = Tree { out };
    let mut written: Vec<Written> = Vec::new();
    for node in &scene.rig.nodes {
        let parent = node.parent.and_then(|parent| written.get(parent)).map(|parent| parent.index);
        written.push(Written { index: tree.add(&node.name, parent, node.placement)?, morphed: Vec::new() });
    }
    add_objects(scene, &mut written, &mut tree, saver)?;
    add_fixtures(scene, &written, &mut tree, saver)?;
    Ok(written)
}

fn add_objects<'a>(
    scene: &'a Scene,
    written: &mut [Written],
    tree: &mut Tree<'a, '_>,
    saver: &mut Saver,
) -> Result<()> {
    let attachments = scene.rig.attachments.iter().filter(|attachment| attachment.node < written.len());
    let objects: HashMap<_, _> = attachments
        .filter_map(|&Attachment { node, attached }| match attached {
            Attached::Object(object, offset) => Some((object, (node, offset, None))),
            Attached::Skinned { object, skin } => Some((object, (node, DAffine3::IDENTITY, Some(skin)))),
            Attached::Camera(_) | Attached::Light(_) => None,
        })
        .collect();
    let mut meshes = Meshes::new(scene);
    let mut skins = HashMap::new();
    for (nth, object) in scene.objects.iter().enumerate() {
        let attached = objects.get(&nth).copied();
        let weights = attached.map_or(&[][..], |(node, ..)| &scene.rig.nodes[node].weights);
        let skin = attached.and_then(|(.., skin)| Some((skin?, scene.rig.skins.get(skin?)?)));
        let deformation = Deformation {
            target_count: weights.len(),
            joint_count: skin.map_or(0, |(_, skin)| skin.joints.len()),
        };
        let Some(mesh) = meshes.index(&object.parts, deformation, tree.out, saver) else { continue };
        let carrier = attached.map(|(node, ..)| written[node].index);
        let offset = attached.map_or(object.transform, |(_, offset, _)| offset);
        let index = tree.carry("mesh", mesh.into(), &object.name, carrier, offset)?;
        if let Some((node, ..)) = attached.filter(|_| !weights.is_empty()) {
            tree.node(index)["weights"] = weights.into();
            written[node].morphed.push(index);
        }
        if let Some((number, skin)) = skin.filter(|_| deformation.joint_count > 0) {
            let skin = *skins.entry(number).or_insert_with(|| clips::skin(skin, written, tree.out));
            tree.node(index)["skin"] = skin.into();
        }
    }
    Ok(())
}

fn add_fixtures(scene: &Scene, written: &[Written], tree: &mut Tree, saver: &mut Saver) -> Result<()> {
    let (mut cameras, mut lights) = (HashMap::new(), HashMap::new());
    for attachment in &scene.rig.attachments {
        match (attachment.attached, written.get(attachment.node)) {
            (Attached::Camera(camera), Some(node)) => _ = cameras.insert(camera, node.index),
            (Attached::Light(light), Some(node)) => _ = lights.insert(light, node.index),
            _ => {}
        }
    }
    for (nth, named) in scene.cameras.iter().enumerate() {
        let Some(json) = fixtures::camera(named) else {
            saver.warn(format_args!("glTF cannot hold the lens of camera {nth}"));
            continue;
        };
        let camera = tree.out.push("cameras", json);
        let carrier = cameras.get(&nth).copied();
        let offset = carrier.map_or(named.camera.pose, |_| DAffine3::IDENTITY);
        tree.carry("camera", camera.into(), &named.name, carrier, offset)?;
    }
    for (nth, light) in scene.lights.iter().enumerate() {
        let index =
            append(&mut tree.out.json["extensions"][fixtures::LIGHTS]["lights"], fixtures::light(light));
        tree.out.extensions.insert(fixtures::LIGHTS);
        let carrier = lights.get(&nth).copied();
        let offset = carrier.map_or(light.pose, |_| DAffine3::IDENTITY);
        tree.carry("extensions", json!({ fixtures::LIGHTS: { "light": index } }), "", carrier, offset)?;
    }
    Ok(())
}

impl Tree<'_, '_> {
    fn node(&mut self, index: usize) -> &mut Value {
        &mut self.out.json["nodes"][index]
    }

    /// Sets `key` on `carrier` if that is possible, or else on a new node, `offset` from it or from the world.
    fn carry(
        &mut self,
        key: &str,
        value: Value,
        name: &str,
        carrier: Option<usize>,
        offset: DAffine3,
    ) -> Result<usize> {
        let index = match carrier {
            Some(carrier) if offset == DAffine3::IDENTITY && self.node(carrier).get(key).is_none() => carrier,
            _ => self.add(name, carrier, Placement::Matrix(offset))?,
        };
        self.node(index)[key] = value;
        Ok(index)
    }

    /// Adds a node, or two where there is shear, and returns the one that has all of `placement`.
    fn add(&mut self, name: &str, parent: Option<usize>, placement: Placement) -> Result<usize> {
        if !placement.transform().is_finite() {
            invalid!("the transform of \"{name}\" is not finite");
        }
        let Placement::Matrix(matrix) = placement else {
            return Ok(self.add_parts(name, parent, placement.parts()));
        };
        Ok(match transform::split(&matrix) {
            (outer, None) => self.add_parts(name, parent, outer.parts()),
            (outer, Some(inner)) => {
                let outer = self.add_parts("", parent, outer.parts());
                self.add_parts(name, Some(outer), (DVec3::ONE, inner, DVec3::ZERO))
            }
        })
    }

    fn add_parts(
        &mut self,
        name: &str,
        parent: Option<usize>,
        (scale, rotation, translation): (DVec3, DQuat, DVec3),
    ) -> usize {
        let mut json = named(name);
        if translation != DVec3::ZERO {
            json["translation"] = translation.to_array().into();
        }
        if rotation != DQuat::IDENTITY {
            json["rotation"] = unit_rotation(rotation.into()).to_array().into();
        }
        if !scale.abs_diff_eq(DVec3::ONE, 4.0 * f64::EPSILON) {
            json["scale"] = scale.to_array().into();
        }
        let index = self.out.push("nodes", json);
        match parent {
            Some(parent) => append(&mut self.node(parent)["children"], index),
            None => append(&mut self.out.json["scenes"][0]["nodes"], index),
        };
        index
    }
}
