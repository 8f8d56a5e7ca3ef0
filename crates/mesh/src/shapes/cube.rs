//! Cubes and boxes.

use rastrum_math::{Vec2, Vec3, Vec4, vec2, vec3};

use super::Shape;
use crate::{Indices, Mesh, MeshError, Topology, check};

/// A cube or box about the origin. By default it has 24 vertices, flat normals, and a whole texture on
/// each face.
///
#[doc = picture!("cube")]
///
/// Its corners are numbered by counting in binary: bit 0 is x, bit 1 is y and bit 2 is z.
///
/// ```
/// use rastrum_mesh::shapes::Cube;
/// use rastrum_mesh::{Indices, Mesh, Topology};
///
/// let outlines = Mesh::new(Topology::Lines, Cube::CORNERS, Indices::from_outlines(&Cube::QUADS));
/// assert_eq!(outlines.primitive_count(), 24);
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Cube {
    /// The length of the sides along X, Y and Z: 2 by default.
    pub size: Vec3,
    /// Makes just the 8 corners, with normals that point away from the middle, and no UVs.
    /// A colour for each face still takes 24 vertices.
    pub shared: bool,
    /// The vertices' colours.
    pub colors: CubeColors,
    /// Makes the 12 edges as lines between the 8 corners, and no triangles.
    pub wire: bool,
}

/// The colours of a [`Cube`], in linear light.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum CubeColors {
    /// No colours.
    #[default]
    None,
    /// One for each of [`Cube::CORNERS`].
    PerCorner([Vec4; 8]),
    /// One for each of [`Cube::QUADS`].
    PerFace([Vec4; 6]),
}

impl Default for Cube {
    fn default() -> Self {
        Self { size: Vec3::splat(2.0), shared: false, colors: CubeColors::None, wire: false }
    }
}

impl Cube {
    /// The corners of the default cube.
    #[rustfmt::skip]
    pub const CORNERS: [Vec3; 8] = [
        vec3(-1., -1., -1.), vec3(1., -1., -1.), vec3(-1., 1., -1.), vec3(1., 1., -1.),
        vec3(-1., -1., 1.), vec3(1., -1., 1.), vec3(-1., 1., 1.), vec3(1., 1., 1.),
    ];

    /// The faces towards +X, -X, +Y, -Y, +Z and -Z, each counter-clockwise from its top left corner.
    pub const QUADS: [[u16; 4]; 6] =
        [[7, 5, 1, 3], [2, 0, 4, 6], [2, 6, 7, 3], [4, 0, 1, 5], [6, 4, 5, 7], [3, 1, 0, 2]];

    /// The edges along X, then Y, then Z.
    pub const LINES: [[u16; 2]; 12] =
        [[0, 1], [2, 3], [4, 5], [6, 7], [0, 2], [1, 3], [4, 6], [5, 7], [0, 4], [1, 5], [2, 6], [3, 7]];
}

/// The corners of a whole texture, counter-clockwise from the top left.
pub(super) const QUAD_UVS: [Vec2; 4] = [vec2(0., 0.), vec2(0., 1.), vec2(1., 1.), vec2(1., 0.)];

impl Shape for Cube {
    fn build_into(&self, mesh: &mut Mesh) -> Result<(), MeshError> {
        self.size.to_array().into_iter().try_for_each(|side| check::positive("size", side))?;
        let per_face = matches!(self.colors, CubeColors::PerFace(_));
        check::that(
            !(self.wire && per_face),
            "a wire cube's colours",
            "per corner",
            format_args!("per face"),
        )?;

        let corners = Self::CORNERS.map(|corner| corner * self.size / 2.0);
        *mesh = Mesh::new(Topology::Triangles, corners, Indices::from_quads(&Self::QUADS));
        mesh.normals = corners.map(crate::ops::unit_normal).into();
        if let CubeColors::PerCorner(colors) = self.colors {
            mesh.colors = colors.into();
        }
        if self.wire {
            mesh.topology = Topology::Lines;
            mesh.indices = Indices::U16(Self::LINES.concat());
        } else if per_face || !self.shared {
            mesh.gather(&Self::QUADS.concat().into_iter().map(u32::from).collect::<Vec<_>>());
            mesh.indices =
                Indices::from_quads(&[0_u16, 4, 8, 12, 16, 20].map(|at| [at, at + 1, at + 2, at + 3]));
            if let CubeColors::PerFace(colors) = self.colors {
                mesh.colors = colors.map(|color| [color; 4]).concat();
            }
            if !self.shared {
                let facing = [Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y, Vec3::Z, Vec3::NEG_Z];
                mesh.normals = facing.map(|normal| [normal; 4]).concat();
                mesh.uvs = QUAD_UVS.repeat(6);
            }
        }
        Ok(())
    }
}
