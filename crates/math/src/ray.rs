//! Rays and what they hit.

use glam::{DAffine3, DVec3};

use crate::Bounds;

/// A half-line. Distances along it count in lengths of `direction`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ray {
    /// Where the ray starts.
    pub origin: DVec3,
    /// Where it heads. Any length but zero will do.
    pub direction: DVec3,
}

/// Where a ray meets a triangle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TriangleHit {
    /// How far along the ray.
    pub distance: f64,
    /// The point's barycentric coordinates: the weight of each corner.
    pub weights: DVec3,
    /// Whether the corners run counter-clockwise as seen from the ray's origin.
    pub front: bool,
}

impl Ray {
    /// The point at `distance`.
    pub fn at(&self, distance: f64) -> DVec3 {
        self.origin + self.direction * distance
    }

    /// The same ray in another space. Distances along it keep their meaning.
    #[must_use]
    pub fn transformed(&self, transform: &DAffine3) -> Self {
        Self {
            origin: transform.transform_point3(self.origin),
            direction: transform.transform_vector3(self.direction),
        }
    }

    /// The distance at which the ray enters `bounds`, which is 0 if it starts inside.
    pub fn hit_bounds(&self, bounds: &Bounds) -> Option<f64> {
        let (mut enter, mut leave) = (0.0_f64, f64::INFINITY);
        for axis in 0..3 {
            let (low, high) = (bounds.min[axis] - self.origin[axis], bounds.max[axis] - self.origin[axis]);
            let step = self.direction[axis];
            if step != 0.0 {
                let (near, far) = if step > 0.0 { (low, high) } else { (high, low) };
                (enter, leave) = (enter.max(near / step), leave.min(far / step));
            } else if low > 0.0 || high < 0.0 {
                return None;
            }
        }
        (enter <= leave).then_some(enter)
    }

    /// Where the ray meets a triangle, from either side (Möller and Trumbore, 1997).
    pub fn hit_triangle(&self, [a, b, c]: [DVec3; 3]) -> Option<TriangleHit> {
        let (ab, ac, offset) = (b - a, c - a, self.origin - a);
        let (across_ac, across_ab) = (self.direction.cross(ac), offset.cross(ab));
        let determinant = ab.dot(across_ac);
        let (u, v) = (offset.dot(across_ac) / determinant, self.direction.dot(across_ab) / determinant);
        let distance = ac.dot(across_ab) / determinant;
        (u >= 0.0 && v >= 0.0 && u + v <= 1.0 && distance >= 0.0).then(|| TriangleHit {
            distance,
            weights: DVec3::new(1.0 - u - v, u, v),
            front: determinant > 0.0,
        })
    }
}
