//! A spinning, lit, textured cube.

use rastrum_mesh::{Shape, shapes::Cube};
use rastrum_scene::{Image, Material, Renderer, Scene, Settings};
