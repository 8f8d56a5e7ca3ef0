//! What the arrow keys step through.

use std::path::PathBuf;

use rastrum_gallery::{DEMOS, Entry};

pub enum Item {
    Demo(&'static Entry),
    File(PathBuf),
}

impl Item {
    pub fn name(&self) -> String {
        match self {
            Self::Demo(entry) => entry.name.into(),
            Self::File(path) => path.file_name().unwrap_or(path.as_os_str()).display().to_string(),
        }
    }
}

/// It is never empty.
pub struct Playlist {
    items: Vec<Item>,
    index: usize,
}

impl Playlist {
    /// `files`, or if there are none the gallery, at `demo`.
    pub fn new(files: Vec<PathBuf>, demo: Option<&Entry>) -> Self {
        if !files.is_empty() {
            return Self { items: files.into_iter().map(Item::File).collect(), index: 0 };
        }
        let index = demo.and_then(|demo| DEMOS.iter().position(|entry| entry.name == demo.name));
        Self { items: DEMOS.iter().map(Item::Demo).collect(), index: index.unwrap_or(0) }
    }

    pub fn current(&self) -> &Item {
        &self.items[self.index]
    }

    /// The current item's name and place, as in `duck.glb (2/3)`.
    pub fn caption(&self) -> String {
        match self.items.len() {
            1 => self.current().name(),
            count => format!("{} ({}/{count})", self.current().name(), self.index + 1),
        }
    }

    pub fn has_others(&self) -> bool {
        self.items.len() > 1
    }

    /// Steps round the list.
    pub fn step(&mut self, steps: isize) {
        self.index = (self.index as isize + steps).rem_euclid(self.items.len() as isize) as usize;
    }

    /// Adds those of `files` that are new, and goes to the first.
    pub fn add(&mut self, files: Vec<PathBuf>) {
        for (nth, file) in files.into_iter().enumerate() {
            let known = self.items.iter().position(|item| matches!(item, Item::File(path) if *path == file));
            if nth == 0 {
                self.index = known.unwrap_or(self.items.len());
            }
            if known.is_none() {
                self.items.push(Item::File(file));
            }
        }
    }
}
