//! A scene that Python's threads share.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};

use pyo3::prelude::*;
use rastrum_capture::words;
use rastrum_io::{Info, Inputs};
use rastrum_math::DAffine3;

use crate::checked;
use crate::threads::{run, wait};

#[derive(Clone, Default)]
pub struct Model {
    pub scene: rastrum_scene::Scene,
    /// The files that it came from, which no output may replace.
    pub inputs: Inputs,
}

#[pyclass(frozen, module = "rastrum._native")]
pub struct Scene {
    /// It is locked only without the GIL, and never while tasks run: a thread that waits for its tasks takes up those of
    /// other calls, which may want this lock.
    model: Mutex<Arc<Model>>,
    /// Whether it has images that no picture has yet found sound or warned of.
    pub has_new_images: AtomicBool,
}

impl From<Model> for Scene {
    fn from(model: Model) -> Self {
        Self { model: Mutex::new(model.into()), has_new_images: true.into() }
    }
}

impl From<rastrum_scene::Scene> for Scene {
    fn from(scene: rastrum_scene::Scene) -> Self {
        Model { scene, ..Model::default() }.into()
    }
}

impl Scene {
    /// The scene as it is now. Later changes leave it so.
    pub fn read(&self) -> Arc<Model> {
        self.model.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// Runs `change`, on a copy if the scene is being drawn.
    pub fn change<T: Send>(&self, py: Python, change: impl FnOnce(&mut Model) -> T + Send) -> PyResult<T> {
        wait(py, || Ok(change(Arc::make_mut(&mut self.model.lock().unwrap_or_else(PoisonError::into_inner)))))
    }
}

#[pymethods]
impl Scene {
    #[new]
    fn new() -> Self {
        Model::default().into()
    }

    /// Adds what `other` holds, and gives the indices of its first object and light.
    fn append(&self, py: Python, other: &Self) -> PyResult<(usize, usize)> {
        let other = wait(py, || Ok(other.read()))?;
        self.change(py, |Model { scene, inputs }| {
            let firsts = (scene.objects.len(), scene.lights.len());
            scene.append(&other.scene, DAffine3::IDENTITY);
            inputs.extend(other.inputs.iter());
            self.has_new_images.fetch_or(!other.scene.images.is_empty(), Relaxed);
            firsts
        })
    }

    fn names(&self, py: Python, first: usize, count: usize) -> PyResult<Vec<String>> {
        wait(py, || {
            Ok(self
                .read()
                .scene
                .objects
                .iter()
                .skip(first)
                .take(count)
                .map(|object| object.name.clone())
                .collect())
        })
    }

    fn rename(&self, py: Python, first: usize, names: Vec<String>) -> PyResult<()> {
        self.change(py, |model| {
            model
                .scene
                .objects
                .iter_mut()
                .skip(first)
                .zip(names)
                .for_each(|(object, name)| object.name = name)
        })
    }

    fn up(&self, py: Python) -> PyResult<&'static str> {
        wait(py, || Ok(self.read().scene.up.name()))
    }

    fn set_up(&self, py: Python, axis: &str) -> PyResult<()> {
        let up = checked("up", axis, words::axis)?;
        self.change(py, |model| model.scene.up = up)
    }

    fn bounds(&self, py: Python) -> PyResult<[[f64; 3]; 2]> {
        let bounds = run(py, |_| Ok(Info::bounds_of(&self.read().scene)))?;
        Ok([bounds.min.into(), bounds.max.into()])
    }
}
