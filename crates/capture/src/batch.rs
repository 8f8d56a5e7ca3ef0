//! One job for many model files.

use std::collections::{HashMap, HashSet};
use std::convert::Infallible;
use std::fs;
use std::path::{self, Component, Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rastrum_mesh::Topology;

use crate::in_flight::for_each_picture;
use crate::{OutputPattern, RenderJob};
use rastrum_io::folder_of;
use rastrum_io::{Cause, Error, Format, Inputs, LoadOptions, Loaded, load};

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
type Task<'a> = (&'a Path, OutputPattern);

impl RenderJob {
    /// Loads, poses and saves each of `models`, several at once, and returns how many failed.
    ///
    /// One that fails does not stop the others. Nor does an output ever replace one of `inputs`, a model, a file
    /// that any of the models names, or the output of another: the model that would do so fails.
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

        let (mut tasks, mut owners) = (Vec::<Task>::new(), HashMap::new());
        for model in models {
            match self.claim(model, output, &mut owners) {
                Ok(output) => tasks.push((model, output)),
                Err(error) => fail(model, error, 0),
            }
        }
        inputs.extend(models);
        if models.len() > 1 {
            protect_references(models, owners.keys(), options, &mut inputs);
        }

        let work = |(model, output): &Task| {
            let drawn = AtomicUsize::new(0);
            let count = || {
                drawn.fetch_add(1, Relaxed);
                report(model, Event::Progress(1));
            };
            let outcome = self
                .load(model, options, &|warning| report(model, Event::Warning(warning)))
                .and_then(|mut loaded| {
                    // Only the inputs that are in the way are passed on, as a batch may have very many.
                    loaded.inputs.extend(
                        self.paths(output)
                            .iter()
                            .map(|path| resolved(path))
                            .filter(|path| inputs.contains(path)),
                    );
                    self.save(&loaded.scene, output, &loaded.inputs, &count)
                });
            outcome.unwrap_or_else(|error| fail(model, error, drawn.into_inner()));
        };
        let (large, small): (Vec<_>, Vec<_>) =
            tasks.iter().partition(|(model, _)| fs::metadata(model).is_ok_and(|file| file.len() > LARGE));
        let Ok(()) = for_each_picture(small.len(), self.size, |_, nth| {
            work(small[nth]);
            Ok::<_, Infallible>(())
        });
        large.into_iter().for_each(work);
        Ok(failures.into_inner())
    }

    /// Makes `model` the owner of its outputs, unless one has an owner already.
    fn claim<'a>(
        &self,
        model: &'a Path,
        output: &OutputPattern,
        owners: &mut HashMap<PathBuf, &'a Path>,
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
        owners.extend(keys.into_iter().map(|key| (key, model)));
        Ok(output)
    }

    /// The model, posed and with its images decoded.
    fn load(&self, model: &Path, options: &LoadOptions, warn: &dyn Fn(String)) -> Result<Loaded, Error> {
        let mut loaded = load(model, options)?;
        loaded.warnings.iter().for_each(|warning| warn(warning.to_string()));
        let scene = &mut loaded.scene;
        self.pose(scene).map_err(|cause| cause.in_file(model))?;
        scene.prepare(&self.settings).into_iter().for_each(warn);
        let topologies = [Topology::Triangles, Topology::Lines, Topology::Points];
        if topologies.into_iter().all(|topology| scene.primitive_count(topology) == 0) {
            warn("there is nothing to draw".into());
        }
        Ok(loaded)
    }
}

/// Adds the files that `models` name, since one model's output may be the texture of another that is loaded later.
/// That takes loading them twice, so it is done only for those that can reach an output that exists.
fn protect_references<'a>(
    models: &[PathBuf],
    outputs: impl Iterator<Item = &'a PathBuf>,
    options: &LoadOptions,
    inputs: &mut Inputs,
) {
    let in_use: HashSet<&Path> =
        outputs.filter(|path| path.exists()).flat_map(|path| path.ancestors()).collect();
    let holds_output = |folder: &Path| in_use.contains(case_folded(resolved(folder)).as_path());
    let all_reach = options.allowed_folders.iter().any(|folder| holds_output(folder));
    let quick = LoadOptions { guess_normals: false, ..options.clone() };
    for model in
        models.iter().filter(|model| Format::of_path(model).is_ok_and(|format| format != Format::Stl))
    {
        let reaches =
            all_reach || holds_output(folder_of(model)) || holds_output(folder_of(&resolved(model)));
        if reaches && let Ok(loaded) = load(model, &quick) {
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
