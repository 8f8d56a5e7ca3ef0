//! The list of demos.

mod cubes;
mod indexed;
mod mirror;
mod points;
mod pyramid;
mod shader;
mod shadows;
mod shapes;
mod sphere;
mod tubes;
mod water;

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
pub const DEMOS: &[Entry] = &[
    Entry {
        name: "points",
        description: "A turning cloud of points, in parallel or central projection",
        make: || Ok(Box::new(points::Points::new()?)),
    },
    Entry {
        name: "indexed",
        description: "Two triangles from five vertices, and a cube's quads as polylines",
        make: || Ok(Box::new(indexed::Indexed::default())),
    },
    Entry {
        name: "cubes",
        description: "Five cubes: wire, colour per vertex, colour per face, lit and textured",
        make: || Ok(Box::new(cubes::Cubes::new()?)),
    },
    Entry {
        name: "sphere",
        description: "A globe that builds up triangle by triangle",
        make: || Ok(Box::new(sphere::Globe::new()?)),
    },
    Entry {
        name: "pyramid",
        description: "Pyramids from the mesh builder, whose apex circles",
        make: || Ok(Box::new(pyramid::Pyramids::new()?)),
    },
    Entry {
        name: "tubes",
        description: "Bézier tubes that writhe, swept anew each frame",
        make: || Ok(Box::new(tubes::Tubes::new()?)),
    },
    Entry {
        name: "water",
        description: "Waves over terrain, with normals made anew each frame",
        make: || Ok(Box::new(water::Water::new()?)),
    },
    Entry {
        name: "shader",
        description: "A textured pyramid with a fragment shader of its own",
        make: || Ok(Box::new(shader::ShadedPyramid::new()?)),
    },
    Entry {
        name: "shapes",
        description: "Every shape generator, side by side",
        make: || Ok(Box::new(shapes::Shapes::new()?)),
    },
    Entry {
        name: "shadows",
        description: "A shadow map, in two passes",
        make: || Ok(Box::new(shadows::Shadows::new()?)),
    },
    Entry {
        name: "mirror",
        description: "Own draws among stock objects: a cube map, and an outline from the stencil",
        make: || Ok(Box::new(mirror::Mirror::new()?)),
    },
];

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
