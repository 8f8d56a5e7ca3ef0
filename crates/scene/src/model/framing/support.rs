//! The support mapping of a scene: finds the vertex that lies farthest in a direction, without looking at most of the others.
//!
//! Vertices that follow each other in a mesh tend to lie together. So a box around each run of them, and one
//! around each instance, rule out nearly all.

use std::borrow::Cow;
use std::collections::HashMap;

use rastrum_math::{Bounds, DAffine3, DVec3, Vec3};
use rayon::prelude::*;

use crate::Scene;
use crate::model::seen;

/// The vertices in a run.
const RUN: usize = 256;
/// With fewer runs than this to a task, handing it to another thread costs more than it saves.
const RUNS_PER_TASK: usize = 256;

/// The vertices that a scene draws.
pub(super) struct SupportMap<'a> {
    clouds: Vec<Cloud<'a>>,
    /// Each one's cloud is an index into `clouds`, and is not empty.
    instances: Vec<(&'a DAffine3, usize)>,
}

/// The vertices of a mesh that can be seen.
struct Cloud<'a> {
    points: Cow<'a, [Vec3]>,
    runs: Vec<Bounds>,
    bounds: Bounds,
}

impl<'a> SupportMap<'a> {
    pub fn of(scene: &'a Scene) -> Self {
        let (mut clouds, mut instances, mut numbers) = (Vec::new(), Vec::new(), HashMap::new());
        for (object, geometry, material) in scene.seen_parts() {
            let least_alpha =
                if geometry.mesh().colors.is_empty() { 0.0 } else { seen::least_alpha(material) };
            let cloud =
                *numbers.entry((std::ptr::from_ref(geometry), least_alpha.to_bits())).or_insert_with(|| {
                    let dense =
                        (least_alpha > 0.0).then(|| seen::vertices(geometry.mesh(), least_alpha)).flatten();
                    clouds.push(Cloud::of(dense.map_or(geometry.seen_vertices().into(), Cow::from)));
                    clouds.len() - 1
                });
            instances.extend((!clouds[cloud].bounds.is_empty()).then_some((&object.transform, cloud)));
        }
        Self { clouds, instances }
    }

    pub fn bounds(&self) -> Bounds {
        let directions = DVec3::AXES.into_iter().flat_map(|axis| [axis, -axis]);
        directions.filter_map(|direction| self.find(direction)).fold(Bounds::EMPTY, Bounds::including)
    }

    /// The origin stands in if there are no vertices.
    pub fn farthest(&self, direction: DVec3) -> DVec3 {
        self.find(direction).unwrap_or_default()
    }

    fn find(&self, direction: DVec3) -> Option<DVec3> {
        let local = |transform: &DAffine3| transform.matrix3.transpose() * direction;
        let bound = |nth: usize| {
            let (transform, cloud) = self.instances[nth];
            reach(&self.clouds[cloud].bounds, local(transform)) + direction.dot(transform.translation)
        };
        search(self.instances.len(), direction, bound, |nth| {
            let (transform, cloud) = self.instances[nth];
            Some(transform.transform_point3(self.clouds[cloud].farthest(local(transform))?))
        })
    }
}

impl<'a> Cloud<'a> {
    fn of(points: Cow<'a, [Vec3]>) -> Self {
        let runs = points.par_chunks(RUN).with_min_len(RUNS_PER_TASK);
        let runs: Vec<_> = runs.map(|run| Bounds::of_points(run.iter().copied())).collect();
        Self { bounds: runs.iter().copied().fold(Bounds::EMPTY, Bounds::union), points, runs }
    }

    fn farthest(&self, direction: DVec3) -> Option<DVec3> {
        let bound = |nth: usize| reach(&self.runs[nth], direction);
        search(self.runs.len(), direction, bound, |nth| {
            let (mut best, mut record) = (None, f64::NEG_INFINITY);
            for point in self.points[nth * RUN..].iter().take(RUN).map(|point| point.as_dvec3()) {
                let distance = direction.dot(point);
                // A vertex that is not finite is never drawn.
                if distance > record && distance.is_finite() {
                    (best, record) = (Some(point), distance);
                }
            }
            best
        })
    }
}

/// How far anything in `bounds` can lie along `direction`.
fn reach(bounds: &Bounds, direction: DVec3) -> f64 {
    if bounds.is_empty() {
        return f64::NEG_INFINITY;
    }
    (direction * bounds.min).max(direction * bounds.max).element_sum()
}

/// The farthest along `direction` of what `open` finds in `count` boxes. None reaches past its `bound`.
fn search(
    count: usize,
    direction: DVec3,
    bound: impl Fn(usize) -> f64,
    open: impl Fn(usize) -> Option<DVec3>,
) -> Option<DVec3> {
    // The most promising box goes first, so that its record rules out most of the others.
    let (first, _) = (0..count).map(|nth| (nth, bound(nth))).max_by(|a, b| a.1.total_cmp(&b.1))?;
    let (mut best, mut record) = (None, f64::NEG_INFINITY);
    for nth in [first].into_iter().chain(0..first).chain(first + 1..count) {
        if bound(nth) > record
            && let Some(point) = open(nth).filter(|point| direction.dot(*point) > record)
        {
            (best, record) = (Some(point), direction.dot(point));
        }
    }
    best
}
