//! The scene: meshes, materials and images, and the objects that place them in the world.

use rastrum_math::{Bounds, Camera, DAffine3, DVec3};
use rastrum_mesh::{Mesh, Topology};

use super::Geometry;
use crate::animation::Rig;
use crate::{Image, Light, Material, Variant, VariantChange};

/// Names a mesh of a [`Scene`], counting from 0 in the order of adding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MeshId(pub usize);

/// An index into [`Scene::materials`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MaterialId(pub usize);

/// An index into [`Scene::images`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ImageId(pub usize);

/// A mesh in a material.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Part {
    /// The shape.
    pub mesh: MeshId,
    /// Its material.
    pub material: MaterialId,
}

/// A thing in the world. Any number of objects may share a mesh.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Object {
    /// What the file calls it.
    pub name: String,
    /// From its meshes' space to the world. Write it to move the object.
    pub transform: DAffine3,
    /// What it is made of.
    pub parts: Vec<Part>,
    /// Whether it is left out of pictures, bounds and picking.
    pub hidden: bool,
}

/// A camera that came with a scene.
#[derive(Clone, Debug, PartialEq)]
pub struct NamedCamera {
    /// What the file calls it.
    pub name: String,
    /// Its place and lens.
    pub camera: Camera,
}

/// The axis that points to the sky.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Up {
    X,
    #[default]
    Y,
    Z,
    NegX,
    NegY,
    NegZ,
}

impl Up {
    /// The axis as a unit vector.
    pub fn vector(self) -> DVec3 {
        match self {
            Self::X => DVec3::X,
            Self::Y => DVec3::Y,
            Self::Z => DVec3::Z,
            Self::NegX => DVec3::NEG_X,
            Self::NegY => DVec3::NEG_Y,
            Self::NegZ => DVec3::NEG_Z,
        }
    }
}

/// Everything that is drawn together.
#[derive(Clone, Debug, Default)]
pub struct Scene {
    /// What is drawn.
    pub objects: Vec<Object>,
    /// The materials that parts name.
    pub materials: Vec<Material>,
    /// The images that materials name.
    pub images: Vec<Image>,
    /// The scene's own cameras.
    pub cameras: Vec<NamedCamera>,
    /// The scene's own lights.
    pub lights: Vec<Light>,
    /// Which way is up, for framing and orbiting.
    pub up: Up,
    /// The node hierarchy, and what moves the objects, cameras, lights and meshes in it.
    pub rig: Rig,
    /// Other materials for its parts: see [`Self::select_variant`].
    pub variants: Vec<Variant>,
    pub(crate) selected_variant: Option<usize>,
    pub(crate) variant_undo: Vec<VariantChange>,
    pub(crate) geometries: Vec<Geometry>,
}

impl Scene {
    /// Keeps `mesh` for objects to use.
    pub fn add_mesh(&mut self, mesh: Mesh) -> MeshId {
        self.geometries.push(Geometry::new(mesh));
        MeshId(self.geometries.len() - 1)
    }

    /// Keeps `material` for objects to use.
    pub fn add_material(&mut self, material: Material) -> MaterialId {
        self.materials.push(material);
        MaterialId(self.materials.len() - 1)
    }

    /// Keeps `image` for materials to use.
    pub fn add_image(&mut self, image: Image) -> ImageId {
        self.images.push(image);
        ImageId(self.images.len() - 1)
    }

    /// Adds an object of one part, and returns its index in [`Self::objects`].
    pub fn place(
        &mut self,
        name: impl Into<String>,
        mesh: MeshId,
        material: MaterialId,
        transform: DAffine3,
    ) -> usize {
        self.objects.push(Object {
            name: name.into(),
            transform,
            parts: vec![Part { mesh, material }],
            hidden: false,
        });
        self.objects.len() - 1
    }

    /// Every mesh, in the order of their ids.
    pub fn meshes(&self) -> impl ExactSizeIterator<Item = &Mesh> {
        self.geometries.iter().map(Geometry::mesh)
    }

    /// The mesh that `id` names.
    ///
    /// # Panics
    /// If this scene has no such mesh.
    pub fn mesh(&self, id: MeshId) -> &Mesh {
        self.geometries[id.0].mesh()
    }

    /// The mesh that `id` names, to change. The next frame shows the change.
    ///
    /// # Panics
    /// If this scene has no such mesh.
    pub fn mesh_mut(&mut self, id: MeshId) -> &mut Mesh {
        self.geometries[id.0].mesh_mut()
    }

    /// How many points, lines or triangles are drawn, with each instance counted.
    pub fn primitive_count(&self, topology: Topology) -> u64 {
        let meshes = self.placed().map(|(_, geometry)| geometry.mesh());
        meshes.filter(|mesh| mesh.topology == topology).map(|mesh| mesh.primitive_count() as u64).sum()
    }

    /// A box around all objects, found quickly from the boxes of their meshes. It is loose around turned ones.
    pub fn rough_bounds(&self) -> Bounds {
        let boxes = self.placed().map(|(object, geometry)| geometry.bounds().transformed(&object.transform));
        boxes
            .filter(|bounds| bounds.min.is_finite() && bounds.max.is_finite())
            .fold(Bounds::EMPTY, Bounds::union)
    }

    /// The objects that are not hidden, each after its index.
    pub fn shown(&self) -> impl Iterator<Item = (usize, &Object)> + Clone {
        self.objects.iter().enumerate().filter(|(_, object)| !object.hidden)
    }

    /// Each part of each object that is shown, with its geometry.
    pub(crate) fn placed(&self) -> impl Iterator<Item = (&Object, &Geometry)> {
        self.shown().flat_map(move |(_, object)| {
            object.parts.iter().filter_map(move |part| Some((object, self.geometries.get(part.mesh.0)?)))
        })
    }
}
