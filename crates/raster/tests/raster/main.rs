//! The rasterizer against independent truth: a slow reference, exact geometry and the standards' numbers.

mod coverage;
mod errors;
mod fuzz;
mod interpolation;
mod lines;
mod pipeline;
mod probe;
mod reference;
mod sampling;
mod targets;
