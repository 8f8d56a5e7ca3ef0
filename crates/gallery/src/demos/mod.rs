//! The list of demos.

mod cubes;

use crate::{Demo, Error, Result};

/// A demo that is not yet made.
#[derive(Clone, Copy, Debug)]
pub struct Entry {
    /// One word.
    pub name: &'static str,
    /// One line.
    pub description: &'static str,
    make: fn() -> Result<Box<dyn Demo>>,
}

/// Every demo, from the simplest on.
pub const DEMOS: &[Entry] = &[Entry {
    name: "cubes",
    description: "Five cubes: wire, colour per vertex, colour per face, lit and textured",
    make: || Ok(Box::new(cubes::Cubes::new()?)),
}];

/// The demo called `name`, in any letter case.
///
/// # Errors
/// If there is none.
pub fn find(name: &str) -> Result<&'static Entry> {
    let found = DEMOS.iter().find(|entry| entry.name.eq_ignore_ascii_case(name));
    found.ok_or_else(|| Error::Unknown(name.into()))
}

impl Entry {
    /// Makes the demo, as it is at time 0.
    ///
    /// # Errors
    /// If the rasterizer cannot make its textures.
    pub fn open(&self) -> Result<Box<dyn Demo>> {
        let mut demo = (self.make)()?;
        demo.update(0.0)?;
        Ok(demo)
    }
}
