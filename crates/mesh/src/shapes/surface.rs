//! Grids of points: parametric surfaces, height fields and planes.

use rastrum_math::{Vec2, Vec3, vec2, vec3};

use super::Shape;
use super::grid::{Row, add_band, begin, clear_vertices, grid_vertices};
use crate::ops::unit_normal;
use crate::{Mesh, MeshError, check};

/// Any surface, from a function of the texture coordinates `u` and `v` in 0..=1.
///
#[doc = picture!("seashell")]
///
/// The front is the side from which u runs to the right and v runs down, as in a picture.
///
/// ```
/// use rastrum_mesh::shapes::Surface;
/// use rastrum_mesh::{Shape, vec3};
///
/// let saddle = Surface::new(|u, v| vec3(u, (u - 0.5) * (v - 0.5), v));
/// assert_eq!(Surface { columns: 10, rows: 5, ..saddle }.build()?.primitive_count(), 100);
/// # Ok::<(), rastrum_mesh::MeshError>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Surface<F> {
    /// The position at `u` and `v`. It is called once for each vertex.
    pub point: F,
    /// The steps in u: 32 by default.
    pub columns: u32,
    /// The steps in v: 32 by default.
    pub rows: u32,
    /// Says that u = 1 meets u = 0, so that the seam is exact and smooth.
    pub closed_u: bool,
    /// Says that v = 1 meets v = 0.
    pub closed_v: bool,
}

impl<F: Fn(f32, f32) -> Vec3> Surface<F> {
    /// The surface of `point`, with the default options.
    pub fn new(point: F) -> Self {
        Self { point, columns: 32, rows: 32, closed_u: false, closed_v: false }
    }
}

impl<F: Fn(f32, f32) -> Vec3> Shape for Surface<F> {
    fn build_into(&self, mesh: &mut Mesh) -> Result<(), MeshError> {
        let across = Steps { count: self.columns, closed: self.closed_u };
        let down = Steps { count: self.rows, closed: self.closed_v };
        build_grid(mesh, across, down, |column, row| (self.point)(across.share(column), down.share(row)))
    }
}

/// Terrain or water: a rectangle on the XZ plane, raised by a function of `x` and `z`.
///
#[doc = picture!("waves")]
///
/// ```
/// use rastrum_mesh::shapes::HeightField;
/// use rastrum_mesh::{Mesh, Shape};
///
/// let mut water = Mesh::default();
/// for time in [0.0, 0.1, 0.2_f32] {
///     HeightField::new(|x, z| (5.0 * x.hypot(z) - time).sin() / 10.0).build_into(&mut water)?;
/// }
/// # Ok::<(), rastrum_mesh::MeshError>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct HeightField<F> {
    /// The height at `x` and `z`. It is called once for each vertex.
    pub height: F,
    /// The extent along X and Z, about the origin: 2 by 2 by default.
    pub size: Vec2,
    /// The steps along X: 64 by default.
    pub columns: u32,
    /// The steps along Z: 64 by default.
    pub rows: u32,
}

impl<F: Fn(f32, f32) -> f32> HeightField<F> {
    /// The field of `height`, with the default options.
    pub fn new(height: F) -> Self {
        Self { height, size: Vec2::splat(2.0), columns: 64, rows: 64 }
    }
}

impl<F: Fn(f32, f32) -> f32> Shape for HeightField<F> {
    fn build_into(&self, mesh: &mut Mesh) -> Result<(), MeshError> {
        build_field(mesh, self.size, self.columns, self.rows, |_, at| (self.height)(at.x, at.y))
    }
}

/// A [`HeightField`] with a vertex for each of a table of heights, such as a picture's pixels.
///
#[doc = picture!("waves")]
#[derive(Clone, Copy, Debug)]
pub struct HeightMap<'a> {
    /// Two or more rows, from -Z to +Z, each from -X to +X.
    pub heights: &'a [f32],
    /// How many heights make a row: at least 2.
    pub width: u32,
    /// The extent along X and Z, about the origin.
    pub size: Vec2,
}

impl Shape for HeightMap<'_> {
    fn build_into(&self, mesh: &mut Mesh) -> Result<(), MeshError> {
        check::at_least("width", self.width, 2)?;
        let (count, width) = (self.heights.len(), self.width as usize);
        let whole = count / width >= 2 && count.is_multiple_of(width);
        check::that(whole, "the number of heights", format_args!("two or more rows of {width}"), count)?;
        let rows = u32::try_from(count / width - 1).unwrap_or(u32::MAX);
        build_field(mesh, self.size, self.width - 1, rows, |nth, _| self.heights[nth])
    }
}

