//! The node hierarchy, and what hangs on it.

use std::collections::HashSet;
use std::sync::Arc;

use rastrum_math::{DAffine3, DQuat, DVec3};

use super::pose::Scratch;
use super::{Clip, Property, Shape};
use crate::MeshId;

/// Where a node is in its parent's space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Placement {
    /// Scaled, then turned, then moved. Clips can drive each of the three.
    #[expect(missing_docs, reason = "the names say it all")]
    Parts { translation: DVec3, rotation: DQuat, scale: DVec3 },
    /// Any transform. A clip that drives it first splits it into parts, which loses shear.
    Matrix(DAffine3),
}

impl Default for Placement {
    fn default() -> Self {
        Self::Parts { translation: DVec3::ZERO, rotation: DQuat::IDENTITY, scale: DVec3::ONE }
    }
}

impl Placement {
    /// From the node's space to its parent's.
    pub fn transform(&self) -> DAffine3 {
        match *self {
            Self::Parts { translation, rotation, scale } => {
                DAffine3::from_scale_rotation_translation(scale, rotation, translation)
            }
            Self::Matrix(matrix) => matrix,
        }
    }

    /// The scale, rotation and translation.
    pub fn parts(&self) -> (DVec3, DQuat, DVec3) {
        match *self {
            Self::Parts { translation, rotation, scale } => (scale, rotation, translation),
            Self::Matrix(matrix) => matrix.to_scale_rotation_translation(),
        }
    }
}

/// A place in a hierarchy.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Node {
    /// What the file calls it.
    pub name: String,
    /// The node that it moves with, which must come before it in [`Rig::nodes`].
    pub parent: Option<usize>,
    /// Where it is when no clip drives it.
    pub placement: Placement,
    /// The weights of its meshes' morph targets when no clip drives them.
    pub weights: Vec<f32>,
    /// Whether the objects and lights on it and below it are hidden when no clip says otherwise.
    pub hidden: bool,
}

/// A thing of a scene that can follow a node.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Attached {
    /// One of [`Scene::objects`](crate::Scene::objects), and the transform from its space to the node's.
    Object(usize, DAffine3),
    /// One of [`Scene::objects`](crate::Scene::objects) whose meshes one of [`Rig::skins`] places.
    /// Of the node it takes only whether it is mirrored.
    #[expect(missing_docs, reason = "the variant explains its fields")]
    Skinned { object: usize, skin: usize },
    /// One of [`Scene::cameras`](crate::Scene::cameras). It ignores the node's scale.
    Camera(usize),
    /// One of [`Scene::lights`](crate::Scene::lights). It ignores the node's scale.
    Light(usize),
}

impl Attached {
    /// Its index in [`Scene::objects`](crate::Scene::objects), if it is an object.
    pub fn object(self) -> Option<usize> {
        match self {
            Self::Object(object, _) | Self::Skinned { object, .. } => Some(object),
            Self::Camera(_) | Self::Light(_) => None,
        }
    }
}

/// Ties a thing to a node.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Attachment {
    /// An index into [`Rig::nodes`].
    pub node: usize,
    /// What follows that node.
    pub attached: Attached,
}

/// A bone of a skin.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Joint {
    /// An index into [`Rig::nodes`].
    pub node: usize,
    /// From the mesh's space to the node's, as they were when the skin was bound.
    pub inverse_bind: DAffine3,
}

/// The bones that a mesh's vertices follow.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Skin {
    /// What [`Influence::joints`](super::Influence::joints) counts.
    pub joints: Vec<Joint>,
}

/// Rewrites a mesh's vertices for each pose.
#[derive(Clone, Debug, PartialEq)]
pub struct Deformer {
    /// The mesh that is rewritten. It needs as many vertices as the shape.
    pub mesh: MeshId,
    /// The vertices before they are deformed.
    pub shape: Arc<Shape>,
    /// The node whose weights mix the morph targets.
    pub node: usize,
    /// One of [`Rig::skins`]. The mesh's object is then attached to `node` as [`Attached::Skinned`].
    pub skin: Option<usize>,
}

/// A scene's node hierarchy, and all that moves it. An index that names nothing is skipped.
#[derive(Clone, Debug, Default)]
pub struct Rig {
    /// The hierarchy, parents first.
    pub nodes: Vec<Node>,
    /// What follows the nodes.
    pub attachments: Vec<Attachment>,
    /// The skins that deformers name.
    pub skins: Vec<Skin>,
    /// The meshes that change shape.
    pub deformers: Vec<Deformer>,
    /// The movements.
    pub clips: Vec<Clip>,
    pub(super) scratch: Scratch,
}

impl Rig {
    /// The first node with this name.
    pub fn find(&self, name: &str) -> Option<usize> {
        self.nodes.iter().position(|node| node.name == name)
    }

    /// The nodes whose parent is `parent`; for `None`, the roots.
    pub fn children(&self, parent: Option<usize>) -> impl Iterator<Item = usize> {
        (0..self.nodes.len()).filter(move |&node| self.nodes[node].parent == parent)
    }

    /// The objects that hang on `node` itself, as indices into [`Scene::objects`](crate::Scene::objects).
    pub fn objects_of(&self, node: usize) -> impl Iterator<Item = usize> {
        self.attachments
            .iter()
            .filter(move |attachment| attachment.node == node)
            .filter_map(|attachment| attachment.attached.object())
    }

    /// Whether it has clips or deformers. Each pose then sets the place of everything that it holds.
    pub fn can_move(&self) -> bool {
        !(self.clips.is_empty() && self.deformers.is_empty())
    }

    /// The length in seconds of the longest clip that is playing, or 0 if none is.
    pub fn duration(&self) -> f64 {
        self.clips.iter().filter(|clip| clip.playing).map(Clip::duration).fold(0.0, f64::max)
    }

    /// Plays the clip at `index` and no other.
    pub fn play_only(&mut self, index: usize) {
        for (nth, clip) in self.clips.iter_mut().enumerate() {
            clip.playing = nth == index;
        }
    }

    /// Plays the first clip, and each later one that moves only nodes that are still free.
    ///
    /// Files hold either alternatives for one figure, or a clip for each moving object. This suits both.
    pub fn play_together(&mut self) {
        let rival = |property| match property {
            Property::Rotation | Property::Scale => Property::Translation,
            other => other,
        };
        let mut taken = HashSet::new();
        for clip in &mut self.clips {
            let driven = clip.channels.iter().map(|channel| (channel.node, rival(channel.property)));
            clip.playing = driven.clone().all(|target| !taken.contains(&target));
            if clip.playing {
                taken.extend(driven);
            }
        }
    }
}
