//! COLMAP's text model: `cameras.txt`, `images.txt` and `points3D.txt`.

use std::collections::HashMap;
use std::fmt::Write;
use std::path::{Path, PathBuf};

use rastrum_io::{Cause, Error, Limits, folder_of, read_text};
use rastrum_math::{DMat3, DQuat, DVec2, DVec3, dvec2};

use super::nerf::check_model;
use super::{Calibration, Lens, intrinsics, prefixed};
use crate::{View, words};

pub(crate) const FILES: [&str; 3] = ["cameras.txt", "images.txt", "points3D.txt"];
/// Where COLMAP puts its first model.
pub(crate) const USUAL_FOLDER: &str = "sparse/0";

/// A point of a surface, and where one view sees it.
#[derive(Clone, Copy)]
pub(crate) struct Sighting {
    pub pixel: DVec2,
    pub point: DVec3,
    pub color: [u8; 3],
}

/// The folder of the model that `path` means, if it means one.
pub(super) fn folder(path: &Path) -> Option<PathBuf> {
    if path.is_dir() {
        let usual = [USUAL_FOLDER, "sparse"].map(|inner| path.join(inner));
        let has_model =
            |folder: &PathBuf| folder.join(FILES[1]).exists() || folder.join("images.bin").exists();
        return [path.into()].into_iter().chain(usual).find(has_model).or(Some(path.into()));
    }
    let is_part = |name: &&str| {
        Path::new(name).file_stem() == path.file_stem()
            && path.extension().is_some_and(|end| end == "txt" || end == "bin")
    };
    FILES.iter().any(is_part).then(|| folder_of(path).into())
}

/// The views, in the order of their pictures' names.
pub(super) fn read(folder: &Path, limits: &Limits) -> Result<Vec<View>, Error> {
    if !folder.join(FILES[0]).exists() && folder.join("cameras.bin").exists() {
        let message = "this model is binary: `colmap model_converter --output_type TXT` makes text of it";
        return Err(Cause::unsupported(message).in_file(folder));
    }
    let (mut cameras, mut views) = (HashMap::new(), Vec::new());
    for_each_line(&folder.join(FILES[0]), limits, |words| {
        let [id, model, width, height, parameters @ ..] = words else {
            return Err(Cause::invalid("it is cut short"));
        };
        check_model(model)?;
        let has_two_focals = ["PINHOLE", "OPENCV", "FULL_OPENCV"].contains(&&*model.to_ascii_uppercase());
        let parameters = numbers(parameters)?;
        let (focal, center, distortion) = match (has_two_focals, &parameters[..]) {
            (true, &[fx, fy, cx, cy, ref rest @ ..]) => (dvec2(fx, fy), dvec2(cx, cy), rest),
            (false, &[focal, cx, cy, ref rest @ ..]) => (DVec2::splat(focal), dvec2(cx, cy), rest),
            _ => return Err(Cause::invalid("it is cut short")),
        };
        if distortion.iter().any(|&coefficient| coefficient != 0.0) {
            return Err(Cause::unsupported(
                "lens distortion cannot be drawn: `colmap image_undistorter` removes it",
            ));
        }
        let [width, height] = [width, height]
            .map(|side| side.parse().map_err(|_| Cause::invalid("a side must be a whole number")));
        cameras.insert(id.to_string(), (width?, height?, intrinsics(focal, center)));
        Ok(())
    })?;
    let mut may_be_points = false;
    for_each_line(&folder.join(FILES[1]), limits, |words| {
        // An image's line is followed by its points, in threes. An editor may have dropped that line if it was empty.
        if std::mem::take(&mut may_be_points)
            && words.len().is_multiple_of(3)
            && words[words.len() - 1].parse::<i64>().is_ok()
        {
            return Ok(());
        }
        let (Some(&[w, x, y, z, tx, ty, tz]), Some([camera, name @ ..])) =
            (numbers(words.get(1..8).unwrap_or_default())?.first_chunk(), words.get(8..))
        else {
            return Err(Cause::invalid("it is cut short"));
        };
        let &(width, height, intrinsics) = cameras
            .get(*camera)
            .ok_or_else(|| Cause::invalid(format_args!("there is no camera {camera}")))?;
        let rotation =
            DMat3::from_quat(DQuat::from_xyzw(x, y, z, w).normalize()).transpose().to_cols_array_2d();
        let calibration = Calibration {
            width,
            height,
            projection: Lens::Perspective,
            intrinsics,
            rotation,
            translation: [tx, ty, tz],
        };
        views.push((name.join(" "), calibration.view(limits)?));
        may_be_points = true;
        Ok(())
    })?;
    views.sort_by(|a, b| a.0.cmp(&b.0));
    match views.is_empty() {
        true => Err(Cause::invalid("it lists no images").in_file(folder.join(FILES[1]))),
        false => Ok(views.into_iter().map(|(_, view)| view).collect()),
    }
}

