//! Files of cameras.

pub(crate) mod colmap;
pub(crate) mod nerf;
mod opencv;

use std::path::{Path, PathBuf};

use rastrum_io::{Cause, Error, Limits, folder_of, read_text};
use rastrum_math::{DVec2, UVec2};
use serde_json::{Map, Value};

pub use self::opencv::{Calibration, Lens};
use crate::View;

/// Reads the views of a [data set](crate::Product::DataSet)'s `cameras.json`, of NeRF's `transforms.json`, or of COLMAP's
/// text model, for which `path` is its folder or one of its files.
///
/// These have no near and far planes: [`Aim::Given`](crate::Aim::Given) and
/// [`Scene::fit_depth`](rastrum_scene::Scene::fit_depth) find those that suit a scene.
///
/// # Errors
/// If the file cannot be read, has no views, or has one that is unsound or past `limits`.
pub fn read_cameras(path: impl AsRef<Path>, limits: &Limits) -> Result<Vec<View>, Error> {
    read_cameras_sized(path.as_ref(), None, limits)
}

/// As [`read_cameras`]. `size` is for a NeRF file that gives none, in place of the size of the pictures that it names.
///
/// # Errors
/// As for [`read_cameras`], or if the file has sizes of its own beside `size`.
pub fn read_cameras_sized(path: &Path, size: Option<UVec2>, limits: &Limits) -> Result<Vec<View>, Error> {
    let views = match colmap::folder(path) {
        Some(folder) => colmap::read(&folder, limits)?,
        None => parse(&read_text(path, limits)?, folder_of(path), size, limits)
            .map_err(|cause| cause.in_file(path))?,
    };
    match views.iter().find(|view| size.is_some_and(|size| size != view.size)) {
        Some(View { size, .. }) => {
            Err(Cause::invalid(format_args!("it has a size of its own: {}x{}", size.x, size.y)).in_file(path))
        }
        None => Ok(views),
    }
}

/// The files that [`read_cameras`] reads for `path`.
pub fn camera_files(path: &Path) -> Vec<PathBuf> {
    colmap::folder(path)
        .map_or_else(|| vec![path.into()], |folder| colmap::FILES.map(|name| folder.join(name)).into())
}

fn parse(json: &str, folder: &Path, size: Option<UVec2>, limits: &Limits) -> Result<Vec<View>, Cause> {
    match serde_json::from_str(json).map_err(Cause::invalid)? {
        Value::Object(file) if file.contains_key("views") => opencv::views(&file, limits),
        Value::Object(file) if file.contains_key("frames") => nerf::views(&file, folder, size, limits),
        _ => Err(Cause::invalid(r#"expected an object with a list of "views", or of NeRF's "frames""#)),
    }
}

/// Reads each entry of the list `key`. An error gets its number.
fn each_view(
    file: &Map<String, Value>,
    key: &str,
    mut read: impl FnMut(&Map<String, Value>) -> Result<View, Cause>,
) -> Result<Vec<View>, Cause> {
    let entries =
        file[key].as_array().ok_or_else(|| Cause::invalid(format_args!("\"{key}\" must be a list")))?;
    if entries.is_empty() {
        return Err(Cause::invalid("the list of views is empty"));
    }
    let view = |(nth, entry): (usize, &Value)| {
        let view = entry.as_object().ok_or_else(|| Cause::invalid("expected an object")).and_then(&mut read);
        view.map_err(|cause| prefixed(format_args!("view {nth}"), cause))
    };
    entries.iter().enumerate().map(view).collect()
}

fn prefixed(place: impl std::fmt::Display, cause: Cause) -> Cause {
    match cause {
        Cause::Invalid(message) => Cause::invalid(format_args!("{place}: {message}")),
        Cause::Unsupported(message) => Cause::unsupported(format_args!("{place}: {message}")),
        other => other,
    }
}

/// K, from a principal point as NeRF and COLMAP have it: with the centres of pixels at halves.
fn intrinsics(focal: DVec2, center: DVec2) -> [[f64; 3]; 3] {
    [[focal.x, 0.0, center.x - 0.5], [0.0, focal.y, center.y - 0.5], [0.0, 0.0, 1.0]]
}
