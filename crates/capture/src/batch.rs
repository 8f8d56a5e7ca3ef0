//! One job for many model files.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::{self, Component, Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::in_flight::for_each_model;
use crate::job::Bounds;
use crate::{OutputPattern, RenderJob, available_memory};
use rastrum_io::folder_of;
use rastrum_io::{Cause, Error, Format, Inputs, LoadOptions, OutputFile, load};

/// Files of more bytes keep every core busy by themselves, and are loaded one at a time to save memory.
const LARGE: u64 = 16 << 20;

/// What happens to a model in [`RenderJob::run`]. The text quotes names from the file as they are.
#[derive(Debug)]
pub enum Event {
    /// Something was left out, such as a missing texture.
    Warning(String),
    /// So many more of its views are dealt with. For each model these add up to [`Aim::count`](crate::Aim::count).
    Progress(usize),
    /// It could not be read, drawn or written.
    Failed(Error),
}

/// A model, and where its files go.
struct Task<'a> {
    model: &'a Path,
    output: OutputPattern,
    /// What has been reported, so that a second try says nothing twice.
    drawn: AtomicUsize,
    warnings: Mutex<HashSet<String>>,
}

impl RenderJob {
    /// Loads, poses and saves each of `models`, several at once, and returns how many failed.
    ///
    /// One that fails does not stop the others. Nor does an output ever replace one of `inputs`, a model, a file
    /// that any of the models names, or the output of another: the model that would do so fails.
    ///
    /// All keep within `options.allowance`. If that has no bound on memory, it gets [`available_memory`]. A model that
    /// finds no room beside others is tried again with fewer, and fails only if it does not fit alone.
    ///
    /// # Errors
    /// Before any work, if the size is past the limit, or `output` does not suit the product or the number of models.
    pub fn run(
        &self,
        models: &[PathBuf],
        output: &OutputPattern,
        options: &LoadOptions,
        mut inputs: Inputs,
        report: &(dyn Fn(&Path, Event) + Sync),
    ) -> Result<usize, Error> {
        options.limits.check_picture(self.size)?;
        self.check(output)?;
        if models.len() > 1 && !output.names_models() {
            // A stray word on a command line is a likelier cause than a second model.
            models.iter().try_for_each(|model| Format::of_path(model).map(drop))?;
            let message =
                format!("{} models would write this one output; put {{stem}} in its name", models.len());
            return Err(Cause::Invalid(message).in_file(output.path(0, 1)));
        }
        let failures = AtomicUsize::new(0);
        let fail = |model: &Path, error, drawn: usize| {
            failures.fetch_add(1, Relaxed);
            report(model, Event::Failed(error));
            report(model, Event::Progress(self.aim.count() - drawn));
        };

        let mut options = options.clone();
        if options.allowance.memory.total().is_none() {
            options.allowance.memory = available_memory(None);
        }
        let (mut tasks, mut owners, mut writable) = (Vec::<Task>::new(), HashMap::new(), HashSet::new());
        for model in models {
            match self.claim(model, output, &mut owners, &mut writable) {
                Ok(output) => {
                    tasks.push(Task { model, output, drawn: AtomicUsize::new(0), warnings: Mutex::default() })
                }
                Err(error) => fail(model, error, 0),
            }
        }
        inputs.extend(models);
        if models.len() > 1 {
            protect_references(models, owners.keys(), || self.timed(&options), &mut inputs);
        }

        let (large, mut small): (Vec<_>, Vec<_>) =
            tasks.iter().partition(|task| fs::metadata(task.model).is_ok_and(|file| file.len() > LARGE));
        // Gives back those that should be tried with less in flight.
        let round = |tasks: &[&Task], workers: usize, jobs: usize| {
            let crowded_out = Mutex::new(Vec::new());
            for_each_model(tasks.len(), workers, &|nth| {
                let (task, options) = (tasks[nth], self.timed(&options));
                let bounds = Bounds {
                    options: &options,
                    jobs: if workers > 1 && tasks.len() > 1 { jobs.min(2) } else { jobs },
                };
                let Err(error) = Cause::of_panic(|| self.run_task(task, bounds, &inputs, report))
                    .map_err(Error::from)
                    .flatten()
                else {
                    return;
                };
                let error = match (error.cause(), self.timeout) {
                    (cause, _) if cause.is_out_of_memory() && jobs > 1 => {
                        return crowded_out.lock().iter_mut().for_each(|list| list.push(nth));
                    }
                    (Cause::Cancelled, Some(timeout)) if options.allowance.cancel.is_overdue() => {
                        Cause::Timeout(timeout).in_file(task.model)
                    }
                    _ => error,
                };
                fail(task.model, error, task.drawn.load(Relaxed));
            });
            crowded_out.into_inner().unwrap_or_default()
        };
        let mut jobs = self.jobs.map_or(rayon::current_num_threads(), usize::from);
        let large: Vec<_> = round(&large, 1, jobs).into_iter().map(|nth| large[nth]).collect();
        while !small.is_empty() {
            small = round(&small, jobs, jobs).into_iter().map(|nth| small[nth]).collect();
            jobs = (jobs / 4).max(1);
        }
        round(&large, 1, 1);
        Ok(failures.into_inner())
    }

