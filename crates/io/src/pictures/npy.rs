//! Arrays in NumPy's NPY format, version 1.0.

use std::io::Write;
use std::path::Path;

use bytemuck::Pod;

use crate::{Cause, Error, Inputs, OutputFile};

/// A number that an NPY array can hold.
pub trait NpyElement: Pod {
    /// NumPy's letter for its kind: `f`, `i` or `u`.
    const KIND: char;
}

macro_rules! elements {
    ($($type:ty: $kind:literal),*) => {
        $(impl NpyElement for $type {
            const KIND: char = $kind;
        })*
    };
}
elements!(f32: 'f', f64: 'f', i32: 'i', u8: 'u', u16: 'u', u32: 'u');

/// Writes `values` as an array of `shape`, whole or not at all. The last axis varies fastest, so a depth
/// picture has the shape `[height, width]`, and one of normals `[height, width, 3]`.
///
/// # Errors
/// If the shape does not hold as many values, and those of [`OutputFile`].
pub fn save_npy<T: NpyElement>(
    path: impl AsRef<Path>,
    shape: &[usize],
    values: &[T],
    inputs: &Inputs,
) -> Result<(), Error> {
    OutputFile::write_with(path, inputs, |file| encode_npy(shape, values, file))
}

/// As [`save_npy`], to `out`.
///
/// # Errors
/// If the shape does not hold as many values, or `out` fails.
pub fn encode_npy<T: NpyElement>(shape: &[usize], values: &[T], mut out: impl Write) -> Result<(), Cause> {
    const MAGIC: &[u8] = b"\x93NUMPY\x01\x00";
    const MOST_AXES: usize = 32;
    let len = shape.iter().try_fold(1_usize, |len, &side| len.checked_mul(side));
    if len != Some(values.len()) || shape.len() > MOST_AXES {
        return Err(Cause::invalid(format_args!(
            "{} values do not make an array of {shape:?}",
            values.len()
        )));
    }
    let (order, kind, size) = (if cfg!(target_endian = "big") { '>' } else { '<' }, T::KIND, size_of::<T>());
    let sides: String = shape.iter().map(|side| format!("{side}, ")).collect();
    let header = format!("{{'descr': '{order}{kind}{size}', 'fortran_order': False, 'shape': ({sides})}}");
    // The values start at a multiple of 64, after the header's length, the header and a line end.
    let width = (MAGIC.len() + 2 + header.len() + 1).next_multiple_of(64) - MAGIC.len() - 3;
    out.write_all(MAGIC)?;
    out.write_all(&(width as u16 + 1).to_le_bytes())?;
    writeln!(out, "{header:width$}")?;
    Ok(out.write_all(bytemuck::cast_slice(values))?)
}
