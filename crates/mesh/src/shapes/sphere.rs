//! The sphere of slices and stacks.

use std::f64::consts::{FRAC_PI_2, PI};
use std::ops::Range;

use rastrum_math::{Vec3, vec3};

use super::Shape;
use super::grid::{angles, begin, cell_triangles, check_size, grid_vertices, with_circle};
use super::lathe::add_rings;
use super::profile::Station;
use crate::{Indices, Mesh, MeshError, Topology, check};

/// A globe, cut into slices from pole to pole and stacks from north to south.
///
#[doc = picture!("sphere")]
///
/// A vertex is at `r (sin φ sin θ, cos φ, sin φ cos θ)`, with `u = θ / 2π` and `v = φ / π`, so a world
/// map reads the right way round from outside.
#[derive(Clone, Debug)]
pub struct Sphere {
    /// 1 by default.
    pub radius: f32,
    /// The steps around: 32 by default, and at least 3.
    pub slices: u32,
    /// The steps from pole to pole: 16 by default, and at least 2.
    pub stacks: u32,
    /// Which vertices and triangles there are.
    pub layout: SphereLayout,
    /// The order of the vertices, and of the triangles or lines.
    pub order: Order,
    /// Where the north pole is.
    pub pole: Axis,
    /// The θ at which the first slice and the texture begin: 0 by default, which faces +Z.
    /// With π, the middle of the texture does.
    pub seam: f32,
    /// Makes u run westwards, for a sky that is seen from inside.
    pub reverse_u: bool,
    /// Makes only these slices, counted from the seam.
    pub slice_range: Option<Range<u32>>,
    /// Makes only these stacks, counted from the north pole.
    pub stack_range: Option<Range<u32>>,
    /// Makes the meridians and parallels as lines, and no triangles.
    pub wire: bool,
}

/// Which vertices and triangles a [`Sphere`] has. The counts are for 20 slices by 10 stacks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum SphereLayout {
    /// One triangle for each slice at each pole, with its own tip, so that no triangle is without area
    /// and textures do not shear: 229 vertices and 360 triangles.
    #[default]
    Tips,
    /// A plain grid, with two triangles in every cell: 231 vertices and 400 triangles.
    Grid,
    /// That grid with four vertices for each cell: 800 vertices and 400 triangles.
    Quads,
}

/// The order in which a [`Sphere`] is made.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Order {
    /// A whole stack at a time.
    #[default]
    StackMajor,
    /// A whole slice at a time.
    SliceMajor,
}

/// The direction of a [`Sphere`]'s north pole.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Axis {
    /// +X, with θ = 0 towards +Y.
    X,
    /// +Y, with θ = 0 towards +Z.
    #[default]
    Y,
    /// +Z, with θ = 0 towards +X.
    Z,
}

impl Default for Sphere {
    fn default() -> Self {
        Self {
            radius: 1.0,
            slices: 32,
            stacks: 16,
            layout: SphereLayout::default(),
            order: Order::default(),
            pole: Axis::default(),
            seam: 0.0,
            reverse_u: false,
            slice_range: None,
            stack_range: None,
            wire: false,
        }
    }
}

impl Shape for Sphere {
    fn build_into(&self, mesh: &mut Mesh) -> Result<(), MeshError> {
        check::positive("radius", self.radius)?;
        check::at_least("slices", self.slices, 3)?;
        check::at_least("stacks", self.stacks, 2)?;
        check::angle("seam", self.seam)?;
        let unshared = self.layout == SphereLayout::Quads;
        check_size(grid_vertices(self.slices, self.stacks).saturating_mul(if unshared { 4 } else { 1 }))?;
        let slices = checked_range("slice range", &self.slice_range, self.slices)?;
        let stacks = checked_range("stack range", &self.stack_range, self.stacks)?;
        let tips = self.layout == SphereLayout::Tips;
        let patch = Patch {
            columns: slices.len() as u32,
            rows: stacks.len() as u32,
            whole_turn: slices.len() as u32 == self.slices,
            at_north: stacks.start == 0,
            at_south: stacks.end == self.stacks,
            tips,
        };

        let normals = angles(FRAC_PI_2, -PI / f64::from(self.stacks));
        let meridian = (0..=stacks.end).zip(normals).skip(stacks.start as usize).map(|(stack, normal)| {
            Station::new(normal * self.radius, normal, stack as f32 / self.stacks as f32)
        });
        begin(mesh, grid_vertices(patch.columns, patch.rows))?;
        with_circle(self.slices, self.seam, |circle| {
            add_rings(mesh, &circle[slices.start as usize..=slices.end as usize], meridian, tips);
        });

        if self.wire || unshared || self.order == Order::SliceMajor {
            patch.rearrange(mesh, self);
        }
        if self.reverse_u {
            mesh.uvs.iter_mut().for_each(|uv| uv.x = 1.0 - uv.x);
        }
        let turn: fn(Vec3) -> Vec3 = match self.pole {
            Axis::X => |v| vec3(v.y, v.z, v.x),
            Axis::Y => return Ok(()),
            Axis::Z => |v| vec3(v.z, v.x, v.y),
        };
        mesh.positions.iter_mut().chain(&mut mesh.normals).for_each(|vector| *vector = turn(*vector));
        Ok(())
    }
}

