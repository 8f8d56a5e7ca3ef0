//! How near an eye can come before the sides of its view touch a scene.

use rastrum_math::{DMat3, DVec2, DVec3, dvec2};

use super::support::SupportMap;

/// Newton's method finds the view that just holds a scene in far fewer steps than this.
const MOST_STEPS: usize = 32;

/// A scene along a camera's axes, measured from `origin`.
pub(super) struct FrustumFit<'a> {
    pub support: &'a SupportMap<'a>,
    pub axes: DMat3,
    pub origin: DVec3,
    /// Half the width and height that the scene may fill, at a distance of 1.
    pub slopes: DVec2,
    /// 1 if the sides of the view lean outwards by those slopes, and 0 if they are parallel.
    pub perspective: f64,
    pub clearance: f64,
}

impl FrustumFit<'_> {
    fn farthest(&self, direction: DVec3) -> DVec3 {
        self.axes.transpose() * (self.support.farthest(self.axes * direction) - self.origin)
    }

    /// The vertices that the two sides of a view with `slope` touch first as it closes in along `axis`.
    /// Each is given as how far it lies towards its side, and how far its depth counts.
    fn touching(&self, axis: usize, slope: f64) -> [DVec2; 2] {
        [1.0, -1.0].map(|side| {
            let vertex = self.farthest((DVec3::AXES[axis] * side).with_z(slope * self.perspective));
            dvec2(vertex[axis] * side, vertex.z * self.perspective)
        })
    }

    /// For an eye that looks at the origin.
    pub fn least_distance(&self) -> f64 {
        let needs = |axis: usize| {
            self.touching(axis, self.slopes[axis]).map(|vertex| vertex.x / self.slopes[axis] + vertex.y)
        };
        [needs(0), needs(1)].into_iter().flatten().fold(self.farthest(DVec3::Z).z + self.clearance, f64::max)
    }

    /// For an eye that may also move sideways.
    pub fn best_eye(&self) -> DVec3 {
        let pairs = [0, 1].map(|axis| self.touching(axis, self.slopes[axis]));
        let needs = |axis: usize| {
            let middle = pairs[axis][0].midpoint(pairs[axis][1]);
            middle.x / self.slopes[axis] + middle.y
        };
        let distance = needs(0).max(needs(1)).max(self.farthest(DVec3::Z).z + self.clearance);
        // An axis with room to spare is centred in the narrower view that just holds the scene from there.
        let snug_slope = |[a, b]: [DVec2; 2]| (a.x + b.x) / (2.0 * distance - a.y - b.y);
        let shift = |axis: usize| {
            let [mut a, mut b] = pairs[axis];
            let is_loose = needs(axis) < distance && self.perspective > 0.0;
            // Other vertices may touch that view first, and then it must widen for them.
            for _ in (0..MOST_STEPS).take_while(|_| is_loose) {
                let next = self.touching(axis, snug_slope([a, b]));
                if next == [a, b] {
                    break;
                }
                [a, b] = next;
            }
            (a.x - b.x + snug_slope([a, b]) * (a.y - b.y)) / 2.0
        };
        DVec3::new(shift(0), shift(1), distance)
    }
}
