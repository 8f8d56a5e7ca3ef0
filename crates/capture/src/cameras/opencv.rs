//! Cameras as JSON, in OpenCV's conventions.

use rastrum_io::{Cause, Limits};
use rastrum_math::{Camera, DAffine3, DMat3, DQuat, DVec3, Projection, dvec2, dvec3, uvec2};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::each_view;
use crate::View;

/// OpenCV's cameras have +Y down and look along +Z. This turns ours into theirs, and back.
const FLIP: DMat3 = DMat3::from_diagonal(dvec3(1.0, -1.0, -1.0));
/// How far from orthonormal a rotation may be: enough for one typed with three decimals.
const SLACK: f64 = 3e-3;

/// The kind of a [`Calibration`]'s projection.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Lens {
    #[default]
    Perspective,
    Orthographic,
}

/// The names under which programs save each part of a view.
const INTRINSICS: &[&str] = &["K", "camera_matrix", "cameraMatrix", "mtx"];
const ROTATION: &[&str] = &["R", "rvec"];
const TRANSLATION: &[&str] = &["t", "T", "tvec"];
const COEFFICIENTS: &[&str] =
    &["d", "k1", "k2", "k3", "k4", "k5", "k6", "p1", "p2", "kc", "coeffs", "radial", "tangential"];

/// A view as OpenCV has it: a point `X` of the world is at `R X + t` in the camera's space, with +x right, +y down and +z
/// ahead. Pixel centres are whole numbers, and matrices are lists of rows.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Calibration {
    /// In pixels.
    pub width: u32,
    /// In pixels.
    pub height: u32,
    /// If it is orthographic, K's focal lengths are the pixels to a unit.
    pub projection: Lens,
    /// K.
    #[serde(rename = "K")]
    pub intrinsics: [[f64; 3]; 3],
    /// R.
    #[serde(rename = "R")]
    pub rotation: [[f64; 3]; 3],
    /// t.
    #[serde(rename = "t")]
    pub translation: [f64; 3],
}

/// The numbers in `json`, in lists of any shape or in the `data` of one of OpenCV's matrices.
pub(super) fn numbers(json: &Value) -> Vec<f64> {
    match json {
        Value::Array(entries) => entries.iter().flat_map(numbers).collect(),
        Value::Object(fields) => {
            fields.get("data").map_or_else(|| fields.values().flat_map(numbers).collect(), numbers)
        }
        other => other.as_f64().into_iter().collect(),
    }
}

/// Refuses a lens with distortion, so that it is not taken for one without.
pub(super) fn check_undistorted(json: &Map<String, Value>) -> Result<(), Cause> {
    let is_distortion =
        |name: &str| name.replace("distance", "").contains("dist") || COEFFICIENTS.contains(&name);
    match json.iter().find(|(name, value)| {
        is_distortion(&name.to_lowercase()) && numbers(value).iter().any(|&number| number != 0.0)
    }) {
        Some((name, _)) => {
            Err(Cause::unsupported(format_args!("lens distortion cannot be drawn, and {name} is not zero")))
        }
        None => Ok(()),
    }
}

impl From<&View> for Calibration {
    fn from(&View { camera, size }: &View) -> Self {
        let (scale, center) = camera.projection.intrinsics(size);
        // OpenCV has the centres of pixels at whole numbers.
        let (center, view) = (center - 0.5, camera.view());
        Self {
            width: size.x,
            height: size.y,
            projection: if camera.projection.is_parallel() { Lens::Orthographic } else { Lens::Perspective },
            intrinsics: [[scale.x, 0.0, center.x], [0.0, scale.y, center.y], [0.0, 0.0, 1.0]],
            rotation: (FLIP * view.matrix3).transpose().to_cols_array_2d(),
            translation: (FLIP * view.translation).into(),
        }
    }
}

