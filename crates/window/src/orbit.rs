//! A camera that the mouse moves round a point.

use std::f64::consts::{FRAC_PI_2, PI};

use rastrum_math::{Bounds, Camera, DAffine3, DQuat, DVec2, DVec3, Projection, UVec2, dvec3};

use crate::{Button, Event};

/// What one notch of the wheel multiplies the distance by.
const ZOOM_STEP: f64 = 0.9;
/// How many times nearer or farther than at first the camera may go. Past that, the way back is lost.
const ZOOM_RANGE: f64 = 1e5;
/// The field of view that a camera gets if it began as a parallel one.
const USUAL_FOV_Y: f64 = 30_f64.to_radians();

/// A camera on a turntable: it circles a target, and keeps the horizon level.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Orbit {
    /// Whether the projection is orthographic. Things at the target's depth have the same size either way.
    pub is_parallel: bool,
    target: DVec3,
    up: DVec3,
    rotation: DQuat,
    distance: f64,
    first_distance: f64,
    fov_y: f64,
}

impl Orbit {
    /// Takes over from `camera`, in a picture of `size`. It will circle the point straight ahead that is as deep
    /// as `subject`, about the axis `up`.
    pub fn new(camera: &Camera, subject: DVec3, up: DVec3, size: UVec2) -> Self {
        let (is_parallel, depth) =
            (camera.projection.is_parallel(), camera.forward().dot(subject - camera.eye()));
        // A subject beside or behind a central camera gives no depth, but still a scale.
        let away = camera.eye().distance(subject);
        let depth = if is_parallel || depth > 0.01 * away {
            depth
        } else if away > 0.0 {
            away
        } else {
            1.0
        };
        let half_height = f64::from(size.y) / 2.0 / camera.projection.intrinsics(size).0.y;
        let (fov_y, distance) = match is_parallel {
            true => (USUAL_FOV_Y, half_height / (USUAL_FOV_Y / 2.0).tan()),
            false => (2.0 * half_height.atan(), depth),
        };
        Self {
            is_parallel,
            target: camera.eye() + camera.forward() * depth,
            up: up.normalize_or(DVec3::Y),
            rotation: DQuat::from_mat3(&camera.pose.matrix3).normalize(),
            distance,
            first_distance: distance,
            fov_y,
        }
    }

    /// Follows the mouse in a frame of `size`, and returns whether `event` moved the camera.
    ///
    /// The left button turns. The other buttons pan, as does the left with Shift. The wheel zooms.
    pub fn follow(&mut self, event: &Event, size: UVec2) -> bool {
        let height = f64::from(size.y.max(1));
        match *event {
            Event::Drag { button: Button::Left, delta, modifiers } if !modifiers.shift => {
                self.turn(-delta.x / height * PI, delta.y / height * PI);
            }
            Event::Drag { delta, .. } => self.pan(delta / height),
            Event::Zoom(notches) if notches != 0.0 => self.zoom(ZOOM_STEP.powf(notches)),
            _ => return false,
        }
        true
    }

    /// Moves the camera to its right and upwards round the target, by angles in radians. It stops at the poles.
    pub fn turn(&mut self, right: f64, upwards: f64) {
        let seen_up = self.rotation.inverse() * self.up;
        let elevation = seen_up.z.atan2(seen_up.y);
        // A camera that began upside down may come back, but go no farther.
        let limit = FRAC_PI_2.max(elevation.abs());
        let rise = (elevation + upwards).clamp(-limit, limit) - elevation;
        let turned = DQuat::from_axis_angle(self.up, right) * self.rotation * DQuat::from_rotation_x(-rise);
        self.rotation = turned.normalize();
    }

    /// Slides the picture right and down, by shares of its height.
    pub fn pan(&mut self, shift: DVec2) {
        self.target += self.rotation * dvec3(-shift.x, shift.y, 0.0) * self.height();
    }

    /// Multiplies the distance to the target by `factor`.
    pub fn zoom(&mut self, factor: f64) {
        self.distance = (self.distance * factor)
            .max(self.first_distance / ZOOM_RANGE)
            .min(self.first_distance * ZOOM_RANGE);
    }

    /// Circles `target` from now on, and brings it to the middle of the picture.
    pub fn center_on(&mut self, target: DVec3) {
        self.target = target;
    }

