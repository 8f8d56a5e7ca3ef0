//! Where light comes from, and how it is fitted into a picture.

mod lights;
mod studio;
pub(super) mod tone;

pub(super) use lights::{Lights, PunctualLight};
pub(super) use studio::{Studio, reflectance};
