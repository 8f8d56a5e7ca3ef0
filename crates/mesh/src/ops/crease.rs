//! Normals that are smooth except across sharp edges.

use rastrum_math::Vec3;
use rastrum_math::glam::{Vec3A, Vec3Swizzles};

use super::edges::{for_each_edge, next_corner};
use super::normals::unit_normal;
use crate::memory::collect;
use crate::{Mesh, Topology};

/// How many of the other triangles on an edge each is compared with. It bounds the work on an edge
/// that thousands share.
const MOST_NEIGHBOURS: usize = 7;

/// Allows for rounding, so that faces at just the crease angle are all treated alike.
pub(crate) const CREASE_SLACK: f32 = 1e-6;

impl Mesh {
    /// Makes normals that are smooth, except across edges where the surface bends by more
    /// than `angle` radians. Vertices are split there.
    ///
    /// Vertices at the same position count as one, so UV seams do not show, and an angle of π
    /// smooths everything. Triangles count by their angle at the vertex, so the result does not
    /// depend on how polygons were cut. One that is wound against its neighbours is as smooth as they
    /// are, with normals on its own front, and one that is there twice counts once. Points and lines
    /// are left as they are.
    pub fn compute_creased_normals(&mut self, angle: f32) {
        if self.topology == Topology::Triangles {
            let classes = self.classes_by_position();
            self.crease(angle, &classes.of_item);
        }
    }

    /// As [`Self::compute_creased_normals`], but vertices at the same position stay apart.
    pub fn compute_unwelded_normals(&mut self, angle: f32) {
        if self.topology == Topology::Triangles {
            self.crease(angle, &collect(0..self.positions.len() as u32));
        }
    }

    /// Vertices with the same number in `places` count as one.
    fn crease(&mut self, angle: f32, places: &[u32]) {
        let count = places.iter().max().map_or(0, |&last| last as usize + 1);
        let of_triangle = |[a, b, c]: [u32; 3]| [places[a as usize], places[b as usize], places[c as usize]];
        let mut means = vec![Vec3A::ZERO; count];
        let faces = collect(self.triangles().map(|vertices @ [a, b, c]| {
            let at = |vertex: u32| self.positions[vertex as usize];
            let (face, angles) = face_and_angles([at(a), at(b), at(c)]);
            for (corner, place) in of_triangle(vertices).into_iter().enumerate() {
                means[place as usize] += face * angles[corner];
            }
            Vec3::from(face)
        }));
        means.iter_mut().for_each(|mean| *mean = unit((*mean).into()).into());

        // Where all faces lie within half the angle of their mean, no edge is sharp. That spares most of the search.
        let (least_cosine, mut is_sharp) =
            ((angle / 2.0).clamp(0.0, 1.0).cos() + CREASE_SLACK, vec![false; count]);
        let whole = || self.triangles().zip(&faces).enumerate().filter(|(_, (_, face))| **face != Vec3::ZERO);
        for (_, (vertices, &face)) in whole() {
            for place in of_triangle(vertices) {
                is_sharp[place as usize] |= means[place as usize].dot(face.into()) < least_cosine;
            }
        }
        let (mut numbers, mut corners, mut positions) = (Vec::new(), Vec::new(), Vec::new());
        if is_sharp.contains(&true) {
            for (nth, (vertices, _)) in whole() {
                if of_triangle(vertices).iter().any(|&place| is_sharp[place as usize]) {
                    numbers.push(nth);
                    corners.extend(of_triangle(vertices));
                }
            }
            positions.resize(count, Vec3::ZERO);
            places.iter().zip(&self.positions).for_each(|(&place, &at)| positions[place as usize] = at);
        }
        let own = creased_normals(&positions, &corners, angle);
        let sharp = (0..corners.len()).filter(|&nth| is_sharp[corners[nth] as usize]);
        let normals = collect(places.iter().map(|&place| Vec3::from(means[place as usize])));
        self.normals = self.split_at(normals, sharp.map(|nth| (3 * numbers[nth / 3] + nth % 3, &own[nth])));
    }
}

/// By division, so that a normal along an axis comes out exact.
fn unit(sum: Vec3) -> Vec3 {
    if sum.length_squared().is_normal() { sum / sum.length() } else { unit_normal(sum) }
}

