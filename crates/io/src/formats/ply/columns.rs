//! Vectors and colours from the columns of a table.

use rastrum_math::{DVec3, Vec4};

use super::table::{Column, Table};
use crate::Cause;
use crate::geometry::color;
use crate::limits::Budget;
use crate::parallel::tabulate;

/// A linear colour for each record, or none.
pub(super) fn read_colors(table: &Table, budget: &mut Budget) -> Result<Vec<Vec4>, Cause> {
    /// Gaussian splats keep their colour as the weight of this constant spherical harmonic.
    const HARMONIC: f64 = 0.282_094_791_8;
    let plain = table.columns(&[
        ["red", "green", "blue"],
        ["diffuse_red", "diffuse_green", "diffuse_blue"],
        ["r", "g", "b"],
    ]);
    let (rgb, scale, offset) = match (plain, table.columns(&[["f_dc_0", "f_dc_1", "f_dc_2"]])) {
        (Some(rgb), _) => (rgb, 1.0, 0.0),
        (None, Some(weights)) => (weights, HARMONIC, 0.5),
        (None, None) => return Ok(Vec::new()),
    };
    let alpha = table.column(&["alpha", "diffuse_alpha"], false);
    budget.spend(crate::Limit::MeshBytes, table.element.count as u64 * size_of::<Vec4>() as u64)?;
    let full = if plain.is_some() { rgb[0].property.full } else { Some(1.0) };
    // Alpha may have a type of its own.
    let alpha_scale = alpha.and_then(|alpha| Some(full? / alpha.property.full.unwrap_or(1.0))).unwrap_or(1.0);
    let mut colors = tabulate(table.element.count, |nth| {
        let alpha = alpha.map_or(0.0, |alpha| alpha.value(nth) as f32 * alpha_scale);
        (vector(&rgb, nth) * scale + offset).as_vec3().extend(alpha)
    })?;
    color::decode(&mut colors, full);
    Ok(colors)
}

#[inline(always)]
pub(super) fn vector([x, y, z]: &[Column; 3], record: usize) -> DVec3 {
    DVec3::new(x.value(record), y.value(record), z.value(record))
}
