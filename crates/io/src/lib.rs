//! Model files in and out, and pictures out.