/// A rectangle on the XZ plane that faces +Y. The top of its texture is towards -Z.
///
#[doc = picture!("plane")]
#[derive(Clone, Copy, Debug)]
pub struct Plane {
    /// The extent along X and Z, about the origin: 2 by 2 by default.
    pub size: Vec2,
    /// The steps along X: 1 by default.
    pub columns: u32,
    /// The steps along Z: 1 by default.
    pub rows: u32,
}

impl Default for Plane {
    fn default() -> Self {
        Self { size: Vec2::splat(2.0), columns: 1, rows: 1 }
    }
}

impl Shape for Plane {
    fn build_into(&self, mesh: &mut Mesh) -> Result<(), MeshError> {
        build_field(mesh, self.size, self.columns, self.rows, |_, _| 0.0)
    }
}

/// `height` is given each vertex's number, and its x and z.
fn build_field(
    mesh: &mut Mesh,
    size: Vec2,
    columns: u32,
    rows: u32,
    height: impl Fn(usize, Vec2) -> f32,
) -> Result<(), MeshError> {
    size.to_array().into_iter().try_for_each(|side| check::positive("size", side))?;
    let [across, down] = [columns, rows].map(|count| Steps { count, closed: false });
    build_grid(mesh, across, down, |column, row| {
        let at = (vec2(across.share(column), down.share(row)) - 0.5) * size;
        vec3(at.x, height((row * (columns + 1) + column) as usize, at), at.y)
    })
}

/// One direction of a grid.
#[derive(Clone, Copy)]
struct Steps {
    count: u32,
    closed: bool,
}

impl Steps {
    fn share(self, step: u32) -> f32 {
        step as f32 / self.count as f32
    }

    /// The step whose position this one has.
    fn source(self, step: u32) -> u32 {
        if self.closed && step == self.count { 0 } else { step }
    }

    /// The steps on either side; at an open end, the end itself is one of them.
    #[inline]
    fn neighbours(self, step: u32) -> [u32; 2] {
        if self.closed && (step == 0 || step == self.count) {
            [self.count - 1, 1]
        } else {
            [step.saturating_sub(1), self.count.min(step + 1)]
        }
    }

    /// The step next to an open end, which may be drawn together into a pole.
    #[inline]
    fn beside_end(self, step: u32) -> Option<u32> {
        (!self.closed && (step == 0 || step == self.count)).then(|| step.abs_diff(1))
    }
}

fn build_grid(
    mesh: &mut Mesh,
    across: Steps,
    down: Steps,
    point: impl Fn(u32, u32) -> Vec3,
) -> Result<(), MeshError> {
    check::at_least("columns", across.count, if across.closed { 3 } else { 1 })?;
    check::at_least("rows", down.count, if down.closed { 3 } else { 1 })?;
    begin(mesh, grid_vertices(across.count, down.count))?;
    let width = across.count + 1;
    for row in 0..=down.count {
        mesh.positions.extend((0..width).map(|column| point(across.source(column), down.source(row))));
        mesh.uvs.extend((0..width).map(|column| vec2(across.share(column), down.share(row))));
    }
    if let Err(error) =
        mesh.positions.iter().try_for_each(|&position| check::point("a surface's point", position))
    {
        clear_vertices(mesh);
        return Err(error);
    }

    let at = |column: u32, row: u32| mesh.positions[(row * width + column) as usize];
    let rightwards = |column, row| {
        let [left, right] = across.neighbours(column);
        at(right, row) - at(left, row)
    };
    let downwards = |column, row| {
        let [above, below] = down.neighbours(row);
        at(column, below) - at(column, above)
    };
    for row in 0..=down.count {
        mesh.normals.extend((0..width).map(|column| {
            let right =
                off_pole(rightwards(column, row), down.beside_end(row).map(|row| rightwards(column, row)));
            let below = off_pole(
                downwards(column, row),
                across.beside_end(column).map(|column| downwards(column, row)),
            );
            unit_normal(below.cross(right))
        }));
    }
    let row = |nth| Row { first: nth * width, is_tip: false };
    (0..down.count).for_each(|nth| add_band(mesh, row(nth), row(nth + 1), across.count));
    Ok(())
}

/// At a pole, the step along the border is only rounding error, and the one beside it stands in.
#[inline]
fn off_pole(step: Vec3, beside: Option<Vec3>) -> Vec3 {
    beside.filter(|beside| step.length_squared() < 1e-4 * beside.length_squared()).unwrap_or(step)
}
