//! Finds the parts that a camera may see, and the order in which to draw them.

use rastrum_math::{Affine3A, Camera, DAffine3, DMat4, DVec3, DVec4, Frustum, Mat3, Mat4, UVec2, Vec3, Vec4};
use rastrum_mesh::{Indices, Mesh, Topology};
use rastrum_raster::{CompareFunction, CullMode, Draw, FrontFace, Shader, State};
use rayon::prelude::*;

use super::look::{Look, in_space};
use super::shaders::Surface;
use super::{Error, Highlight, Settings, Shading};
use crate::Scene;
use crate::clusters::Culler;
use crate::geometry::Geometry;

/// With fewer objects than this to a task, handing it to another thread costs more than it saves.
pub(super) const PER_TASK: usize = 256;

/// A part of an object that may be seen.
#[derive(Clone, Copy)]
pub(super) struct Visible<'a> {
    pub object: usize,
    pub transform: &'a DAffine3,
    pub geometry: &'a Geometry,
    pub look: &'a Look<'a>,
    /// The colour of its highlight, in linear light.
    pub wash: Vec4,
    /// Of its middle, along the view axis.
    pub distance: f64,
}

impl<'a> Visible<'a> {
    /// Puts opaque parts first, in the scene's order, since only what wins a pixel is shaded. Masked ones follow from the
    /// nearest on, which saves shading them, and blended ones from the farthest on.
    pub fn sort(parts: &mut [Self]) {
        let key = |part: &Self| match (part.look.is_blended, part.look.cutoff) {
            (false, None) => (0, 0.0),
            (false, Some(_)) => (1, part.distance),
            (true, _) => (2, -part.distance),
        };
        parts.sort_by(|a, b| {
            let (a, b) = (key(a), key(b));
            a.0.cmp(&b.0).then(a.1.total_cmp(&b.1))
        });
    }

    /// Whether it is made of triangles.
    pub fn has_faces(&self) -> bool {
        self.geometry.mesh().topology == Topology::Triangles
    }

    /// If it is squashed flat, the sign of its determinant is mere rounding, and it counts as not mirrored.
    fn is_mirrored(&self) -> bool {
        let axes = self.transform.matrix3;
        axes.determinant() < -1e-12 * axes.x_axis.length() * axes.y_axis.length() * axes.z_axis.length()
    }

    /// The state for drawing it opaque.
    pub fn state(&self, settings: &Settings) -> State {
        State {
            topology: topology(self.geometry.mesh()),
            cull_mode: if self.look.double_sided { CullMode::None } else { CullMode::Back },
            front_face: if self.is_mirrored() { FrontFace::Cw } else { FrontFace::Ccw },
            point_size: settings.point_size,
            line_width: settings.line_width,
            depth_compare: CompareFunction::GreaterEqual,
            ..State::default()
        }
    }