fn checked_range(
    name: &'static str,
    range: &Option<Range<u32>>,
    count: u32,
) -> Result<Range<u32>, MeshError> {
    let range = range.clone().unwrap_or(0..count);
    let fits = !range.is_empty() && range.end <= count;
    check::that(fits, name, format_args!("a part of 0..{count}"), &range).map(|()| range)
}

/// The cells of a sphere that are made.
struct Patch {
    columns: u32,
    rows: u32,
    whole_turn: bool,
    at_north: bool,
    at_south: bool,
    tips: bool,
}

impl Patch {
    fn is_pole(&self, row: u32) -> bool {
        (row == 0 && self.at_north) || (row == self.rows && self.at_south)
    }

    fn is_tip(&self, row: u32) -> bool {
        self.tips && self.is_pole(row)
    }

    /// A vertex's number as the lathe made it. A row of tips is one short.
    fn vertex(&self, column: u32, row: u32) -> u32 {
        let first = row * (self.columns + 1) - u32::from(row > 0 && self.is_tip(0));
        first + column.min(self.columns - u32::from(self.is_tip(row)))
    }

    /// Gives the lathe's mesh the layout, order and topology that `sphere` asks for.
    fn rearrange(&self, mesh: &mut Mesh, sphere: &Sphere) {
        let mut corners = Vec::new();
        for (column, row) in in_order(self.columns, self.rows, sphere.order) {
            let cell = [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(x, y)| self.vertex(column + x, row + y));
            let [a, b, c, d] = cell;
            if sphere.wire {
                corners.extend([a, c]);
                let others = [
                    ([a, b], !self.is_pole(row)),
                    ([b, d], column + 1 == self.columns && !self.whole_turn),
                    ([c, d], row + 1 == self.rows && !self.at_south),
                ];
                corners.extend(others.into_iter().filter(|line| line.1).flat_map(|line| line.0));
            } else if self.is_tip(row) {
                corners.extend([a, c, d]);
            } else if self.is_tip(row + 1) {
                corners.extend([a, c, b]);
            } else {
                corners.extend(cell_triangles(cell));
            }
        }

        if sphere.layout == SphereLayout::Quads && !sphere.wire {
            let quads = corners.as_chunks().0.iter().flat_map(|&[a, c, d, _, _, b]| [a, c, d, b]);
            mesh.gather(&quads.collect::<Vec<_>>());
            let cells =
                (0..self.columns * self.rows).map(|cell| [0, 1, 2, 3].map(|corner| 4 * cell + corner));
            mesh.indices = Indices::from_quads(&cells.collect::<Vec<_>>());
            return;
        }
        let sources = in_order(self.columns + 1, self.rows + 1, sphere.order)
            .filter(|&(column, row)| column < self.columns || !self.is_tip(row))
            .map(|(column, row)| self.vertex(column, row));
        let sources: Vec<u32> = sources.collect();
        let mut renumbered = vec![0; sources.len()];
        (0..).zip(&sources).for_each(|(new, &old)| renumbered[old as usize] = new);
        mesh.gather(&sources);
        mesh.indices = corners.iter().map(|&old| renumbered[old as usize]).collect();
        mesh.topology = if sphere.wire { Topology::Lines } else { Topology::Triangles };
    }
}

/// Each column and row of a grid.
fn in_order(columns: u32, rows: u32, order: Order) -> impl Iterator<Item = (u32, u32)> {
    (0..columns * rows).map(move |nth| match order {
        Order::StackMajor => (nth % columns, nth / columns),
        Order::SliceMajor => (nth / rows, nth % rows),
    })
}
