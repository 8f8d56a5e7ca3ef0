//! Cutting polygons into triangles.

use earcut::Earcut;
use rastrum_math::{DVec2, DVec3, Vec2, Vec3};

/// Cuts polygons into triangles. Keep one for many polygons: it reuses its memory.
///
/// ```
/// use rastrum_math::vec3;
/// use rastrum_mesh::Triangulator;
///
/// let dart = [vec3(0., 0., 0.), vec3(2., 1., 0.), vec3(4., 0., 0.), vec3(2., 4., 0.)];
/// assert_eq!(Triangulator::default().triangulate(&dart), [[1, 2, 3], [1, 3, 0]]);
/// ```
#[derive(Default)]
pub struct Triangulator {
    earcut: Earcut<f64>,
    flat: Vec<DVec2>,
    corners: Vec<u32>,
}

impl Triangulator {
    /// The triangles that fill `outline`, as indices into it, wound as it is.
    ///
    /// The outline may be concave, and only roughly flat. One of under three points gives no
    /// triangle; one with no area, or with a point that is not finite, gives a fan.
    pub fn triangulate(&mut self, outline: &[Vec3]) -> &[[u32; 3]] {
        match *outline {
            [] | [_] | [_, _] => &[],
            [_, _, _] => &[[0, 1, 2]],
            [a, b, c, d] => {
                // A quad must be cut at its hollow corner, if it has one.
                let [b, c, d] = [b, c, d].map(|corner| (corner - a).as_dvec3());
                let folds_over = b.cross(c).dot(c.cross(d)) < 0.0;
                if folds_over { &[[1, 2, 3], [1, 3, 0]] } else { &[[0, 1, 2], [0, 2, 3]] }
            }
            _ if self.flatten(outline) && !is_convex(&self.flat) => self.cut_ears(&[]),
            _ => {
                self.corners.clear();
                self.corners.extend((2..outline.len() as u32).flat_map(|last| [0, last - 1, last]));
                self.corners.as_chunks().0
            }
        }
    }

    /// Counter-clockwise triangles between the first of `rings` and the others, which are holes, as
    /// indices into all their points in order.
    pub(crate) fn triangulate_with_holes(&mut self, rings: &[Vec<Vec2>]) -> &[[u32; 3]] {
        let mut starts = Vec::new();
        self.flat.clear();
        for ring in rings {
            starts.push(self.flat.len() as u32);
            self.flat.extend(ring.iter().copied().map(Vec2::as_dvec2));
        }
        self.cut_ears(&starts[1..])
    }

    /// Projects `outline` along an axis so that it runs counter-clockwise, unless it has no area.
    fn flatten(&mut self, outline: &[Vec3]) -> bool {
        let normal = area_normal(outline);
        let axis = normal.abs().max_position();
        let (x, y) = ((axis + 1) % 3, (axis + 2) % 3);
        let (x, y) = if normal[axis] > 0.0 { (x, y) } else { (y, x) };
        self.flat.clear();
        self.flat.extend(outline.iter().map(|point| DVec2::new(point[x].into(), point[y].into())));
        normal.is_finite() && normal != DVec3::ZERO
    }

    /// Counter-clockwise triangles for the flattened outline.
    fn cut_ears(&mut self, hole_starts: &[u32]) -> &[[u32; 3]] {
        self.earcut.earcut_slice(bytemuck::cast_slice(&self.flat), hole_starts, &mut self.corners);
        self.corners.as_chunks().0
    }
}

/// A polygon's normal, twice as long as its area.
pub(crate) fn area_normal(outline: &[Vec3]) -> DVec3 {
    let spoke = |point: Vec3| point.as_dvec3() - outline[0].as_dvec3();
    outline.windows(2).map(|side| spoke(side[0]).cross(spoke(side[1]))).sum()
}

/// Whether every corner turns left. A repeated point does not, as it could hide a hollow corner.
fn is_convex(outline: &[DVec2]) -> bool {
    let (mut before, mut at) = (outline[outline.len() - 2], outline[outline.len() - 1]);
    outline.iter().all(|&after| {
        let (into, out) = (at - before, after - at);
        (before, at) = (at, after);
        let turn = into.perp_dot(out);
        turn > 0.0 || (turn == 0.0 && into.dot(out) > 0.0)
    })
}