    /// `options`, with the time limit running from now.
    fn timed(&self, options: &LoadOptions) -> LoadOptions {
        let mut options = options.clone();
        if let Some(timeout) = self.timeout {
            options.allowance.cancel = options.allowance.cancel.with_timeout(timeout);
        }
        options
    }

    fn run_task(
        &self,
        task: &Task,
        bounds: Bounds,
        inputs: &Inputs,
        report: &(dyn Fn(&Path, Event) + Sync),
    ) -> Result<(), Error> {
        let Task { model, output, drawn, warnings } = task;
        let warn = |warning: String| {
            if warnings.lock().is_ok_and(|mut said| said.insert(warning.clone())) {
                report(model, Event::Warning(warning));
            }
        };
        let drawn_now = AtomicUsize::new(0);
        let count = || {
            let views = drawn_now.fetch_add(1, Relaxed) + 1;
            let news = views.saturating_sub(drawn.fetch_max(views, Relaxed));
            if news > 0 {
                report(model, Event::Progress(news));
            }
        };
        let _lock = self.lock(output)?;
        let mut loaded = load(model, bounds.options)?;
        loaded.warnings.iter().for_each(|warning| warn(warning.to_string()));
        self.pose(&mut loaded.scene).map_err(|cause| cause.in_file(model))?;
        // Only the inputs that are in the way are passed on, as a batch may have very many.
        loaded.inputs.extend(
            self.paths(output).iter().map(|path| resolved(path)).filter(|path| inputs.contains(path)),
        );
        self.save_locked(&loaded.scene, output, &loaded.inputs, bounds, &count, &warn)
    }

    /// Makes `model` the owner of its outputs, unless one has an owner already or cannot be written.
    fn claim<'a>(
        &self,
        model: &'a Path,
        output: &OutputPattern,
        owners: &mut HashMap<PathBuf, &'a Path>,
        writable: &mut HashSet<PathBuf>,
    ) -> Result<OutputPattern, Error> {
        // A file that is no model, as a wildcard may bring, must not take the name from one that is.
        Format::of_path(model)?;
        let output = output.for_model(model)?;
        let paths = self.paths(&output);
        let keys: Vec<_> = paths.iter().map(|path| case_folded(resolved(path))).collect();
        if let Some((path, owner)) =
            paths.iter().zip(&keys).find_map(|(path, key)| Some((path, owners.get(key)?)))
        {
            let message = format!(
                "it is already the output of {}; {{ext}} or {{parent}} in the name may tell them apart",
                owner.display()
            );
            return Err(Cause::Invalid(message).in_file(path));
        }
        for path in paths.iter().take(1).filter(|path| !writable.contains(folder_of(path))) {
            OutputFile::check(path)?;
        }
        writable.extend(paths.first().map(|path| folder_of(path).into()));
        owners.extend(keys.into_iter().map(|key| (key, model)));
        Ok(output)
    }
}

/// Adds the files that `models` name, since one model's output may be the texture of another that is loaded later.
/// That takes loading them twice, so it is done only for those that can reach an output that exists.
fn protect_references<'a>(
    models: &[PathBuf],
    outputs: impl Iterator<Item = &'a PathBuf>,
    options: impl Fn() -> LoadOptions,
    inputs: &mut Inputs,
) {
    let in_use: HashSet<&Path> =
        outputs.filter(|path| path.exists()).flat_map(|path| path.ancestors()).collect();
    let holds_output = |folder: &Path| in_use.contains(case_folded(resolved(folder)).as_path());
    let all_reach = options().allowed_folders.iter().any(|folder| holds_output(folder));
    for model in
        models.iter().filter(|model| Format::of_path(model).is_ok_and(|format| format != Format::Stl))
    {
        let reaches =
            all_reach || holds_output(folder_of(model)) || holds_output(folder_of(&resolved(model)));
        if reaches && let Ok(loaded) = load(model, &LoadOptions { guess_normals: false, ..options() }) {
            inputs.extend(loaded.inputs.iter());
        }
    }
}

/// The real path that `path` has, or will have once it is made.
fn resolved(path: &Path) -> PathBuf {
    let whole = path::absolute(path).unwrap_or_else(|_| path.into());
    whole.components().fold(PathBuf::new(), |mut real, component| {
        if component == Component::ParentDir {
            real.pop();
            return real;
        }
        real.push(component);
        if real.is_symlink() { real.canonicalize().unwrap_or(real) } else { real }
    })
}

/// The same for two paths that this system's usual file system takes for one.
fn case_folded(path: PathBuf) -> PathBuf {
    if cfg!(any(windows, target_os = "macos")) { path.to_string_lossy().to_lowercase().into() } else { path }
}
