//! Scenes from and to files and bytes.

use std::collections::HashMap;
use std::path::PathBuf;

use pyo3::prelude::*;
use rastrum_io::{Cause, Format, Limits, LoadOptions, Warning};
use rastrum_math::Cancel;

use crate::raised;
use crate::scene::{Model, Scene};
use crate::threads::run;

fn texts(warnings: &[Warning]) -> Vec<String> {
    warnings.iter().map(ToString::to_string).collect()
}

fn options(limits: Limits, cancel: &Cancel) -> LoadOptions {
    let mut options = LoadOptions { limits, ..LoadOptions::default() };
    options.allowance.cancel = cancel.clone();
    options
}

/// The scene, and its warnings.
#[pyfunction]
pub fn load(
    py: Python,
    path: PathBuf,
    format: Option<&str>,
    plate: Option<u32>,
    allowed_folders: Vec<PathBuf>,
    mut changes: HashMap<String, u64>,
) -> PyResult<(Scene, Vec<String>)> {
    let mut limits = Limits::default();
    limits.fields_mut().into_iter().for_each(|(name, limit)| *limit = changes.remove(name).unwrap_or(*limit));
    if let Some(name) = changes.keys().next() {
        let names = limits.fields_mut().map(|(name, _)| name).join(", ");
        return Err(raised(Cause::invalid(format_args!("{name} is none of the limits {names}"))));
    }
    let format = format
        .map(|extension| Format::of_input(format!("format.{extension}")))
        .transpose()
        .map_err(raised)?;
    let loaded = run(py, |cancel| {
        rastrum_io::load(path, &LoadOptions { format, plate, allowed_folders, ..options(limits, cancel) })
    })?;
    Ok((Model { scene: loaded.scene, inputs: loaded.inputs }.into(), texts(&loaded.warnings)))
}

#[pyfunction]
pub fn save(py: Python, scene: &Scene, path: PathBuf) -> PyResult<Vec<String>> {
    run(py, |_| {
        let model = scene.read();
        Ok(texts(&rastrum_io::save(&model.scene, path, &model.inputs)?))
    })
}

/// A GLB in which each object is called by its index. Their poses, names and visibility are for the caller to keep.
#[pyfunction]
pub fn pickled(py: Python, scene: &Scene) -> PyResult<Vec<u8>> {
    run(py, |_| {
        let (mut scene, mut file) = (scene.read().scene.clone(), Vec::new());
        // An animation takes no notice of where its objects have been put.
        scene.rest();
        for (index, object) in scene.objects.iter_mut().enumerate() {
            (object.name, object.hidden) = (index.to_string(), false);
        }
        rastrum_io::encode(&scene, Format::Glb, "scene", &mut file)?;
        Ok(file)
    })
}

#[pyfunction]
pub fn unpickled(py: Python, file: &[u8]) -> PyResult<Scene> {
    // It was in memory once, and a pickle is trusted anyway.
    let mut limits = Limits::default();
    limits.fields_mut().into_iter().for_each(|(_, limit)| *limit = (*limit).max(1 << 40));
    run(py, |cancel| {
        let mut scene = rastrum_io::load_bytes(file, Format::Glb, &options(limits, cancel))?.scene;
        scene.sort_objects_by_key(|object| object.name.parse::<usize>().ok());
        Ok(scene.into())
    })
}
