//! Solids with flat faces, and the sphere that is refined from one.

use std::f32::consts::GOLDEN_RATIO;

use std::f32::consts::TAU;

use rastrum_math::{Vec2, Vec3, vec2, vec3};

use super::Shape;
use super::cube::{Cube, QUAD_UVS};
use super::grid::check_size;
use crate::{Mesh, MeshBuilder, MeshError, Normals, Topology, check};

/// A pyramid whose square base lies on y = 0. Each side has the texture's upright triangle, and the
/// base has all of it.
///
#[doc = picture!("pyramid")]
#[derive(Clone, Copy, Debug)]
pub struct Pyramid {
    /// The length of the base's sides: 2 by default.
    pub width: f32,
    /// 2 by default.
    pub height: f32,
    /// Whether the base is closed, as it is by default. The sides alone have 12 vertices.
    pub base: bool,
    /// Makes just 5 vertices, the apex first, with smooth normals and the texture laid on from above.
    pub shared: bool,
}

impl Default for Pyramid {
    fn default() -> Self {
        Self { width: 2.0, height: 2.0, base: true, shared: false }
    }
}

impl Shape for Pyramid {
    fn build_into(&self, mesh: &mut Mesh) -> Result<(), MeshError> {
        check::positive("width", self.width)?;
        check::positive("height", self.height)?;
        // Counter-clockwise from above, from the front left.
        let around = [1, 2, 3, 0].map(|nth| QUAD_UVS[nth]);
        let foot = around.map(|uv| (uv - 0.5) * self.width).map(|at| vec3(at.x, 0.0, at.y));
        let mut builder = MeshBuilder::new([&[Vec3::Y * self.height], &foot[..]].concat());
        builder.uvs = [&[vec2(0.5, if self.shared { 0.5 } else { 0.0 })], &around[..]].concat();
        builder.shading = if self.shared { Normals::Smooth } else { Normals::Flat };
        for side in [[0, 1, 2], [0, 2, 3], [0, 3, 4], [0, 4, 1]] {
            builder.face(side).uvs(if self.shared { side } else { [0, 1, 2] });
        }
        if self.base {
            builder.face([1, 4, 3, 2]).uvs(if self.shared { [1, 4, 3, 2] } else { [4, 1, 2, 3] });
        }
        *mesh = builder.build()?;
        Ok(())
    }
}

/// One of the five regular solids.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Solid {
    /// 4 triangles.
    ///
    #[doc = picture!("tetrahedron")]
    Tetrahedron,
    /// 6 squares.
    ///
    #[doc = picture!("cube")]
    Hexahedron,
    /// 8 triangles.
    ///
    #[doc = picture!("octahedron")]
    Octahedron,
    /// 12 pentagons.
    ///
    #[doc = picture!("dodecahedron")]
    Dodecahedron,
    /// 20 triangles.
    ///
    #[doc = picture!("icosahedron")]
    #[default]
    Icosahedron,
}

impl Solid {
    /// The corners, on the unit sphere.
    fn corners(self) -> Vec<Vec3> {
        let rectangles = |short: f32, long: f32| {
            let flat = [(short, long), (-short, long), (short, -long), (-short, -long)];
            flat.map(|(a, b)| [vec3(0.0, a, b), vec3(a, b, 0.0), vec3(b, 0.0, a)]).concat()
        };
        let corners = match self {
            Self::Tetrahedron => [1, 2, 4, 7].map(|corner| Cube::CORNERS[corner]).into(),
            Self::Hexahedron => Cube::CORNERS.into(),
            Self::Octahedron => [Vec3::AXES, Vec3::AXES.map(|axis| -axis)].concat(),
            Self::Dodecahedron => {
                [rectangles(GOLDEN_RATIO, GOLDEN_RATIO.recip()), Cube::CORNERS.into()].concat()
            }
            Self::Icosahedron => rectangles(1.0, GOLDEN_RATIO),
        };
        corners.into_iter().map(Vec3::normalize).collect()
    }

