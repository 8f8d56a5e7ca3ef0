//! One entry of a draw list.

use rastrum_math::{DAffine3, DMat4, LinearMap, Mat3, Mat4, Vec3, Vec4};
use rastrum_mesh::{Indices, Mesh, Topology};
use rastrum_raster::{BlendState, CompareFunction, CullMode, Draw, FrontFace, Shader, State};

use super::materials::BoundMaterial;
use super::view::View;
use super::{Quality, Settings, Shading};
use crate::model::Geometry;
use crate::{Material, Scene};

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
    /// Of its middle, along the view axis.
    pub(super) distance: f64,
}

impl<'a> DrawPart<'a> {
    /// The parts of `scene`'s object at `index` that `view` may see, or all unless `culls`. The scene's materials are
    /// bound from `first` on.
    pub(super) fn of_object(
        scene: &'a Scene,
        index: usize,
        (view, culls): (&View, bool),
        settings: &Settings,
        (bound, first): (&[BoundMaterial], usize),
    ) -> impl Iterator<Item = Self> {
        let object = &scene.objects[index];
        let highlight = settings.highlights.iter().find(|highlight| highlight.object == index);
        let mut faces = 0_u32;
        object.parts.iter().filter(|_| !object.hidden).filter_map(move |part| {
            let (geometry, material) = (&scene.geometries[part.mesh.0], &bound[first + part.material.0]);
            let first_face = faces;
            faces = faces.wrapping_add(geometry.mesh().primitive_count() as u32);
            let bounds = geometry.bounds().transformed(&object.transform);
            (!culls || view.frustum.may_see(&bounds)).then(|| Self {
                state: state(geometry.mesh(), material, &object.transform, settings),
                highlight: highlight.map_or(Vec4::ZERO, |highlight| highlight.color),
                object: (!material.is_guide).then_some(index),
                material: &scene.materials[part.material.0],
                to_world: &object.transform,
                to_clip: (view.to_clip * DMat4::from(object.transform)).as_mat4(),
                geometry,
                bound: first + part.material.0,
                first_face,
                distance: view.distance(bounds.center()),
            })
        })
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
