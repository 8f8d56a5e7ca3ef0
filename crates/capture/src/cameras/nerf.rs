//! NeRF's `transforms.json`, with the fields that Instant NGP and nerfstudio have added.

use std::path::{Component, Path};

use rastrum_io::{Cause, EncodedImage, Limit, Limits};
use rastrum_math::{Camera, DAffine3, DMat4, DVec4, Projection, UVec2, dvec2, uvec2};
use rastrum_scene::ImageSource;
use serde_json::{Map, Value, json};

use super::opencv::{check_undistorted, numbers};
use super::{Calibration, each_view, intrinsics};
use crate::View;

/// The models that are a pinhole if their coefficients are zero.
const PINHOLES: [&str; 6] = ["SIMPLE_PINHOLE", "PINHOLE", "SIMPLE_RADIAL", "RADIAL", "OPENCV", "FULL_OPENCV"];

pub(super) fn check_model(name: &str) -> Result<(), Cause> {
    match PINHOLES.iter().any(|known| known.eq_ignore_ascii_case(name)) {
        true => Ok(()),
        false => Err(Cause::unsupported(format_args!("the camera model {name} cannot be drawn"))),
    }
}

pub(super) fn views(
    file: &Map<String, Value>,
    folder: &Path,
    size: Option<UVec2>,
    limits: &Limits,
) -> Result<Vec<View>, Cause> {
    check_undistorted(file)?;
    let mut unstated = size;
    each_view(file, "frames", |frame| {
        check_undistorted(frame)?;
        let field = |name: &str| frame.get(name).or(file.get(name));
        let number = |name: &str| {
            let number = field(name).map(|value| {
                value.as_f64().ok_or_else(|| Cause::invalid(format_args!("{name} must be a number")))
            });
            number.transpose()
        };
        let is_fisheye = field("is_fisheye") == Some(&Value::Bool(true));
        check_model(if is_fisheye {
            "fisheye"
        } else {
            field("camera_model").and_then(Value::as_str).unwrap_or("PINHOLE")
        })?;
        let size = match number("w")?.zip(number("h")?) {
            Some((width, height)) => uvec2(width.round() as u32, height.round() as u32),
            None => {
                unstated =
                    unstated.or_else(|| picture_size(folder, frame.get("file_path")?.as_str()?, limits));
                unstated.ok_or_else(|| {
                    Cause::invalid("it has no w and h, and its picture is not there: give a size")
                })?
            }
        };
        let half = size.as_dvec2() / 2.0;
        let focal = |length: &str, angle: &str, half: f64| {
            Ok::<_, Cause>(number(length)?.or(number(angle)?.map(|angle| half / (angle / 2.0).tan())))
        };
        let (across, down) =
            (focal("fl_x", "camera_angle_x", half.x)?, focal("fl_y", "camera_angle_y", half.y)?);
        let across =
            across.or(down).ok_or_else(|| Cause::invalid("it has neither fl_x nor camera_angle_x"))?;
        let center = dvec2(number("cx")?.unwrap_or(half.x), number("cy")?.unwrap_or(half.y));

        let mut rows = frame.get("transform_matrix").map(numbers).unwrap_or_default();
        rows.extend((rows.len() == 12).then_some([0.0, 0.0, 0.0, 1.0]).iter().flatten());
        let matrix = rows
            .try_into()
            .ok()
            .map(|rows| DMat4::from_cols_array(&rows).transpose())
            .filter(|matrix| matrix.row(3) == DVec4::W);
        let pose = DAffine3::from_mat4(
            matrix.ok_or_else(|| Cause::invalid("transform_matrix must be the 4 rows of a pose"))?,
        );
        let camera = Camera { pose, projection: Projection::Perspective { fov_y: 1.0, near: 1.0, far: 2.0 } };
        let intrinsics = intrinsics(dvec2(across, down.unwrap_or(across)), center);
        Calibration { intrinsics, ..(&View { camera, size }).into() }.view(limits)
    })
}

/// Of the picture `name` in or below `folder`. NeRF's own files leave out the extension.
fn picture_size(folder: &Path, name: &str, limits: &Limits) -> Option<UVec2> {
    Path::new(name)
        .components()
        .all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
        .then_some(())?;
    let path = [name, &format!("{name}.png")]
        .map(|name| folder.join(name))
        .into_iter()
        .find(|path| path.is_file())?;
    limits.check(Limit::FileBytes, path.metadata().ok()?.len()).ok()?;
    Some(EncodedImage::new(std::fs::read(path).ok()?).ok()?.size())
}

/// The file for `views`. `files` gives the fields that name each one's files.
pub(crate) fn file(views: &[View], files: impl Fn(usize) -> Map<String, Value>) -> Value {
    let lens = |View { camera, size }: &View| {
        let (focal, center) = camera.projection.intrinsics(*size);
        let angle = 2.0 * (f64::from(size.x) / 2.0 / focal.x).atan();
        let numbers = [
            ("camera_angle_x", angle),
            ("fl_x", focal.x),
            ("fl_y", focal.y),
            ("cx", center.x),
            ("cy", center.y),
        ];
        let numbers = numbers
            .map(|(name, number)| (name, json!(number)))
            .into_iter()
            .chain([("w", json!(size.x)), ("h", json!(size.y))]);
        numbers.map(|(name, value)| (name.to_owned(), value)).collect::<Map<_, _>>()
    };
    let shared = views.first().map(lens).filter(|first| views.iter().all(|view| lens(view) == *first));
    let frames = views.iter().enumerate().map(|(nth, view)| {
        let mut frame = if shared.is_some() { Map::new() } else { lens(view) };
        let rows = DMat4::from(view.camera.view().inverse()).transpose().to_cols_array_2d();
        frame.extend(files(nth).into_iter().chain([("transform_matrix".into(), json!(rows))]));
        frame.into()
    });
    let frames = Value::Array(frames.collect());
    let mut file = shared.unwrap_or_default();
    file.extend([("camera_model".into(), json!("PINHOLE")), ("frames".into(), frames)]);
    file.into()
}
