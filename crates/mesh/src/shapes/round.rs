//! The classic surfaces of revolution, each a profile for the lathe.
//!
//! Their axis is Y, and u runs around it from +Z towards +X.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use rastrum_math::{Vec2, vec2};

use super::Shape;
use super::grid::{Spoke, angles};
use super::lathe::{add_rings, revolve};
use super::profile::Station;
use crate::ops::unit_normal;
use crate::{Mesh, MeshError, check};

/// A disc or a flat ring that faces +Y. The texture lies flat on it, as on a [`Plane`](super::Plane).
///
#[doc = picture!("disc")]
#[derive(Clone, Copy, Debug)]
pub struct Disc {
    /// 1 by default.
    pub radius: f32,
    /// The radius of the hole: 0 by default.
    pub inner_radius: f32,
    /// The steps around: 32 by default, and at least 3.
    pub slices: u32,
}

impl Default for Disc {
    fn default() -> Self {
        Self { radius: 1.0, inner_radius: 0.0, slices: 32 }
    }
}

impl Shape for Disc {
    fn build_into(&self, mesh: &mut Mesh) -> Result<(), MeshError> {
        let Self { radius, inner_radius, slices } = *self;
        check::positive("radius", radius)?;
        let fits = (0.0..radius).contains(&inner_radius);
        check::that(fits, "inner radius", "at least 0 and less than the radius", inner_radius)?;
        revolve(mesh, slices, 2, |mesh, circle| add_disc(mesh, circle, [inner_radius, radius], 0.0))
    }
}

/// Adds a flat ring. It faces up if `radii` grow, and down if they shrink.
fn add_disc(mesh: &mut Mesh, circle: &[Spoke], radii: [f32; 2], height: f32) {
    let first = mesh.positions.len();
    let facing = (radii[1] - radii[0]).signum();
    add_rings(
        mesh,
        circle,
        radii.map(|radius| Station::new(vec2(radius, height), Vec2::Y * facing, 0.0)),
        true,
    );
    for (uv, position) in mesh.uvs[first..].iter_mut().zip(&mesh.positions[first..]) {
        *uv = vec2(position.x, position.z * facing) / (2.0 * radii[0].max(radii[1])) + 0.5;
    }
}

/// A cylinder along Y, or a cone with its tip cut off. The side and each cap have a whole texture.
///
#[doc = picture!("cylinder")]
#[derive(Clone, Copy, Debug)]
pub struct Cylinder {
    /// The radius at the bottom: 1 by default.
    pub radius: f32,
    /// The radius at the top, if it is another.
    pub top_radius: Option<f32>,
    /// 2 by default.
    pub height: f32,
    /// The steps around: 32 by default, and at least 3.
    pub slices: u32,
    /// The steps along: 1 by default.
    pub stacks: u32,
    /// Whether the ends are closed, as they are by default.
    pub caps: bool,
}

impl Default for Cylinder {
    fn default() -> Self {
        Self { radius: 1.0, top_radius: None, height: 2.0, slices: 32, stacks: 1, caps: true }
    }
}

impl Shape for Cylinder {
    fn build_into(&self, mesh: &mut Mesh) -> Result<(), MeshError> {
        let Self { radius, top_radius, height, slices, stacks, caps } = *self;
        let (top, bottom) = (vec2(top_radius.unwrap_or(radius), height / 2.0), vec2(radius, -height / 2.0));
        check::positive("radius", radius)?;
        check::not_negative("top radius", top.x)?;
        check::positive("height", height)?;
        check::at_least("stacks", stacks, 1)?;
        let normal = unit_normal((bottom - top).perp().extend(0.0)).truncate();
        let side = (0..=stacks).map(|stack| stack as f32 / stacks as f32);
        let side = side.map(|v| Station::new(top * (1.0 - v) + bottom * v, normal, v));
        revolve(mesh, slices, u64::from(stacks) + 5, |mesh, circle| {
            add_rings(mesh, circle, side, true);
            if caps && top.x > 0.0 {
                add_disc(mesh, circle, [0.0, top.x], top.y);
            }
            if caps {
                add_disc(mesh, circle, [bottom.x, 0.0], bottom.y);
            }
        })
    }
}

