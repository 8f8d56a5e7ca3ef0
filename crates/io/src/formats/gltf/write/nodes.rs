//! The node tree: the rig's nodes with what hangs on them, and a node for everything else.

use std::collections::{HashMap, HashSet};

use rastrum_math::{DAffine3, DQuat, DVec3};
use rastrum_scene::Scene;
use rastrum_scene::animation::{Attached, Attachment, Placement, Property};

use super::meshes::{Deformation, Meshes};
use super::output::Output;
use super::{clips, fixtures, transform};
use crate::formats::gltf::hierarchy::unit_rotation;
use crate::formats::gltf::schema::{self, Node, NodeLight, Whole, push};
use crate::formats::gltf::{Original, Result, invalid};
use crate::saver::Saver;

/// Where a node of the rig went.
pub(super) struct Written {
    pub index: Whole,
    /// Whether it or a node above it is hidden.
    is_hidden: bool,
    /// The nodes that hold the meshes whose morph targets it weighs.
    pub morphed: Vec<Whole>,
}

struct Tree<'a, 'b> {
    out: &'b mut Output<'a>,
}

/// Adds the nodes, with their meshes, cameras and lights, and the scene that holds them.
pub(super) fn add<'a>(scene: &'a Scene, out: &mut Output<'a>, saver: &mut Saver) -> Result<Vec<Written>> {
    out.json.scene = Some(push(&mut out.json.scenes, schema::Scene::default()));
    let mut tree = Tree { out };
    let mut written: Vec<Written> = Vec::new();
    for node in &scene.rig.nodes {
        let parent = node.parent.and_then(|parent| written.get(parent)).map(|parent| parent.index);
        let index = tree.add(&node.name, parent, node.placement)?;
        tree.set_visibility(index, node.hidden.then_some(false));
        let is_hidden = node.hidden
            || node.parent.and_then(|parent| written.get(parent)).is_some_and(|parent| parent.is_hidden);
        written.push(Written { index, is_hidden, morphed: Vec::new() });
    }
    for channel in scene
        .rig
        .clips
        .iter()
        .flat_map(|clip| &clip.channels)
        .filter(|channel| channel.property == Property::Visible)
    {
        if let Some(node) = written.get(channel.node) {
            tree.set_visibility(node.index, Some(!scene.rig.nodes[channel.node].hidden));
        }
    }
    add_objects(scene, &mut written, &mut tree, saver)?;
    add_fixtures(scene, &written, &mut tree, saver)?;
    if let Some(original) = out.original {
        restore_scenes(original, &written, out);
    }
    Ok(written)
}

/// Deals the roots out to the scenes that they were in. One that the rig did not have goes to the default scene.
fn restore_scenes(original: &Original, written: &[Written], out: &mut Output) {
    out.descent.extend(
        original.nodes.iter().enumerate().map(|(node, &place)| ("nodes", node, written[place].index.0)),
    );
    if original.scenes.is_empty() {
        return;
    }
    let mut roots: Vec<_> = (0..out.json.nodes.len()).map(Whole).collect();
    for (parent, node) in out.json.nodes.iter().enumerate() {
        node.children.iter().for_each(|child| roots[child.0] = roots[parent]);
    }
    let default = Whole(original.json["scene"].as_f64().unwrap_or_default() as usize);
    let of_rig: HashSet<_> = written.iter().map(|node| roots[node.index.0]).collect();
    let others: Vec<_> =
        out.json.scenes[0].nodes.iter().copied().filter(|root| !of_rig.contains(root)).collect();
    let scenes = original.scenes.iter().map(|places| {
        let mut known = HashSet::new();
        schema::Scene {
            nodes: places
                .iter()
                .map(|&place| roots[written[place].index.0])
                .filter(|&root| known.insert(root))
                .collect(),
        }
    });
    (out.json.scenes, out.json.scene) = (scenes.collect(), Some(default));
    out.json.scenes[default.0].nodes.extend(others);
}

