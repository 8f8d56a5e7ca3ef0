//! The rasterizer against independent truth: a slow reference, exact geometry and the standards' numbers.

mod anisotropy;
mod coverage;
mod cubes;
mod culling;
mod errors;
mod fuzz;
mod interpolation;
mod levels;
mod lines;
mod pipeline;
mod probe;
mod reference;
mod sampling;
mod sorting;
mod targets;
mod threads;
