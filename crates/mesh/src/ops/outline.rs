//! The lines that a technical drawing has of a surface.

use hashbrown::HashMap;
use rastrum_math::glam::Vec3A;
use rastrum_math::{Vec3, Vec4};

use super::edges::{for_each_edge, next_corner};
use crate::{Indices, Mesh, Topology};

/// Directions count as one if the sine between them is less. Files keep about six digits.
const STRAIGHT: f32 = 1e-4;
/// A border is split at no more vertices than this, and no more of the borders at a vertex are looked at.
const MOST_JUNCTIONS: usize = 64;

/// The edges of a mesh that a drawing shows, or may show from somewhere. Winding and normals do not matter to it.
#[derive(Clone, Debug, Default)]
pub struct Outline {
    /// The creases and borders, as lines. They show from everywhere.
    pub sharp: Mesh,
    positions: Vec<Vec3>,
    /// The ends of each gentle bend, and the third corners of the two faces there.
    bends: Vec<[u32; 4]>,
}

impl Mesh {
    /// The outline, in which faces that bend by more than `crease_angle` radians meet in a crease.
    ///
    /// Vertices at the same position count as one, and faces are joined across T-junctions.
    pub fn outline(&self, crease_angle: f32) -> Outline {
        let mut outline =
            Outline { sharp: Mesh::new(Topology::Lines, [], Indices::None), ..Outline::default() };
        if self.topology != Topology::Triangles {
            return outline;
        }
        let (corners, places) = self.corners_by_position();
        outline.positions = places.iter().map(|&vertex| self.positions[vertex as usize]).collect();
        let (least_cosine, mut borders, mut wings) = (crease_angle.cos(), Vec::new(), Vec::new());
        for_each_edge(&corners, places.len(), |[low, high], sides| {
            let tips = sides.iter().map(|side| corners[next_corner(next_corner(side.corner as usize))]);
            outline.gather_wings([low, high], tips, &mut wings);
            match wings[..] {
                [(tip, _)] => borders.push([low, high, tip]),
                _ => outline.add_edge([low, high], &wings, least_cosine),
            }
        });
        for edge in outline.split_at_junctions(&borders).chunk_by(|a, b| a[..2] == b[..2]) {
            let ends = [edge[0][0], edge[0][1]];
            outline.gather_wings(ends, edge.iter().map(|&[.., tip]| tip), &mut wings);
            outline.add_edge(ends, &wings, least_cosine);
        }
        outline
    }
}

impl Outline {
    /// The lines along which the surface turns away from `eye`: a point with a `w` of 1, or for parallel lines of
    /// sight a direction with a `w` of 0.
    pub fn silhouette(&self, eye: Vec4) -> Mesh {
        let folds_back = |bend: &&[u32; 4]| {
            let [start, end, left, right] = bend.map(|vertex| self.at(vertex));
            let across = (end - start).cross(Vec3A::from_vec4(eye) - start * eye.w).normalize_or_zero();
            let [left, right] = [left, right].map(|tip| across.dot((tip - start).normalize_or_zero()));
            // A face that is seen edge on counts for either side.
            across != Vec3A::ZERO && (left.min(right) > -1e-6 || left.max(right) < 1e-6)
        };
        let ends = self.bends.iter().filter(folds_back).flat_map(|bend| &bend[..2]);
        Mesh::new(
            Topology::Lines,
            Vec::from_iter(ends.map(|&end| self.positions[end as usize])),
            Indices::None,
        )
    }

    fn at(&self, vertex: u32) -> Vec3A {
        self.positions[vertex as usize].into()
    }

    /// Lists up to three faces at an edge: each one's tip, and the direction in which it leaves the edge.
    /// Twins count once, and faces without area not at all.
    fn gather_wings(&self, ends: [u32; 2], tips: impl Iterator<Item = u32>, wings: &mut Vec<(u32, Vec3A)>) {
        let [start, end] = ends.map(|vertex| self.at(vertex));
        let (along, length) = (end - start).normalize_and_length();
        wings.clear();
        for tip in tips.filter(|_| length > 0.0) {
            let (wing, height) = (self.at(tip) - start).reject_from_normalized(along).normalize_and_length();
            let is_new = wings.iter().all(|(_, known)| known.distance(wing) > STRAIGHT);
            if height > 1e-6 * length && is_new && wings.len() < 3 {
                wings.push((tip, wing));
            }
        }
    }

    fn add_edge(&mut self, [start, end]: [u32; 2], wings: &[(u32, Vec3A)], least_cosine: f32) {
        match *wings {
            [] => {}
            [(_, left), (_, right)] if (left + right).length() < STRAIGHT => {}
            [(left_tip, left), (right_tip, right)] if -left.dot(right) > least_cosine => {
                self.bends.push([start, end, left_tip, right_tip]);
            }
            _ => self.sharp.positions.extend([start, end].map(|end| self.positions[end as usize])),
        }
    }

    /// Splits each border where shorter ones run along it, so that the pieces pair up. They come sorted by their ends.
    fn split_at_junctions(&self, borders: &[[u32; 3]]) -> Vec<[u32; 3]> {
        let mut neighbours = HashMap::<u32, Vec<u32>>::new();
        for &[start, end, _] in borders {
            neighbours.entry(start).or_default().push(end);
            neighbours.entry(end).or_default().push(start);
        }
        let next_towards = |from: u32, to: u32| {
            let (along, length) = (self.at(to) - self.at(from)).normalize_and_length();
            let near = neighbours[&from].iter().take(MOST_JUNCTIONS).filter(|&&vertex| vertex != to);
            let ahead = near.filter_map(|&vertex| {
                let step = self.at(vertex) - self.at(from);
                let (reach, stray) = (step.dot(along), step.reject_from_normalized(along).length());
                (0.0 < reach && reach < length && stray < STRAIGHT * length).then_some((reach, vertex))
            });
            ahead.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, vertex)| vertex)
        };
        let mut pieces = Vec::with_capacity(borders.len());
        for &[mut start, end, tip] in borders {
            for _ in 0..MOST_JUNCTIONS {
                let Some(next) = next_towards(start, end) else { break };
                pieces.push([start.min(next), start.max(next), tip]);
                start = next;
            }
            pieces.push([start.min(end), start.max(end), tip]);
        }
        pieces.sort_unstable();
        pieces
    }
}
