//! A folder of views, with what was measured in them and their cameras.

mod channels;
mod index;
mod lock;

use std::fs;
use std::io::Write;
use std::path::Path;
use std::sync::OnceLock;

use rastrum_io::{Cause, Error, GreyPicture, OutputFile, Picture, PictureFormat, save_npy};
use rastrum_math::dvec2;
use rastrum_scene::{Canvas, Renderer};

pub use self::channels::Channels;
use self::channels::file_name;
pub(crate) use self::lock::FolderLock;
use crate::cameras::colmap::Sighting;
use crate::in_flight::for_each_picture;
use crate::session::Session;
use crate::{Arrays, View};

/// About how many points a COLMAP model gets, for training to start from.
const POINTS: usize = 20_000;

impl Session<'_> {
    pub(crate) fn save_data_set(
        &self,
        renderers: Vec<Renderer>,
        folder: &Path,
        channels: Channels,
    ) -> Result<(), Error> {
        if (channels.nerf || channels.colmap)
            && self.views.iter().any(|view| view.camera.projection.is_parallel())
        {
            return Err(Cause::unsupported("NeRF and COLMAP have no orthographic cameras").in_file(folder));
        }
        let depth_scale = self.job.depth_scale.unwrap_or_else(|| self.usual_depth_scale());
        // The indexes come last, and older ones go first: a folder that has one is complete.
        let indexes = channels.indexes(folder);
        let files = indexes
            .iter()
            .map(|path| OutputFile::create(path, self.inputs))
            .collect::<Result<Vec<_>, _>>()?;
        for older in indexes.iter().filter_map(|path| fs::canonicalize(path).ok()) {
            fs::remove_file(&older).map_err(|error| Cause::from(error).in_file(older))?;
        }
        let sightings = vec![OnceLock::new(); self.views.len()];
        for_each_picture(self.views.len(), renderers, |renderer, nth| {
            self.save_view(renderer, nth, folder, channels, depth_scale)
                .map(|seen| _ = sightings[nth].set(seen))
        })?;
        let sightings: Vec<_> =
            sightings.into_iter().map(|seen| seen.into_inner().unwrap_or_default()).collect();
        let texts = self.indexes(channels, depth_scale, &sightings)?;
        files.into_iter().zip(texts).zip(indexes).try_for_each(|((mut file, text), path)| {
            file.write_all(text.as_bytes()).map_err(|error| Cause::from(error).in_file(path))?;
            file.finish()
        })
    }

    /// Thousandths, as depth cameras have millimetres, if those suit the scene; else the finest power of ten that does.
    fn usual_depth_scale(&self) -> f64 {
        let corners = self.scene.rough_bounds().corners();
        let depths = self.views.iter().flat_map(|View { camera, .. }| {
            corners.map(|corner| camera.forward().dot(corner - camera.eye()))
        });
        match depths.filter(|depth| depth.is_finite()).fold(0.0, f64::max) {
            0.0 | 0.25..65.0 => 1000.0,
            farthest => 10_f64.powi((65_000.0 / farthest).log10().floor() as i32),
        }
    }

    /// Writes the files of one view, and gives the points that COLMAP gets of it.
    fn save_view(
        &self,
        renderer: &mut Renderer,
        nth: usize,
        folder: &Path,
        channels: Channels,
        depth_scale: f64,
    ) -> Result<Vec<Sighting>, Error> {
        let (view @ View { size, .. }, path) =
            (self.views[nth], |key| folder.join(file_name(key, nth, self.views.len())));
        let picture = self.draw(renderer, nth, PictureFormat::Png)?;
        self.write(Picture { size, rgba: picture.bytes() }, PictureFormat::Png, &path("color"))?;

        let (height, width) = (size.y as usize, size.x as usize);
        let len = |is_wanted: bool, each: usize| usize::from(is_wanted) * each * width * height;
        let mut depth = vec![0.0; len(channels.depth || channels.depth_png || channels.colmap, 1)];
        let (mut normals, mut barycentrics) =
            (vec![0.0; len(channels.normals, 3)], vec![0.0; len(channels.barycentrics, 3)]);
        let (mut ids, mut faces, mut mask) = (
            vec![0; len(channels.ids, 1)],
            vec![0; len(channels.faces, 1)],
            vec![false; len(channels.mask, 1)],
        );
        let arrays = Arrays {
            color: &mut [],
            depth: &mut depth,
            normals: &mut normals,
            ids: &mut ids,
            faces: &mut faces,
            barycentrics: &mut barycentrics,
            mask: &mut mask,
        };
        arrays.measure(renderer, self.scene, &view, &self.settings)?;
        let grey = |key, picture: GreyPicture| {
            OutputFile::write_with(path(key), self.inputs, |file| picture.encode(size, file))
        };
        for key in channels.keys() {
            match key {
                "depth" => save_npy(path(key), &[height, width], &depth, self.inputs),
                "normals" => save_npy(path(key), &[height, width, 3], &normals, self.inputs),
                "ids" => save_npy(path(key), &[height, width], &ids, self.inputs),
                "faces" => save_npy(path(key), &[height, width], &faces, self.inputs),
                "barycentrics" => save_npy(path(key), &[height, width, 3], &barycentrics, self.inputs),
                "mask" => grey(
                    key,
                    GreyPicture::Bytes(&Vec::from_iter(mask.iter().map(|&is_seen| 255 * u8::from(is_seen)))),
                ),
                "depth_png" => grey(
                    key,
                    GreyPicture::Words(
                        &steps(&depth, depth_scale).map_err(|cause| cause.in_file(path(key)))?,
                    ),
                ),
                _ => Ok(()),
            }?;
        }
        Ok(if channels.colmap {
            sightings(&view, &picture, &depth, POINTS.div_ceil(self.views.len()))
        } else {
            Vec::new()
        })
    }
}

/// Only the background gets 0.
fn steps(depths: &[f32], scale: f64) -> Result<Vec<u16>, Cause> {
    let farthest = depths.iter().copied().fold(0.0, f32::max);
    if (f64::from(farthest) * scale).round() > u16::MAX.into() {
        return Err(Cause::invalid(format_args!(
            "a depth of {farthest} does not fit 16 bits at a scale of {scale}"
        )));
    }
    Ok(depths
        .iter()
        .map(|&depth| ((f64::from(depth) * scale + 0.5) as u16).max(u16::from(depth > 0.0)))
        .collect())
}

/// Up to `count` points of what `view` sees, picked at random.
fn sightings(view: &View, picture: &Canvas, depths: &[f32], count: usize) -> Vec<Sighting> {
    let (width, seen) = (view.size.x as usize, (0..depths.len()).filter(|&nth| depths[nth] > 0.0));
    let sighting = |nth: usize| {
        let (pixel, [red, green, blue, _]) =
            (dvec2((nth % width) as f64, (nth / width) as f64) + 0.5, picture.rgba()[nth]);
        Sighting {
            pixel,
            point: view.camera.unproject(pixel, depths[nth].into(), view.size),
            color: [red, green, blue],
        }
    };
    fastrand::Rng::with_seed(0).choose_multiple(seen, count).into_iter().map(sighting).collect()
}
