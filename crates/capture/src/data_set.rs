//! A folder of views, with what was measured in them and their cameras.

use std::collections::BTreeMap;
use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use rastrum_scene::{Canvas, Channel, Format, Renderer};
use serde::Serialize;

use crate::cameras::Calibration;
use crate::in_flight::for_each_picture;
use crate::pattern::numbered;
use crate::session::Session;
use crate::{View, not_drawn};
use rastrum_io::{Cause, Error, OutputFile, save_npy};

const INDEX: &str = "cameras.json";
const CONVENTION: &str = "OpenCV: a world point X is at R X + t, with +x right, +y down and +z ahead; pixel centres \
    are whole numbers; depth is z; normals are in the world's space; 0 is the background";

/// What a data set has for each view, beside its picture. Each is a NumPy array of a [`Channel`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Channels {
    /// `depth_000.npy`: `float32`, height by width.
    pub depth: bool,
    /// `normals_000.npy`: `float32`, height by width by 3.
    pub normals: bool,
    /// `ids_000.npy`: `uint32`, height by width.
    pub ids: bool,
}

/// One of a view's files.
struct Layer {
    key: &'static str,
    name: String,
    /// `None` for the picture.
    channel: Option<Channel>,
}

#[derive(Serialize)]
struct Index<'a> {
    convention: &'a str,
    views: Vec<Entry>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    objects: Vec<Object<'a>>,
}

#[derive(Serialize)]
struct Entry {
    #[serde(flatten)]
    files: BTreeMap<&'static str, String>,
    #[serde(flatten)]
    calibration: Calibration,
}

#[derive(Serialize)]
struct Object<'a> {
    id: usize,
    name: &'a str,
}

impl Channels {
    fn layers(self, view: usize, views: usize) -> impl Iterator<Item = Layer> {
        let all = [
            (true, "color", "png", None),
            (self.depth, "depth", "npy", Some(Channel::Depth)),
            (self.normals, "normals", "npy", Some(Channel::Normals)),
            (self.ids, "ids", "npy", Some(Channel::Ids)),
        ];
        all.into_iter().filter(|layer| layer.0).map(move |(_, key, extension, channel)| Layer {
            key,
            name: format!("{key}_{}.{extension}", numbered(view, views)),
            channel,
        })
    }

    /// Every file of a data set in `folder`.
    pub(crate) fn paths(self, folder: &Path, views: usize) -> Vec<PathBuf> {
        let names = (0..views).flat_map(|view| self.layers(view, views)).map(|layer| layer.name);
        names.chain([INDEX.into()]).map(|name| folder.join(name)).collect()
    }
}

/// Keeps other runs out of a folder, until it is dropped or the process ends.
pub(crate) struct FolderLock {
    _folder: Option<File>,
    /// The folder, if it was made for the lock. It goes again if nothing comes into it.
    made: Option<PathBuf>,
}

impl FolderLock {
    pub fn new(path: &Path) -> Result<Self, Error> {
        let is_new = !path.exists();
        fs::create_dir_all(path).map_err(|error| Cause::from(error).in_file(path))?;
        // Some systems cannot open or lock a folder, and must do without.
        let folder = File::open(path).ok();
        if let Some(Err(TryLockError::WouldBlock)) = folder.as_ref().map(File::try_lock) {
            return Err(Cause::invalid("another run is writing a data set into this folder").in_file(path));
        }
        Ok(Self { _folder: folder, made: is_new.then(|| path.into()) })
    }
}

impl Drop for FolderLock {
    fn drop(&mut self) {
        self.made.iter().for_each(|folder| _ = fs::remove_dir(folder));
    }
}

impl Session<'_> {
    pub(crate) fn save_data_set(
        &self,
        renderers: Vec<Renderer>,
        folder: &Path,
        channels: Channels,
    ) -> Result<(), Error> {
        // The index comes last, and an older one goes first: a folder that has one is complete.
        let index_path = folder.join(INDEX);
        let failed = |error: io::Error| Cause::from(error).in_file(&index_path);
        let mut index = OutputFile::create(&index_path, self.inputs)?;
        if let Ok(older) = fs::canonicalize(&index_path) {
            fs::remove_file(older).map_err(failed)?;
        }
        for_each_picture(self.views.len(), renderers, |renderer, nth| {
            let mut arrays = Vec::new();
            for Layer { name, channel, .. } in channels.layers(nth, self.views.len()) {
                match channel {
                    None => self.save_picture(renderer, nth, &folder.join(name))?,
                    Some(channel) => arrays.push((channel, folder.join(name))),
                }
            }
            self.save_arrays(renderer, nth, &arrays)
        })?;
        serde_json::to_writer_pretty(&mut index, &self.index(channels))
            .map_err(|error| failed(error.into()))?;
        writeln!(index).map_err(failed)?;
        index.finish()
    }

    fn save_arrays(
        &self,
        renderer: &mut Renderer,
        nth: usize,
        arrays: &[(Channel, PathBuf)],
    ) -> Result<(), Error> {
        let View { camera, size } = self.views[nth];
        let canvas = |(channel, _): &(Channel, _)| {
            Canvas::new(
                size,
                if *channel == Channel::Normals { Format::Rgb32Float } else { channel.formats()[0] },
            )
        };
        let mut canvases = arrays.iter().map(canvas).collect::<Result<Vec<_>, _>>().map_err(not_drawn)?;
        let outputs =
            arrays.iter().zip(&mut canvases).map(|((channel, _), canvas)| (*channel, canvas.target()));
        renderer.measure_into(self.scene, &camera, &self.settings, outputs).map_err(not_drawn)?;
        let (height, width) = (size.y as usize, size.x as usize);
        arrays.iter().zip(&canvases).try_for_each(|((channel, path), canvas)| match channel {
            Channel::Ids => save_npy(path, &[height, width], canvas.words(), self.inputs),
            Channel::Normals => save_npy(path, &[height, width, 3], canvas.floats(), self.inputs),
            _ => save_npy(path, &[height, width], canvas.floats(), self.inputs),
        })
    }

    fn index(&self, channels: Channels) -> Index<'_> {
        let views = self.views.iter().enumerate().map(|(nth, view)| Entry {
            files: channels.layers(nth, self.views.len()).map(|layer| (layer.key, layer.name)).collect(),
            calibration: view.into(),
        });
        let objects =
            self.scene.objects.iter().zip(1..).map(|(object, id)| Object { id, name: &object.name });
        Index {
            convention: CONVENTION,
            views: views.collect(),
            objects: objects.filter(|_| channels.ids).collect(),
        }
    }
}