    /// The camera, with its near and far planes set to take in `bounds`.
    pub fn camera(&self, bounds: &Bounds) -> Camera {
        let back = self.rotation * DVec3::Z;
        let eye = self.target + back * self.distance;
        // Round a sphere, with room to spare, so that nothing flat lies in either plane.
        let (middle, reach) =
            (back.dot(eye - bounds.center()), 1.01 * bounds.radius() + 0.01 * self.distance);
        let projection = if self.is_parallel {
            Projection::Orthographic { height: self.height(), near: middle - reach, far: middle + reach }
        } else {
            let near = (middle - reach).max(self.distance.min(reach) / 1000.0);
            Projection::Perspective { fov_y: self.fov_y, near, far: (middle + reach).max(2.0 * near) }
        };
        Camera { pose: DAffine3::from_rotation_translation(self.rotation, eye), projection }
    }

    /// How much the picture shows from bottom to top, at the target's depth.
    fn height(&self) -> f64 {
        2.0 * self.distance * (self.fov_y / 2.0).tan()
    }
}

#[cfg(test)]
mod tests {
    use rastrum_math::{dvec2, uvec2};

    use super::*;
    use crate::Modifiers;

    const SIZE: UVec2 = uvec2(800, 600);
    const BOUNDS: Bounds = Bounds { min: DVec3::NEG_ONE, max: DVec3::ONE };
    const LENS: Projection = Projection::Perspective { fov_y: 0.8, near: 0.1, far: 100.0 };

    fn from_the_front() -> Orbit {
        Orbit::new(&Camera::look_at(DVec3::Z * 5.0, DVec3::ZERO, DVec3::Y, LENS), DVec3::ZERO, DVec3::Y, SIZE)
    }

    fn drag(orbit: &mut Orbit, button: Button, delta: DVec2) {
        assert!(orbit.follow(&Event::Drag { button, delta, modifiers: Modifiers::default() }, SIZE));
    }

    fn pixel(camera: &Camera, point: DVec3) -> DVec2 {
        camera.project(point, SIZE).unwrap().truncate()
    }

    #[test]
    fn it_takes_over_without_a_jump() {
        let parallel = Projection::Orthographic { height: 3.0, near: 0.1, far: 100.0 };
        let pinhole = Projection::Pinhole { distance: 500.0, offset: 2.0, near: 0.1, far: 100.0 };
        for lens in [LENS, parallel, pinhole] {
            let camera = Camera::look_at(dvec3(3.0, 4.0, 5.0), DVec3::X, DVec3::Z, lens);
            let taken = Orbit::new(&camera, DVec3::ZERO, DVec3::Z, SIZE).camera(&BOUNDS);
            for corner in BOUNDS.corners() {
                assert!(pixel(&taken, corner).distance(pixel(&camera, corner)) < 1e-9, "{lens:?}");
            }
        }
    }

    #[test]
    fn the_model_turns_with_the_pointer_and_stops_at_the_pole() {
        let mut orbit = from_the_front();
        drag(&mut orbit, Button::Left, dvec2(300.0, 0.0));
        assert!(orbit.camera(&BOUNDS).eye().distance(DVec3::NEG_X * 5.0) < 1e-9);
        for _ in 0..3 {
            drag(&mut orbit, Button::Left, dvec2(0.0, 1000.0));
            assert!(orbit.camera(&BOUNDS).eye().distance(DVec3::Y * 5.0) < 1e-9);
        }
        drag(&mut orbit, Button::Left, dvec2(0.0, -300.0));
        assert!(orbit.camera(&BOUNDS).eye().distance(DVec3::NEG_X * 5.0) < 1e-9);
    }

    #[test]
    fn a_pan_keeps_the_target_under_the_pointer_in_both_projections() {
        let mut orbit = from_the_front();
        drag(&mut orbit, Button::Right, dvec2(70.0, -20.0));
        for is_parallel in [false, true] {
            let camera = Orbit { is_parallel, ..orbit }.camera(&BOUNDS);
            assert!(pixel(&camera, DVec3::ZERO).distance(dvec2(470.0, 280.0)) < 1e-9);
        }
    }

    #[test]
    fn no_zoom_loses_the_camera_or_clips_the_target() {
        for (notches, is_parallel) in [(1e9, false), (-1e9, false), (1e9, true), (-1e9, true), (3.0, false)] {
            let mut orbit = Orbit { is_parallel, ..from_the_front() };
            assert!(orbit.follow(&Event::Zoom(notches), SIZE));
            let camera = orbit.camera(&BOUNDS);
            let ((near, far), depth) = (camera.projection.depth_range(), camera.eye().length());
            assert!(camera.to_clip(SIZE).is_finite() && near < depth && depth < far, "{camera:?}");
            assert_eq!(depth < 5.0, notches > 0.0);
        }
    }
}
