//! A headless, programmable software rasterizer.

mod sampler;

pub use sampler::{AddressMode, FilterMode, Sampler};
