//! Cameras as JSON, in OpenCV's conventions.

use std::path::Path;

use rastrum_math::{Camera, DAffine3, DMat3, DQuat, DVec3, Projection, dvec2, dvec3, uvec2};
use serde::{Deserialize, Deserializer, Serialize, de};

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

/// One view. A point `X` of the world is at `R X + t` in the camera's space. Matrices are lists of rows.
#[derive(Serialize, Deserialize)]
pub(crate) struct Calibration {
    #[serde(deserialize_with = "whole")]
    width: u32,
    #[serde(deserialize_with = "whole")]
    height: u32,
    #[serde(default)]
    projection: Lens,
    #[serde(rename = "K")]
    intrinsics: [[f64; 3]; 3],
    #[serde(rename = "R")]
    rotation: [[f64; 3]; 3],
    #[serde(rename = "t")]
    translation: [f64; 3],
    /// Read only so that a lens with distortion is not taken for one without.
    #[serde(default, skip_serializing, alias = "dist", alias = "distCoeffs", alias = "dist_coeffs")]
    distortion: Vec<f64>,
}

/// Takes `640.0` too, as a script that keeps a size among floats writes it.
fn whole<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u32, D::Error> {
    let number = f64::deserialize(deserializer)?;
    let refusal = || de::Error::invalid_value(de::Unexpected::Float(number), &"a whole number of pixels");
    Some(number as u32).filter(|&whole| f64::from(whole) == number).ok_or_else(refusal)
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
            distortion: Vec::new(),
        }
    }
}

impl Calibration {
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
        if self.distortion.iter().any(|&coefficient| coefficient != 0.0) {
            return Err(Cause::unsupported("lens distortion cannot be drawn"));
        }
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
        views: Vec<Calibration>,
    }
    let File { views } = serde_json::from_str(json).map_err(Cause::invalid)?;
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
        .map(|(nth, view)| view.view(limits).map_err(|cause| numbered(nth, cause)))
        .collect()
}
