//! Curves, and frames that follow them without twisting.

use std::fmt;

use rastrum_math::{Quat, Vec3};

use crate::ops::unit_normal;
use crate::{MeshError, check};

/// The line along the middle of a [`Tube`](super::Tube).
#[derive(Clone, Copy)]
pub enum Curve<'a> {
    /// The cubic Bézier curve of four control points.
    Bezier([Vec3; 4]),
    /// Straight runs between points, with mitred corners.
    Points(&'a [Vec3]),
    /// The smooth curve that a function draws from 0 to 1.
    Function(&'a dyn Fn(f32) -> Vec3),
}

impl fmt::Debug for Curve<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bezier(points) => formatter.debug_tuple("Bezier").field(points).finish(),
            Self::Points(points) => formatter.debug_tuple("Points").field(points).finish(),
            Self::Function(_) => formatter.write_str("Function(..)"),
        }
    }
}

/// A point of a curve, with the frame there.
#[derive(Clone, Copy, Default)]
pub(super) struct Joint {
    /// The curve's parameter, from 0 to 1.
    pub t: f32,
    pub centre: Vec3,
    /// The unit direction to the next joint, or from the one before at an open end.
    pub onward: Vec3,
    pub tangent: Vec3,
    pub normal: Vec3,
    /// The length of the curve up to here.
    pub travelled: f32,
}

impl Curve<'_> {
    /// How many steps it takes, if a smooth curve takes `segments`.
    pub(super) fn steps(&self, segments: u32) -> u32 {
        match self {
            Self::Points(points) => u32::try_from(points.len().saturating_sub(1)).unwrap_or(u32::MAX),
            _ => segments,
        }
    }

    /// Fills `joints` with the curve's distinct points. A closed curve ends with its first again.
    pub(super) fn follow(
        &self,
        segments: u32,
        closed: bool,
        joints: &mut Vec<Joint>,
    ) -> Result<(), MeshError> {
        self.sample(segments, closed, joints)?;
        set_tangents(joints, closed, !matches!(self, Self::Points(_)));
        set_normals(joints, closed);
        Ok(())
    }

    fn sample(&self, segments: u32, closed: bool, joints: &mut Vec<Joint>) -> Result<(), MeshError> {
        let steps = self.steps(segments);
        let mut extent = 0.0_f32;
        for step in 0..=steps {
            let t = step as f32 / steps.max(1) as f32;
            let centre = match *self {
                Self::Bezier([a, b, c, d]) => {
                    let s = 1.0 - t;
                    a * (s * s * s) + b * (3.0 * s * s * t) + c * (3.0 * s * t * t) + d * (t * t * t)
                }
                Self::Points([]) => break,
                Self::Points(points) => points[step as usize],
                Self::Function(function) => function(t),
            };
            check::point("a curve's point", centre)?;
            extent = extent.max(centre.abs().max_element());
            joints.push(Joint { t, centre, ..Joint::default() });
        }

        // A step as short as the rounding of its ends has no direction.
        let coincide = |a: &Joint, b: &Joint, roundings: f32| {
            a.centre.abs_diff_eq(b.centre, roundings * f32::EPSILON * extent)
        };
        joints.dedup_by(|a, b| coincide(a, b, 2.0));
        if closed && let [first, .., last] = &joints[..] {
            let first = *first;
            // A function of a whole turn, or of several, comes back with more error than that.
            if coincide(&first, last, 64.0) {
                joints.pop();
            } else {
                joints.iter_mut().for_each(|joint| joint.t *= steps as f32 / (steps as f32 + 1.0));
            }
            check::at_least("a closed curve's distinct points", joints.len() as u32, 3)?;
            joints.push(Joint { t: 1.0, ..first });
        }
        check::at_least("a curve's distinct points", joints.len() as u32, 2)
    }
}

fn set_tangents(joints: &mut [Joint], closed: bool, smooth: bool) {
    let last = joints.len() - 1;
    for nth in 0..last {
        let step = joints[nth + 1].centre - joints[nth].centre;
        joints[nth].onward = unit_normal(step);
        joints[nth + 1].travelled = joints[nth].travelled + step.dot(joints[nth].onward);
    }
    let (first_step, last_step) = (joints[0].onward, joints[last - 1].onward);
    joints[last].onward = if closed { first_step } else { last_step };

    let mut inward = if closed { last_step } else { first_step };
    for joint in joints.iter_mut() {
        let sum = inward + joint.onward;
        let doubles_back = sum.length_squared() < 1e-8;
        joint.tangent = if doubles_back { inward } else { sum.normalize() };
        inward = joint.onward;
    }
    if smooth && !closed && last > 1 {
        // On an arc, the tangents at the ends of a chord mirror each other in it.
        joints[0].tangent = -joints[1].tangent.reflect(first_step);
        joints[last].tangent = -joints[last - 1].tangent.reflect(last_step);
    }
}

/// Carries a normal along by two reflections a step, which turns it as little as can be (Wang, Jüttler,
/// Zheng and Liu, "Computation of rotation minimizing frames", 2008).
fn set_normals(joints: &mut [Joint], closed: bool) {
    // This choice changes smoothly as a curve moves, unless it starts straight down.
    joints[0].normal =
        square_to(Quat::from_rotation_arc(Vec3::Y, joints[0].tangent) * Vec3::Z, joints[0].tangent);
    for nth in 1..joints.len() {
        let (from, tangent) = (joints[nth - 1], joints[nth].tangent);
        let second_mirror = (tangent - from.tangent.reflect(from.onward)).normalize_or_zero();
        joints[nth].normal = square_to(from.normal.reflect(from.onward).reflect(second_mirror), tangent);
    }
    if closed && let [first, between @ .., last] = joints {
        // The frame comes back turned. Spread over the whole loop, that does not show.
        let leftover =
            last.normal.cross(first.normal).dot(first.tangent).atan2(last.normal.dot(first.normal));
        for joint in between {
            let (sin, cos) = (leftover * joint.travelled / last.travelled).sin_cos();
            joint.normal = joint.normal * cos + joint.tangent.cross(joint.normal) * sin;
        }
        last.normal = first.normal;
    }
}

/// The unit vector nearest to `direction` that is square to `tangent`.
fn square_to(direction: Vec3, tangent: Vec3) -> Vec3 {
    let across = direction - tangent * direction.dot(tangent);
    across.try_normalize().unwrap_or_else(|| tangent.any_orthonormal_vector())
}
