//! Meshes from polygons that index each list on their own.

mod assemble;

use std::ops::Range;

use rastrum_math::{Vec2, Vec3, Vec4};

use crate::{Mesh, MeshError};

/// Makes a mesh from lists of positions, normals, colours and UVs, and faces that have their own
/// indices into each.
///
/// A face may leave out any list but the positions. If other faces use that list, it gets its flat
/// normal, white, or UVs of zero.
///
/// ```
/// use rastrum_mesh::{MeshBuilder, Normals, vec2, vec3, vec4};
///
/// let mut tent = MeshBuilder::new([
///     vec3(0., 1., 0.), vec3(-1., 0., 1.), vec3(1., 0., 1.), vec3(1., 0., -1.), vec3(-1., 0., -1.),
/// ]);
/// tent.colors = vec![vec4(1., 0., 0., 1.), vec4(0., 0., 1., 1.)];
/// tent.uvs = vec![vec2(0., 0.), vec2(0., 2.), vec2(2., 2.), vec2(2., 0.)];
/// tent.shading = Normals::Flat;
/// for side in [[0, 1, 2], [0, 2, 3], [0, 3, 4], [0, 4, 1]] {
///     tent.face(side).colors([0, 1, 1]);
/// }
/// tent.face([1, 4, 3, 2]).uvs([0, 1, 2, 3]).material(1);
/// assert!(tent.build()?.is_closed());
///
/// // A mesh for each material. Then the apex moves, and the flat normals follow.
/// let mut parts = tent.build_parts()?;
/// tent.positions[0].x += 0.5;
/// for part in &mut parts {
///     part.binding.update(&tent.positions, &mut part.mesh);
/// }
/// # Ok::<(), rastrum_mesh::MeshError>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct MeshBuilder {
    /// What [`Self::face`] indexes.
    pub positions: Vec<Vec3>,
    /// What [`Face::normals`] indexes. They need not be of unit length.
    pub normals: Vec<Vec3>,
    /// What [`Face::colors`] indexes, in linear light with straight alpha.
    pub colors: Vec<Vec4>,
    /// What [`Face::uvs`] indexes.
    pub uvs: Vec<Vec2>,
    /// Where the mesh's normals come from.
    pub shading: Normals,
    /// Which way the faces are given. The mesh's own are always counter-clockwise.
    pub winding: Winding,
    faces: Vec<FaceEntry>,
    /// The indices of every face into every list.
    indices: Vec<u32>,
}

/// Where the normals of a [`MeshBuilder`]'s mesh come from.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Normals {
    /// From [`Face::normals`]. If no face has any, nor has the mesh.
    #[default]
    Given,
    /// One for each face.
    Flat,
    /// Blended across every edge that two faces share, whatever their UVs, colours and materials.
    Smooth,
    /// The same, except where the faces' normals are more than this many radians apart.
    Creased(f32),
}

/// The way in which a face's corners run, as seen from its front.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Winding {
    /// As in glTF and OpenGL.
    #[default]
    CounterClockwise,
    /// As in Direct3D.
    Clockwise,
}

/// Where a face's indices are. A list that it leaves out has none.
#[derive(Clone, Debug, Default)]
struct FaceEntry {
    positions: Range<usize>,
    normals: Range<usize>,
    colors: Range<usize>,
    uvs: Range<usize>,
    material: usize,
}

/// The face that was just added to a [`MeshBuilder`]. Each list of indices has one for each corner.
#[derive(Debug)]
pub struct Face<'a> {
    entry: &'a mut FaceEntry,
    indices: &'a mut Vec<u32>,
}

/// The faces of one material.
#[derive(Clone, Debug)]
pub struct MeshPart {
    /// What was given to [`Face::material`].
    pub material: usize,
    /// The faces, with only the lists that they use.
    pub mesh: Mesh,
    /// Moves the mesh when the builder's positions move.
    pub binding: Binding,
}

/// Which of a builder's positions each vertex of a [`MeshPart`] came from.
#[derive(Clone, Debug)]
pub struct Binding {
    sources: Vec<u32>,
}

impl MeshBuilder {
    /// A builder with `positions`, and no faces yet.
    pub fn new(positions: impl Into<Vec<Vec3>>) -> Self {
        Self { positions: positions.into(), ..Self::default() }
    }

    /// Adds a triangle, quad or polygon, which may be concave, by the indices of its positions.
    pub fn face(&mut self, positions: impl IntoIterator<Item = u32>) -> Face<'_> {
        let number = self.faces.len();
        self.faces
            .push(FaceEntry { positions: append(&mut self.indices, positions), ..FaceEntry::default() });
        Face { entry: &mut self.faces[number], indices: &mut self.indices }
    }

    /// Checks every face, and makes one indexed mesh of them all, whatever their materials.
    pub fn build(&self) -> Result<Mesh, MeshError> {
        Ok(self.assemble(|_| 0)?.pop().map(|part| part.mesh).unwrap_or_default())
    }

    /// Checks every face, and makes an indexed mesh for each material in use, in rising order.
    pub fn build_parts(&self) -> Result<Vec<MeshPart>, MeshError> {
        self.assemble(|face| face.material)
    }
}

impl Face<'_> {
    /// Sets its indices into [`MeshBuilder::normals`].
    pub fn normals(self, indices: impl IntoIterator<Item = u32>) -> Self {
        self.entry.normals = append(self.indices, indices);
        self
    }

    /// Sets its indices into [`MeshBuilder::colors`].
    pub fn colors(self, indices: impl IntoIterator<Item = u32>) -> Self {
        self.entry.colors = append(self.indices, indices);
        self
    }

    /// Gives every corner the same one of [`MeshBuilder::colors`].
    pub fn color(self, index: u32) -> Self {
        let corners = self.entry.positions.len();
        self.colors(std::iter::repeat_n(index, corners))
    }

    /// Sets its indices into [`MeshBuilder::uvs`].
    pub fn uvs(self, indices: impl IntoIterator<Item = u32>) -> Self {
        self.entry.uvs = append(self.indices, indices);
        self
    }

    /// Sets its material, as a number of your choosing: 0 by default.
    pub fn material(self, material: usize) -> Self {
        self.entry.material = material;
        self
    }
}

impl Binding {
    /// Moves the part's `mesh` to the builder's new `positions`, without allocating.
    ///
    /// If it has normals, [`Mesh::compute_smooth_normals`] makes them anew: flat faces stay flat, and
    /// smooth ones stay smooth except along seams of UV, colour or material.
    ///
    /// # Panics
    /// If `positions` lacks one that the part uses, or `mesh` is not the part's.
    pub fn update(&self, positions: &[Vec3], mesh: &mut Mesh) {
        assert_eq!(mesh.positions.len(), self.sources.len(), "the mesh is not the one that was bound");
        for (position, &source) in mesh.positions.iter_mut().zip(&self.sources) {
            *position = positions[source as usize];
        }
        if !mesh.normals.is_empty() {
            mesh.compute_smooth_normals();
        }
    }
}

fn append(list: &mut Vec<u32>, more: impl IntoIterator<Item = u32>) -> Range<usize> {
    let start = list.len();
    list.extend(more);
    start..list.len()
}
