//! Cameras in which a scene fills the picture.

mod frustum_fit;
mod support;
mod viewpoint;

use rastrum_math::{Bounds, Camera, DAffine3, DMat3, DVec3, LinearMap, Projection, UVec2, Vec3, dvec2};
use rastrum_mesh::Topology;
use rayon::prelude::*;

use self::frustum_fit::FrustumFit;
use self::support::SupportMap;
pub use self::viewpoint::Viewpoint;
use super::seen::has_area;
use crate::{Scene, Up};

/// The eye keeps this fraction of the scene's radius from it, however thin the scene looks.
const CLEARANCE: f64 = 0.1;
/// How near the near plane may come, as a fraction of the far one's distance. Reversed depth stays precise there.
const NEAREST: f64 = 1e-6;

/// A face that is seen at a lesser cosine than this is little more than a line.
const GRAZING: f64 = 0.1;

/// The lens of a fitted camera, and the room that it leaves.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Framing {
    /// The vertical field of view in radians: 30° by default. An orthographic camera stands where a
    /// perspective one with this field would show its target at the same size.
    pub fov_y: f64,
    /// Whether the lines of sight are parallel.
    pub orthographic: bool,
    /// The fraction of the picture's width and height that stays empty at each edge: 0.04 by default.
    pub margin: f64,
}

impl Default for Framing {
    fn default() -> Self {
        Self { fov_y: 30_f64.to_radians(), orthographic: false, margin: 0.04 }
    }
}

/// What a camera circles, and from how far, to keep a scene in the picture.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fit {
    /// The point in the middle of the picture.
    pub target: DVec3,
    /// From the eye to the target.
    pub distance: f64,
    /// The box around the vertices that are drawn. A scene without size gets one of side 2.
    pub bounds: Bounds,
    /// The lens.
    pub framing: Framing,
    /// The axis about which the azimuth turns.
    pub up: Up,
}

impl Fit {
    /// The camera that looks at the target from `viewpoint`, with [`Self::bounds`] between its near and far planes.
    pub fn camera(&self, viewpoint: Viewpoint) -> Camera {
        let turn = viewpoint.turn(self.up);
        let pose = DAffine3::from_rotation_translation(turn, self.target + turn * DVec3::Z * self.distance);
        with_planes_around(Camera { pose, projection: self.framing.lens(self.distance) }, &self.bounds)
    }
}

impl Framing {
    /// A margin that leaves room for a shadow on the ground.
    pub const GROUND_MARGIN: f64 = 0.12;

    /// The lens for a target at `distance`, with planes that are yet to be placed.
    fn lens(&self, distance: f64) -> Projection {
        let (fov_y, near, far) = (self.fov_y, 0.0, 0.0);
        if self.orthographic {
            Projection::Orthographic { height: 2.0 * distance * (fov_y / 2.0).tan(), near, far }
        } else {
            Projection::Perspective { fov_y, near, far }
        }
    }
}

/// `camera` with near and far planes that hold whatever of `bounds` lies before it.
fn with_planes_around(mut camera: Camera, bounds: &Bounds) -> Camera {
    let (middle, radius) = (camera.forward().dot(bounds.center() - camera.eye()), bounds.radius());
    let least = if camera.projection.is_parallel() { 0.0 } else { NEAREST };
    let far = 1.25 * (middle.max(0.0) + radius);
    camera.projection = camera.projection.with_depth_range((0.75 * (middle - radius)).max(least * far), far);
    camera
}

impl Scene {
    /// The camera at `viewpoint` in which the scene fills a picture of `size`.
    ///
    /// ```
    /// # #[cfg(feature = "render")] {
    /// use rastrum_scene::{Framing, Renderer, Scene, Settings, Viewpoint};
    ///
    /// let (scene, size) = (Scene::default(), [640, 480].into());
    /// let camera = scene.frame(Viewpoint::default(), &Framing::default(), size);
    /// let picture = Renderer::new().picture(&scene, &camera, &Settings::default(), size)?;
    /// # }
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn frame(&self, viewpoint: Viewpoint, framing: &Framing, size: UVec2) -> Camera {
        self.fit(&[viewpoint], framing, size).camera(viewpoint)
    }