    /// The corners of each face, counter-clockwise. A face lies under each corner of the dual solid.
    fn faces(self) -> Vec<Vec<u32>> {
        let normals = match self {
            Self::Tetrahedron => self.corners().into_iter().map(|corner| -corner).collect(),
            Self::Hexahedron => Self::Octahedron.corners(),
            Self::Octahedron => Self::Hexahedron.corners(),
            Self::Dodecahedron => Self::Icosahedron.corners(),
            Self::Icosahedron => Self::Dodecahedron.corners(),
        };
        let corners = self.corners();
        let face = |normal: Vec3| {
            let height = corners.iter().map(|corner| corner.dot(normal)).fold(0.0, f32::max);
            let (x, y) = normal.any_orthonormal_pair();
            let on_face = (0..).zip(&corners).filter(|(_, corner)| corner.dot(normal) > height - 1e-3);
            let mut face: Vec<_> =
                on_face.map(|(nth, corner)| (corner.dot(y).atan2(corner.dot(x)), nth)).collect();
            face.sort_by(|a, b| a.0.total_cmp(&b.0));
            face.into_iter().map(|(_, nth)| nth).collect()
        };
        normals.into_iter().map(face).collect()
    }
}

/// A regular solid with flat normals. Each face is cut from the middle of the texture.
///
#[doc = picture!("dodecahedron")]
#[derive(Clone, Copy, Debug)]
pub struct Platonic {
    /// Which of the five.
    pub solid: Solid,
    /// From the middle to each corner: 1 by default.
    pub radius: f32,
}

impl Default for Platonic {
    fn default() -> Self {
        Self { solid: Solid::default(), radius: 1.0 }
    }
}

impl Shape for Platonic {
    fn build_into(&self, mesh: &mut Mesh) -> Result<(), MeshError> {
        check::positive("radius", self.radius)?;
        let faces = self.solid.faces();
        let sides = faces[0].len() as u32;
        let mut builder = MeshBuilder::new(
            self.solid.corners().iter().map(|corner| corner * self.radius).collect::<Vec<_>>(),
        );
        let uv = |nth| 0.5 + Vec2::from_angle(-TAU * nth as f32 / sides as f32).rotate(vec2(0.0, -0.5));
        builder.uvs = (0..sides).map(uv).collect();
        builder.shading = Normals::Flat;
        for face in faces {
            builder.face(face).uvs(0..sides);
        }
        *mesh = builder.build()?;
        Ok(())
    }
}

/// A sphere of nearly equal triangles. Every vertex is shared, so it has no UVs.
///
#[doc = picture!("icosphere")]
#[derive(Clone, Copy, Debug)]
pub struct Icosphere {
    /// 1 by default.
    pub radius: f32,
    /// How many times an icosahedron's 20 triangles are each cut into four: 3 by default.
    pub subdivisions: u32,
}

impl Default for Icosphere {
    fn default() -> Self {
        Self { radius: 1.0, subdivisions: 3 }
    }
}

impl Shape for Icosphere {
    fn build_into(&self, mesh: &mut Mesh) -> Result<(), MeshError> {
        check::positive("radius", self.radius)?;
        check_size(4_u64.saturating_pow(self.subdivisions).saturating_mul(10).saturating_add(2))?;
        let solid = Solid::Icosahedron;
        *mesh =
            Mesh::new(Topology::Triangles, solid.corners(), solid.faces().into_iter().flatten().collect());
        for _ in 0..self.subdivisions {
            let old = mesh.positions.len();
            mesh.subdivide()?;
            mesh.positions[old..].iter_mut().for_each(|position| *position = position.normalize());
        }
        mesh.normals.clone_from(&mesh.positions);
        mesh.positions.iter_mut().for_each(|position| *position *= self.radius);
        Ok(())
    }
}
