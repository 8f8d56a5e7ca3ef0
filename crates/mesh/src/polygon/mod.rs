//! Cutting polygons into triangles.

mod ears;
mod holes;

use rastrum_math::{DVec2, DVec3, Vec2, Vec3};

use self::ears::Ears;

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
    ears: Ears,
    flat: Vec<DVec2>,
    triangles: Vec<[u32; 3]>,
}

impl Triangulator {
    /// The triangles that fill `outline`, as indices into it, wound as it is.
    ///
    /// The outline may be concave, and only roughly flat. One of under three points gives no
    /// triangle; one with no area, or with a point that is not finite, gives a fan. The time is at
    /// most quadratic in the number of points, even if the outline crosses itself.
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
            _ if self.flatten(outline) && !is_convex(&self.flat) => {
                self.ears.cut(&self.flat, &mut self.triangles);
                &self.triangles
            }
            _ => {
                self.triangles.clear();
                self.triangles.extend((2..outline.len() as u32).map(|last| [0, last - 1, last]));
                &self.triangles
            }
        }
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
}

/// Counter-clockwise triangles between the first of `rings`, which runs clockwise, and the others, which are
/// holes and do not, as indices into all their points in order.
pub(crate) fn triangulate_with_holes(rings: &[Vec<Vec2>]) -> Vec<[u32; 3]> {
    let points: Vec<DVec2> = rings.iter().flatten().map(|point| point.as_dvec2()).collect();
    let way = holes::joined(rings, &points);
    let outline: Vec<DVec2> = way.iter().map(|&point| points[point as usize]).collect();
    let mut triangles = Vec::new();
    Ears::default().cut(&outline, &mut triangles);
    triangles.as_flattened_mut().iter_mut().for_each(|corner| *corner = way[*corner as usize]);
    triangles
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
