//! Cameras: where one stands and how it projects.

use glam::{DAffine3, DMat3, DMat4, DVec2, DVec3, UVec2, dvec2, dvec3, dvec4};

use crate::Ray;

/// How a camera maps what lies before it to a picture.
///
/// `near` and `far` are distances along the view axis; nothing outside them is drawn.
/// `far` may be infinite, except in the two parallel projections.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant explains its fields")]
pub enum Projection {
    /// Central, with a vertical field of view of `fov_y` radians.
    Perspective { fov_y: f64, near: f64, far: f64 },
    /// Parallel, showing `height` units from the picture's bottom to its top.
    Orthographic { height: f64, near: f64, far: f64 },
    /// Central, onto a screen `distance` pixels from the eye, which stands `offset` in front of the
    /// pose's origin. A point `d` behind that origin is scaled by `distance / (d + offset)` about
    /// the picture's centre.
    Pinhole { distance: f64, offset: f64, near: f64, far: f64 },
    /// Central, from a calibration: `focal` lengths in pixels, and the pixel position `center` that
    /// the view axis meets. OpenCV puts pixel centres at whole numbers, so add a half to its `cx` and `cy`.
    Calibrated { focal: DVec2, center: DVec2, near: f64, far: f64 },
    /// Parallel, with `scale` pixels to a unit and the view axis through the pixel position `center`.
    CalibratedParallel { scale: DVec2, center: DVec2, near: f64, far: f64 },
}

impl Projection {
    /// Whether the lines of sight are parallel.
    pub fn is_parallel(&self) -> bool {
        matches!(self, Self::Orthographic { .. } | Self::CalibratedParallel { .. })
    }

    /// The distances of the near and far planes.
    pub fn depth_range(&self) -> (f64, f64) {
        let mut copy = *self;
        let (near, far) = copy.planes();
        (*near, *far)
    }

    /// The same lens with other near and far planes.
    #[must_use]
    pub fn with_depth_range(mut self, new_near: f64, new_far: f64) -> Self {
        let (near, far) = self.planes();
        (*near, *far) = (new_near, new_far);
        self
    }

    fn planes(&mut self) -> (&mut f64, &mut f64) {
        let (Self::Perspective { near, far, .. }
        | Self::Orthographic { near, far, .. }
        | Self::Pinhole { near, far, .. }
        | Self::Calibrated { near, far, .. }
        | Self::CalibratedParallel { near, far, .. }) = self;
        (near, far)
    }

    /// The scale in pixels, and the position of the view axis, in a picture of `size`. The scale is
    /// the focal length of a central projection, and the pixels to a unit of a parallel one.
    pub fn intrinsics(&self, size: UVec2) -> (DVec2, DVec2) {
        let middle = size.as_dvec2() / 2.0;
        match *self {
            Self::Perspective { fov_y, .. } => (DVec2::splat(middle.y / (fov_y / 2.0).tan()), middle),
            Self::Orthographic { height, .. } => (DVec2::splat(2.0 * middle.y / height), middle),
            Self::Pinhole { distance, .. } => (DVec2::splat(distance), middle),
            Self::Calibrated { focal: scale, center, .. }
            | Self::CalibratedParallel { scale, center, .. } => (scale, center),
        }
    }

    /// From the eye's space to clip space, for a picture of `size`.
    pub fn matrix(&self, size: UVec2) -> DMat4 {
        let (scale, center) = self.intrinsics(size);
        let half = size.as_dvec2() / 2.0;
        let (scale, shift) = (scale / half, (center / half - 1.0) * dvec2(1.0, -1.0));
        let (near, far) = self.depth_range();
        let (z_axis, w_axis) = if self.is_parallel() {
            (dvec4(0.0, 0.0, 1.0 / (near - far), 0.0), dvec4(shift.x, shift.y, near / (near - far), 1.0))
        } else {
            let stretch = 1.0 / (1.0 - near / far);
            (dvec4(-shift.x, -shift.y, -stretch, -1.0), dvec4(0.0, 0.0, -stretch * near, 0.0))
        };
        DMat4::from_cols(dvec4(scale.x, 0.0, 0.0, 0.0), dvec4(0.0, scale.y, 0.0, 0.0), z_axis, w_axis)
    }
}

/// A projection at a place in the world.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// From the camera's space (+X right, +Y up, looking down -Z) to the world, without scale.
    pub pose: DAffine3,
    /// The lens.
    pub projection: Projection,
}

impl Camera {
    /// A camera at `eye` that faces `target`, with `up` towards the picture's top.
    ///
    /// Looking along `up` picks another top, and an eye on its target looks down -Z.
    pub fn look_at(eye: DVec3, target: DVec3, up: DVec3, projection: Projection) -> Self {
        let back = (eye - target).normalize_or(DVec3::Z);
        let right = up
            .cross(back)
            .try_normalize()
            .unwrap_or_else(|| DVec3::X.reject_from_normalized(back).normalize_or(DVec3::NEG_Z));
        let rotation = DMat3::from_cols(right, back.cross(right), back);
        Self { pose: DAffine3::from_mat3_translation(rotation, eye), projection }
    }

    /// Where the eye is in the world.
    pub fn eye(&self) -> DVec3 {
        match self.projection {
            Projection::Pinhole { offset, .. } => self.pose.transform_point3(DVec3::Z * offset),
            _ => self.pose.translation,
        }
    }

    /// The unit direction in which the camera looks.
    pub fn forward(&self) -> DVec3 {
        -self.pose.matrix3.z_axis
    }

    /// From the world to the eye's space.
    pub fn view(&self) -> DAffine3 {
        self.eye_to_world().inverse()
    }

    /// From the world to clip space, for a picture of `size`.
    pub fn to_clip(&self, size: UVec2) -> DMat4 {
        self.projection.matrix(size) * DMat4::from(self.view())
    }

    /// The pixel position of `point` in x and y, and its distance along the view axis in z.
    /// `None` if it is not in front of a central projection's eye.
    pub fn project(&self, point: DVec3, size: UVec2) -> Option<DVec3> {
        let (scale, center) = self.projection.intrinsics(size);
        let seen = self.view().transform_point3(point);
        let divisor = if self.projection.is_parallel() { 1.0 } else { -seen.z };
        (divisor > 0.0).then(|| (center + scale * dvec2(seen.x, -seen.y) / divisor).extend(-seen.z))
    }

    /// The point seen at `pixel`, `depth` away along the view axis: the inverse of [`Self::project`].
    pub fn unproject(&self, pixel: DVec2, depth: f64, size: UVec2) -> DVec3 {
        let (scale, center) = self.projection.intrinsics(size);
        let across = (pixel - center) / scale * if self.projection.is_parallel() { 1.0 } else { depth };
        self.eye_to_world().transform_point3(dvec3(across.x, -across.y, -depth))
    }

    /// The line of sight through `pixel`, from the near plane on, with a unit direction.
    pub fn ray(&self, pixel: DVec2, size: UVec2) -> Ray {
        let origin = self.unproject(pixel, self.projection.depth_range().0, size);
        let (scale, center) = self.projection.intrinsics(size);
        let slope = if self.projection.is_parallel() { DVec2::ZERO } else { (pixel - center) / scale };
        Ray { origin, direction: self.pose.transform_vector3(dvec3(slope.x, -slope.y, -1.0)).normalize() }
    }

    fn eye_to_world(&self) -> DAffine3 {
        DAffine3 { matrix3: self.pose.matrix3, translation: self.eye() }
    }
}
