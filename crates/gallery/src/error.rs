//! What can go wrong.

use crate::DEMOS;

/// A result with the gallery's error.
pub type Result<T = ()> = std::result::Result<T, Error>;

/// Why a demo could not be found, made or drawn.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// No demo has this name.
    #[error("there is no demo named {0:?}: the demos are {names}", names = names())]
    Unknown(String),
    /// A shape could not be made, as at a time that is not finite.
    #[error(transparent)]
    Mesh(#[from] rastrum_mesh::MeshError),
    /// The rasterizer refused a target or a draw.
    #[error(transparent)]
    Raster(#[from] rastrum_raster::Error),
    /// A scene could not be drawn.
    #[error(transparent)]
    Scene(#[from] rastrum_scene::Error),
}

fn names() -> String {
    DEMOS.iter().map(|entry| entry.name).collect::<Vec<_>>().join(", ")
}