impl Calibration {
    fn read(json: &Map<String, Value>) -> Result<Self, Cause> {
        check_undistorted(json)?;
        let field = |names: &[&str]| {
            let found = names.iter().find_map(|&name| json.get(name));
            found.map(numbers).ok_or_else(|| Cause::invalid(format_args!("missing field `{}`", names[0])))
        };
        let wrong = |name: &str, what: &str| Cause::invalid(format_args!("{name} must be {what}"));
        // A script that keeps a size among floats writes 640.0.
        let side = |name| match field(&[name])?[..] {
            [number] if f64::from(number as u32) == number => Ok(number as u32),
            _ => Err(wrong(name, "a whole number of pixels")),
        };
        let rows =
            |numbers: Vec<f64>| Some(DMat3::from_cols_array(&numbers.try_into().ok()?).to_cols_array_2d());
        let rotation = match field(ROTATION)?[..] {
            // Rodrigues' vector: the axis, times the angle.
            [x, y, z] => {
                Some(DMat3::from_quat(DQuat::from_scaled_axis(dvec3(x, y, z))).transpose().to_cols_array_2d())
            }
            ref matrix => rows(matrix.into()),
        };
        Ok(Self {
            width: side("width")?,
            height: side("height")?,
            projection: json
                .get("projection")
                .map_or(Ok(Lens::default()), Lens::deserialize)
                .map_err(Cause::invalid)?,
            intrinsics: rows(field(INTRINSICS)?).ok_or_else(|| wrong("K", "a matrix of 3x3"))?,
            rotation: rotation.ok_or_else(|| wrong("R", "a matrix of 3x3, or a rotation vector"))?,
            translation: field(TRANSLATION)?.try_into().map_err(|_| wrong("t", "3 numbers"))?,
        })
    }

    /// The camera, with near and far planes that are yet to be placed.
    ///
    /// # Errors
    /// If a matrix is unsound, or the size is past `limits`.
    pub fn view(&self, limits: &Limits) -> Result<View, Cause> {
        let size = uvec2(self.width, self.height);
        limits.check_picture(size)?;
        if !self.intrinsics.iter().chain([&self.translation]).flatten().all(|number| number.is_finite()) {
            return Err(Cause::invalid("K and t must be finite"));
        }
        let (scale, center) = match self.intrinsics {
            [[fx, 0.0, cx], [0.0, fy, cy], [0.0, 0.0, 1.0]] if fx > 0.0 && fy > 0.0 => {
                (dvec2(fx, fy), dvec2(cx, cy) + 0.5)
            }
            _ => {
                return Err(Cause::invalid(
                    "K must be [[fx, 0, cx], [0, fy, cy], [0, 0, 1]], with fx and fy above 0",
                ));
            }
        };
        // Rows read as columns give the inverse.
        let to_world = DMat3::from_cols_array_2d(&self.rotation);
        if !((to_world * to_world.transpose()).abs_diff_eq(DMat3::IDENTITY, SLACK)
            && to_world.determinant() > 0.0)
        {
            return Err(Cause::invalid("R is not a rotation"));
        }
        let turn = DQuat::from_mat3(&(to_world * FLIP)).normalize();
        let eye = to_world.transpose().inverse() * -DVec3::from(self.translation);
        let projection = match self.projection {
            Lens::Perspective => {
                Projection::Calibrated { focal: scale, center, near: 1e-3, far: f64::INFINITY }
            }
            Lens::Orthographic => Projection::CalibratedParallel { scale, center, near: 0.0, far: 1e3 },
        };
        Ok(View { camera: Camera { pose: DAffine3::from_rotation_translation(turn, eye), projection }, size })
    }
}

/// The `views` of a file like a data set's `cameras.json`.
pub(super) fn views(shared: &Map<String, Value>, limits: &Limits) -> Result<Vec<View>, Cause> {
    check_undistorted(shared)?;
    each_view(shared, "views", |view| Calibration::read(view)?.view(limits))
}