    /// The closest fit in which every vertex that is drawn lies within the margin, from all of `viewpoints`.
    ///
    /// From a single viewpoint, the scene is centred in the picture. From several, the target is the middle of its box.
    pub fn fit(&self, viewpoints: &[Viewpoint], framing: &Framing, size: UVec2) -> Fit {
        let support = SupportMap::of(self);
        let exact = support.bounds();
        let mut fit = Fit {
            target: exact.center(),
            distance: 0.0,
            bounds: sized(exact),
            framing: *framing,
            up: self.up,
        };
        let (size, half_height) = (size.max(UVec2::ONE).as_dvec2(), (framing.fov_y / 2.0).tan());
        let slopes = dvec2(size.x / size.y, 1.0) * half_height * (1.0 - 2.0 * framing.margin);
        if exact.radius() == 0.0 || viewpoints.is_empty() {
            fit.distance = fit.bounds.radius() / slopes.min_element().atan().sin();
            return fit;
        }
        let frustum = |viewpoint: &Viewpoint| FrustumFit {
            support: &support,
            axes: DMat3::from_quat(viewpoint.turn(self.up)),
            origin: exact.center(),
            slopes,
            perspective: if framing.orthographic { 0.0 } else { 1.0 },
            clearance: CLEARANCE * exact.radius(),
        };
        if let [viewpoint] = viewpoints {
            let frustum = frustum(viewpoint);
            let eye = frustum.best_eye();
            (fit.target, fit.distance) = (fit.target + frustum.axes * eye.with_z(0.0), eye.z);
        } else {
            let distances = viewpoints.par_iter().map(|viewpoint| frustum(viewpoint).least_distance());
            fit.distance = distances.reduce(|| 0.0, f64::max);
        }
        fit
    }

    /// The three-quarter view; or if that shows only the culled backs or the edges of triangles, the first other corner
    /// from which there is something to see.
    pub fn best_viewpoint(&self) -> Viewpoint {
        let shows = |viewpoint: &Viewpoint| {
            let to_eye = viewpoint.turn(self.up) * DVec3::Z;
            self.seen_parts().any(|(object, geometry, material)| {
                let (mesh, normal_matrix) = (geometry.mesh(), object.transform.matrix3.normal_matrix());
                let faces_eye = |vertices: [u32; 3]| {
                    let corners =
                        vertices.map(|vertex| *mesh.positions.get(vertex as usize).unwrap_or(&Vec3::NAN));
                    let [a, b, c] = corners.map(|corner| corner.as_dvec3());
                    let facing = (normal_matrix * (b - a).cross(c - a)).normalize().dot(to_eye);
                    has_area(corners) && if material.double_sided { facing.abs() } else { facing } > GRAZING
                };
                mesh.topology != Topology::Triangles || mesh.triangles().any(faces_eye)
            })
        };
        Viewpoint::corners().find(shows).unwrap_or_default()
    }

    /// The height, along [`Self::up`], of the lowest vertex that is drawn.
    pub fn lowest(&self) -> f64 {
        SupportMap::of(self).farthest(-self.up.vector()).dot(self.up.vector())
    }

    /// A camera at `eye` that faces `target`, with near and far planes that suit the scene.
    pub fn camera_at(&self, eye: DVec3, target: DVec3, framing: &Framing) -> Camera {
        self.fit_depth(Camera::look_at(eye, target, self.up.vector(), framing.lens(eye.distance(target))))
    }

    /// `camera` with near and far planes that hold whatever of the scene lies before it.
    pub fn fit_depth(&self, camera: Camera) -> Camera {
        with_planes_around(camera, &sized(self.rough_bounds()))
    }

    /// The side in pixels at which the scene's points show well if it fills a picture of `size`: the fewer
    /// they are, the larger.
    pub fn point_size(&self, size: UVec2) -> f32 {
        let (side, points) = (size.min_element() as f32, self.primitive_count(Topology::Points) as f32);
        (0.6 * side / points.sqrt()).min((side / 160.0).max(2.0)).round().max(1.0)
    }
}

/// `bounds`, or a box about them if they are empty or a single point.
fn sized(bounds: Bounds) -> Bounds {
    let center = bounds.center();
    if bounds.radius() > 0.0 { bounds } else { Bounds { min: center - 1.0, max: center + 1.0 } }
}
