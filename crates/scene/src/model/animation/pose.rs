//! From clips to node transforms, and from those to the things of a scene.

use std::sync::Arc;

use rastrum_math::{Affine3A, DAffine3, DMat3, DVec3, LinearMap, dvec3};

use super::deform::Pose;
use super::properties::AtRest;
use super::{Attached, Attachment, Channel, Owner, Placement, Property, Rig};
use crate::Scene;

/// The last pose. Its lists are kept, so that the next one allocates nothing.
#[derive(Clone, Debug, Default)]
pub(super) struct Scratch {
    nodes: Vec<PosedNode>,
    skins: Vec<PosedSkin>,
    /// Where each attachment put its thing.
    placed: Vec<Option<DAffine3>>,
    at_rest: AtRest,
}

#[derive(Clone, Debug, Default)]
struct PosedNode {
    placement: Placement,
    weights: Vec<f32>,
    to_world: DAffine3,
    is_hidden: bool,
    was_hidden: bool,
}

#[derive(Clone, Debug, Default)]
struct PosedSkin {
    /// Skinned vertices count from here, so that `f32` serves far from the world's origin too.
    origin: DVec3,
    joints: Vec<Affine3A>,
}

impl Scene {
    /// Moves everything to where the playing clips of [`Self::rig`] have it after `time` seconds.
    ///
    /// Past its end a clip holds its last pose; to loop, pass `time % scene.rig.duration()`.
    pub fn pose(&mut self, time: f64) {
        self.pose_at(Some(time));
    }

    /// Moves everything to where [`Self::rig`] has it when no clip plays, as in a freshly loaded scene.
    ///
    /// Call it after changing a node's placement, to move all that hangs on that node. Unless the rig
    /// [can move](Rig::can_move), other things stay wherever they were put.
    pub fn rest(&mut self) {
        self.pose_at(None);
    }

    fn pose_at(&mut self, time: Option<f64>) {
        let mut posed = std::mem::take(&mut self.rig.scratch);
        self.pose_properties(&mut posed.at_rest, time);
        posed.place_nodes(&self.rig, time);
        posed.place_skins(&self.rig);
        posed.placed.resize(self.rig.attachments.len(), None);
        for nth in 0..self.rig.attachments.len() {
            let attachment = self.rig.attachments[nth];
            let place = posed.place_of(&attachment);
            let has_moved = std::mem::replace(&mut posed.placed[nth], place) != place;
            if let Some(place) = place.filter(|_| has_moved || self.rig.can_move()) {
                self.put(attachment.attached, place);
            }
            if let Some(node) =
                posed.nodes.get(attachment.node).filter(|node| node.is_hidden != node.was_hidden)
            {
                self.set_hidden(attachment.attached, node.is_hidden);
            }
        }
        for deformer in &self.rig.deformers {
            let geometry = self.geometries.get_mut(deformer.mesh.0);
            let (Some(geometry), Some(node)) = (geometry, posed.nodes.get(deformer.node)) else { continue };
            let skin = deformer.skin.and_then(|skin| posed.skins.get(skin));
            let joints = skin.map(|skin| &skin.joints[..]);
            let pose = Pose { weights: &node.weights, joints, mirror: node.mirror().as_vec3a() };
            deformer.shape.deform(&pose, Arc::make_mut(geometry).mesh_mut());
        }
        self.rig.scratch = posed;
    }

    /// The rig's attachments, changed to allow for whatever has been moved by hand since the last pose.
    ///
    /// Such an object gets another offset from its node. A camera or light leaves the hierarchy, as does an object
    /// whose node is squashed flat.
    pub fn current_attachments(&self) -> impl Iterator<Item = Attachment> {
        let posed = &self.rig.scratch;
        self.rig.attachments.iter().enumerate().filter_map(move |(nth, &attachment)| {
            let current = match attachment.attached {
                Attached::Object(object, _) => self.objects.get(object)?.transform,
                Attached::Skinned { .. } => return Some(attachment),
                Attached::Camera(camera) => self.cameras.get(camera)?.camera.pose,
                Attached::Light(light) => self.lights.get(light)?.pose,
            };
            match (posed.placed.get(nth).copied().flatten(), attachment.attached) {
                (None, _) => Some(attachment),
                (Some(placed), _) if placed == current => Some(attachment),
                (_, Attached::Object(object, _)) => {
                    let offset = posed.nodes.get(attachment.node)?.to_world.inverse() * current;
                    offset
                        .is_finite()
                        .then_some(Attachment { attached: Attached::Object(object, offset), ..attachment })
                }
                _ => None,
            }
        })
    }

    fn set_hidden(&mut self, attached: Attached, hidden: bool) -> Option<()> {
        match attached {
            Attached::Light(light) => self.lights.get_mut(light)?.hidden = hidden,
            _ => self.objects.get_mut(attached.object()?)?.hidden = hidden,
        }
        Some(())
    }

