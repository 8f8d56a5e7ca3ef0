//! The lines of sight through a picture's pixels, with positions measured from the eye.

use rastrum_math::DMat3;
use rastrum_math::glam::Vec3A;
use rastrum_raster::prelude::*;

/// A parallel projection shows the environment with this focal length, in heights of the picture.
const BACKDROP_FOCAL: f32 = 1.5;

#[derive(Clone, Copy, Debug)]
pub(super) struct Sight {
    /// From a pixel position with a z of 1 to how far it lies off the view axis: at any depth if the projection is
    /// parallel, and else at a depth of 1.
    off_axis: Mat3,
    pub forward: Vec3,
    is_parallel: bool,
    /// The height of a pixel at that depth, and of the picture in pixels.
    pixel: f32,
    pub height: f32,
}

impl Sight {
    pub fn new(camera: &Camera, size: UVec2) -> Self {
        let ((scale, center), axes) = (camera.projection.intrinsics(size), camera.pose.matrix3);
        let (right, down) = (axes.x_axis / scale.x, -axes.y_axis / scale.y);
        Self {
            off_axis: DMat3::from_cols(right, down, -(right * center.x + down * center.y)).as_mat3(),
            forward: camera.forward().as_vec3(),
            is_parallel: camera.projection.is_parallel(),
            pixel: scale.y.recip().abs() as f32,
            height: size.y as f32,
        }
    }

    /// Where the line through `pixel` starts, and the step along it that adds 1 to the depth.
    #[inline]
    pub fn line(&self, pixel: Vec2) -> [Vec3A; 2] {
        let (off_axis, forward) = (Vec3A::from(self.off_axis * pixel.extend(1.0)), Vec3A::from(self.forward));
        if self.is_parallel { [off_axis, forward] } else { [Vec3A::ZERO, forward + off_axis] }
    }

    /// A pixel's height is the first of these, plus the second times the depth.
    #[inline(always)]
    pub fn cone(&self) -> [f32; 2] {
        if self.is_parallel { [self.pixel, 0.0] } else { [0.0, self.pixel] }
    }

    /// The height of a pixel at `position`.
    #[inline]
    pub fn pixel_at(&self, position: Vec3) -> f32 {
        self.cone()[0] + self.cone()[1] * position.dot(self.forward)
    }

    /// The same in lanes.
    #[inline(always)]
    pub fn pixels_at<S: Simd>(&self, position: Vec3s<S>) -> F32s<S> {
        position.dot(self.forward).mul_add(self.cone()[1], self.cone()[0])
    }

    /// The unit direction in which `position` is seen.
    #[inline]
    pub fn direction_to(&self, position: Vec3A) -> Vec3A {
        if self.is_parallel { self.forward.into() } else { position.normalize() }
    }

    /// The unit direction from `position` to the eye.
    #[inline(always)]
    pub fn towards_eye<S: Simd>(&self, position: Vec3s<S>) -> Vec3s<S> {
        if self.is_parallel {
            Vec3s::splat(position.x.token(), -self.forward)
        } else {
            (-position).normalize()
        }
    }

    /// The angle that a pixel covers of an environment behind the scene.
    #[inline(always)]
    pub fn pixel_angle(&self) -> f32 {
        if self.is_parallel { (BACKDROP_FOCAL * self.height).recip() } else { self.pixel }
    }

    /// The direction, of any length, in which `pixel` shows that environment.
    #[inline(always)]
    pub fn backdrop_direction<S: Simd>(&self, pixel: Vec2s<S>) -> Vec3s<S> {
        self.off_axis * pixel.extend(1.0) * (self.pixel_angle() / self.pixel) + self.forward
    }
}
