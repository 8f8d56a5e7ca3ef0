//! The progress bar. It shows only on a terminal, and only for several pictures or a slow one.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use indicatif::{ProgressBar, ProgressStyle};
use rastrum_capture::RenderJob;
use rastrum_scene::{Progress, Quality};

use crate::Outcome;

/// The steps of one picture.
const STEPS: u64 = 100_000;

pub struct Bar {
    bar: ProgressBar,
    pictures: usize,
    finished: AtomicU64,
}

impl Bar {
    /// A bar for so many `models`, which `job` then tells of its tracing.
    pub fn new(job: &mut RenderJob, models: usize) -> Outcome<Self> {
        let pictures = models * job.aim.count();
        let bar = match pictures > 1 || job.settings.quality == Quality::High {
            true => ProgressBar::new(pictures as u64 * STEPS)
                .with_style(ProgressStyle::with_template("{wide_bar} {msg}{eta} left")?),
            false => ProgressBar::hidden(),
        };
        let tracing = bar.clone();
        job.progress = Progress::new(move |fraction| tracing.inc((fraction * STEPS as f32) as u64));
        Ok(Self { bar, pictures, finished: AtomicU64::new(0) })
    }

    pub fn finish_pictures(&self, count: usize) {
        let finished = self.finished.fetch_add(count as u64, Relaxed) + count as u64;
        self.bar.set_position(self.bar.position().max(finished * STEPS));
        self.bar.set_message(format!("{finished}/{} pictures, ", self.pictures));
    }

    /// Takes the bar away while `print` runs.
    pub fn suspend(&self, print: impl FnOnce()) {
        self.bar.suspend(print);
    }
}

impl Drop for Bar {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
