//! Frames and data sets.

use std::borrow::Cow;
use std::path::PathBuf;
use std::sync::LazyLock;
use std::sync::atomic::Ordering::Relaxed;

use numpy::{Element, PyReadonlyArray3, PyReadwriteArrayDyn, PyUntypedArrayMethods};
use pyo3::prelude::*;
use rastrum_capture::{
    Aim, Arrays, Channels, Look, OutputPattern, Product, RenderJob, Renderers, Surroundings, words,
};
use rastrum_io::{Cause, Error, Limits, LoadOptions, Picture, PictureFormat};
use rastrum_math::{Allowance, uvec2};
use rastrum_scene::{Renderer, Settings};

use crate::camera::Camera;
use crate::scene::{Model, Scene};
use crate::threads::run;
use crate::{checked, raised};

static RENDERERS: LazyLock<Renderers> = LazyLock::new(Renderers::default);

/// A panorama, which keeps what has been prepared from it.
#[pyclass(frozen, module = "rastrum._native")]
pub struct Environment {
    panorama: rastrum_scene::Environment,
    path: PathBuf,
}

#[pymethods]
impl Environment {
    #[new]
    fn new(py: Python, path: PathBuf) -> PyResult<Self> {
        Ok(Self { panorama: run(py, |_| rastrum_io::load_environment(&path, &Limits::default()))?, path })
    }
}

/// How a scene is posed and drawn.
#[pyclass(frozen, module = "rastrum._native")]
pub struct Job {
    job: RenderJob,
    color: Option<[u8; 3]>,
    environment: Option<PathBuf>,
}

#[pymethods]
impl Job {
    /// `options` are those of the command line, as names and texts.
    #[new]
    fn new(options: Vec<(String, String)>, environment: Option<&Environment>) -> PyResult<Self> {
        let (mut job, mut look, mut color) = (RenderJob::default(), Look::default(), None);
        for (name, text) in options {
            match &*name {
                "color" => color = Some(checked(&name, text, words::opaque_color)?),
                "section" => job.section = Some(checked(&name, text, words::section)?),
                "time" => job.time = Some(checked(&name, text, words::not_negative)?),
                "animation" => job.animation = Some(text),
                "variant" => job.variant = Some(text),
                _ => checked(&name, text, |text| look.set(&name, text))?,
            }
        }
        let loaded = environment.map(|environment| Surroundings::Loaded(environment.panorama.clone()));
        look.illumination.surroundings = loaded.or(look.illumination.surroundings);
        job.settings = look.applied_to(Settings::default(), &Limits::default()).map_err(raised)?;
        Ok(Self { job, color, environment: environment.map(|environment| environment.path.clone()) })
    }

    fn has_alpha(&self) -> bool {
        self.job.settings.has_alpha()
    }
}

impl Job {
    /// `scene`, or a clone if the job changes it.
    fn posed<'a>(
        &self,
        scene: &'a rastrum_scene::Scene,
        allowance: &Allowance,
    ) -> Result<Cow<'a, rastrum_scene::Scene>, Error> {
        let (RenderJob { section, time, animation, variant, .. }, mut scene) =
            (&self.job, Cow::Borrowed(scene));
        if section.is_some() || time.is_some() || animation.is_some() || variant.is_some() {
            self.job.pose_within(scene.to_mut(), allowance)?;
        }
        self.color.into_iter().for_each(|color| rastrum_io::color_bare_surfaces(scene.to_mut(), color));
        Ok(scene)
    }
}

/// The arrays to fill, under the names of their outputs.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Outputs<'py> {
    color: Option<PyReadwriteArrayDyn<'py, u8>>,
    depth: Option<PyReadwriteArrayDyn<'py, f32>>,
    normals: Option<PyReadwriteArrayDyn<'py, f32>>,
    ids: Option<PyReadwriteArrayDyn<'py, u32>>,
    faces: Option<PyReadwriteArrayDyn<'py, i32>>,
    barycentrics: Option<PyReadwriteArrayDyn<'py, f32>>,
    mask: Option<PyReadwriteArrayDyn<'py, bool>>,
}

