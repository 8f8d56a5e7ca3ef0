//! Axis-aligned boxes, and the frustum that culls them.

use glam::{BVec3, DAffine3, DMat4, DVec3, DVec4, Vec3, Vec3A};

/// An axis-aligned box. The default is [`Bounds::EMPTY`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    /// The corner with the least coordinates.
    pub min: DVec3,
    /// The corner with the greatest coordinates.
    pub max: DVec3,
}

impl Default for Bounds {
    fn default() -> Self {
        Self::EMPTY
    }
}

impl Bounds {
    /// The box that holds nothing. Its union with another box is that box.
    pub const EMPTY: Self = Self { min: DVec3::INFINITY, max: DVec3::NEG_INFINITY };

    /// The least box around `points`. Those that are not finite are left out, as they are never drawn.
    pub fn of_points(points: impl IntoIterator<Item = Vec3>) -> Self {
        let finite = points.into_iter().map(Vec3A::from).filter(|point| point.is_finite());
        let (min, max) = finite.fold((Vec3A::INFINITY, Vec3A::NEG_INFINITY), |(min, max), point| {
            (min.min(point), max.max(point))
        });
        Self { min: min.as_dvec3(), max: max.as_dvec3() }
    }

    /// Whether the box holds no point.
    pub fn is_empty(&self) -> bool {
        !self.min.cmple(self.max).all()
    }

    /// The least box around this one and `point`.
    #[must_use]
    pub fn including(self, point: DVec3) -> Self {
        self.union(Self { min: point, max: point })
    }

    /// The least box around both.
    #[must_use]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// The middle of the box, or the origin if it is empty.
    pub fn center(&self) -> DVec3 {
        if self.is_empty() { DVec3::ZERO } else { self.min.midpoint(self.max) }
    }

    /// The lengths of the sides, or zero if the box is empty.
    pub fn size(&self) -> DVec3 {
        if self.is_empty() { DVec3::ZERO } else { self.max - self.min }
    }

    /// Half the diagonal: the radius of the sphere around the box.
    pub fn radius(&self) -> f64 {
        self.size().length() / 2.0
    }

    /// The corners, numbered in binary: bit 0 is x, bit 1 is y and bit 2 is z.
    pub fn corners(&self) -> [DVec3; 8] {
        std::array::from_fn(|i| {
            DVec3::select(BVec3::new(i & 1 != 0, i & 2 != 0, i & 4 != 0), self.max, self.min)
        })
    }

    /// The least axis-aligned box around this one after `transform`.
    #[must_use]
    pub fn transformed(&self, transform: &DAffine3) -> Self {
        if self.is_empty() {
            return Self::EMPTY;
        }
        let center = transform.transform_point3(self.center());
        let reach = transform.matrix3.abs() * (self.size() / 2.0);
        Self { min: center - reach, max: center + reach }
    }
}

/// The six planes around what a camera sees.
#[derive(Clone, Copy, Debug)]
pub struct Frustum {
    /// A point is inside where its dot product with every plane is not negative.
    planes: [DVec4; 6],
}

impl Frustum {
    /// The volume that `to_clip` maps into clip space, in the space that it maps from.
    pub fn new(to_clip: &DMat4) -> Self {
        let [x, y, z, w] = [0, 1, 2, 3].map(|row| to_clip.row(row));
        Self { planes: [w + x, w - x, w + y, w - y, z, w - z] }
    }

    /// False only if nothing in `bounds` can be seen. A box just off an edge may still give true.
    pub fn may_see(&self, bounds: &Bounds) -> bool {
        !bounds.is_empty()
            && self.planes.iter().all(|plane| {
                let normal = plane.truncate();
                let deepest = DVec3::select(normal.cmpge(DVec3::ZERO), bounds.max, bounds.min);
                normal.dot(deepest) + plane.w >= 0.0
            })
    }
}
