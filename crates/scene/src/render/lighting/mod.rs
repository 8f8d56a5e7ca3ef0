//! Where light comes from, and how it is fitted into a picture.

mod film;
mod lights;
mod openness;
mod punctual;
mod sky;
mod studio;

pub(super) use film::Film;
pub(super) use lights::{Lights, SHADOWS, Visibility};
pub(super) use punctual::{PunctualLight, choose};
