//! One entry of a draw list.

use rastrum_math::{Bounds, DAffine3, DMat4, LinearMap, Mat3, Mat4, Vec3, Vec4};
use rastrum_mesh::{Indices, Mesh, Topology};
use rastrum_raster::{BlendState, CompareFunction, CullMode, Draw, FrontFace, Shader, State};

use super::materials::BoundMaterial;
use super::view::View;
use super::{Quality, Settings, Shading};
use crate::model::Geometry;
use crate::{Material, Part, Scene};

/// A part of an object that the camera may see.
#[derive(Clone, Copy, Debug)]
pub struct DrawPart<'a> {
    /// How it is drawn. Change it to give the part a stencil test, a scissor or another depth test.
    pub state: State,
    /// A linear colour that tints it, and in alpha how much.
    pub highlight: Vec4,
    object: Option<usize>,
    material: &'a Material,
    to_world: &'a DAffine3,
    to_clip: Mat4,
    pub(super) geometry: &'a Geometry,
    /// An index into its list's bound materials.
    pub(super) bound: usize,
    /// How many primitives its object has before it.
    pub(super) first_face: u32,
    /// The middle of its box in the world, from the eye, and half of that box's size.
    pub(super) center: Vec3,
    pub(super) reach: Vec3,
    /// Of its middle, along the view axis.
    pub(super) distance: f64,
}

/// A part of one of a scene's objects.
#[derive(Clone, Copy)]
pub(super) struct Place {
    object: usize,
    part: Part,
    first_face: u32,
}

impl Place {
    /// All that are not hidden, in the scene's order.
    pub fn all(scene: &Scene) -> impl Iterator<Item = Self> {
        scene.objects.iter().enumerate().filter(|(_, object)| !object.hidden).flat_map(
            move |(index, object)| {
                object.parts.iter().scan(0_u32, move |faces, &part| {
                    let next = faces.wrapping_add(scene.mesh(part.mesh).primitive_count() as u32);
                    Some(Self { object: index, part, first_face: std::mem::replace(faces, next) })
                })
            },
        )
    }

    pub fn bounds(self, scene: &Scene) -> Bounds {
        scene.geometries[self.part.mesh.0].bounds().transformed(&scene.objects[self.object].transform)
    }
}

impl<'a> DrawPart<'a> {
    /// The part at `place` in `scene`, whose materials are bound from `first` on.
    pub(super) fn new(
        scene: &'a Scene,
        place: Place,
        view: &View,
        settings: &Settings,
        (bound, first): (&[BoundMaterial], usize),
    ) -> Self {
        let (object, bounds) = (&scene.objects[place.object], place.bounds(scene));
        let (geometry, material) =
            (&scene.geometries[place.part.mesh.0], &bound[first + place.part.material.0]);
        let highlight = settings.highlights.iter().find(|highlight| highlight.object == place.object);
        Self {
            state: state(geometry.mesh(), material, &object.transform, settings),
            highlight: highlight.map_or(Vec4::ZERO, |highlight| highlight.color),
            object: (!material.is_guide).then_some(place.object),
            material: &scene.materials[place.part.material.0],
            to_world: &object.transform,
            to_clip: (view.to_clip * DMat4::from(object.transform)).as_mat4(),
            geometry,
            bound: first + place.part.material.0,
            first_face: place.first_face,
            center: (bounds.center() - view.eye).as_vec3(),
            reach: (bounds.size() / 2.0).as_vec3(),
            distance: view.distance(bounds.center()),
        }
    }

    /// Its object's index in [`Scene::objects`], or `None` for a guide.
    pub fn object(&self) -> Option<usize> {
        self.object
    }

    /// Its mesh.
    pub fn mesh(&self) -> &'a Mesh {
        self.geometry.mesh()
    }

    /// Its material.
    pub fn material(&self) -> &'a Material {
        self.material
    }

    /// From the mesh's space to the world.
    pub fn to_world(&self) -> &'a DAffine3 {
        self.to_world
    }

    /// From the mesh's space to clip space.
    pub fn to_clip(&self) -> Mat4 {
        self.to_clip
    }

    /// Turns the mesh's normals into the world. They need normalising afterwards.
    pub fn normal_matrix(&self) -> Mat3 {
        self.to_world.matrix3.normal_matrix().as_mat3()
    }

    /// A draw of its mesh, in its state, with a shader of your own.
    pub fn draw(&self, shader: impl Shader<Vertex = Vec3> + 'a) -> Draw<'a> {
        draw_mesh(shader, self.mesh()).state(self.state)
    }

    pub(super) fn has_faces(&self) -> bool {
        self.mesh().topology == Topology::Triangles
    }

    /// Tells it from the other parts of its scene.
    pub(super) fn identity(&self) -> (Option<usize>, usize, usize) {
        (self.object, self.bound, std::ptr::from_ref(self.geometry).addr())
    }

    /// Whether its state is as the list made it.
    pub(super) fn has_stock_state(&self, material: &BoundMaterial, settings: &Settings) -> bool {
        self.state == state(self.mesh(), material, self.to_world, settings)
    }

    /// Whether its state culls the triangles that face away in the mesh's own space.
    pub(super) fn culls_back(&self) -> bool {
        self.state.cull_mode == CullMode::Back && self.state.front_face == front_face(self.to_world)
    }
}

fn front_face(to_world: &DAffine3) -> FrontFace {
    if to_world.matrix3.is_mirrored() { FrontFace::Cw } else { FrontFace::Ccw }
}

fn state(mesh: &Mesh, material: &BoundMaterial, to_world: &DAffine3, settings: &Settings) -> State {
    let is_pbr = material.shading == Shading::Pbr
        && (mesh.topology == Topology::Triangles || !mesh.normals.is_empty());
    let blend = if is_pbr { BlendState::PREMULTIPLIED_ALPHA_BLENDING } else { BlendState::ALPHA_BLENDING };
    let is_blended = material.is_faint_on(mesh) || (material.cutout.is_some() && !mesh.uvs.is_empty());
    let sort_fragments = is_blended && settings.quality > Quality::Draft;
    State {
        topology: topology(mesh),
        cull_mode: if material.double_sided { CullMode::None } else { CullMode::Back },
        front_face: front_face(to_world),
        point_size: settings.point_size,
        line_width: settings.line_width,
        depth_compare: CompareFunction::LessEqual,
        depth_write: !is_blended || sort_fragments,
        blend: is_blended.then_some(blend),
        sort_fragments,
        nearest_first: material.cutoff.is_some(),
        front_wins: material.double_sided && mesh.topology == Topology::Triangles,
        ..State::default()
    }
}

/// A draw of `mesh`'s positions and indices with a shader of your own. It keeps the mesh's topology in any state.
pub fn draw_mesh<'a>(shader: impl Shader<Vertex = Vec3> + 'a, mesh: &'a Mesh) -> Draw<'a> {
    let draw = Draw::new(shader, &mesh.positions).topology(topology(mesh));
    match &mesh.indices {
        Indices::None => draw,
        Indices::U16(indices) => draw.indices(indices),
        Indices::U32(indices) => draw.indices(indices),
    }
}

fn topology(mesh: &Mesh) -> rastrum_raster::Topology {
    match mesh.topology {
        Topology::Points => rastrum_raster::Topology::PointList,
        Topology::Lines => rastrum_raster::Topology::LineList,
        Topology::Triangles => rastrum_raster::Topology::TriangleList,
    }
}
