//! `rastrum render`.

use std::path::PathBuf;

use rastrum_io::Picture;
use rastrum_scene::Renderer;

use crate::loading::Loading;
use crate::shot::{Shot, orbit};
use crate::{Outcome, terminal};

/// Write a picture of a model
#[derive(clap::Args)]
pub struct Render {
    /// The model to read: .gltf, .glb, .obj, .stl or .ply
    file: PathBuf,
    /// The picture to write
    #[arg(long, short)]
    output: PathBuf,
    /// Look through the file's Nth camera, from 0
    #[arg(long, value_name = "N")]
    camera: Option<usize>,
    #[command(flatten)]
    shot: Shot,
    #[command(flatten)]
    loading: Loading,
}

impl Render {
    pub fn run(self) -> Outcome {
        let (loaded, settings, size) = (self.loading.load(&self.file)?, self.shot.settings(), self.shot.size);
        terminal::warnings(&self.file, loaded.scene.prepare(&settings));
        let camera = match self.camera {
            Some(index) => loaded.scene.cameras.get(index).ok_or("the file has no such camera")?.camera,
            None => orbit(&loaded.scene, 0.6),
        };
        let canvas = Renderer::new().picture(&loaded.scene, &camera, &settings, size)?;
        Ok(Picture { size, rgba: canvas.bytes() }.save(&self.output, &loaded.inputs)?)
    }
}
