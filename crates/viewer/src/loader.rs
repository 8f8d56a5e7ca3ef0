//! Loads the current file away from the window's thread, and again whenever it changes on disk.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

use rastrum_capture::RenderJob;
use rastrum_scene::Scene;
use rastrum_window::Waker;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::watch::Watch;
use crate::{Console, Outcome, Viewer};

/// A file that has been left alone for this long is taken to be whole.
const SETTLE: Duration = Duration::from_millis(150);

pub struct Model {
    pub scene: Scene,
    pub warnings: Vec<String>,
}

pub enum Progress {
    Started,
    Done(Outcome<Box<Model>>),
}

enum Request {
    Follow(Option<PathBuf>),
    Changed(Vec<PathBuf>),
}

pub struct Loader {
    requests: Sender<Request>,
    reports: Receiver<(PathBuf, Progress)>,
}

impl Loader {
    pub fn start(viewer: Viewer, waker: Waker, console: &'static dyn Console) -> Outcome<Self> {
        let ((requests, inbox), (outbox, reports)) = (mpsc::channel(), mpsc::channel());
        // On the renderer's pool, a frame would wait for the loader's long tasks.
        let pool = ThreadPoolBuilder::new().build()?;
        let changes = requests.clone();
        let watch = Watch::new(console, move |paths| drop(changes.send(Request::Changed(paths))));
        let worker = Worker { viewer, pool, outbox, waker, watch, console, side_files: Vec::new() };
        // Never joined, so that closing the window need not wait for a load.
        thread::Builder::new().spawn(move || worker.run(&inbox))?;
        Ok(Self { requests, reports })
    }

    /// Loads `file` now and after each change, in place of the one before.
    pub fn follow(&self, file: Option<PathBuf>) {
        let _ = self.requests.send(Request::Follow(file));
    }

    /// The oldest news that has not been taken. It may be of a file that is no longer followed.
    pub fn next_report(&self) -> Option<(PathBuf, Progress)> {
        self.reports.try_recv().ok()
    }
}

struct Worker {
    viewer: Viewer,
    console: &'static dyn Console,
    pool: ThreadPool,
    outbox: Sender<(PathBuf, Progress)>,
    waker: Waker,
    watch: Watch,
    /// Those of the last version that loaded.
    side_files: Vec<PathBuf>,
}

impl Worker {
    fn run(mut self, inbox: &Receiver<Request>) {
        let (mut file, mut due) = (None::<PathBuf>, None::<Instant>);
        loop {
            // Waiting requests go first, so files that the user has already stepped past are never loaded.
            let wait = due.map_or(Duration::MAX, |due| due.saturating_duration_since(Instant::now()));
            match inbox.recv_timeout(wait) {
                Ok(Request::Follow(next)) => {
                    self.watch.clear();
                    self.side_files.clear();
                    (due, file) = (Some(Instant::now()), next);
                }
                Ok(Request::Changed(paths)) if self.watch.covers(&paths) => {
                    due = Some(Instant::now() + SETTLE)
                }
                Ok(Request::Changed(_)) => {}
                Err(RecvTimeoutError::Timeout) => {
                    due = None;
                    file.iter().for_each(|file| self.load(file));
                }
                Err(RecvTimeoutError::Disconnected) => return,
            }
        }
    }

    fn load(&mut self, path: &Path) {
        self.report(path, Progress::Started);
        self.watch.clear();
        self.side_files.iter().map(PathBuf::as_path).chain([path]).for_each(|file| self.watch.add(file));
        let Viewer { loading, job, .. } = &self.viewer;
        let model = self.pool.install(|| rastrum_io::load(path, loading)).map(|mut loaded| {
            self.side_files = loaded.inputs.iter().map(PathBuf::from).collect();
            self.side_files.iter().for_each(|input| self.watch.add(input));
            // The window makes the cut, so that it can slide it.
            let unposed = RenderJob { section: None, ..job.clone() }.pose(&mut loaded.scene).err();
            let unseen = if job.aim.fits() { None } else { job.views(&loaded.scene).err() };
            let mut damaged = self.pool.install(|| loaded.scene.prepare(&job.settings));
            damaged.extend(unposed.into_iter().chain(unseen).map(|cause| cause.to_string()));
            let warnings: Vec<_> = loaded.warnings.iter().map(ToString::to_string).chain(damaged).collect();
            warnings.iter().for_each(|warning| self.console.warning(path, warning));
            Box::new(Model { scene: loaded.scene, warnings })
        });
        self.report(path, Progress::Done(model.map_err(Into::into)));
    }

    fn report(&self, path: &Path, progress: Progress) {
        let _ = self.outbox.send((path.into(), progress));
        self.waker.wake();
    }
}
