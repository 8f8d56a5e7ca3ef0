//! Surfaces of revolution.

use rastrum_math::{Vec2, vec2, vec3};

use super::Shape;
use super::grid::{Row, Spoke, add_band, begin, grid_vertices, with_circle};
use super::profile::{Station, blend, distinct, stations};
use crate::{Mesh, MeshError, check};

/// A profile turned about the Y axis. The default is a goblet.
///
#[doc = picture!("lathe")]
///
/// u runs around from +Z towards +X, and v down the profile, by length.
#[derive(Clone, Copy, Debug)]
pub struct Lathe<'a> {
    /// Points as (radius, height), in either direction. A profile that begins and ends on the axis, or
    /// ends where it began, gives a closed solid.
    pub profile: &'a [Vec2],
    /// How many steps make the turn: 32 by default, and at least 3.
    pub slices: u32,
    /// Corners of the profile that turn by more than this are hard: 40° by default.
    pub crease_angle: f32,
}

impl Default for Lathe<'_> {
    fn default() -> Self {
        #[rustfmt::skip]
        const GOBLET: &[Vec2] = &[
            vec2(0.0, 0.15), vec2(0.25, 0.22), vec2(0.45, 0.42), vec2(0.54, 0.7), vec2(0.55, 1.0),
            vec2(0.6, 1.0), vec2(0.59, 0.68), vec2(0.5, 0.36), vec2(0.3, 0.12), vec2(0.14, -0.02),
            vec2(0.08, -0.2), vec2(0.08, -0.65), vec2(0.14, -0.8), vec2(0.28, -0.9), vec2(0.5, -0.95),
            vec2(0.5, -1.0), vec2(0.0, -1.0),
        ];
        Self { profile: GOBLET, slices: 32, crease_angle: 40_f32.to_radians() }
    }
}

impl Shape for Lathe<'_> {
    fn build_into(&self, mesh: &mut Mesh) -> Result<(), MeshError> {
        check::angle("crease angle", self.crease_angle)?;
        let mut points = distinct("a profile's point", self.profile)?;
        check::that(points.len() >= 2, "the profile's distinct points", "at least 2", points.len())?;
        let widest = points.iter().map(|point| point.x).fold(0.0, f32::max);
        check::positive("a profile's greatest radius", widest)?;
        for point in &mut points {
            // The sine of π is not quite 0, and may be negative.
            if point.x.abs() < 1e-6 * widest {
                point.x = 0.0;
            }
            check::not_negative("a profile's radius", point.x)?;
        }
        points.dedup();
        let steps = points.windows(2).map(|ends| (ends[0].as_dvec2(), ends[1].as_dvec2()));
        let runs_upwards = steps.map(|(from, to)| (from.x + to.x) * (to.y - from.y)).sum::<f64>() > 0.0;
        if runs_upwards {
            points.reverse();
        }

        let mut stations = stations(&points, self.crease_angle);
        for tip in stations.iter_mut().filter(|station| station.point.x == 0.0) {
            tip.normal =
                blend(tip.normal, tip.normal * vec2(-1.0, 1.0), self.crease_angle).unwrap_or(tip.normal);
        }
        revolve(mesh, self.slices, stations.len() as u64, |mesh, circle| {
            add_rings(mesh, circle, stations, true);
        })
    }
}

/// Readies `mesh` for up to `rings` rings of `slices`, and has `add` fill it.
pub(super) fn revolve(
    mesh: &mut Mesh,
    slices: u32,
    rings: u64,
    add: impl FnOnce(&mut Mesh, &[Spoke]),
) -> Result<(), MeshError> {
    check::at_least("slices", slices, 3)?;
    begin(mesh, grid_vertices(slices, 0).saturating_mul(rings))?;
    with_circle(slices, 0.0, |circle| add(mesh, circle));
    Ok(())
}

/// Turns a profile, which runs from the top down, through `spokes`.
///
/// With `tips`, a station on the axis gets one vertex and one triangle for each slice, with the u and
/// the normal of the slice's middle, so that textures do not shear there.
pub(super) fn add_rings(
    mesh: &mut Mesh,
    spokes: &[Spoke],
    profile: impl IntoIterator<Item = Station>,
    tips: bool,
) {
    let around = |flat: Vec2, spoke: &Spoke| vec3(flat.x * spoke.sin, flat.y, flat.x * spoke.cos);
    let mut upper = None;
    for Station { point, normal, along, joined } in profile {
        let row = Row { is_tip: tips && point.x == 0.0, ..Row::next_in(mesh) };
        if row.is_tip {
            let stretch =
                (vec2(spokes[0].cos, spokes[0].sin) + vec2(spokes[1].cos, spokes[1].sin)).length_recip();
            let middles = spokes.windows(2).map(|sides| Spoke {
                cos: (sides[0].cos + sides[1].cos) * stretch,
                sin: (sides[0].sin + sides[1].sin) * stretch,
                u: (sides[0].u + sides[1].u) / 2.0,
            });
            mesh.positions.extend(middles.clone().map(|_| vec3(0.0, point.y, 0.0)));
            mesh.normals.extend(middles.clone().map(|spoke| around(normal, &spoke)));
            mesh.uvs.extend(middles.map(|spoke| vec2(spoke.u, along)));
        } else {
            mesh.positions.extend(spokes.iter().map(|spoke| around(point, spoke)));
            mesh.normals.extend(spokes.iter().map(|spoke| around(normal, spoke)));
            mesh.uvs.extend(spokes.iter().map(|spoke| vec2(spoke.u, along)));
        }
        if let Some(upper) = upper.replace(row).filter(|_| joined) {
            add_band(mesh, upper, row, spokes.len() as u32 - 1);
        }
    }
}
