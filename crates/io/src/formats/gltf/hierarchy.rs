//! Checks that the nodes form trees, and puts parents before their children.

use rastrum_math::{DAffine3, DMat4, DQuat, DVec4};
use rastrum_scene::animation::{Node, Placement};

use super::schema::{self, Document, Whole};
use super::{Result, entry, invalid, within};
use crate::{Limit, Limits};

pub(super) struct Hierarchy {
    /// The nodes for the rig, depth first.
    pub nodes: Vec<Node>,
    /// For each node of the file, where it is in `nodes`.
    pub places: Vec<usize>,
    /// For each node of the file, whether it is in the scene that is shown.
    pub shown: Vec<bool>,
    /// Whether it is read, as the others too are if the file is read whole.
    pub read: Vec<bool>,
}

impl Hierarchy {
    pub fn new(document: &Document, limits: &Limits, is_whole: bool) -> Result<Self> {
        let parents = parents(&document.nodes)?;
        let count = parents.len();
        // A file without scenes is a library of nodes, which is best shown whole.
        let mut shown = vec![document.scenes.is_empty(); count];
        if !document.scenes.is_empty() {
            let scene = document.scene.unwrap_or_default();
            for &root in &entry(&document.scenes, "scene", scene)?.nodes {
                entry(&document.nodes, "node", root).map_err(within("scene", scene.0))?;
                shown[root.0] = true;
            }
        }
        let (mut nodes, mut places) = (Vec::with_capacity(count), vec![usize::MAX; count]);
        let roots = (0..count).rev().filter(|&index| parents[index].is_none());
        let mut waiting: Vec<_> = roots.map(|root| (root, 1)).collect();
        while let Some((index, depth)) = waiting.pop() {
            limits.check(Limit::NodeDepth, depth)?;
            let json = &document.nodes[index];
            places[index] = nodes.len();
            shown[index] |= parents[index].is_some_and(|parent| shown[parent]);
            let parent = parents[index].map(|parent| places[parent]);
            nodes.push(Node {
                name: json.name.clone(),
                parent,
                placement: placement(json),
                weights: Vec::new(),
                hidden: json.extensions.visibility.visible == Some(false),
            });
            waiting.extend(json.children.iter().rev().map(|child| (child.0, depth + 1)));
        }
        if let Some(index) = places.iter().position(|&place| place == usize::MAX) {
            invalid!("node {index} hangs in a cycle of nodes that are their own ancestors");
        }
        Ok(Self { nodes, places, read: shown.iter().map(|&is_shown| is_shown || is_whole).collect(), shown })
    }

    pub fn place(&self, node: Whole) -> Result<usize> {
        entry(&self.places, "node", node).copied()
    }
}

/// One parent a node also rules out a few shared nodes that unfold into billions.
fn parents(nodes: &[schema::Node]) -> Result<Vec<Option<usize>>> {
    let mut parents = vec![None; nodes.len()];
    for (parent, node) in nodes.iter().enumerate() {
        for &child in &node.children {
            entry(nodes, "node", child).map_err(within("node", parent))?;
            if let Some(first) = parents[child.0].replace(parent) {
                invalid!("node {} is a child twice, of nodes {first} and {parent}", child.0);
            }
        }
    }
    Ok(parents)
}

fn placement(node: &schema::Node) -> Placement {
    match node.matrix.as_deref().map(DMat4::from_cols_array) {
        // Some exporters write an identity matrix beside the parts.
        Some(matrix) if matrix != DMat4::IDENTITY => Placement::Matrix(DAffine3::from_mat4(matrix)),
        _ => Placement::Parts {
            translation: node.translation.into(),
            rotation: unit_rotation(node.rotation.into()),
            scale: node.scale.unwrap_or([1.0; 3]).into(),
        },
    }
}

/// The rotation that `numbers` come nearest to. Zeros stand for none.
pub(super) fn unit_rotation(numbers: DVec4) -> DQuat {
    DQuat::from_vec4(numbers.normalize_or(DVec4::W))
}