fn add_objects<'a>(
    scene: &'a Scene,
    written: &mut [Written],
    tree: &mut Tree<'a, '_>,
    saver: &mut Saver,
) -> Result<()> {
    let attachments = scene.current_attachments().filter(|attachment| attachment.node < written.len());
    let objects: HashMap<_, _> = attachments
        .filter_map(|Attachment { node, attached }| match attached {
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
        let Some(mesh) = meshes.index(nth, deformation, tree.out, saver) else { continue };
        let carrier = attached.map(|(node, ..)| written[node].index);
        let offset = attached.map_or(object.transform, |(_, offset, _)| offset);
        let hides_itself = object.hidden && !attached.is_some_and(|(node, ..)| written[node].is_hidden);
        let is_free = |node: &Node| {
            !hides_itself && node.mesh.is_none() && (node.name == object.name || node.name.is_empty())
        };
        let index = tree.carrier(is_free, &object.name, carrier, offset)?;
        (tree.node(index).mesh, tree.node(index).name) = (Some(mesh), object.name.clone());
        tree.set_visibility(index, hides_itself.then_some(false));
        if let Some((node, ..)) = attached.filter(|_| !weights.is_empty()) {
            tree.node(index).weights = weights.into();
            written[node].morphed.push(index);
        }
        if let Some((number, skin)) = skin.filter(|_| deformation.joint_count > 0) {
            let skin = *skins.entry(number).or_insert_with(|| clips::skin(skin, written, tree.out));
            tree.node(index).skin = Some(skin);
            tree.out.descent.push(("skins", number, skin.0));
        }
    }
    Ok(())
}

fn add_fixtures(scene: &Scene, written: &[Written], tree: &mut Tree, saver: &mut Saver) -> Result<()> {
    let (mut cameras, mut lights) = (HashMap::new(), HashMap::new());
    for attachment in scene.current_attachments() {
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
        let camera = push(&mut tree.out.json.cameras, json);
        let carrier = cameras.get(&nth).copied();
        let offset = carrier.map_or(named.camera.pose, |_| DAffine3::IDENTITY);
        let index = tree.carrier(|node| node.camera.is_none(), &named.name, carrier, offset)?;
        tree.node(index).camera = Some(camera);
    }
    for (nth, light) in scene.lights.iter().enumerate() {
        let written = push(&mut tree.out.json.extensions.punctual.lights, fixtures::light(light));
        tree.out.extensions.insert("KHR_lights_punctual");
        let carrier = lights.get(&nth).copied();
        let offset = carrier.map_or(light.pose, |_| DAffine3::IDENTITY);
        let index = tree.carrier(|node| node.extensions.punctual.is_none(), "", carrier, offset)?;
        tree.node(index).extensions.punctual = Some(NodeLight { light: written });
    }
    Ok(())
}

impl Tree<'_, '_> {
    fn node(&mut self, index: Whole) -> &mut Node {
        &mut self.out.json.nodes[index.0]
    }

    fn set_visibility(&mut self, index: Whole, visible: Option<bool>) {
        if visible.is_some() {
            self.node(index).extensions.visibility.visible = visible;
            self.out.extensions.insert("KHR_node_visibility");
        }
    }

    /// A node for something that lies `offset` from `parent`, or from the world: `parent` itself if that `is_free`.
    fn carrier(
        &mut self,
        is_free: impl Fn(&Node) -> bool,
        name: &str,
        parent: Option<Whole>,
        offset: DAffine3,
    ) -> Result<Whole> {
        match parent {
            Some(parent) if offset == DAffine3::IDENTITY && is_free(self.node(parent)) => Ok(parent),
            _ => self.add(name, parent, Placement::Matrix(offset)),
        }
    }

    /// Adds a node, or two where there is shear, and returns the one that has all of `placement`.
    fn add(&mut self, name: &str, parent: Option<Whole>, placement: Placement) -> Result<Whole> {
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
        parent: Option<Whole>,
        (scale, rotation, translation): (DVec3, DQuat, DVec3),
    ) -> Whole {
        let node = Node {
            name: name.into(),
            translation: translation.into(),
            rotation: if rotation == DQuat::IDENTITY {
                [0.0; 4]
            } else {
                unit_rotation(rotation.into()).into()
            },
            scale: (!scale.abs_diff_eq(DVec3::ONE, 4.0 * f64::EPSILON)).then_some(scale.into()),
            ..Node::default()
        };
        let index = push(&mut self.out.json.nodes, node);
        match parent {
            Some(parent) => self.node(parent).children.push(index),
            None => self.out.json.scenes[0].nodes.push(index),
        }
        index
    }
}
