//! Records the tasks of frames and of a batch, and replays them on more cores than the machine has. The same replay
//! must foretell the times that are measured on one and two threads.
//!
//! `cargo bench -p rastrum-benches --bench cores`

mod replay;

use std::path::Path;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use rastrum_benches::{Workload, sphere, workloads};
use rastrum_capture::{ModelFile, OutputPattern, RenderJob};
use rastrum_io::{Inputs, LoadOptions};
use rastrum_math::UVec2;
use rastrum_raster::tasks;
use rastrum_scene::{Canvas, Format, Renderer};

use crate::replay::{Tasks, Waking};

/// The first two are also measured.
const CORES: [usize; 4] = [1, 2, 16, 64];
const TOLERANCE: f64 = 0.1;
const MODELS: u32 = 1000;

/// On each of [`CORES`].
#[derive(Default)]
struct Times {
    measured: [Duration; 2],
    replayed: [Duration; 4],
}

fn main() -> Result<(), String> {
    let waking = Waking::measure();
    println!("{waking:.0?}\nColumns: ms on one thread; the replay's error; its speed-up.");
    println!("{:<36} {:>9} {:>7} {:>7} {:>7} {:>7}", "threads", 1, 1, 2, 16, 64);
    let mut missed = Vec::new();
    let mut report = |name: &str, Times { measured, replayed }| {
        let [one, two] = [0, 1].map(|nth| replayed[nth].div_duration_f64(measured[nth]) - 1.0);
        let [some, many] = [2, 3].map(|nth| replayed[0].div_duration_f64(replayed[nth]));
        let milliseconds = measured[0].as_secs_f64() * 1000.0;
        println!(
            "{name:<36} {milliseconds:>9.1} {:>+6.1}% {:>+6.1}% {some:>6.1}x {many:>6.1}x",
            100.0 * one,
            100.0 * two
        );
        if one.abs().max(two.abs()) > TOLERANCE {
            missed.push(name.to_owned());
        }
    };
    for workload in workloads(0) {
        report(&workload.name, frames(&workload, waking));
    }
    report("A batch of 1,000 thumbnails", batch(waking));
    if missed.is_empty() { Ok(()) } else { Err(format!("the replay is off for: {}", missed.join("; "))) }
}

fn pool(threads: usize) -> rayon::ThreadPool {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().expect("the system has threads")
}

fn timed(work: impl FnOnce()) -> Duration {
    let start = Instant::now();
    work();
    start.elapsed()
}

/// The mean over the cameras of the best of several rounds.
fn frames(Workload { scene, settings, size, cameras, .. }: &Workload, waking: Waking) -> Times {
    let (mut renderer, mut canvas) = (Renderer::new(), Canvas::new(*size, Format::Rgba8Srgb).unwrap());
    let (pools, mut times) = ([pool(1), pool(2)], Times::default());
    for camera in cameras {
        let mut draw = || renderer.render(scene, camera, settings, canvas.target()).unwrap();
        let (mut measured, mut recorded) = ([Duration::MAX; 2], CORES.map(|_| Vec::new()));
        for _round in 0..8 {
            for (pool, best) in pools.iter().zip(&mut measured) {
                // The first of each pair moves the scene into the caches of these threads.
                *best = pool.install(|| timed(&mut draw).min(timed(&mut draw))).min(*best);
            }
            for (cores, rounds) in CORES.into_iter().zip(&mut recorded) {
                let recording = pools[0].install(|| tasks::record(cores, &mut draw));
                rounds.push(Tasks { serial: recording.serial, stages: recording.stages });
            }
        }
        let share = |time: Duration| time / cameras.len() as u32;
        times.measured.iter_mut().zip(measured).for_each(|(sum, time)| *sum += share(time));
        for ((sum, rounds), cores) in times.replayed.iter_mut().zip(recorded).zip(CORES) {
            *sum += share(rounds.into_iter().reduce(Tasks::least).unwrap().spread(cores, waking));
        }
    }
    times
}

/// Thumbnails at the default quality, of STL files of 500 to 5,000 triangles.
fn batch(waking: Waking) -> Times {
    let (folder, mut rng) = (tempfile::tempdir().unwrap(), fastrand::Rng::with_seed(0));
    for nth in 0..MODELS {
        let mesh = sphere((500.0 * 10_f32.powf(rng.f32())) as u32);
        rastrum_io::write_mesh(&mesh, folder.path().join(format!("{nth}.stl"))).unwrap();
    }
    let job = RenderJob { size: UVec2::splat(256), ..RenderJob::default() };
    let output = OutputPattern::new(folder.path().join("{stem}.png"));
    let run = |threads: usize| {
        let models = Mutex::new(Vec::new());
        let note = |report: rastrum_capture::Report| {
            models.lock().unwrap().push(Duration::from_secs_f64(report.seconds))
        };
        let whole = pool(threads).install(|| {
            timed(|| {
                let (found, options) =
                    (ModelFile::find(&[folder.path().into()]).unwrap(), LoadOptions::default());
                let failures =
                    job.run_reporting(&found, &output, &options, Inputs::default(), &|_: &Path, _| {}, &note);
                assert_eq!(failures.unwrap(), 0);
            })
        });
        let models = models.into_inner().unwrap();
        (whole, Tasks { serial: whole.saturating_sub(models.iter().sum()), stages: vec![models] })
    };
    let tasks = run(1).1;
    Times { measured: [run(1).0, run(2).0], replayed: CORES.map(|cores| tasks.queued(cores, waking)) }
}