    /// Moves one thing, if it is there.
    fn put(&mut self, attached: Attached, place: DAffine3) -> Option<()> {
        match attached {
            Attached::Object(object, _) | Attached::Skinned { object, .. } => {
                self.objects.get_mut(object)?.transform = place
            }
            Attached::Camera(camera) => self.cameras.get_mut(camera)?.camera.pose = place,
            Attached::Light(light) => self.lights.get_mut(light)?.pose = place,
        }
        Some(())
    }
}

impl Scratch {
    /// Where `attachment` puts its thing, unless it names a node or skin that is not there.
    fn place_of(&self, attachment: &Attachment) -> Option<DAffine3> {
        let node = self.nodes.get(attachment.node)?;
        Some(match attachment.attached {
            Attached::Object(_, offset) => node.to_world * offset,
            Attached::Skinned { skin, .. } => {
                DAffine3::from_translation(self.skins.get(skin)?.origin) * DAffine3::from_scale(node.mirror())
            }
            Attached::Camera(_) | Attached::Light(_) => node.without_scale(),
        })
    }

    fn place_nodes(&mut self, rig: &Rig, time: Option<f64>) {
        self.nodes.resize_with(rig.nodes.len(), PosedNode::default);
        for (posed, node) in self.nodes.iter_mut().zip(&rig.nodes) {
            posed.placement = node.placement;
            posed.was_hidden = std::mem::replace(&mut posed.is_hidden, node.hidden);
            posed.weights.clone_from(&node.weights);
        }
        if let Some(time) = time {
            for channel in rig.clips.iter().filter(|clip| clip.playing).flat_map(|clip| &clip.channels) {
                if let Some(node) =
                    self.nodes.get_mut(channel.node).filter(|_| channel.property.owner() == Owner::Node)
                {
                    node.drive(channel, time);
                }
            }
        }
        for (nth, node) in rig.nodes.iter().enumerate() {
            let local = self.nodes[nth].placement.transform();
            let parent = node.parent.and_then(|parent| self.nodes[..nth].get(parent));
            let (to_world, is_hidden) =
                parent.map_or((local, false), |parent| (parent.to_world * local, parent.is_hidden));
            self.nodes[nth].to_world = to_world;
            self.nodes[nth].is_hidden |= is_hidden;
        }
    }

    fn place_skins(&mut self, rig: &Rig) {
        self.skins.resize_with(rig.skins.len(), PosedSkin::default);
        let to_world = |node: usize| self.nodes.get(node).map_or(DAffine3::IDENTITY, |node| node.to_world);
        for (posed, skin) in self.skins.iter_mut().zip(&rig.skins) {
            posed.origin = skin.joints.first().map_or(DVec3::ZERO, |joint| to_world(joint.node).translation);
            let recentre = DAffine3::from_translation(-posed.origin);
            let joints = skin.joints.iter().map(|joint| recentre * to_world(joint.node) * joint.inverse_bind);
            posed.joints.clear();
            posed.joints.extend(joints.map(|joint| joint.as_affine3a()));
        }
    }
}

impl PosedNode {
    /// Applies `channel`, unless its values do not fit.
    fn drive(&mut self, channel: &Channel, time: f64) -> Option<()> {
        let (mut scale, mut rotation, mut translation) = self.placement.parts();
        match channel.property {
            Property::Translation => translation = channel.at(time, 3)?.vector(),
            Property::Rotation => rotation = channel.at(time, 4)?.rotation(),
            Property::Scale => scale = channel.at(time, 3)?.vector(),
            Property::Weights => {
                let moment = channel.at(time, self.weights.len())?;
                self.weights
                    .iter_mut()
                    .enumerate()
                    .for_each(|(nth, weight)| *weight = moment.number(nth) as f32);
                return Some(());
            }
            _ => {
                self.is_hidden = channel.at(time, 1)?.number(0) == 0.0;
                return Some(());
            }
        }
        self.placement = Placement::Parts { translation, rotation, scale };
        Some(())
    }

    /// The scale that gives a skinned object this node's winding.
    fn mirror(&self) -> DVec3 {
        dvec3(if self.to_world.matrix3.is_mirrored() { -1.0 } else { 1.0 }, 1.0, 1.0)
    }

    /// The node's place, with its -Z and +Y pointing as they do, and no scale, shear or mirror.
    fn without_scale(&self) -> DAffine3 {
        let DAffine3 { matrix3, translation } = self.to_world;
        let back = matrix3.z_axis.normalize_or(DVec3::Z);
        let right = matrix3.y_axis.cross(back).normalize_or(back.any_orthonormal_vector());
        DAffine3 { matrix3: DMat3::from_cols(right, back.cross(right), back), translation }
    }
}
