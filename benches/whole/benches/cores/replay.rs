//! Works out how long recorded tasks would take on some number of cores. Caches and memory bandwidth are left out.

use std::ops::Range;
use std::sync::mpsc::channel;
use std::time::{Duration, Instant};

/// The times of tasks, as `rastrum_raster::tasks::Recording` has them.
#[derive(Clone, Debug)]
pub struct Tasks {
    pub serial: Duration,
    pub stages: Vec<Vec<Duration>>,
}

impl Tasks {
    /// Each task's least time in two recordings of the same work.
    pub fn least(mut self, other: Self) -> Self {
        let pairs = self.stages.iter_mut().flatten().zip(other.stages.iter().flatten());
        pairs.for_each(|(own, other)| *own = (*own).min(*other));
        Self { serial: self.serial.min(other.serial), ..self }
    }

    /// For a frame, where a thread takes `waking` to wake another.
    pub fn spread(&self, cores: usize, waking: Duration) -> Duration {
        self.serial
            + self.stages.iter().map(|tasks| spread(tasks, cores.min(tasks.len()), waking)).sum::<Duration>()
    }

    /// For a batch, where each core takes the next task that is left, after one thread has woken each in turn.
    pub fn queued(&self, cores: usize, waking: Duration) -> Duration {
        let mut clocks: Vec<_> = (0..cores as u32).map(|core| waking * core).collect();
        for &task in self.stages.iter().flatten() {
            *clocks.iter_mut().min().expect("there is a core") += task;
        }
        self.serial + clocks.into_iter().max().unwrap_or_default()
    }
}

/// As the rasterizer does it: each core starts on its own range, and then takes the later half of another's.
fn spread(tasks: &[Duration], cores: usize, waking: Duration) -> Duration {
    let range = |core: usize| core * tasks.len() / cores..(core + 1) * tasks.len() / cores;
    let mut ranges: Vec<Range<usize>> = (0..cores).map(range).collect();
    // Every thread that is awake wakes one more. The last to finish must wake the first again.
    let start = |core: usize| waking * (usize::BITS - core.leading_zeros());
    let mut clocks: Vec<_> = (0..cores).map(start).collect();
    for _ in tasks {
        let core = (0..cores).min_by_key(|&core| clocks[core]).expect("there is a core");
        let other =
            (core..cores).chain(0..core).find(|&other| !ranges[other].is_empty()).expect("a task is left");
        if other != core {
            let middle = ranges[other].start + ranges[other].len() / 2;
            (ranges[core], ranges[other].end) = (middle..ranges[other].end, middle);
        }
        clocks[core] += tasks[ranges[core].next().expect("it has just got one")];
    }
    clocks.into_iter().max().unwrap_or_default() + if cores > 1 { waking } else { Duration::ZERO }
}

/// The median time that one thread takes to wake another from its sleep.
pub fn time_waking() -> Duration {
    let (sender, receiver) = channel::<Instant>();
    let sleeper = std::thread::spawn(move || receiver.iter().map(|sent| sent.elapsed()).collect::<Vec<_>>());
    for _ in 0..200 {
        let start = Instant::now();
        // This one stays busy, so that the other wakes on another core.
        while start.elapsed() < Duration::from_micros(500) {}
        sender.send(Instant::now()).expect("the other waits");
    }
    drop(sender);
    let mut times = sleeper.join().expect("it only reads a clock");
    times.sort();
    times[times.len() / 2]
}
