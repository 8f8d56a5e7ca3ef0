//! The native half of the Python module: conversions and nothing else. The package `rastrum` beside it checks the shapes
//! of arrays, and gives them the types that are taken here.

mod camera;
mod drawing;
mod files;
mod meshes;
mod objects;
mod scene;
mod shapes;
mod threads;

use std::io;

use pyo3::exceptions::{PyMemoryError, PyValueError};
use pyo3::prelude::*;
use rastrum_io::{Cause, Error};

/// The exception for `error`.
fn raised(error: impl Into<Error>) -> PyErr {
    let error = error.into();
    match error.cause() {
        cause if cause.is_out_of_memory() => PyMemoryError::new_err(error.to_string()),
        Cause::Io(cause) => io::Error::new(cause.kind(), error.to_string()).into(),
        _ => PyValueError::new_err(error.to_string()),
    }
}

/// What `parse` makes of the value of the keyword `name`, as the command line would of its text.
fn checked<T>(name: &str, value: impl ToString, parse: impl FnOnce(&str) -> Result<T, Cause>) -> PyResult<T> {
    parse(&value.to_string()).map_err(|cause| PyValueError::new_err(format!("{name}: {cause}")))
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use crate::camera::{Camera, look_at, read_cameras, views};
    #[pymodule_export]
    use crate::drawing::{Environment, Job, encode_png, render, write_data_set};
    #[pymodule_export]
    use crate::files::{load, pickled, save, unpickled};
    #[pymodule_export]
    use crate::meshes::{mesh, paint, parse_color};
    #[pymodule_export]
    use crate::objects::{hidden, move_vertices, place, poses, primitives, set_hidden, vertices};
    #[pymodule_export]
    use crate::scene::Scene;
    #[pymodule_export]
    use crate::shapes::shape;
    #[pymodule_export]
    use crate::threads::{after_fork, before_fork};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
