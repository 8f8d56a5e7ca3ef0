//! The mesh type.

use rastrum_math::{Bounds, Vec2, Vec3, Vec4};

/// What a mesh's indices join into.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Topology {
    /// A point for each index.
    Points,
    /// A line for each two indices.
    Lines,
    /// A triangle for each three indices, counter-clockwise from the front.
    #[default]
    Triangles,
}

impl Topology {
    /// How many indices make one primitive.
    pub fn corners(self) -> usize {
        match self {
            Self::Points => 1,
            Self::Lines => 2,
            Self::Triangles => 3,
        }
    }
}

/// The order in which a mesh's vertices are used.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Indices {
    /// Each vertex once, in order.
    #[default]
    None,
    /// 16-bit indices.
    U16(Vec<u16>),
    /// 32-bit indices.
    U32(Vec<u32>),
}

/// Vertices and the primitives between them. Each list but `positions` is empty or has one entry a vertex.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mesh {
    /// What the indices join into.
    pub topology: Topology,
    /// Where the vertices are.
    pub positions: Vec<Vec3>,
    /// Unit normals. Triangles without them are shaded flat.
    pub normals: Vec<Vec3>,
    /// Unit tangents, with the bitangent's sign in `w`, as in glTF.
    pub tangents: Vec<Vec4>,
    /// Texture coordinates, with the origin at the top left.
    pub uvs: Vec<Vec2>,
    /// A second set of texture coordinates.
    pub second_uvs: Vec<Vec2>,
    /// Colours in linear light, with straight alpha.
    pub colors: Vec<Vec4>,
    /// The order in which the vertices are used.
    pub indices: Indices,
}

impl Mesh {
    /// How many indices there are, or vertices if the mesh has no indices.
    pub fn index_count(&self) -> usize {
        match &self.indices {
            Indices::None => self.positions.len(),
            Indices::U16(indices) => indices.len(),
            Indices::U32(indices) => indices.len(),
        }
    }

    /// The vertex that the `nth` index names.
    ///
    /// # Panics
    /// If the mesh has indices, and `nth` is not below [`Self::index_count`].
    #[inline]
    pub fn index(&self, nth: usize) -> u32 {
        match &self.indices {
            Indices::None => nth as u32,
            Indices::U16(indices) => indices[nth].into(),
            Indices::U32(indices) => indices[nth],
        }
    }

    /// How many points, lines or triangles there are.
    pub fn primitive_count(&self) -> usize {
        self.index_count() / self.topology.corners()
    }

    /// The box around the positions.
    pub fn bounds(&self) -> Bounds {
        Bounds::of_points(self.positions.iter().copied())
    }
}
