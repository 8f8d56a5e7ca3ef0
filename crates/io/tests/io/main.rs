//! Tests of the public API, on small files of our own.

mod fuzz;
