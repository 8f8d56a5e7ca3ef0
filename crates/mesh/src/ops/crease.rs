//! Normals that are smooth except across sharp edges.

use rastrum_math::{DVec3, Vec3};

use super::edges::{for_each_edge, next_corner};
use super::normals::unit_normal;
use crate::polygon::area_normal;
use crate::{Mesh, Topology};

/// How many of the other triangles on an edge each is compared with. It bounds the work on an edge
/// that thousands share.
const MOST_NEIGHBOURS: usize = 7;

/// Allows for rounding, so that faces at just the crease angle are all treated alike.
pub(crate) const CREASE_SLACK: f32 = 1e-6;

impl Mesh {
    /// Makes normals that are smooth, except across edges where the triangles' own normals are more
    /// than `angle` radians apart. Vertices are split there.
    ///
    /// Vertices at the same position count as one, so UV seams do not show, and an angle of π
    /// smooths everything. Triangles count by their angle at the vertex, so the result does not
    /// depend on how polygons were cut. Points and lines are left as they are.
    pub fn compute_creased_normals(&mut self, angle: f32) {
        if self.topology != Topology::Triangles {
            return;
        }
        let (corners, places) = self.corners_by_position();
        let positions: Vec<Vec3> = places.iter().map(|&vertex| self.positions[vertex as usize]).collect();
        let normals = creased_normals(&positions, &corners, angle);
        self.normals = self.split_by(&normals, Vec3::Y);
    }
}

/// A normal for each of the triangle corners in `corners`.
pub(crate) fn creased_normals(positions: &[Vec3], corners: &[u32], angle: f32) -> Vec<Vec3> {
    let triangles = corners.as_chunks().0.iter();
    let triangles = triangles.map(|triangle: &[u32; 3]| triangle.map(|vertex| positions[vertex as usize]));
    let faces: Vec<Vec3> = triangles
        .clone()
        .map(|triangle| area_normal(&triangle).normalize_or(DVec3::ZERO).as_vec3())
        .collect();

    let least_cosine = angle.clamp(0.0, std::f32::consts::PI).cos() - CREASE_SLACK;
    let mut fans = Fans((0..corners.len() as u32).collect());
    for_each_edge(corners, positions.len(), |_, sides| {
        for (nth, side) in sides.iter().enumerate() {
            for other in sides[nth + 1..].iter().take(MOST_NEIGHBOURS) {
                let (one, other) = (side.corner as usize, other.corner as usize);
                let opposed = corners[one] != corners[other];
                if opposed && faces[one / 3].dot(faces[other / 3]) >= least_cosine {
                    fans.join(one, next_corner(other));
                    fans.join(next_corner(one), other);
                }
            }
        }
    });

    let mut normals = vec![Vec3::ZERO; corners.len()];
    for (nth, ([a, b, c], &face)) in triangles.zip(&faces).enumerate() {
        if face == Vec3::ZERO {
            continue;
        }
        let [ab, bc, ca] = [b - a, c - b, a - c].map(unit_normal);
        for (corner, cosine) in [-ca.dot(ab), -ab.dot(bc), -bc.dot(ca)].into_iter().enumerate() {
            // Even the sharpest corner counts for something, as it may be alone in its fan.
            normals[fans.first(3 * nth + corner)] += face * cosine.clamp(-1.0, 1.0).acos().max(1e-6);
        }
    }
    for corner in 0..normals.len() {
        let first = fans.first(corner);
        normals[corner] = if first == corner { unit_normal(normals[corner]) } else { normals[first] };
    }
    normals
}

/// The sets of corners that share a normal, as a union-find forest. Each set's root is its first corner.
struct Fans(Vec<u32>);

impl Fans {
    fn first(&mut self, mut corner: usize) -> usize {
        while self.0[corner] as usize != corner {
            self.0[corner] = self.0[self.0[corner] as usize];
            corner = self.0[corner] as usize;
        }
        corner
    }

    fn join(&mut self, one: usize, other: usize) {
        let (one, other) = (self.first(one), self.first(other));
        self.0[one.max(other)] = one.min(other) as u32;
    }
}
