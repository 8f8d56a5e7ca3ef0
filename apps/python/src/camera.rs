//! Cameras.

use std::path::PathBuf;

use pyo3::prelude::*;
use rastrum_capture::{Aim, Calibration, Lens, Spread, View, words};
use rastrum_io::Limits;
use rastrum_math::UVec2;
use rastrum_scene::{Framing, Viewpoint};

use crate::scene::Scene;
use crate::threads::run;
use crate::{checked, raised};

/// The size, whether it is orthographic, K, R and t.
type Numbers = ([u32; 2], bool, [[f64; 3]; 3], [[f64; 3]; 3], [f64; 3]);

#[pyclass(frozen, from_py_object, module = "rastrum._native")]
#[derive(Clone)]
pub struct Camera(pub View);

#[pymethods]
impl Camera {
    #[new]
    fn new(numbers: Numbers) -> PyResult<Self> {
        let ([width, height], is_orthographic, intrinsics, rotation, translation) = numbers;
        let projection = if is_orthographic { Lens::Orthographic } else { Lens::Perspective };
        Calibration { width, height, projection, intrinsics, rotation, translation }
            .view(&Limits::default())
            .map(Self)
            .map_err(raised)
    }

    fn numbers(&self) -> Numbers {
        let Calibration { width, height, projection, intrinsics, rotation, translation } = (&self.0).into();
        ([width, height], projection == Lens::Orthographic, intrinsics, rotation, translation)
    }
}

/// The size, the field of view in degrees, whether it is orthographic, and the margin.
#[derive(FromPyObject)]
pub struct Optics([u32; 2], f64, bool, f64);

impl Optics {
    fn checked(self) -> PyResult<(UVec2, Framing)> {
        let Self(size, fov, orthographic, margin) = self;
        Limits::default().check_picture(size.into()).map_err(raised)?;
        let (fov_y, margin) =
            (checked("fov", fov, words::fov)?.to_radians(), checked("margin", margin, words::margin)?);
        Ok((size.into(), Framing { fov_y, orthographic, margin }))
    }
}

#[pyfunction]
pub fn look_at(eye: [f64; 3], target: [f64; 3], up: [f64; 3], optics: Optics) -> PyResult<Camera> {
    let ((size, framing), eye, target) = (optics.checked()?, eye.into(), target.into());
    let lens = rastrum_scene::Scene::default().camera_at(eye, target, &framing).projection;
    Ok(Camera(View { camera: rastrum_math::Camera::look_at(eye, target, up.into(), lens), size }))
}

/// Cameras in which `scene` fills the picture. `series` is their count, how they are spread, the jitter and its seed.
#[pyfunction]
pub fn views(
    py: Python,
    scene: &Scene,
    optics: Optics,
    azimuth: Option<f64>,
    elevation: Option<f64>,
    series: Option<(usize, bool, f64, u64)>,
) -> PyResult<Vec<Camera>> {
    let ((size, framing), usual) = (optics.checked()?, Viewpoint::default());
    let first = Viewpoint {
        azimuth: azimuth.map_or(Ok(usual.azimuth), |angle| {
            checked("azimuth", angle, words::finite).map(f64::to_radians)
        })?,
        elevation: elevation.map_or(Ok(usual.elevation), |angle| {
            checked("elevation", angle, words::elevation).map(f64::to_radians)
        })?,
    };
    let aim = match series {
        None if azimuth.or(elevation).is_none() => Aim::Best,
        None => Aim::Around(vec![first]),
        Some((count, is_hemisphere, jitter, seed)) => {
            let spread = elevation
                .map_or(if is_hemisphere { Spread::Hemisphere } else { Spread::Sphere }, |_| Spread::Ring);
            Aim::Around(spread.viewpoints(
                first,
                count,
                checked("jitter", jitter, words::jitter)?.to_radians(),
                seed,
            ))
        }
    };
    run(py, |_| Ok(aim.views(&scene.read().scene, &framing, size)?.into_iter().map(Camera).collect()))
}

#[pyfunction]
pub fn read_cameras(py: Python, path: PathBuf, size: Option<[u32; 2]>) -> PyResult<Vec<Camera>> {
    let views =
        run(py, |_| rastrum_capture::read_cameras_sized(&path, size.map(UVec2::from), &Limits::default()))?;
    Ok(views.into_iter().map(Camera).collect())
}
