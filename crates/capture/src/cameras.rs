//! Cameras as JSON, in OpenCV's conventions.

use std::path::Path;

use rastrum_math::{Camera, DAffine3, DMat3, DQuat, DVec3, Projection, dvec2, dvec3, uvec2};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::View;
use rastrum_io::{Cause, Error, Limits, read_text};

/// OpenCV's cameras have +Y down and look along +Z. This turns ours into theirs, and back.
const FLIP: DMat3 = DMat3::from_diagonal(dvec3(1.0, -1.0, -1.0));
/// How far from orthonormal a rotation may be: enough for one typed with three decimals.
const SLACK: f64 = 3e-3;

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Lens {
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

/// One view. A point `X` of the world is at `R X + t` in the camera's space. Matrices are lists of rows.
#[derive(Serialize)]
pub(crate) struct Calibration {
    width: u32,
    height: u32,
    projection: Lens,
    #[serde(rename = "K")]
    intrinsics: [[f64; 3]; 3],
    #[serde(rename = "R")]
    rotation: [[f64; 3]; 3],
    #[serde(rename = "t")]
    translation: [f64; 3],
}

/// The numbers in `json`, in lists of any shape or in the `data` of one of OpenCV's matrices.
fn numbers(json: &Value) -> Vec<f64> {
    match json {
        Value::Array(entries) => entries.iter().flat_map(numbers).collect(),
        Value::Object(fields) => {
            fields.get("data").map_or_else(|| fields.values().flat_map(numbers).collect(), numbers)
        }
        other => other.as_f64().into_iter().collect(),
    }
}

/// Refuses a lens with distortion, so that it is not taken for one without.
fn check_undistorted(json: &Map<String, Value>) -> Result<(), Cause> {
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

    fn view(&self, limits: &Limits) -> Result<View, Cause> {
        let size = uvec2(self.width, self.height);
        limits.check_picture(size)?;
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

/// Reads the `views` of a JSON file like the one that a [data set](crate::Product::DataSet) has.
///
/// The file has no near and far planes: [`Aim::Given`](crate::Aim::Given) and
/// [`Scene::fit_depth`](rastrum_scene::Scene::fit_depth) find those that suit a scene.
///
/// # Errors
/// If the file cannot be read, has no views, or has one that is unsound or past `limits`.
pub fn read_cameras(path: impl AsRef<Path>, limits: &Limits) -> Result<Vec<View>, Error> {
    parse(&read_text(&path, limits)?, limits).map_err(|cause| cause.in_file(path.as_ref()))
}

fn parse(json: &str, limits: &Limits) -> Result<Vec<View>, Cause> {
    #[derive(Deserialize)]
    #[serde(expecting = "an object with a list of \"views\"")]
    struct File {
        views: Vec<Map<String, Value>>,
        #[serde(flatten)]
        shared: Map<String, Value>,
    }
    let File { views, shared } = serde_json::from_str(json).map_err(Cause::invalid)?;
    check_undistorted(&shared)?;
    if views.is_empty() {
        return Err(Cause::invalid("the list of views is empty"));
    }
    let numbered = |nth, cause| match cause {
        Cause::Invalid(message) => Cause::invalid(format_args!("view {nth}: {message}")),
        Cause::Unsupported(message) => Cause::unsupported(format_args!("view {nth}: {message}")),
        other => other,
    };
    views
        .iter()
        .enumerate()
        .map(|(nth, view)| {
            Calibration::read(view).and_then(|view| view.view(limits)).map_err(|cause| numbered(nth, cause))
        })
        .collect()
}
