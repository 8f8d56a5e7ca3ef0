//! The `rastrum` program: arguments and wiring.

fn main() {}
