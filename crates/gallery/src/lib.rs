#![doc = include_str!("../README.md")]

mod demo;
mod demos;
mod error;
mod paint;
mod stage;

pub use demo::{Demo, Key};
pub use demos::{DEMOS, Entry, find};
pub use error::{Error, Result};
pub use stage::Stage;
