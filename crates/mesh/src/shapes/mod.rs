//! The shapes. Each is a struct of options with good defaults, and a [`Shape`].
//!
//! ```
//! use rastrum_mesh::Shape;
//! use rastrum_mesh::shapes::Torus;
//!
//! let ring = Torus { tube_radius: 0.1, ..Torus::default() }.build()?;
//! assert!(ring.is_closed());
//! # Ok::<(), rastrum_mesh::MeshError>(())
//! ```
//!
//! Normals point outwards, and textures read the right way round from outside. The defaults fit in
//! the box from -1 to 1, but for the pyramid, which stands on the origin. Angles are in radians.

/// A shape's picture, as Markdown that the build script has made.
macro_rules! picture {
    ($name:literal) => {
        include_str!(concat!(env!("OUT_DIR"), "/", $name, ".md"))
    };
}

mod cube;
mod curve;
mod extrusion;
mod grid;
mod lathe;
mod points;
mod polyhedra;
mod profile;
mod round;
mod sphere;
mod surface;
mod tube;

pub use cube::{Cube, CubeColors};
pub use curve::Curve;
pub use extrusion::Extrusion;
pub use lathe::Lathe;
pub use points::{PointCloud, Region};
pub use polyhedra::{Icosphere, Platonic, Pyramid, Solid};
pub use round::{Capsule, Cone, Cylinder, Disc, Torus};
pub use sphere::{Axis, Order, Sphere, SphereLayout};
pub use surface::{HeightField, HeightMap, Plane, Surface};
pub use tube::{TorusKnot, Tube};

use crate::{Mesh, MeshError};

/// The most vertices that a shape may have. At the limit, its mesh takes about 3 GB.
pub const MOST_VERTICES: u64 = 50_000_000;

/// Something that makes a mesh.
pub trait Shape {
    /// Replaces `mesh` with this shape. After an error, the mesh is either as it was or empty.
    ///
    /// Tubes, surfaces, height fields, point clouds, the round solids and spheres in their default
    /// layout and order reuse the mesh's memory: made again at the same size, they allocate nothing.
    fn build_into(&self, mesh: &mut Mesh) -> Result<(), MeshError>;

    /// Makes the mesh.
    fn build(&self) -> Result<Mesh, MeshError> {
        let mut mesh = Mesh::default();
        self.build_into(&mut mesh)?;
        Ok(mesh)
    }

    /// The same shape and normals, with triangles that run clockwise as seen from outside.
    fn clockwise(self) -> Clockwise<Self>
    where
        Self: Sized,
    {
        Clockwise(self)
    }
}

/// A shape with the other winding, from [`Shape::clockwise`].
#[derive(Clone, Copy, Debug)]
pub struct Clockwise<S>(S);

impl<S: Shape> Shape for Clockwise<S> {
    fn build_into(&self, mesh: &mut Mesh) -> Result<(), MeshError> {
        self.0.build_into(mesh)?;
        mesh.reverse_winding();
        Ok(())
    }
}
