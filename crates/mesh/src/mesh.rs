//! The mesh type.

use rastrum_math::{Bounds, Vec2, Vec3, Vec4};

use crate::{Indices, MeshError, memory};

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

/// Vertices and the primitives between them. Each list but `positions` is empty or has one entry a vertex.
///
/// Every list casts to bytes with [`bytemuck::cast_slice`], ready for a GPU buffer.
///
/// # Panics
/// The fields are open, so a mesh can be made that breaks these rules, and operations may panic on
/// it. Call [`Mesh::validate`] on one that you filled from outside data.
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

/// Runs `$body` once for each of a mesh's vertex lists.
macro_rules! for_each_list {
    ($mesh:expr, |$list:ident| $body:expr) => {
        $crate::mesh::for_each_list!($mesh, |$list| $body, positions normals tangents uvs second_uvs colors)
    };
    ($mesh:expr, |$list:ident| $body:expr, $($field:ident)*) => {
        $({
            let $list = &mut $mesh.$field;
            $body;
        })*
    };
}
pub(crate) use for_each_list;

impl Mesh {
    /// A mesh of positions alone.
    pub fn new(topology: Topology, positions: impl Into<Vec<Vec3>>, indices: Indices) -> Self {
        Self { topology, positions: positions.into(), indices, ..Self::default() }
    }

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

    /// The vertices of each triangle. A mesh of points or lines has none.
    pub fn triangles(&self) -> impl ExactSizeIterator<Item = [u32; 3]> + Clone {
        self.primitives(Topology::Triangles)
    }

    /// The vertices of each line. A mesh of points or triangles has none.
    pub fn lines(&self) -> impl ExactSizeIterator<Item = [u32; 2]> + Clone {
        self.primitives(Topology::Lines)
    }

    /// The corners of each triangle. A mesh of points or lines has none.
    pub fn triangle_positions(&self) -> impl ExactSizeIterator<Item = [Vec3; 3]> + Clone {
        self.triangles().map(|triangle| triangle.map(|vertex| self.positions[vertex as usize]))
    }

    fn primitives<const N: usize>(
        &self,
        topology: Topology,
    ) -> impl ExactSizeIterator<Item = [u32; N]> + Clone {
        let count = if self.topology == topology { self.primitive_count() } else { 0 };
        (0..count).map(|nth| std::array::from_fn(|corner| self.index(nth * N + corner)))
    }

    /// The vertex at each corner of each primitive, however the indices are stored.
    pub fn corners(&self) -> impl ExactSizeIterator<Item = u32> + Clone {
        (0..self.index_count()).map(|nth| self.index(nth))
    }

    /// Checks that the lists are equally long, and that the indices name vertices and make whole
    /// primitives. The numbers in the lists are not looked at.
    pub fn validate(&self) -> Result<(), MeshError> {
        let vertices = self.positions.len();
        check_nameable(vertices as u64, self.index_count() as u64)?;
        for (list, length) in [
            ("normals", self.normals.len()),
            ("tangents", self.tangents.len()),
            ("UVs", self.uvs.len()),
            ("second UVs", self.second_uvs.len()),
            ("colours", self.colors.len()),
        ] {
            if length != 0 && length != vertices {
                return Err(MeshError::ListLength { list, length, vertices });
            }
        }
        let (indices, corners) = (self.index_count(), self.topology.corners());
        if !indices.is_multiple_of(corners) {
            return Err(MeshError::PartialPrimitive { indices, corners });
        }
        match self.indices.greatest() {
            Some(index) if index as usize >= vertices => Err(MeshError::IndexRange { index, vertices }),
            _ => Ok(()),
        }
    }

    /// Replaces the vertices with copies of those that `sources` names. The indices stay as they are.
    pub(crate) fn gather(&mut self, sources: &[u32]) {
        for_each_list!(self, |list| if !list.is_empty() {
            *list = memory::collect(sources.iter().map(|&source| list[source as usize]));
        });
    }
}

/// Refuses a mesh whose vertices or corners cannot be numbered in 32 bits.
pub(crate) fn check_nameable(vertices: u64, indices: u64) -> Result<(), MeshError> {
    let limit = u32::MAX.into();
    match [("vertices", vertices), ("indices", indices)].into_iter().find(|&(_, count)| count > limit) {
        Some((what, count)) => Err(MeshError::TooLarge { what, count, limit }),
        None => Ok(()),
    }
}