fn numbers(words: &[&str]) -> Result<Vec<f64>, Cause> {
    words.iter().map(|word| words::finite(word)).collect()
}

/// Calls `visit` with the words of each line that has any, and is no comment.
fn for_each_line(
    path: &Path,
    limits: &Limits,
    mut visit: impl FnMut(&[&str]) -> Result<(), Cause>,
) -> Result<(), Error> {
    let text = read_text(path, limits)?;
    for (line, number) in text.lines().flat_map(|line| line.split('\r')).zip(1..) {
        let words: Vec<_> = line.split_whitespace().collect();
        if words.first().is_some_and(|word| !word.starts_with('#')) {
            visit(&words).map_err(|cause| prefixed(format_args!("line {number}"), cause).in_file(path))?;
        }
    }
    Ok(())
}

/// The text of each of [`FILES`]. Each view comes with the name of its picture, and points that it sees.
pub(crate) fn texts<'a>(
    views: impl Iterator<Item = (&'a View, String, &'a [Sighting])>,
) -> Result<[String; 3], std::fmt::Error> {
    let mut cameras = String::from("# CAMERA_ID, MODEL, WIDTH, HEIGHT, PARAMS[]\n");
    let mut images = String::from(
        "# IMAGE_ID, QW, QX, QY, QZ, TX, TY, TZ, CAMERA_ID, NAME\n# POINTS2D[] as (X, Y, POINT3D_ID)\n",
    );
    let mut points =
        String::from("# POINT3D_ID, X, Y, Z, R, G, B, ERROR, TRACK[] as (IMAGE_ID, POINT2D_IDX)\n");
    let (mut lenses, mut point_id) = (HashMap::new(), 0);
    for ((view, name, sightings), id) in views.zip(1..) {
        let Calibration { width, height, rotation, translation: [tx, ty, tz], .. } = view.into();
        let (focal, center) = view.camera.projection.intrinsics(view.size);
        let (lens, next) = (
            format!("PINHOLE {width} {height} {} {} {} {}", focal.x, focal.y, center.x, center.y),
            lenses.len() + 1,
        );
        let camera = *lenses.entry(lens.clone()).or_insert(next);
        if camera == next {
            writeln!(cameras, "{camera} {lens}")?;
        }
        let [x, y, z, w] = DQuat::from_mat3(&DMat3::from_cols_array_2d(&rotation).transpose()).to_array();
        writeln!(images, "{id} {w} {x} {y} {z} {tx} {ty} {tz} {camera} {name}")?;
        for (nth, &Sighting { pixel, point: DVec3 { x, y, z }, color: [red, green, blue] }) in
            sightings.iter().enumerate()
        {
            point_id += 1;
            write!(images, "{}{} {} {point_id}", if nth > 0 { " " } else { "" }, pixel.x, pixel.y)?;
            writeln!(points, "{point_id} {x} {y} {z} {red} {green} {blue} 0 {id} {nth}")?;
        }
        writeln!(images)?;
    }
    Ok([cameras, images, points])
}
