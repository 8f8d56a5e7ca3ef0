//! A camera, for a picture of some size.

use rastrum_math::{Affine3A, Bounds, DAffine3, DMat4, DVec2, DVec4, Frustum, LinearMap};
use rastrum_raster::prelude::*;

use super::materials::{BoundMaterial, Surface, in_space};
use super::prepare::Culler;
use super::{DrawPart, Error, Settings, Shading};

pub(super) struct View {
    pub camera: Camera,
    pub size: UVec2,
    pub to_clip: DMat4,
    /// What the stock shaders use: depth runs from 1 at the near plane to 0 at the far one. Floats are densest
    /// near 0, which makes up for how perspective crowds far things together.
    to_reversed_clip: DMat4,
    /// Wider than the picture, since points and lines reach in from outside it.
    pub frustum: Frustum,
    widening: Vec2,
    pub eye: DVec3,
    /// How far points and lines reach, in pixels.
    pub margin: f64,
}

impl View {
    pub fn new(camera: &Camera, size: UVec2, settings: &Settings) -> Result<Self, Error> {
        let (to_clip, (near, far)) = (camera.to_clip(size), camera.projection.depth_range());
        let is_parallel = camera.projection.is_parallel();
        if !(to_clip.is_finite() && near < far && if is_parallel { far.is_finite() } else { near > 0.0 }) {
            return Err(Error::Camera);
        }
        Ok(Self::projecting(camera, to_clip, size, settings.point_size.max(settings.line_width).into()))
    }

    /// The same camera for a target of `size`, whose corner is at the pixel `origin` and whose pixels are `step` wide.
    pub fn window(&self, origin: DVec2, step: f64, size: UVec2) -> Self {
        let (whole, part) = (self.size.as_dvec2(), size.as_dvec2() * step);
        let shift = ((whole - 2.0 * origin) / part - 1.0) * DVec2::new(1.0, -1.0);
        let zoom = DMat4::from_translation(shift.extend(0.0)) * DMat4::from_scale((whole / part).extend(1.0));
        Self::projecting(&self.camera, zoom * self.to_clip, size, self.margin)
    }

    fn projecting(camera: &Camera, to_clip: DMat4, size: UVec2, margin: f64) -> Self {
        let widening = size.as_dvec2() / (size.as_dvec2() + margin);
        let reverse = DMat4::from_cols(DVec4::X, DVec4::Y, DVec4::NEG_Z, DVec4::Z + DVec4::W);
        Self {
            camera: *camera,
            size,
            to_clip,
            to_reversed_clip: reverse * to_clip,
            frustum: Frustum::new(&(DMat4::from_scale(widening.extend(1.0)) * to_clip)),
            widening: widening.as_vec2(),
            eye: camera.eye(),
            margin,
        }
    }

    /// From a position that is measured from the eye to clip space.
    pub fn eye_to_clip(&self) -> Mat4 {
        (self.to_clip * DMat4::from_translation(self.eye)).as_mat4()
    }

    /// The same with reversed depth.
    pub fn eye_to_reversed_clip(&self) -> Mat4 {
        (self.to_reversed_clip * DMat4::from_translation(self.eye)).as_mat4()
    }

    /// The first pixel and the end of a rectangle that holds `boxes` with a `margin`, unless it misses the picture.
    pub fn pixels_around(&self, boxes: impl IntoIterator<Item = Bounds>, margin: f64) -> Option<[UVec2; 2]> {
        let (size, mut min, mut max) = (self.size.as_dvec2(), DVec2::INFINITY, DVec2::NEG_INFINITY);
        for corner in boxes
            .into_iter()
            .filter(|bounds| self.frustum.may_see(bounds))
            .flat_map(|bounds| bounds.corners())
        {
            let clip = self.to_clip * corner.extend(1.0);
            let pixel = (DVec2::new(clip.x, -clip.y) / clip.w + 1.0) * size / 2.0;
            (min, max) = if clip.w > 0.0 { (min.min(pixel), max.max(pixel)) } else { (DVec2::ZERO, size) };
        }
        let (min, max) = ((min - margin).floor().max(DVec2::ZERO), (max + margin).ceil().min(size));
        min.cmplt(max).all().then(|| [min.as_uvec2(), max.as_uvec2()])
    }

    /// How far `point` lies along the view axis.
    pub fn distance(&self, point: DVec3) -> f64 {
        self.camera.forward().dot(point - self.eye)
    }

    /// The eye in the space that `to_world` places: a point, or with a `w` of 0 the direction of a parallel camera.
    pub fn eye_in(&self, to_world: &DAffine3) -> Vec4 {
        match self.camera.projection.is_parallel() {
            true => (to_world.matrix3.inverse() * -self.camera.forward()).normalize().extend(0.0),
            false => to_world.inverse().transform_point3(self.eye).extend(1.0),
        }
        .as_vec4()
    }

    /// What the stock shaders need to draw `part` in `material`. Clusters that face away are skipped if `culls_back`.
    pub fn surface<'a>(
        &self,
        part: &DrawPart<'a>,
        material: &'a BoundMaterial<'a>,
        culls_back: bool,
    ) -> Surface<'a> {
        let mesh =
            if material.shading == Shading::Unlit { part.mesh() } else { part.geometry.mesh_for(material) };
        let anchor = part.geometry.anchor();
        let to_world = *part.to_world() * DAffine3::from_translation(anchor);
        let linear = to_world.matrix3;
        let to_clip = (self.to_reversed_clip * DMat4::from(to_world)).as_mat4();
        let culler = part.geometry.clusters().map(|clusters| {
            Culler::new(
                clusters,
                &to_clip,
                self.widening,
                self.size,
                culls_back.then(|| self.eye_in(&to_world)),
            )
        });
        let has_facing = part.has_faces() || !mesh.normals.is_empty();
        Surface {
            mesh,
            material,
            shading: if has_facing { material.shading } else { Shading::Unlit },
            anchor: anchor.as_vec3(),
            to_clip,
            culler,
            from_eye: Affine3A::from_mat3_translation(
                linear.as_mat3(),
                (to_world.translation - self.eye).as_vec3(),
            ),
            normal_matrix: part.normal_matrix(),
            flat_scale: (1.0 / (linear.abs() * part.geometry.bounds().size()).max_element()) as f32,
            handedness: if linear.is_mirrored() { -1.0 } else { 1.0 },
            highlight: if part.highlight.w > 0.0 {
                in_space(part.highlight, material.is_linear)
            } else {
                Vec4::ZERO
            },
            is_tangent_made: part.geometry.lacks_tangents(material),
            glass_depth: None,
        }
    }
}
