//! The scene: meshes, materials and images, and the objects that place them in the world.

use std::sync::Arc;

use rastrum_math::{Bounds, Camera, DAffine3, DMat3, DVec3, Projection, Reservation, UVec2, dvec2};
use rastrum_mesh::{Mesh, Topology};

use super::Geometry;
use super::seen::can_show;
use crate::animation::Rig;
use crate::{Image, Light, Material, Unit, Variant, VariantChange, Viewpoint};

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
    /// The width over the height of what it sees, if the file says.
    pub aspect: Option<f64>,
}

impl NamedCamera {
    /// The camera for a picture of `size`. If that is narrower than its own shape, it sees more above and below, so
    /// that nothing is cut off at the sides.
    pub fn for_size(&self, size: UVec2) -> Camera {
        let widening = self.aspect.map_or(1.0, |aspect| aspect * f64::from(size.y) / f64::from(size.x));
        let mut camera = self.camera;
        match &mut camera.projection {
            // A file's 1.78 means a picture's 16:9.
            _ if widening < 1.002 => {}
            Projection::Perspective { fov_y, .. } => *fov_y = 2.0 * ((*fov_y / 2.0).tan() * widening).atan(),
            Projection::Orthographic { height, .. } => *height *= widening,
            _ => {}
        }
        camera
    }

    /// The largest picture in its own shape that fits within `size`.
    pub fn size_within(&self, size: UVec2) -> UVec2 {
        let Some(aspect) = self.aspect else { return size };
        let most = size.as_dvec2();
        dvec2(most.y * aspect, most.x / aspect).min(most).round().as_uvec2().max(UVec2::ONE)
    }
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
    /// Its name in small letters, such as `z` or `-x`.
    pub fn name(self) -> &'static str {
        ["x", "y", "z", "-x", "-y", "-z"][self as usize]
    }

    /// The axis of this [name](Self::name), in any letter case and perhaps with a plus.
    pub fn named(name: &str) -> Option<Self> {
        let all = [Self::X, Self::Y, Self::Z, Self::NegX, Self::NegY, Self::NegZ];
        all.into_iter().find(|axis| axis.name().eq_ignore_ascii_case(name.trim().trim_start_matches('+')))
    }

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

    /// The exact rotation after which a model stands as before, with the same front, but with `other` as its up.
    pub fn turn_to(self, other: Self) -> DMat3 {
        let upright = |up| Viewpoint { azimuth: 0.0, elevation: 0.0 }.turn(up);
        DMat3::from_cols_array(
            &DMat3::from_quat(upright(other) * upright(self).inverse())
                .to_cols_array()
                .map(|entry| entry.round() + 0.0),
        )
    }
}

/// Everything that is drawn together. A clone shares its meshes and images, so it costs little.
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
    /// What its lengths are in, if its file says.
    pub unit: Option<Unit>,
    /// The node hierarchy, and what moves the objects, cameras, lights and meshes in it.
    pub rig: Rig,
    /// Other materials for its parts: see [`Self::select_variant`].
    pub variants: Vec<Variant>,
    pub(crate) selected_variant: Option<usize>,
    pub(crate) variant_undo: Vec<VariantChange>,
    /// Shared with clones until one of them changes a mesh.
    pub(crate) geometries: Vec<Arc<Geometry>>,
    reservation: Arc<Reservation>,
}

impl Scene {
    /// Keeps `mesh` for objects to use.
    pub fn add_mesh(&mut self, mesh: Mesh) -> MeshId {
        self.geometries.push(Geometry::new(mesh).into());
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
        self.geometries.iter().map(|geometry| geometry.mesh())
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
        Arc::make_mut(&mut self.geometries[id.0]).mesh_mut()
    }

    /// About how many bytes its meshes, picture files, objects and animation take.
    pub fn bytes(&self) -> u64 {
        let files = self.images.iter().filter_map(|image| image.source().file()).map(<[u8]>::len);
        let mut shapes: Vec<_> = self.rig.deformers.iter().map(|deformer| &*deformer.shape).collect();
        shapes.sort_unstable_by_key(|shape| std::ptr::from_ref(*shape));
        shapes.dedup_by_key(|shape| std::ptr::from_ref(*shape));
        let shapes = shapes.iter().map(|shape| {
            shape.positions.len() * (72 + 36 * shape.targets.len() + 24 * shape.influences.len())
        });
        let keys =
            self.rig.clips.iter().flat_map(|clip| &clip.channels).map(|channel| 8 * channel.values.len());
        let things = self.objects.len() + self.rig.nodes.len() + self.materials.len() + self.geometries.len();
        (self
            .geometries
            .iter()
            .map(|geometry| geometry.bytes())
            .chain(files)
            .chain(shapes)
            .chain(keys)
            .sum::<usize>()
            + 512 * things) as u64
    }

    /// Keeps as much of `reservation` as [`Self::bytes`] says, until the scene is dropped.
    pub fn hold(&mut self, mut reservation: Reservation) {
        reservation.shrink_to(self.bytes());
        self.reservation = Arc::new(reservation);
    }

    /// How many points, lines or triangles are drawn, with each instance counted.
    pub fn primitive_count(&self, topology: Topology) -> u64 {
        let meshes = self.placed().map(|(_, geometry)| geometry.mesh());
        meshes.filter(|mesh| mesh.topology == topology).map(|mesh| mesh.primitive_count() as u64).sum()
    }

    /// A box around all that can be seen, found quickly from the boxes of their meshes. It is loose around turned ones.
    pub fn rough_bounds(&self) -> Bounds {
        let boxes =
            self.seen_parts().map(|(object, geometry, _)| geometry.bounds().transformed(&object.transform));
        boxes
            .filter(|bounds| bounds.min.is_finite() && bounds.max.is_finite())
            .fold(Bounds::EMPTY, Bounds::union)
    }

    /// The objects that are not hidden, each after its index.
    pub fn shown(&self) -> impl Iterator<Item = (usize, &Object)> + Clone {
        self.objects.iter().enumerate().filter(|(_, object)| !object.hidden)
    }

    /// The parts that are shown, and are neither clear nor scaled to nothing.
    pub(crate) fn seen_parts(&self) -> impl Iterator<Item = (&Object, &Geometry, &Material)> {
        let parts = self.shown().flat_map(|(_, object)| object.parts.iter().map(move |part| (object, part)));
        parts.filter_map(|(object, part)| {
            let (geometry, material) =
                (&**self.geometries.get(part.mesh.0)?, self.materials.get(part.material.0)?);
            can_show(geometry.mesh(), material, &object.transform).then_some((object, geometry, material))
        })
    }

    /// Each part of each object that is shown, with its geometry.
    pub(crate) fn placed(&self) -> impl Iterator<Item = (&Object, &Geometry)> {
        self.shown().flat_map(move |(_, object)| {
            object.parts.iter().filter_map(move |part| Some((object, &**self.geometries.get(part.mesh.0)?)))
        })
    }
}
