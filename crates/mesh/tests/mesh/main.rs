//! Tests of the public API against exact geometry.

mod polygons;
