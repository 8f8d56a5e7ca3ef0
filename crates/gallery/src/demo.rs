//! What every demo can do.

use rastrum_mesh::Topology;
use rastrum_raster::Target;

use crate::{Result, Stage};

/// A scene that moves with the clock.
pub trait Demo: Send {
    /// Moves everything to where it is `seconds` after the start, and applies the keys pressed so far.
    /// Times may come in any order.
    ///
    /// # Errors
    /// If a shape cannot be made, as at a time that is not finite.
    fn update(&mut self, seconds: f64) -> Result;

    /// Draws the demo as the last update left it. The target may have any size and any 8-bit format, and gets sRGB.
    ///
    /// # Errors
    /// If the rasterizer refuses the target.
    fn draw(&mut self, target: Target<'_>) -> Result;

    /// What it draws, if that is a [`Scene`](rastrum_scene::Scene). A viewer can draw that itself, from a camera
    /// and with settings of its own, and pick in it.
    fn stage(&self) -> Option<&Stage> {
        None
    }

    /// How many triangles it draws.
    fn triangles(&self) -> u64 {
        self.stage().map_or(0, |stage| stage.scene.primitive_count(Topology::Triangles))
    }

    /// Whether time changes nothing in it, so that a viewer need not draw it again.
    fn is_still(&self) -> bool {
        false
    }

    /// Its keys, each with what it does and how that is set now.
    fn keys(&self) -> Vec<Key> {
        Vec::new()
    }

    /// Acts on a typed character, and says whether it is one of the demo's [keys](Self::keys).
    fn press(&mut self, _key: char) -> bool {
        false
    }
}

/// A line of a demo's help.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Key {
    /// The characters to type, with spaces between them. Of two, the first lowers a value and the second raises it.
    pub keys: &'static str,
    /// What they change, and its value now.
    pub help: String,
}

impl Key {
    /// A line of help.
    pub fn new(keys: &'static str, help: impl Into<String>) -> Self {
        Self { keys, help: help.into() }
    }
}
