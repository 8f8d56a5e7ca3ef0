//! Vectors and colours from the columns of a table.

use rastrum_math::{DVec3, Vec3, Vec4};

use super::table::{Column, Table};
use crate::geometry::color;
use crate::limits::Budget;
use crate::parallel::tabulate;
use crate::{Cause, Limit};

const PLAIN: [[&str; 3]; 4] = [
    ["red", "green", "blue"],
    ["diffuse_red", "diffuse_green", "diffuse_blue"],
    ["r", "g", "b"],
    ["scalar_red", "scalar_green", "scalar_blue"],
];

/// A linear colour for each record, or none. A cloud without colours has its intensities as greys.
pub(super) fn read_colors(table: &Table, is_cloud: bool, budget: &mut Budget) -> Result<Vec<Vec4>, Cause> {
    /// Gaussian splats keep their colour as the weight of this constant spherical harmonic.
    const HARMONIC: f64 = 0.282_094_791_8;
    let count = table.element.count;
    let mut read = |color: &(dyn Fn(usize) -> Vec4 + Sync)| {
        budget.spend(Limit::MeshBytes, count as u64 * size_of::<Vec4>() as u64)?;
        Ok::<_, Cause>(tabulate(count, color)?)
    };
    let intensity = table.column(&["intensity", "scalar_intensity", "reflectance", "gray", "grey"], false);
    let (mut colors, full) = if let Some(rgb) = table.columns(&PLAIN) {
        let alpha = table.column(&["alpha", "diffuse_alpha"], false);
        let colors =
            read(&|nth| vector(&rgb, nth).extend(alpha.map_or(0.0, |alpha| alpha.value(nth))).as_vec4())?;
        // Exporters put fractions into what they declare as bytes, and bytes into wider types.
        let is_byte = |color: &Vec4| *color == color.map(|value| f32::from(value as u8));
        let is_declared = |column: &Column| column.property.full.is_some();
        let is_bytes =
            is_declared(&rgb[0]) && alpha.as_ref().is_none_or(is_declared) && colors.iter().all(is_byte);
        (colors, is_bytes.then_some(255.0))
    } else if let Some(weights) = splat_weights(table) {
        let logit = table.column(&["opacity"], false);
        let alpha = |nth| logit.map_or(1.0, |logit| 1.0 / (1.0 + (-logit.value(nth)).exp()));
        (read(&|nth| (vector(&weights, nth) * HARMONIC + 0.5).extend(alpha(nth)).as_vec4())?, Some(1.0))
    } else if let Some(intensity) = intensity.filter(|_| is_cloud) {
        let values = (0..count).map(|nth| intensity.value(nth)).filter(|value| value.is_finite());
        let (least, most) =
            values.fold((f64::MAX, f64::MIN), |(least, most), value| (least.min(value), most.max(value)));
        if least >= most {
            return Ok(Vec::new());
        }
        // Scanners count in any unit, and some from below zero.
        let (black, white) = (least.min(0.0), most.max(1.0));
        (
            read(&|nth| Vec3::splat(((intensity.value(nth) - black) / (white - black)) as f32).extend(1.0))?,
            Some(1.0),
        )
    } else {
        return Ok(Vec::new());
    };
    color::decode(&mut colors, full);
    Ok(colors)
}

/// The colours of Gaussian splats, if the records are those and have no plain ones.
pub(super) fn splat_weights<'a>(table: &'a Table) -> Option<[Column<'a>; 3]> {
    table.columns(&[["f_dc_0", "f_dc_1", "f_dc_2"]]).filter(|_| table.columns(&PLAIN).is_none())
}

#[inline(always)]
pub(super) fn vector([x, y, z]: &[Column; 3], record: usize) -> DVec3 {
    DVec3::new(x.value(record), y.value(record), z.value(record))
}
