//! What a data set holds.

use std::path::{Path, PathBuf};

use crate::cameras::colmap;
use crate::pattern::numbered;

pub(super) const INDEX: &str = "cameras.json";
pub(super) const NERF: &str = "transforms.json";

/// What a data set has beside its pictures and `cameras.json`. Arrays are NumPy's, and height by width.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Channels {
    /// `depth_000.npy`, of `float32`.
    pub depth: bool,
    /// `normals_000.npy`, of three `float32`.
    pub normals: bool,
    /// `ids_000.npy`, of `uint32`.
    pub ids: bool,
    /// `faces_000.npy`, of `int32`: each pixel's triangle in its object, or -1.
    pub faces: bool,
    /// `barycentrics_000.npy`, of three `float32`: the weights of that triangle's corners.
    pub barycentrics: bool,
    /// `mask_000.png`: 255 where there is a surface, else 0.
    pub mask: bool,
    /// `depth_png_000.png`: the depth in 16 bits, in steps of [`RenderJob::depth_scale`](crate::RenderJob::depth_scale).
    pub depth_png: bool,
    /// The cameras as NeRF's `transforms.json`.
    pub nerf: bool,
    /// The cameras, and some points that they see, as COLMAP's text model in `sparse/0`.
    pub colmap: bool,
}

impl Channels {
    /// The keys of each view's files.
    pub(super) fn keys(self) -> impl Iterator<Item = &'static str> {
        let all = [
            (true, "color"),
            (self.depth, "depth"),
            (self.normals, "normals"),
            (self.ids, "ids"),
            (self.faces, "faces"),
            (self.barycentrics, "barycentrics"),
            (self.mask, "mask"),
            (self.depth_png, "depth_png"),
        ];
        all.into_iter().filter_map(|(is_wanted, key)| is_wanted.then_some(key))
    }

    /// The files that list the cameras, in the order in which they are written.
    pub(super) fn indexes(self, folder: &Path) -> Vec<PathBuf> {
        let colmap = colmap::FILES
            .iter()
            .filter(|_| self.colmap)
            .map(|name| folder.join(colmap::USUAL_FOLDER).join(name));
        colmap.chain(self.nerf.then(|| folder.join(NERF))).chain([folder.join(INDEX)]).collect()
    }

    /// Every file of a data set in `folder`.
    pub(crate) fn paths(self, folder: &Path, views: usize) -> Vec<PathBuf> {
        let names = (0..views).flat_map(|view| self.keys().map(move |key| file_name(key, view, views)));
        names.map(|name| folder.join(name)).chain(self.indexes(folder)).collect()
    }
}

pub(super) fn file_name(key: &str, view: usize, views: usize) -> String {
    let extension = if matches!(key, "color" | "mask" | "depth_png") { "png" } else { "npy" };
    format!("{key}_{}.{extension}", numbered(view, views))
}
