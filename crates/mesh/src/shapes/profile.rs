//! Flat outlines with normals, which lathes turn and extrusions push.

use rastrum_math::Vec2;

use crate::ops::CREASE_SLACK;
use crate::{MeshError, check};

/// A point of a profile. The profile runs clockwise, so its normals point to its left.
#[derive(Clone, Copy)]
pub(super) struct Station {
    pub point: Vec2,
    pub normal: Vec2,
    /// The texture coordinate along the profile.
    pub along: f32,
    /// Whether the surface reaches here from the station before; not so just after a hard edge.
    pub joined: bool,
}

impl Station {
    pub fn new(point: Vec2, normal: Vec2, along: f32) -> Self {
        Self { point, normal, along, joined: true }
    }
}

/// `points`, checked, and without repeats.
pub(super) fn distinct(name: &'static str, points: &[Vec2]) -> Result<Vec<Vec2>, MeshError> {
    points.iter().try_for_each(|point| check::point(name, point.extend(0.0)))?;
    let mut points = points.to_vec();
    points.dedup();
    Ok(points)
}

/// The one normal of two faces, if they are no more than `crease_angle` apart.
pub(super) fn blend(one: Vec2, other: Vec2, crease_angle: f32) -> Option<Vec2> {
    let least_cosine = crease_angle.clamp(0.0, std::f32::consts::PI).cos() - CREASE_SLACK;
    (one + other).try_normalize().filter(|_| one.dot(other) >= least_cosine)
}

/// The stations of two or more distinct `points`: one at a soft corner, and two at a hard one.
/// A profile that ends where it began is a loop.
pub(super) fn stations(points: &[Vec2], crease_angle: f32) -> Vec<Station> {
    let steps: Vec<_> = points.windows(2).map(|ends| (ends[1] - ends[0]).as_dvec2()).collect();
    let length: f64 = steps.iter().map(|step| step.length()).sum();
    let normal_of = |step: usize| steps[step].perp().normalize().as_vec2();
    let is_loop = points.first() == points.last();
    let last = steps.len() - 1;

    let mut stations = Vec::new();
    let mut travelled = 0.0;
    for (nth, &point) in points.iter().enumerate() {
        let before = normal_of(if nth > 0 {
            nth - 1
        } else if is_loop {
            last
        } else {
            0
        });
        let after = normal_of(if nth <= last {
            nth
        } else if is_loop {
            0
        } else {
            last
        });
        let station = |normal| Station::new(point, normal, (travelled / length) as f32);
        if let Some(normal) = blend(before, after, crease_angle) {
            stations.push(station(normal));
        } else {
            stations.extend((nth > 0).then(|| station(before)));
            stations.extend((nth <= last).then(|| Station { joined: false, ..station(after) }));
        }
        travelled += steps.get(nth).map_or(0.0, |step| step.length());
    }
    stations
}
