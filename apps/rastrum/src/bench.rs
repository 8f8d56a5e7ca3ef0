//! `rastrum bench`.

use std::path::PathBuf;
use std::time::Instant;

use rastrum_scene::{Canvas, Format, Renderer};

use crate::loading::Loading;
use crate::shot::{Shot, orbit};
use crate::{Outcome, terminal};

/// Time the drawing of a model's frames
#[derive(clap::Args)]
pub struct Bench {
    /// The model to read: .gltf, .glb, .obj, .stl or .ply
    file: PathBuf,
    /// How many frames to draw
    #[arg(long, default_value_t = 60)]
    frames: usize,
    /// Print each frame's time as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    shot: Shot,
    #[command(flatten)]
    loading: Loading,
}

impl Bench {
    pub fn run(self) -> Outcome {
        let (scene, settings) = (self.loading.load(&self.file)?.scene, self.shot.settings());
        terminal::warnings(&self.file, scene.prepare(&settings));
        let (mut renderer, mut canvas) = (Renderer::new(), Canvas::new(self.shot.size, Format::Rgba8Srgb)?);
        let mut times = Vec::new();
        for frame in 0..self.frames {
            let own = scene.cameras.get(frame % scene.cameras.len().max(1));
            let camera = own.map_or_else(|| orbit(&scene, frame as f64 * 0.1), |own| own.camera);
            let start = Instant::now();
            renderer.render(&scene, &camera, &settings, canvas.target())?;
            times.push(start.elapsed().as_secs_f64() * 1000.0);
        }
        if self.json {
            return terminal::line(serde_json::json!({ "frame_ms": times }));
        }
        times.sort_by(f64::total_cmp);
        terminal::line(format!("{:.3} ms a frame", times.get(times.len() / 2).unwrap_or(&0.0)))
    }
}
