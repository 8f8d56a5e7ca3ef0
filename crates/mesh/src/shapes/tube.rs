//! Circles swept along curves.

use std::cell::Cell;
use std::f64::consts::TAU;
use std::fmt;

use rastrum_math::{DVec2, Vec2, Vec3, dvec3, vec2, vec3};

use super::Shape;
use super::curve::{Curve, Joint};
use super::grid::{
    Row, Spoke, add_band, begin, cell_triangles, check_size, grid_vertices, with_circle, with_scratch,
};
use crate::ops::unit_normal;
use crate::{Mesh, MeshError, check};

/// A tube along a curve, which does not twist. Repeated points of the curve are skipped.
///
#[doc = picture!("tube")]
///
/// u runs around the tube, and v along it, by length.
///
/// ```
/// use rastrum_mesh::shapes::{Curve, Tube};
/// use rastrum_mesh::{Shape, vec3};
///
/// let helix = |t: f32| vec3((t * 20.0).cos(), t * 3.0, (t * 20.0).sin());
/// let horn = Tube { curve: Curve::Function(&helix), taper: &|t| 1.0 - t, ..Tube::default() };
/// assert!(horn.build()?.is_closed());
/// # Ok::<(), rastrum_mesh::MeshError>(())
/// ```
#[derive(Clone, Copy)]
pub struct Tube<'a> {
    /// An S-shaped Bézier curve by default.
    pub curve: Curve<'a>,
    /// 0.2 by default.
    pub radius: f32,
    /// What the radius is multiplied by as the curve runs from 0 to 1: 1 by default.
    pub taper: &'a dyn Fn(f32) -> f32,
    /// The steps along a smooth curve: 48 by default. [`Curve::Points`] has a step between each two points.
    pub segments: u32,
    /// The steps around: 16 by default, and at least 3.
    pub sides: u32,
    /// Joins the curve's end to its start.
    pub closed: bool,
    /// Whether an open tube has flat ends, as it has by default.
    pub caps: bool,
    /// Whether it has UVs, as it has by default. They need a seam of doubled vertices.
    pub uvs: bool,
}

impl Default for Tube<'_> {
    fn default() -> Self {
        Self {
            curve: Curve::Bezier([
                vec3(-0.8, -0.7, 0.),
                vec3(-0.8, 2.2, 0.),
                vec3(0.8, -2.2, 0.),
                vec3(0.8, 0.7, 0.),
            ]),
            radius: 0.2,
            taper: &|_| 1.0,
            segments: 48,
            sides: 16,
            closed: false,
            caps: true,
            uvs: true,
        }
    }
}

impl fmt::Debug for Tube<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Tube")
            .field("curve", &self.curve)
            .field("radius", &self.radius)
            .finish_non_exhaustive()
    }
}

impl Shape for Tube<'_> {
    fn build_into(&self, mesh: &mut Mesh) -> Result<(), MeshError> {
        thread_local! {
            static JOINTS: Cell<Vec<Joint>> = const { Cell::new(Vec::new()) };
            static RADII: Cell<Vec<f32>> = const { Cell::new(Vec::new()) };
        }
        check::positive("radius", self.radius)?;
        check::at_least("segments", self.segments, 1)?;
        check::at_least("sides", self.sides, 3)?;
        // Two caps, or the step that closes a loop, take up to two more rings.
        let vertices = grid_vertices(self.sides, self.curve.steps(self.segments).saturating_add(2));
        check_size(vertices)?;
        with_scratch(&JOINTS, |joints| {
            self.curve.follow(self.segments, self.closed, joints)?;
            with_scratch(&RADII, |radii| {
                let tapers = joints
                    .iter()
                    .map(|joint| (self.taper)(if self.closed { joint.t.fract() } else { joint.t }));
                // A taper that falls to 0 may be rounded to either side of it.
                radii.extend(tapers.map(|taper| if taper.abs() < 1e-6 { 0.0 } else { self.radius * taper }));
                radii.iter().try_for_each(|&radius| check::not_negative("the tapered radius", radius))?;
                begin(mesh, vertices)?;
                with_circle(self.sides, 0.0, |circle| self.sweep(mesh, joints, radii, circle));
                Ok(())
            })
        })
    }
}

