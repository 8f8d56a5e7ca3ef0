//! Loads the current file away from the window's thread, and again whenever it changes on disk.

use std::collections::HashSet;
use std::path::{self, Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};
use std::{fs, thread};

use notify::{RecommendedWatcher, RecursiveMode, Watcher};
use rastrum_math::{DVec3, Ray};
use rastrum_scene::{Scene, Settings};
use rastrum_window::Waker;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::loading::Loading;
use crate::{Outcome, terminal};

/// A file that has been left alone for this long is taken to be whole.
const SETTLE: Duration = Duration::from_millis(150);
/// From about this many triangles on, sorting a mesh for its first pick would hold up the window.
const SLOW_TO_PICK: usize = 50_000;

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
    pub fn start(loading: Loading, waker: Waker) -> Outcome<Self> {
        let ((requests, inbox), (outbox, reports)) = (mpsc::channel(), mpsc::channel());
        // On the renderer's pool, a frame would wait for the loader's long tasks.
        let pool = ThreadPoolBuilder::new().build()?;
        let worker = Worker { loading, pool, outbox, waker, watch: Watch::new(requests.clone()) };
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
    loading: Loading,
    pool: ThreadPool,
    outbox: Sender<(PathBuf, Progress)>,
    waker: Waker,
    watch: Watch,
}

impl Worker {
    fn run(mut self, inbox: &Receiver<Request>) {
        let (mut file, mut due) = (None, None::<Instant>);
        loop {
            // Waiting requests go first, so files that the user has already stepped past are never loaded.
            let request = match due {
                Some(due) => inbox.recv_timeout(due.saturating_duration_since(Instant::now())).ok(),
                None => inbox.recv().ok(),
            };
            match (request, &file) {
                (Some(Request::Follow(next)), _) => {
                    self.watch.clear();
                    (due, file) = (Some(Instant::now()), next);
                }
                (Some(Request::Changed(paths)), _) if self.watch.covers(&paths) => {
                    due = Some(Instant::now() + SETTLE);
                }
                (Some(Request::Changed(_)), _) => {}
                (None, Some(path)) if due.take().is_some() => self.load(path),
                (None, None) if due.take().is_some() => {}
                (None, _) => return,
            }
        }
    }

    fn load(&mut self, path: &Path) {
        self.report(path, Progress::Started);
        self.watch.add(path);
        let loading = &self.loading;
        let model = self.pool.install(|| loading.load(path)).map(|loaded| {
            loaded.inputs.iter().for_each(|input| self.watch.add(input));
            let damaged = self.pool.install(|| prepare(&loaded.scene));
            terminal::warnings(path, &damaged);
            let warnings = loaded.warnings.iter().map(ToString::to_string).chain(damaged).collect();
            Box::new(Model { scene: loaded.scene, warnings })
        });
        self.report(path, Progress::Done(model.map_err(Into::into)));
    }

    fn report(&self, path: &Path, progress: Progress) {
        let _ = self.outbox.send((path.into(), progress));
        self.waker.wake();
    }
}

/// Does what the first frame and the first picks would have to, and returns what is wrong with the images.
fn prepare(scene: &Scene) -> Vec<String> {
    let mut seen = HashSet::new();
    for object in &scene.objects {
        for part in &object.parts {
            let mesh = scene.mesh(part.mesh);
            if mesh.primitive_count() >= SLOW_TO_PICK && seen.insert(part.mesh) {
                let origin = object.transform.transform_point3(mesh.bounds().center());
                scene.pick(&Ray { origin, direction: DVec3::X });
            }
        }
    }
    scene.prepare(&Settings::default())
}

/// Watches files through their folders, since programs often save by putting a new file in the old one's place.
struct Watch {
    watcher: notify::Result<RecommendedWatcher>,
    files: HashSet<PathBuf>,
    folders: HashSet<PathBuf>,
}

impl Watch {
    fn new(requests: Sender<Request>) -> Self {
        let watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            if let Some(event) = event.ok().filter(|event| !event.kind.is_access()) {
                let _ = requests.send(Request::Changed(event.paths));
            }
        });
        Self { watcher, files: HashSet::new(), folders: HashSet::new() }
    }

    /// Watches `file`, which need not exist yet, and what it links to.
    fn add(&mut self, file: &Path) {
        for file in [path::absolute(file), fs::canonicalize(file)].into_iter().flatten() {
            let (Some(Ok(folder)), Some(name)) = (file.parent().map(fs::canonicalize), file.file_name())
            else {
                continue;
            };
            self.files.insert(folder.join(name));
            if !self.folders.insert(folder.clone()) {
                continue;
            }
            let failure = match &mut self.watcher {
                Ok(watcher) => {
                    watcher.watch(&folder, RecursiveMode::NonRecursive).err().map(|error| error.to_string())
                }
                Err(error) => Some(error.to_string()),
            };
            terminal::warnings(&file, failure.map(|cause| format!("changes will not be noticed: {cause}")));
        }
    }

    fn covers(&self, paths: &[PathBuf]) -> bool {
        paths.iter().any(|path| self.files.contains(path))
    }

    fn clear(&mut self) {
        self.files.clear();
        for folder in self.folders.drain() {
            // It fails for a folder that is gone, whose watch has gone with it.
            let _ = self.watcher.as_mut().map(|watcher| watcher.unwatch(&folder));
        }
    }
}
