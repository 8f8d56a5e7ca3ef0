//! One job for many model files.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Instant;

use rastrum_io::{Cause, Error, Inputs, LoadOptions, load};
use serde::Serialize;

use crate::claims::{Claims, are_fresh, check_is_model, resolved};
use crate::in_flight::for_each_model;
use crate::job::Bounds;
use crate::{ModelFile, OutputPattern, RenderJob, available_memory};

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

/// How it went with one model, for a machine to read.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// The model's path.
    pub model: String,
    /// Its files, unless it failed.
    pub outputs: Vec<String>,
    /// Whether they were up to date, and so were left as they were.
    pub skipped: bool,
    /// What was left out.
    pub warnings: Vec<String>,
    /// Why it failed, if it did.
    pub error: Option<String>,
    /// How long it took.
    pub seconds: f64,
}

/// A model, and where its files go.
struct Task<'a> {
    model: &'a Path,
    output: OutputPattern,
    /// What has been reported, so that a second try says nothing twice.
    drawn: AtomicUsize,
    warnings: Mutex<Vec<String>>,
}

impl RenderJob {
    /// Loads, poses and saves each of `models`, several at once, and returns how many failed. A folder stands for the
    /// models in it: see [`ModelFile::find`].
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
        inputs: Inputs,
        report: &(dyn Fn(&Path, Event) + Sync),
    ) -> Result<usize, Error> {
        self.run_reporting(&ModelFile::find(models)?, output, options, inputs, report, &drop)
    }

    /// As [`Self::run`]. Each model's last word goes to `finished`.
    ///
    /// # Errors
    /// As for [`Self::run`].
    pub fn run_reporting(
        &self,
        models: &[ModelFile],
        output: &OutputPattern,
        options: &LoadOptions,
        mut inputs: Inputs,
        report: &(dyn Fn(&Path, Event) + Sync),
        finished: &(dyn Fn(Report) + Sync),
    ) -> Result<usize, Error> {
        options.limits.check_picture(self.size)?;
        self.check(output)?;
        if models.len() > 1 && !output.names_models() {
            // A stray word on a command line is a likelier cause than a second model.
            models.iter().try_for_each(|model| check_is_model(&model.path, options))?;
            let message = format!(
                "{} models would write this one output; put {{stem}} or {{path}} in its name",
                models.len()
            );
            return Err(Cause::Invalid(message).in_file(output.path(0, 1)));
        }
        let failures = AtomicUsize::new(0);
        let finish = |task: &Task, outcome: Result<(), Error>, start: Option<Instant>| {
            let text = |path: &Path| path.to_string_lossy().into_owned();
            let outputs = outcome.iter().flat_map(|()| self.paths(&task.output));
            let last_word = Report {
                model: text(task.model),
                outputs: outputs.map(|path| text(&path)).collect(),
                skipped: start.is_none() && outcome.is_ok(),
                warnings: task.warnings.lock().map(|said| said.clone()).unwrap_or_default(),
                error: outcome.as_ref().err().map(ToString::to_string),
                seconds: start.map_or(0.0, |start| start.elapsed().as_micros() as f64 / 1e6),
            };
            if let Err(error) = outcome {
                failures.fetch_add(1, Relaxed);
                report(task.model, Event::Failed(error));
            }
            if let rest @ 1.. = self.aim.count() - task.drawn.load(Relaxed) {
                report(task.model, Event::Progress(rest));
            }
            finished(last_word);
        };

        let mut options = options.clone();
        if options.allowance.memory.total().is_none() {
            options.allowance.memory = available_memory(None);
        }
        let (mut tasks, mut claims) = (Vec::new(), Claims::default());
        for ModelFile { path: model, below } in models {
            let mut task =
                Task { model, output: output.clone(), drawn: 0.into(), warnings: Mutex::default() };
            let claimed = check_is_model(model, &self.timed(&options)).and_then(|()| {
                task.output = output.for_model_below(model, below)?;
                claims.add(model, &self.paths(&task.output))
            });
            if claimed.is_ok() { tasks.push(task) } else { finish(&task, claimed, None) }
        }
        if self.update {
            let outputs: Vec<_> = tasks.iter().map(|task| (task.model, self.paths(&task.output))).collect();
            let mut are_fresh = are_fresh(&outputs, &inputs, || self.timed(&options)).into_iter();
            tasks
                .extract_if(.., |_| are_fresh.next() == Some(true))
                .for_each(|task| finish(&task, Ok(()), None));
        }
        if !tasks.is_empty() {
            claims.protect(models, || self.timed(&options), &mut inputs);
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
                let (start, run) = (Instant::now(), || self.run_task(task, bounds, &inputs, report));
                let outcome = Cause::of_panic(run).map_err(Error::from).flatten();
                let outcome = match (outcome.as_ref().map_err(Error::cause), self.timeout) {
                    (Err(cause), _) if cause.is_out_of_memory() && jobs > 1 => {
                        return crowded_out.lock().iter_mut().for_each(|list| list.push(nth));
                    }
                    (Err(Cause::Cancelled), Some(timeout)) if options.allowance.cancel.is_overdue() => {
                        Err(Cause::Timeout(timeout).in_file(task.model))
                    }
                    _ => outcome,
                };
                finish(task, outcome, Some(start));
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
            if let Ok(mut said) = warnings.lock()
                && !said.contains(&warning)
            {
                said.push(warning.clone());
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
        self.pose_within(&mut loaded.scene, &bounds.options.allowance)
            .map_err(|cause| cause.in_file(model))?;
        // Only the inputs that are in the way are passed on, as a batch may have very many.
        loaded.inputs.extend(
            self.paths(output).iter().map(|path| resolved(path)).filter(|path| inputs.contains(path)),
        );
        self.save_locked(&loaded.scene, output, &loaded.inputs, bounds, &count, &warn)
    }
}
