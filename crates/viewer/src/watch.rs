//! Noticing that files have changed.

use std::collections::HashSet;
use std::fs;
use std::path::{self, Path, PathBuf};

use notify::event::ModifyKind;
use notify::{EventKind, RecommendedWatcher, RecursiveMode, Watcher};

use crate::Console;

/// Watches files through their folders, since programs often save by putting a new file in the old one's place.
pub struct Watch {
    watcher: notify::Result<RecommendedWatcher>,
    console: &'static dyn Console,
    files: HashSet<PathBuf>,
    folders: HashSet<PathBuf>,
}

impl Watch {
    /// `on_change` hears of every file in the watched folders: see [`Self::covers`].
    pub fn new(console: &'static dyn Console, on_change: impl Fn(Vec<PathBuf>) + Send + 'static) -> Self {
        let watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            if let Some(event) = event.ok().filter(|event| !event.kind.is_access()) {
                // Some systems say that a folder has changed whenever a file in it has.
                if event.kind.is_modify()
                    && !matches!(event.kind, EventKind::Modify(ModifyKind::Name(_)))
                    && event.paths.iter().all(|path| path.is_dir())
                {
                    return;
                }
                on_change(event.paths);
            }
        });
        Self { watcher, console, files: HashSet::new(), folders: HashSet::new() }
    }

    /// Watches `file`, which need not exist yet, and what it links to. After each change, clear the watch and add
    /// it again: a folder that has been made anew is not the one that was watched.
    pub fn add(&mut self, file: &Path) {
        for file in [path::absolute(file), fs::canonicalize(file)].into_iter().flatten() {
            // Each folder is watched from the one above too, so that its own coming and going is seen.
            for (nth, entry) in file.ancestors().enumerate() {
                let Some((Ok(folder), name)) = entry.parent().map(fs::canonicalize).zip(entry.file_name())
                else {
                    continue;
                };
                self.files.insert(folder.join(name));
                let failure = match &mut self.watcher {
                    _ if !self.folders.insert(folder.clone()) => None,
                    Ok(watcher) => watcher
                        .watch(&folder, RecursiveMode::NonRecursive)
                        .err()
                        .map(|error| error.to_string()),
                    Err(error) => Some(error.to_string()),
                };
                if let Some(cause) = failure.filter(|_| nth == 0) {
                    self.console.warning(&file, &format!("changes will not be noticed: {cause}"));
                }
            }
        }
    }

    pub fn covers(&self, paths: &[PathBuf]) -> bool {
        paths.iter().any(|path| self.files.contains(path))
    }

    pub fn clear(&mut self) {
        self.files.clear();
        for folder in self.folders.drain() {
            // It fails for a folder that is gone, whose watch has gone with it.
            let _ = self.watcher.as_mut().map(|watcher| watcher.unwatch(&folder));
        }
    }
}