fn values<'a, T: Element>(array: &'a mut Option<PyReadwriteArrayDyn<T>>) -> PyResult<&'a mut [T]> {
    Ok(array.as_mut().map(|array| array.as_slice_mut()).transpose()?.unwrap_or_default())
}

/// Fills `outputs`, and gives the warnings.
#[pyfunction]
pub fn render(
    py: Python,
    scene: &Scene,
    cameras: Vec<Camera>,
    job: &Job,
    mut outputs: Outputs,
) -> PyResult<Vec<String>> {
    let arrays = Arrays {
        color: values(&mut outputs.color)?,
        depth: values(&mut outputs.depth)?,
        normals: values(&mut outputs.normals)?,
        ids: values(&mut outputs.ids)?,
        faces: values(&mut outputs.faces)?,
        barycentrics: values(&mut outputs.barycentrics)?,
        mask: values(&mut outputs.mask)?,
    };
    let (views, settings) = (Vec::from_iter(cameras.into_iter().map(|camera| camera.0)), &job.job.settings);
    run(py, |cancel| {
        let model = scene.read();
        let (posed, mut warnings) = (
            job.posed(&model.scene, &Allowance { cancel: cancel.clone(), ..Allowance::default() })?,
            Vec::new(),
        );
        if let Some(view) =
            views.first().filter(|_| !arrays.color.is_empty() && scene.has_new_images.swap(false, Relaxed))
        {
            let mut renderer = Renderer::new();
            renderer.set_cancel(cancel.clone());
            warnings = renderer.prepare(&posed, settings, view.size).map_err(Cause::invalid)?;
        }
        arrays.draw(&posed, &views, settings, &RENDERERS, cancel).map(|()| warnings)
    })
}

/// `extras` are the scale of a 16-bit depth, and the seed of random lights. It gives the warnings.
#[pyfunction]
pub fn write_data_set(
    py: Python,
    scene: &Scene,
    cameras: Vec<Camera>,
    job: &Job,
    folder: PathBuf,
    names: Vec<String>,
    extras: (Option<f64>, Option<u64>),
) -> PyResult<Vec<String>> {
    let (depth_scale, random_lights) = extras;
    let [depth, normals, ids, faces, barycentrics, mask, depth_png, nerf, colmap] =
        ["depth", "normals", "ids", "faces", "barycentrics", "mask", "depth_png", "nerf", "colmap"]
            .map(|name| names.iter().any(|it| it == name));
    let whole = RenderJob {
        product: Product::DataSet(Channels {
            depth,
            normals,
            ids,
            faces,
            barycentrics,
            mask,
            depth_png,
            nerf,
            colmap,
        }),
        aim: Aim::Given(cameras.into_iter().map(|camera| camera.0).collect()),
        depth_scale: depth_scale
            .map(|scale| checked("depth_scale", scale, words::depth_scale))
            .transpose()?,
        random_lights,
        ..job.job.clone()
    };
    run(py, |cancel| {
        let (mut model, mut options) = (Model::clone(&scene.read()), LoadOptions::default());
        options.allowance.cancel = cancel.clone();
        model.inputs.extend(&job.environment);
        whole.save_within(
            &*job.posed(&model.scene, &options.allowance)?,
            &OutputPattern::literal(folder),
            &model.inputs,
            &options,
            &|| {},
        )
    })
}

#[pyfunction]
pub fn encode_png(rgba: PyReadonlyArray3<u8>) -> PyResult<Vec<u8>> {
    let (size, mut file) = (uvec2(rgba.shape()[1] as u32, rgba.shape()[0] as u32), Vec::new());
    Picture { size, rgba: rgba.as_slice()? }.encode(PictureFormat::Png, &mut file).map_err(raised)?;
    Ok(file)
}
