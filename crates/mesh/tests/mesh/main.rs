//! Tests of the public API against exact geometry.

mod builder;
mod checks;
mod cuts_and_outlines;
mod moving;
mod operations;
mod polygons;
mod refusals;
mod solids;
mod spheres;
mod surfaces;
mod tangents;
mod tubes;