/// A cone that points along +Y, with the origin halfway up.
///
#[doc = picture!("cone")]
#[derive(Clone, Copy, Debug)]
pub struct Cone {
    /// 1 by default.
    pub radius: f32,
    /// 2 by default.
    pub height: f32,
    /// The steps around: 32 by default, and at least 3.
    pub slices: u32,
    /// The steps from the tip to the base: 1 by default.
    pub stacks: u32,
    /// Whether the base is closed, as it is by default.
    pub base: bool,
}

impl Default for Cone {
    fn default() -> Self {
        Self { radius: 1.0, height: 2.0, slices: 32, stacks: 1, base: true }
    }
}

impl Shape for Cone {
    fn build_into(&self, mesh: &mut Mesh) -> Result<(), MeshError> {
        let Self { radius, height, slices, stacks, base } = *self;
        Cylinder { radius, top_radius: Some(0.0), height, slices, stacks, caps: base }.build_into(mesh)
    }
}

/// A cylinder along Y with half a sphere on each end. v runs from top to bottom, by length.
///
#[doc = picture!("capsule")]
#[derive(Clone, Copy, Debug)]
pub struct Capsule {
    /// 0.5 by default.
    pub radius: f32,
    /// The length of the straight part: 1 by default.
    pub length: f32,
    /// The steps around: 32 by default, and at least 3.
    pub slices: u32,
    /// The steps over each end: 8 by default.
    pub stacks: u32,
}

impl Default for Capsule {
    fn default() -> Self {
        Self { radius: 0.5, length: 1.0, slices: 32, stacks: 8 }
    }
}

impl Shape for Capsule {
    fn build_into(&self, mesh: &mut Mesh) -> Result<(), MeshError> {
        let Self { radius, length, slices, stacks } = *self;
        check::positive("radius", radius)?;
        check::not_negative("length", length)?;
        check::at_least("stacks", stacks, 1)?;
        let arc = radius * FRAC_PI_2 as f32;
        let end = |start: f64, centre: f32, travelled: f32| {
            (0..=stacks).zip(angles(start, -FRAC_PI_2 / f64::from(stacks))).map(move |(stack, normal)| {
                let along = (travelled + arc * stack as f32 / stacks as f32) / (2.0 * arc + length);
                Station::new(normal * radius + Vec2::Y * centre, normal, along)
            })
        };
        let lower = end(0.0, -length / 2.0, arc + length).skip(usize::from(length == 0.0));
        let profile = end(FRAC_PI_2, length / 2.0, 0.0).chain(lower);
        revolve(mesh, slices, 2 * (u64::from(stacks) + 1), |mesh, circle| {
            add_rings(mesh, circle, profile, true)
        })
    }
}

/// A ring around the Y axis. v runs over the top from the inner rim, and back underneath.
///
#[doc = picture!("torus")]
#[derive(Clone, Copy, Debug)]
pub struct Torus {
    /// From the axis to the middle of the tube: 0.7 by default.
    pub radius: f32,
    /// 0.3 by default, and no more than `radius`.
    pub tube_radius: f32,
    /// The steps around the axis: 48 by default, and at least 3.
    pub slices: u32,
    /// The steps around the tube: 24 by default, and at least 3.
    pub sides: u32,
}

impl Default for Torus {
    fn default() -> Self {
        Self { radius: 0.7, tube_radius: 0.3, slices: 48, sides: 24 }
    }
}

impl Shape for Torus {
    fn build_into(&self, mesh: &mut Mesh) -> Result<(), MeshError> {
        let Self { radius, tube_radius, slices, sides } = *self;
        check::positive("radius", radius)?;
        let fits = tube_radius > 0.0 && tube_radius <= radius;
        check::that(fits, "tube radius", "above 0 and no more than the radius", tube_radius)?;
        check::at_least("sides", sides, 3)?;
        let normals = angles(PI, -TAU / f64::from(sides)).take(sides as usize).chain([Vec2::NEG_X]);
        let profile = normals.enumerate().map(|(side, normal)| {
            Station::new(Vec2::X * radius + normal * tube_radius, normal, side as f32 / sides as f32)
        });
        revolve(mesh, slices, u64::from(sides) + 1, |mesh, circle| add_rings(mesh, circle, profile, true))
    }
}