    pub fn draw(&self, shader: impl Shader<Vertex = Vec3> + 'a, state: State) -> Draw<'a> {
        draw_mesh(shader, self.geometry.mesh()).state(state)
    }
}

/// A draw of `mesh`'s positions and indices with a shader of your own, in the default state.
pub fn draw_mesh<'a>(shader: impl Shader<Vertex = Vec3> + 'a, mesh: &'a Mesh) -> Draw<'a> {
    let draw =
        Draw::new(shader, &mesh.positions).state(State { topology: topology(mesh), ..State::default() });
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

/// A camera, for a picture of some size.
pub(super) struct View {
    /// With depth reversed, from 1 at the near plane to 0 at the far one: floats are densest near 0, which
    /// makes up for how perspective crowds far things together.
    to_clip: DMat4,
    /// Wider than the picture, since points and lines reach in from outside it.
    frustum: Frustum,
    widening: Mat4,
    eye: DVec3,
    forward: DVec3,
    is_parallel: bool,
}

impl View {
    pub fn new(camera: &Camera, size: UVec2, settings: &Settings) -> Result<Self, Error> {
        let (to_clip, (near, far)) = (camera.to_clip(size), camera.projection.depth_range());
        let is_parallel = camera.projection.is_parallel();
        if !(to_clip.is_finite() && near < far && if is_parallel { far.is_finite() } else { near > 0.0 }) {
            return Err(Error::Camera);
        }
        let margin = f64::from(settings.point_size.max(settings.line_width));
        let widening = DMat4::from_scale((size.as_dvec2() / (size.as_dvec2() + margin)).extend(1.0));
        let reverse = DMat4::from_cols(DVec4::X, DVec4::Y, DVec4::NEG_Z, DVec4::Z + DVec4::W);
        Ok(Self {
            to_clip: reverse * to_clip,
            frustum: Frustum::new(&(widening * to_clip)),
            widening: widening.as_mat4(),
            eye: camera.eye(),
            forward: camera.forward(),
            is_parallel,
        })
    }

    /// The parts of `scene` that may be seen, in its own order.
    pub fn visible<'a>(
        &self,
        scene: &'a Scene,
        looks: &'a [Look],
        highlights: &[Highlight],
    ) -> Result<Vec<Visible<'a>>, Error> {
        let is_whole =
            |part: &crate::Part| part.mesh.0 < scene.geometries.len() && part.material.0 < looks.len();
        if let Some(index) = scene.objects.iter().position(|object| !object.parts.iter().all(is_whole)) {
            return Err(Error::MissingPart(index));
        }
        scene.geometries.par_iter().with_min_len(PER_TASK).for_each(Geometry::count_frame);
        let objects = scene.objects.par_iter().enumerate().with_min_len(PER_TASK);
        let parts = objects.flat_map_iter(|(index, object)| {
            let wash = highlights
                .iter()
                .find(|highlight| highlight.object == index)
                .map_or(Vec4::ZERO, |found| found.color);
            object.parts.iter().flat_map(move |part| {
                let (geometry, transform) = (&scene.geometries[part.mesh.0], &object.transform);
                let bounds = geometry.bounds().transformed(transform);
                let distance = self.forward.dot(bounds.center() - self.eye);
                let visible = Visible {
                    object: index,
                    transform,
                    geometry,
                    look: &looks[part.material.0],
                    wash,
                    distance,
                };
                let solid = visible.look.solid.as_deref().map(|look| Visible { look, ..visible });
                let is_seen = self.frustum.may_see(&bounds);
                solid.into_iter().chain([visible]).filter(move |_| is_seen)
            })
        });
        Ok(parts.collect())
    }

    /// What shaders need to place `part`.
    pub fn surface<'a>(&self, part: &Visible<'a>) -> Surface<'a> {
        let (mesh, bounds, look) = (part.geometry.mesh(), part.geometry.bounds(), part.look);
        let anchor = part.geometry.anchor();
        let to_world = *part.transform * DAffine3::from_translation(anchor);
        let linear = to_world.matrix3;
        let handedness = if part.is_mirrored() { -1.0 } else { 1.0 };
        // The cofactors are the inverse's transpose but for a scale, and exist even if the object is squashed flat.
        let [x, y, z] = [linear.x_axis, linear.y_axis, linear.z_axis];
        let cofactors = [y.cross(z), z.cross(x), x.cross(y)];
        let scale = handedness / cofactors.iter().map(|axis| axis.length()).fold(f64::MIN_POSITIVE, f64::max);
        let [x, y, z] = cofactors.map(|axis| (axis * scale).as_vec3());
        let to_clip = (self.to_clip * DMat4::from(to_world)).as_mat4();
        let culler = part.geometry.clusters().map(|clusters| {
            let eye = match self.is_parallel {
                true => (linear.inverse() * -self.forward).normalize().extend(0.0),
                false => to_world.inverse().transform_point3(self.eye).extend(1.0),
            };
            Culler::new(clusters, &(self.widening * to_clip), (!look.double_sided).then_some(eye.as_vec4()))
        });
        let has_facing = part.has_faces() || !mesh.normals.is_empty();
        Surface {
            mesh,
            look,
            shading: if has_facing { look.shading } else { Shading::Unlit },
            anchor: anchor.as_vec3(),
            to_clip,
            culler,
            from_eye: Affine3A::from_mat3_translation(
                linear.as_mat3(),
                (to_world.translation - self.eye).as_vec3(),
            ),
            normal_matrix: Mat3::from_cols(x, y, z),
            flat_scale: (1.0 / (linear.abs() * bounds.size()).max_element()) as f32,
            handedness: handedness as f32,
            wash: if part.wash.w > 0.0 { in_space(part.wash, look.is_linear) } else { Vec4::ZERO },
        }
    }
}
