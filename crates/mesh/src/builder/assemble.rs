//! From a builder's faces to indexed meshes.

use std::collections::BTreeMap;
use std::f32::consts::PI;
use std::ops::Range;

use rastrum_math::{Vec3, Vec4};

use super::{Binding, FaceEntry, MeshBuilder, MeshPart, Normals, Winding};
use crate::classes::{Classes, bits};
use crate::mesh::check_nameable;
use crate::ops::{creased_normals, unit_normal};
use crate::polygon::area_normal;
use crate::{FaceFault, Indices, Mesh, MeshError, Topology, Triangulator, check};

/// A corner of a triangle.
#[derive(Clone, Copy)]
struct Corner {
    position: u32,
    color: Option<u32>,
    uv: Option<u32>,
    normal: Vec3,
    /// The face, if the normal is its own. Flat faces then share no vertex even where they lie in one
    /// plane, and so stay flat when they move.
    flat_on: Option<u32>,
}

impl MeshBuilder {
    pub(super) fn assemble(
        &self,
        material_of: impl Fn(&FaceEntry) -> usize,
    ) -> Result<Vec<MeshPart>, MeshError> {
        check_nameable(0, 3 * self.faces.iter().map(|face| face.positions.len() as u64).sum::<u64>())?;
        for (number, face) in self.faces.iter().enumerate() {
            self.check_face(face).map_err(|fault| MeshError::Face { face: number, fault })?;
        }
        let (mut corners, spans) = self.triangulate();

        let crease_angle = match self.shading {
            Normals::Given | Normals::Flat => None,
            Normals::Smooth => Some(PI),
            Normals::Creased(angle) => Some(angle),
        };
        if let Some(angle) = crease_angle {
            check::angle("crease angle", angle)?;
            let triangles: Vec<u32> = corners.iter().map(|corner| corner.position).collect();
            for (corner, normal) in
                corners.iter_mut().zip(creased_normals(&self.positions, &triangles, angle))
            {
                (corner.normal, corner.flat_on) = (normal, None);
            }
        }

        let mut parts = BTreeMap::<usize, Vec<Corner>>::new();
        for (face, span) in self.faces.iter().zip(spans) {
            parts.entry(material_of(face)).or_default().extend(&corners[span]);
        }
        Ok(parts.into_iter().map(|(material, corners)| self.part(material, &corners)).collect())
    }

    fn check_face(&self, face: &FaceEntry) -> Result<(), FaceFault> {
        let corners = face.positions.len();
        if corners < 3 {
            return Err(FaceFault::TooFewCorners(corners));
        }
        let check = |list, span: &Range<usize>, length, is_usable: &dyn Fn(usize) -> bool| {
            if !span.is_empty() && span.len() != corners {
                return Err(FaceFault::IndexCount { list, indices: span.len(), corners });
            }
            self.indices[span.clone()].iter().try_for_each(|&index| match index as usize {
                at if at >= length => Err(FaceFault::IndexRange { list, index, length }),
                at if !is_usable(at) => Err(FaceFault::Unusable { list, index }),
                _ => Ok(()),
            })
        };
        let Self { positions, normals, colors, uvs, .. } = self;
        check("position", &face.positions, positions.len(), &|at| positions[at].is_finite())?;
        check("normal", &face.normals, normals.len(), &|at| {
            normals[at].is_finite() && normals[at] != Vec3::ZERO
        })?;
        check("colour", &face.colors, colors.len(), &|at| colors[at].is_finite())?;
        check("UV", &face.uvs, uvs.len(), &|at| uvs[at].is_finite())
    }

    /// The corners of all the triangles, counter-clockwise, and which of them each face has.
    fn triangulate(&self) -> (Vec<Corner>, Vec<Range<usize>>) {
        let clockwise = self.winding == Winding::Clockwise;
        let mut triangulator = Triangulator::default();
        let (mut outline, mut corners, mut spans) = (Vec::new(), Vec::new(), Vec::new());
        for (number, face) in (0..).zip(&self.faces) {
            let positions = &self.indices[face.positions.clone()];
            outline.clear();
            outline.extend(positions.iter().map(|&index| self.positions[index as usize]));
            let outwards = area_normal(&outline) * if clockwise { -1.0 } else { 1.0 };
            let flat = outwards.try_normalize().map_or(Vec3::Y, |normal| normal.as_vec3());

            let corner = |nth: u32| {
                let index = |span: &Range<usize>| self.indices[span.clone()].get(nth as usize).copied();
                let given = index(&face.normals).filter(|_| self.shading == Normals::Given);
                Corner {
                    position: positions[nth as usize],
                    color: index(&face.colors),
                    uv: index(&face.uvs),
                    normal: given.map_or(flat, |index| unit_normal(self.normals[index as usize])),
                    flat_on: given.is_none().then_some(number),
                }
            };
            let start = corners.len();
            let triangles = triangulator.triangulate(&outline).iter();
            corners.extend(
                triangles.flat_map(|&[a, b, c]| if clockwise { [a, c, b] } else { [a, b, c] }).map(corner),
            );
            spans.push(start..corners.len());
        }
        (corners, spans)
    }

    fn part(&self, material: usize, corners: &[Corner]) -> MeshPart {
        let has_normals =
            self.shading != Normals::Given || corners.iter().any(|corner| corner.flat_on.is_none());
        let Classes { of_item, firsts } = Classes::by_key(corners.len(), corners.len() / 4, |nth| {
            let Corner { position, color, uv, normal, flat_on } = corners[nth];
            (position, color, uv, has_normals.then(|| (bits(normal), flat_on)))
        });
        let vertices = firsts.iter().map(|&first| &corners[first as usize]);
        let sources: Vec<u32> = vertices.clone().map(|vertex| vertex.position).collect();
        let positions: Vec<Vec3> = sources.iter().map(|&source| self.positions[source as usize]).collect();
        let mesh = Mesh {
            normals: vertices.clone().filter(|_| has_normals).map(|vertex| vertex.normal).collect(),
            colors: look_up(&self.colors, vertices.clone().map(|vertex| vertex.color), Vec4::ONE),
            uvs: look_up(&self.uvs, vertices.map(|vertex| vertex.uv), Default::default()),
            ..Mesh::new(Topology::Triangles, positions, Indices::narrowed(of_item))
        };
        MeshPart { material, mesh, binding: Binding { sources } }
    }
}

/// The entries of `list` that `indices` names, or no list at all if it names none.
fn look_up<T: Copy>(list: &[T], indices: impl Iterator<Item = Option<u32>> + Clone, missing: T) -> Vec<T> {
    if indices.clone().all(|index| index.is_none()) {
        return Vec::new();
    }
    indices.map(|index| index.map_or(missing, |index| list[index as usize])).collect()
}
