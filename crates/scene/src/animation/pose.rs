//! From clips to node transforms, and from those to the things of a scene.

use rastrum_math::{Affine3A, DAffine3, DMat3, DVec3, dvec3};

use super::deform::Pose;
use super::{Attached, Channel, Placement, Property, Rig};
use crate::Scene;

/// The last pose. Its lists are kept, so that the next one allocates nothing.
#[derive(Clone, Debug, Default)]
pub(super) struct Scratch {
    nodes: Vec<PosedNode>,
    skins: Vec<PosedSkin>,
}

#[derive(Clone, Debug, Default)]
struct PosedNode {
    placement: Placement,
    weights: Vec<f32>,
    to_world: DAffine3,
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
    pub fn rest(&mut self) {
        self.pose_at(None);
    }

    fn pose_at(&mut self, time: Option<f64>) {
        let mut posed = std::mem::take(&mut self.rig.scratch);
        posed.place_nodes(&self.rig, time);
        posed.place_skins(&self.rig);
        for nth in 0..self.rig.attachments.len() {
            self.follow(nth, &posed);
        }
        for deformer in &self.rig.deformers {
            let geometry = self.geometries.get_mut(deformer.mesh.0);
            let (Some(geometry), Some(node)) = (geometry, posed.nodes.get(deformer.node)) else { continue };
            let skin = deformer.skin.and_then(|skin| posed.skins.get(skin));
            let joints = skin.map(|skin| &skin.joints[..]);
            let pose = Pose { weights: &node.weights, joints, mirror: node.mirror().as_vec3a() };
            deformer.shape.deform(&pose, geometry.mesh_mut());
        }
        self.rig.scratch = posed;
    }

    /// Carries out the `nth` attachment, unless it names something that is not there.
    fn follow(&mut self, nth: usize, posed: &Scratch) -> Option<()> {
        let attachment = &self.rig.attachments[nth];
        let node = posed.nodes.get(attachment.node)?;
        match attachment.attached {
            Attached::Object(object, offset) => {
                self.objects.get_mut(object)?.transform = node.to_world * offset
            }
            Attached::Skinned { object, skin } => {
                let origin = DAffine3::from_translation(posed.skins.get(skin)?.origin);
                self.objects.get_mut(object)?.transform = origin * DAffine3::from_scale(node.mirror());
            }
            Attached::Camera(camera) => self.cameras.get_mut(camera)?.camera.pose = node.without_scale(),
            Attached::Light(light) => self.lights.get_mut(light)?.pose = node.without_scale(),
        }
        Some(())
    }
}

impl Scratch {
    fn place_nodes(&mut self, rig: &Rig, time: Option<f64>) {
        self.nodes.resize_with(rig.nodes.len(), PosedNode::default);
        for (posed, node) in self.nodes.iter_mut().zip(&rig.nodes) {
            posed.placement = node.placement;
            posed.weights.clone_from(&node.weights);
        }
        if let Some(time) = time {
            for channel in rig.clips.iter().filter(|clip| clip.playing).flat_map(|clip| &clip.channels) {
                if let Some(node) = self.nodes.get_mut(channel.node) {
                    node.drive(channel, time);
                }
            }
        }
        for (nth, node) in rig.nodes.iter().enumerate() {
            let local = self.nodes[nth].placement.transform();
            let parent = node.parent.and_then(|parent| self.nodes[..nth].get(parent));
            self.nodes[nth].to_world = parent.map_or(local, |parent| parent.to_world * local);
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
        }
        self.placement = Placement::Parts { translation, rotation, scale };
        Some(())
    }

    /// The scale that gives a skinned object this node's winding.
    fn mirror(&self) -> DVec3 {
        dvec3(if self.to_world.matrix3.determinant() < 0.0 { -1.0 } else { 1.0 }, 1.0, 1.0)
    }

    /// The node's place, with its -Z and +Y pointing as they do, and no scale, shear or mirror.
    fn without_scale(&self) -> DAffine3 {
        let DAffine3 { matrix3, translation } = self.to_world;
        let back = matrix3.z_axis.normalize_or(DVec3::Z);
        let right = matrix3.y_axis.cross(back).normalize_or(back.any_orthonormal_vector());
        DAffine3 { matrix3: DMat3::from_cols(right, back.cross(right), back), translation }
    }
}
