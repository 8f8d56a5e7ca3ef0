//! Flat outlines, given a depth.

use rastrum_math::{Vec2, Vec3, vec2};

use super::Shape;
use super::grid::{Row, add_band, begin};
use super::profile::{Station, distinct, stations};
use crate::polygon::triangulate_with_holes;
use crate::{Mesh, MeshError, check};

/// An outline on the XY plane, pushed along Z equally to both sides.
///
#[doc = picture!("extrusion")]
///
/// Each cap has a whole texture over the outline's bounds, and each wall has one around it.
#[derive(Clone, Copy, Debug)]
pub struct Extrusion<'a> {
    /// A polygon that does not cross itself, in either direction. It may be concave.
    pub outline: &'a [Vec2],
    /// Polygons inside the outline that do not overlap, in either direction.
    pub holes: &'a [&'a [Vec2]],
    /// 0.5 by default.
    pub depth: f32,
    /// Corners that turn by more than this are hard: 40° by default.
    pub crease_angle: f32,
    /// Whether the front and back are closed, as they are by default.
    pub caps: bool,
}

impl<'a> Extrusion<'a> {
    /// The extrusion of `outline`, without holes, with the default options.
    pub fn new(outline: &'a [Vec2]) -> Self {
        Self { outline, holes: &[], depth: 0.5, crease_angle: 40_f32.to_radians(), caps: true }
    }
}

impl Shape for Extrusion<'_> {
    fn build_into(&self, mesh: &mut Mesh) -> Result<(), MeshError> {
        check::positive("depth", self.depth)?;
        check::angle("crease angle", self.crease_angle)?;
        let mut rings = vec![ring("the outline", self.outline, false)?];
        for hole in self.holes {
            rings.push(ring("a hole", hole, true)?);
        }
        let points = rings.concat();
        let cap = if self.caps { cap(&rings, &points)? } else { Vec::new() };
        let walls = rings.iter().map(|ring| stations(&[&ring[..], &ring[..1]].concat(), self.crease_angle));
        let walls: Vec<_> = walls.collect();

        let on_cap = if self.caps { points.len() } else { 0 };
        begin(mesh, 2 * (walls.iter().map(Vec::len).sum::<usize>() + on_cap) as u64)?;
        walls.iter().for_each(|wall| self.add_wall(mesh, wall));
        if self.caps {
            [1.0, -1.0].into_iter().for_each(|facing| self.add_cap(mesh, &points, &cap, facing));
        }
        Ok(())
    }
}

impl Extrusion<'_> {
    fn add_wall(&self, mesh: &mut Mesh, wall: &[Station]) {
        let rows = [0.0, 1.0].map(|v| {
            let row = Row::next_in(mesh);
            mesh.positions.extend(wall.iter().map(|station| station.point.extend((v - 0.5) * self.depth)));
            mesh.normals.extend(wall.iter().map(|station| station.normal.extend(0.0)));
            mesh.uvs.extend(wall.iter().map(|station| vec2(station.along, v)));
            row
        });
        for (column, _) in (0..).zip(&wall[1..]).filter(|(_, station)| station.joined) {
            let [back, front] = rows.map(|row| Row { first: row.first + column, ..row });
            add_band(mesh, back, front, 1);
        }
    }

    fn add_cap(&self, mesh: &mut Mesh, points: &[Vec2], triangles: &[[u32; 3]], facing: f32) {
        let first = mesh.positions.len() as u32;
        let (min, max) =
            points.iter().fold((Vec2::MAX, Vec2::MIN), |(min, max), &at| (min.min(at), max.max(at)));
        mesh.positions.extend(points.iter().map(|point| point.extend(facing * self.depth / 2.0)));
        mesh.normals.resize(mesh.positions.len(), Vec3::Z * facing);
        mesh.uvs.extend(
            points.iter().map(|point| (point - min.midpoint(max)) / (max - min) * vec2(facing, -1.0) + 0.5),
        );
        let wound = triangles.iter().flat_map(|&[a, b, c]| if facing > 0.0 { [a, b, c] } else { [a, c, b] });
        mesh.indices.extend(wound.map(|corner| first + corner));
    }
}

/// Twice the area inside `ring`, positive if it runs counter-clockwise.
fn doubled_area(ring: &[Vec2]) -> f64 {
    let spoke = |point: Vec2| point.as_dvec2() - ring[0].as_dvec2();
    ring.windows(2).map(|side| spoke(side[0]).perp_dot(spoke(side[1]))).sum()
}

/// The distinct points of a polygon, turned so that the solid is on their right.
fn ring(name: &'static str, points: &[Vec2], is_hole: bool) -> Result<Vec<Vec2>, MeshError> {
    let mut ring = distinct(name, points)?;
    if ring.first() == ring.last() {
        ring.pop();
    }
    let area = doubled_area(&ring);
    check::that(
        area != 0.0,
        name,
        "a polygon with an area",
        format_args!("{} points without one", points.len()),
    )?;
    if (area > 0.0) != is_hole {
        ring.reverse();
    }
    Ok(ring)
}

/// The triangles of a cap, which meet the walls edge to edge.
fn cap(rings: &[Vec<Vec2>], points: &[Vec2]) -> Result<Vec<[u32; 3]>, MeshError> {
    let triangles = triangulate_with_holes(rings);
    let covered: f64 =
        triangles.iter().map(|corners| doubled_area(&corners.map(|at| points[at as usize])).abs()).sum();
    let inside = -rings.iter().map(|ring| doubled_area(ring)).sum::<f64>();
    check::that(
        (covered - inside).abs() <= 1e-6 * inside,
        "the outline",
        "a polygon with its holes inside it",
        format_args!("one whose edges cross or whose holes stray"),
    )?;
    Ok(triangles)
}
