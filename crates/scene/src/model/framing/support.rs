//! The support mapping of a scene: finds the vertex that lies farthest in a direction, without looking at most of the others.
//!
//! Vertices that follow each other in a mesh tend to lie together. So a box around each run of them, and one
//! around each instance, rule out nearly all.

use std::borrow::Cow;

use rastrum_math::{Bounds, DAffine3, DVec3, Vec3};
use rastrum_mesh::{Indices, Mesh};
use rayon::prelude::*;

use crate::Scene;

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

/// The vertices that a mesh uses.
struct Cloud<'a> {
    points: Cow<'a, [Vec3]>,
    runs: Vec<Bounds>,
    bounds: Bounds,
}

impl<'a> SupportMap<'a> {
    pub fn of(scene: &'a Scene) -> Self {
        let clouds: Vec<_> = scene.geometries.iter().map(|geometry| Cloud::of(geometry.mesh())).collect();
        let objects = scene.shown().map(|(_, object)| object).filter(|object| object.transform.is_finite());
        let instances = objects
            .flat_map(|object| object.parts.iter().map(|part| (&object.transform, part.mesh.0)))
            .filter(|&(_, cloud)| clouds.get(cloud).is_some_and(|cloud| !cloud.bounds.is_empty()))
            .collect();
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
    fn of(mesh: &'a Mesh) -> Self {
        let points = match &mesh.indices {
            Indices::None => Cow::from(&mesh.positions),
            Indices::U16(indices) => used(&mesh.positions, indices.iter().map(|&index| index.into())),
            Indices::U32(indices) => used(&mesh.positions, indices.iter().map(|&index| index as usize)),
        };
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

/// The `positions` that `indices` name.
fn used(positions: &[Vec3], indices: impl Iterator<Item = usize>) -> Cow<'_, [Vec3]> {
    let mut is_used = vec![false; positions.len()];
    for index in indices.filter(|&index| index < positions.len()) {
        is_used[index] = true;
    }
    if !is_used.contains(&false) {
        return positions.into();
    }
    positions.iter().zip(is_used).filter_map(|(&position, is_used)| is_used.then_some(position)).collect()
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
