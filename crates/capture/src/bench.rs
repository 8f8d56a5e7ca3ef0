//! Timing frames.

use std::fmt::{self, Display};
use std::time::{Duration, Instant};

use rastrum_io::Error;
use rastrum_math::Camera;
use rastrum_scene::{Canvas, Counters, Format, Renderer, Scene};
use serde::ser::{Serialize, SerializeMap, Serializer};

use crate::{RenderJob, not_drawn};

/// At most this many frames are drawn once more, to count their work without slowing the timed ones.
const COUNTED_FRAMES: usize = 8;

/// How long frames took, and where the time went. `Display` gives a few lines, and `Serialize` every figure.
#[derive(Clone, Debug, PartialEq)]
pub struct Timings {
    /// Each frame's milliseconds, in order.
    pub frame_ms: Vec<f64>,
    counters: Counters,
    counted_frames: usize,
}

impl Timings {
    /// Times `draw` for each number up to `frames`. What it draws with the renderer that it is given is also counted.
    ///
    /// # Errors
    /// The first from `draw`.
    pub fn of<E>(
        frames: usize,
        mut draw: impl FnMut(&mut Renderer, usize) -> Result<(), E>,
    ) -> Result<Self, E> {
        let mut renderer = Renderer::new();
        let timed = |frame| {
            let start = Instant::now();
            draw(&mut renderer, frame).map(|()| milliseconds(start.elapsed()))
        };
        let frame_ms = (0..frames).map(timed).collect::<Result<_, E>>()?;
        let counted_frames = frames.min(COUNTED_FRAMES);
        renderer.start_counting();
        (0..counted_frames).try_for_each(|nth| draw(&mut renderer, nth * frames / counted_frames))?;
        Ok(Self { frame_ms, counters: renderer.stop_counting(), counted_frames })
    }

    /// The counts of a mean frame, and its milliseconds in each stage of the rasterizer.
    fn mean_frame(&self) -> Option<[[(&'static str, f64); 5]; 2]> {
        let (sum, frames) = (&self.counters, self.counted_frames as f64);
        let counts = [
            ("draws", sum.draws),
            ("primitives", sum.primitives),
            ("culled", sum.culled()),
            ("binned", sum.binned),
            ("shaded", sum.shaded),
        ];
        let stages = [
            ("planning", sum.planning),
            ("binning", sum.binning),
            ("rasterizing", sum.rasterizing),
            ("shading", sum.shading),
            ("storing", sum.storing),
        ];
        (sum.passes > 0).then(|| {
            [
                counts.map(|(name, count)| (name, (count as f64 / frames).round())),
                stages.map(|(name, time)| (name, milliseconds(time) / frames)),
            ]
        })
    }
}

fn milliseconds(time: Duration) -> f64 {
    time.as_secs_f64() * 1000.0
}

impl Display for Timings {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let mut sorted = self.frame_ms.clone();
        sorted.sort_by(f64::total_cmp);
        let (Some(best), Some(worst), count) = (sorted.first(), sorted.last(), sorted.len()) else {
            return Ok(());
        };
        write!(
            out,
            "{:.3} ms a frame: the median of {count}, from {best:.3} to {worst:.3}",
            sorted[count / 2]
        )?;
        let Some([[draws, primitives, culled, binned, shaded], stages]) = self.mean_frame() else {
            return Ok(());
        };
        let stages = stages.map(|(name, time)| format!("{name} {time:.3}")).join(", ");
        write!(
            out,
            "\nprimitives  {} in {} draws: {} culled, {} binned",
            primitives.1, draws.1, culled.1, binned.1
        )?;
        write!(out, "\npixels      {} shaded\nms by stage {stages}", shaded.1)
    }
}

impl Serialize for Timings {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("frame_ms", &self.frame_ms)?;
        if let Some([counts, stages]) = self.mean_frame() {
            counts.iter().try_for_each(|(name, count)| map.serialize_entry(name, &(*count as u64)))?;
            map.serialize_entry("stage_ms", &std::collections::BTreeMap::from(stages))?;
        }
        map.end()
    }
}

impl RenderJob {
    /// Times `frames` frames of `scene`, which take `cameras` in turn, or the job's views if there are none.
    ///
    /// A frame runs from the clear to the finished pixels in memory. Call [`Scene::prepare`] first, or the first
    /// frame will include that.
    ///
    /// # Errors
    /// If the scene cannot be drawn.
    pub fn bench(&self, scene: &Scene, cameras: &[Camera], frames: usize) -> Result<Timings, Error> {
        let mut cameras = cameras.to_vec();
        if cameras.is_empty() {
            cameras.extend(self.aim.views(scene, &self.framing, self.size)?.iter().map(|view| view.camera));
        }
        let mut canvas = Canvas::new(self.size, Format::Rgba8Srgb).map_err(not_drawn)?;
        Timings::of(if cameras.is_empty() { 0 } else { frames }, |renderer, frame| {
            renderer
                .render(scene, &cameras[frame % cameras.len()], &self.settings, canvas.target())
                .map_err(|error| not_drawn(error).into())
        })
    }
}