/// A triangle's unit normal and its angle at each corner, or zeros if it has no area.
#[inline(always)]
fn face_and_angles(corners: [Vec3; 3]) -> (Vec3A, Vec3A) {
    let [a, b, c] = [Vec3A::from(corners[0]), corners[1].into(), corners[2].into()];
    // At about unit size, so that products fit a float.
    let scale = (b - a).abs().max((c - a).abs()).max_element().recip();
    let (ab, bc, ca) = ((b - a) * scale, (c - b) * scale, (a - c) * scale);
    let Some(face) = ca.cross(ab).try_normalize() else { return (Vec3A::ZERO, Vec3A::ZERO) };
    let lengths = Vec3A::new(ab.dot(ab), bc.dot(bc), ca.dot(ca)).sqrt();
    let cosines = -Vec3A::new(ca.dot(ab), ab.dot(bc), bc.dot(ca)) / (lengths * lengths.zxy());
    // The arc cosine of Abramowitz and Stegun, 4.4.46.
    const TERMS: [f32; 7] = [
        0.006_670_09,
        -0.017_088_126,
        0.030_891_88,
        -0.050_174_303,
        0.088_978_99,
        -0.214_598_8,
        std::f32::consts::FRAC_PI_2,
    ];
    let x = cosines.abs().min(Vec3A::ONE);
    let acute =
        TERMS.iter().fold(Vec3A::splat(-0.001_262_491), |sum, &term| sum * x + term) * (1.0 - x).sqrt();
    let angles = Vec3A::select(cosines.cmplt(Vec3A::ZERO), std::f32::consts::PI - acute, acute);
    // Even the sharpest corner counts for something, as it may be alone in its fan.
    (face, angles.max(Vec3A::splat(1e-6)))
}

/// A normal for each of the triangle corners in `corners`.
pub(crate) fn creased_normals(positions: &[Vec3], corners: &[u32], angle: f32) -> Vec<Vec3> {
    let shape = |triangle: &[u32; 3]| face_and_angles(triangle.map(|vertex| positions[vertex as usize]));
    let mut faces: Vec<_> = corners.as_chunks().0.iter().map(shape).collect();

    let least_cosine = angle.clamp(0.0, std::f32::consts::PI).cos() - CREASE_SLACK;
    let mut fans = Fans((0..corners.len() as u32).map(|corner| (corner, 1.0)).collect());
    for_each_edge(corners, positions.len(), |_, sides| {
        for (nth, side) in sides.iter().enumerate() {
            for other in sides[nth + 1..].iter().take(MOST_NEIGHBOURS) {
                let (one, other) = (side.corner as usize, other.corner as usize);
                let (first, second) = (faces[one / 3].0, faces[other / 3].0);
                let apex = |corner| corners[next_corner(next_corner(corner))];
                let (is_opposed, is_twin) = (corners[one] != corners[other], apex(one) == apex(other));
                // Neighbours that are wound alike run against each other along their edge, but twins do not.
                let sign = if is_opposed == is_twin { -1.0 } else { 1.0 };
                if is_twin {
                    faces[one.max(other) / 3].1 = Vec3A::ZERO;
                }
                if first != Vec3A::ZERO && second != Vec3A::ZERO && sign * first.dot(second) >= least_cosine {
                    let (start, end) = (other, next_corner(other));
                    fans.join(one, if is_opposed { end } else { start }, sign);
                    fans.join(next_corner(one), if is_opposed { start } else { end }, sign);
                }
            }
        }
    });

    let mut normals = vec![Vec3::ZERO; corners.len()];
    for corner in 0..corners.len() {
        let ((first, sign), (face, angles)) = (fans.first(corner), faces[corner / 3]);
        normals[first] += Vec3::from(face * (sign * angles[corner % 3]));
    }
    for corner in 0..normals.len() {
        let (first, sign) = fans.first(corner);
        normals[corner] = if first == corner { unit(normals[corner]) } else { normals[first] * sign };
    }
    normals
}

/// The sets of corners that share a normal, as a union-find forest. Each set's root is its first corner. Beside each
/// corner's parent is -1 if the two are wound against each other, and else 1.
struct Fans(Vec<(u32, f32)>);

impl Fans {
    fn first(&mut self, mut corner: usize) -> (usize, f32) {
        let mut sign = 1.0;
        while self.0[corner].0 as usize != corner {
            let (parent, to_parent) = self.0[corner];
            let (grandparent, further) = self.0[parent as usize];
            self.0[corner] = (grandparent, to_parent * further);
            (corner, sign) = (grandparent as usize, sign * to_parent * further);
        }
        (corner, sign)
    }

    fn join(&mut self, one: usize, other: usize, sign: f32) {
        let ((one, to_one), (other, to_other)) = (self.first(one), self.first(other));
        if one != other {
            self.0[one.max(other)] = (one.min(other) as u32, to_one * to_other * sign);
        }
    }
}
