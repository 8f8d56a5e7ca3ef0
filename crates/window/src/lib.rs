#![doc = include_str!("../README.md")]

mod app;
mod error;
mod event;
mod frame;
mod input;
mod orbit;
mod pace;
mod runner;
mod text;
mod window;

pub use app::{App, Next};
pub use error::{AppError, Error};
pub use event::{Button, Event, Key, Modifiers};
pub use frame::Frame;
pub use orbit::Orbit;
pub use rastrum_math as math;
pub use rastrum_raster as raster;
pub use text::Anchor;
pub use window::{Waker, Window};
