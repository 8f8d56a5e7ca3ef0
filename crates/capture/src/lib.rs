#![doc = include_str!("../README.md")]

mod aim;
mod arrays;
mod batch;
mod bench;
mod cameras;
mod chance;
mod claims;
mod data_set;
mod illumination;
mod in_flight;
mod job;
mod look;
mod memory;
mod models;
mod naming;
mod pattern;
mod session;
mod sheet;
pub mod words;

pub use aim::{Aim, Side, View};
pub use arrays::{Arrays, Renderers};
pub use batch::{Event, Report};
pub use bench::Timings;
pub use cameras::{Calibration, Lens, camera_files, read_cameras, read_cameras_sized};
pub use chance::Spread;
pub use data_set::Channels;
pub use illumination::{Illumination, Surroundings};
pub use job::{Product, RenderJob};
pub use look::{Background, Look};
pub use memory::{address_limit, available_memory};
pub use models::ModelFile;
pub use pattern::OutputPattern;
pub use rastrum_io::{Cause, Error};

fn not_drawn(error: impl Into<rastrum_scene::Error>) -> Cause {
    use rastrum_scene::raster::Error::{Cancelled, OutOfMemory};
    match error.into() {
        rastrum_scene::Error::Memory(shortage) => shortage.into(),
        rastrum_scene::Error::Raster(Cancelled) => Cause::Cancelled,
        error @ rastrum_scene::Error::Raster(OutOfMemory(_)) => {
            std::io::Error::new(std::io::ErrorKind::OutOfMemory, error).into()
        }
        error => Cause::invalid(error),
    }
}

/// The place among `names` that `wanted` gives: a number from 0, or else a name.
fn choose<'a>(kind: &str, wanted: &str, names: impl Iterator<Item = &'a str>) -> Result<usize, Cause> {
    const MOST_LISTED: usize = 10;
    let names: Vec<_> = names.collect();
    let by_number = wanted.parse().ok().filter(|&number| number < names.len());
    by_number.or_else(|| names.iter().position(|&name| name == wanted && !name.is_empty())).ok_or_else(|| {
        let listed = names.iter().enumerate().take(MOST_LISTED).map(|(number, &name)| match name {
            "" => number.to_string(),
            name => format!("{number} ({name})"),
        });
        let choices = match (names.len(), listed.collect::<Vec<_>>().join(", ")) {
            (0, _) => "none".into(),
            (1..=MOST_LISTED, listed) => listed,
            (count, listed) => format!("{listed} and so on to {}", count - 1),
        };
        Cause::invalid(format_args!("there is no {kind} {wanted}: the file has {choices}"))
    })
}
