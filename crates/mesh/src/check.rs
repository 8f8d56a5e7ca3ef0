//! Checks of options, with errors that name them.

use std::fmt::{Debug, Display};

use rastrum_math::Vec3;

use crate::MeshError;

pub(crate) type Checked = Result<(), MeshError>;

#[inline]
pub(crate) fn that(holds: bool, name: &'static str, expected: impl Display, value: impl Debug) -> Checked {
    if holds { Ok(()) } else { Err(refusal(name, &expected, &value)) }
}

#[cold]
fn refusal(name: &'static str, expected: &dyn Display, value: &dyn Debug) -> MeshError {
    MeshError::Parameter { name, expected: expected.to_string(), value: format!("{value:?}") }
}

pub(crate) fn at_least(name: &'static str, value: u32, least: u32) -> Checked {
    that(value >= least, name, format_args!("at least {least}"), value)
}

/// Lengths stop well short of infinity, so that their sums and squares are finite too.
const LONGEST: f32 = 1e18;

pub(crate) fn positive(name: &'static str, value: f32) -> Checked {
    that(value > 0.0 && value < LONGEST, name, "above 0 and below 1e18", value)
}

pub(crate) fn not_negative(name: &'static str, value: f32) -> Checked {
    that((0.0..LONGEST).contains(&value), name, "at least 0 and below 1e18", value)
}

#[inline]
pub(crate) fn point(name: &'static str, point: Vec3) -> Checked {
    let usable = point.abs().cmplt(Vec3::splat(LONGEST)).all();
    that(usable, name, "finite and within 1e18 of the origin", point.to_array())
}

pub(crate) fn angle(name: &'static str, value: f32) -> Checked {
    that(value.is_finite(), name, "a finite angle", value)
}
