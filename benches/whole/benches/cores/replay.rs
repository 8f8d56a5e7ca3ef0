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

    /// For a frame.
    pub fn spread(&self, cores: usize, waking: Waking) -> Duration {
        self.serial
            + self.stages.iter().map(|tasks| spread(tasks, cores.min(tasks.len()), waking)).sum::<Duration>()
    }

    /// For a batch, where each core takes the next task that is left, after one thread has woken each in turn.
    pub fn queued(&self, cores: usize, waking: Waking) -> Duration {
        let mut clocks: Vec<_> = (0..cores as u32).map(|core| waking.call * core + waking.delay).collect();
        for &task in self.stages.iter().flatten() {
            *clocks.iter_mut().min().expect("there is a core") += task;
        }
        self.serial + clocks.into_iter().max().unwrap_or_default()
    }
}

/// As the rasterizer does it: each core starts on its own range, and then takes the later half of another's.
fn spread(tasks: &[Duration], cores: usize, waking: Waking) -> Duration {
    let range = |core: usize| core * tasks.len() / cores..(core + 1) * tasks.len() / cores;
    let mut ranges: Vec<Range<usize>> = (0..cores).map(range).collect();
    // Each thread wakes one for half of those that are left to it. The last to finish must wake the first again.
    let halvings = cores.next_power_of_two().ilog2();
    let start = |core: usize| waking.delay * core.count_ones() + waking.call * (halvings - core.count_ones());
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
    clocks.into_iter().max().unwrap_or_default() + if cores > 1 { waking.delay } else { Duration::ZERO }
}

/// What it takes one thread to wake another from its sleep.
#[derive(Clone, Copy, Debug)]
pub struct Waking {
    /// Until the first goes on, and until the other starts.
    pub call: Duration,
    pub delay: Duration,
}

impl Waking {
    /// The medians on this machine.
    pub fn measure() -> Self {
        let (sender, receiver) = channel::<Instant>();
        let sleeper = std::thread::spawn(move || receiver.iter().map(|sent| sent.elapsed()).collect());
        let wake = |_| {
            // This one stays busy, so that the other wakes on another core.
            let sent = Instant::now() + Duration::from_micros(500);
            while Instant::now() < sent {}
            sender.send(sent).expect("the other waits");
            sent.elapsed()
        };
        let calls = (0..200).map(wake).collect();
        drop(sender);
        let median = |mut times: Vec<Duration>| *times.select_nth_unstable(100).1;
        Self { call: median(calls), delay: median(sleeper.join().expect("it only reads a clock")) }
    }
}