impl Tube<'_> {
    fn sweep(&self, mesh: &mut Mesh, joints: &[Joint], radii: &[f32], circle: &[Spoke]) {
        let last = joints.len() - 1;
        let spokes = if self.uvs { circle } else { &circle[..circle.len() - 1] };
        let rings = if self.closed && !self.uvs { last } else { last + 1 };
        for nth in 0..rings {
            self.add_ring(mesh, joints, radii, nth, spokes);
        }
        let row = |nth: usize| Row { first: (nth % rings * spokes.len()) as u32, is_tip: false };
        for nth in 0..last {
            // Seen from outside with the tube running down, the spokes go from left to right.
            let (upper, lower) = (row(nth), row(nth + 1));
            let end = spokes.len() as u32 - 1;
            add_band(mesh, upper, lower, end);
            if !self.uvs {
                mesh.indices.extend(cell_triangles([
                    upper.first + end,
                    upper.first,
                    lower.first + end,
                    lower.first,
                ]));
            }
        }
        for (nth, facing) in [(0, -1.0), (last, 1.0)] {
            if self.caps && !self.closed && radii[nth] > 0.0 {
                self.add_cap(mesh, &joints[nth], row(nth), facing, &circle[..circle.len() - 1]);
            }
        }
    }

    fn add_ring(&self, mesh: &mut Mesh, joints: &[Joint], radii: &[f32], nth: usize, spokes: &[Spoke]) {
        let last = joints.len() - 1;
        let Joint { centre, onward, tangent, normal, travelled, .. } = joints[nth];
        let (radius, length) = (radii[nth], joints[last].travelled);
        let (before, after, span) = if self.closed && (nth == 0 || nth == last) {
            (last - 1, 1, length - joints[last - 1].travelled + joints[1].travelled)
        } else {
            let (before, after) = (nth.saturating_sub(1), last.min(nth + 1));
            (before, after, joints[after].travelled - joints[before].travelled)
        };
        let binormal = normal.cross(tangent);
        let outwards = |spoke: &Spoke| normal * spoke.cos + binormal * spoke.sin;

        let mitre = if matches!(self.curve, Curve::Points(_)) { mitre(tangent, onward) } else { Mitre::NONE };
        let (x, y) = (mitre.stretch(normal) * radius, mitre.stretch(binormal) * radius);
        mesh.positions.extend(spokes.iter().map(|spoke| centre + x * spoke.cos + y * spoke.sin));

        let slope = (radii[after] - radii[before]) / span;
        if radii[after] == radii[before] {
            mesh.normals.extend(spokes.iter().map(outwards));
        } else {
            // The inside of a bend is shorter than the curve, so a taper is steeper there.
            let bend = (joints[after].tangent - joints[before].tangent) * (radius / span);
            let leaning = |out: Vec3| unit_normal(out * (1.0 - bend.dot(out)).max(0.05) - tangent * slope);
            mesh.normals.extend(spokes.iter().map(outwards).map(leaning));
        }
        if self.uvs {
            mesh.uvs.extend(spokes.iter().map(|spoke| vec2(spoke.u, travelled / length)));
        }
    }

    /// Closes the end at `rim`. `facing` is 1 along the curve, and -1 against it.
    fn add_cap(&self, mesh: &mut Mesh, joint: &Joint, rim: Row, facing: f32, spokes: &[Spoke]) {
        let (first, rim) = (mesh.positions.len() as u32, rim.first as usize);
        mesh.positions.extend_from_within(rim..rim + spokes.len());
        mesh.positions.push(joint.centre);
        mesh.normals.resize(mesh.positions.len(), joint.tangent * facing);
        if self.uvs {
            let flat = spokes.iter().map(|spoke| vec2(spoke.cos, spoke.sin * facing)).chain([Vec2::ZERO]);
            mesh.uvs.extend(flat.map(|at| at / 2.0 + 0.5));
        }
        mesh.indices.extend((0..self.sides).flat_map(|side| {
            let (one, next) = (first + side, first + (side + 1) % self.sides);
            if facing > 0.0 { [first + self.sides, next, one] } else { [first + self.sides, one, next] }
        }));
    }
}

/// How a ring at a corner is stretched, so that the tube keeps its thickness on both sides.
struct Mitre {
    direction: Vec3,
    extra: f32,
}

impl Mitre {
    const NONE: Self = Self { direction: Vec3::ZERO, extra: 0.0 };

    fn stretch(&self, spoke: Vec3) -> Vec3 {
        spoke + self.direction * (spoke.dot(self.direction) * self.extra)
    }
}

fn mitre(tangent: Vec3, onward: Vec3) -> Mitre {
    /// The limit that SVG has, which keeps a hairpin from growing a spike.
    const MOST_STRETCH: f32 = 4.0;
    let cosine = tangent.dot(onward);
    let extra = cosine.abs().recip().min(MOST_STRETCH) - 1.0;
    Mitre { direction: (onward - tangent * cosine).normalize_or_zero(), extra }
}

/// A closed tube that winds over the surface of a torus about the Y axis. The default is a trefoil.
///
#[doc = picture!("torus-knot")]
#[derive(Clone, Copy, Debug)]
pub struct TorusKnot {
    /// How many times it goes around the axis: 2 by default.
    pub p: u32,
    /// How many times it goes through the hole: 3 by default. It has no factor in common with `p`.
    pub q: u32,
    /// From the axis to the middle of the torus: 0.58 by default. The knot strays half as far from there.
    pub radius: f32,
    /// 0.13 by default.
    pub tube_radius: f32,
    /// The steps along: 128 by default, and at least 3.
    pub segments: u32,
    /// The steps around the tube: 12 by default, and at least 3.
    pub sides: u32,
}

impl Default for TorusKnot {
    fn default() -> Self {
        Self { p: 2, q: 3, radius: 0.58, tube_radius: 0.13, segments: 128, sides: 12 }
    }
}

impl Shape for TorusKnot {
    fn build_into(&self, mesh: &mut Mesh) -> Result<(), MeshError> {
        let Self { p, q, radius, tube_radius, segments, sides } = *self;
        check::that(common_factor(p, q) == 1, "p and q", "without a common factor", (p, q))?;
        check::positive("radius", radius)?;
        check::positive("tube radius", tube_radius)?;
        check::at_least("segments", segments, 3)?;
        let knot = |t: f32| {
            let [around, through] =
                [p, q].map(|turns| DVec2::from_angle(TAU * f64::from(turns) * f64::from(t)));
            let reach = 1.0 + through.x / 2.0;
            dvec3(reach * around.y, through.y / 2.0, reach * around.x).as_vec3() * radius
        };
        let curve = Curve::Function(&knot);
        Tube { curve, radius: tube_radius, segments, sides, closed: true, ..Tube::default() }.build_into(mesh)
    }
}

fn common_factor(a: u32, b: u32) -> u32 {
    if b == 0 { a } else { common_factor(b, a % b) }
}
