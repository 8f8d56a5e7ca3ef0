//! The model formats, and how a file's name chooses one.

use std::path::Path;

use crate::{Cause, Error};

/// A format of model files.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// glTF 2.0 as JSON.
    Gltf,
    /// glTF 2.0 in its binary container.
    Glb,
    /// Wavefront OBJ, with MTL materials.
    Obj,
    /// STL, text or binary.
    Stl,
    /// Stanford PLY, text or binary.
    Ply,
}

impl Format {
    /// The format that the extension of `path` names, in any letter case.
    ///
    /// # Errors
    /// If it names none.
    pub fn of_path(path: impl AsRef<Path>) -> Result<Self, Error> {
        let all = [Self::Gltf, Self::Glb, Self::Obj, Self::Stl, Self::Ply];
        by_extension(path.as_ref(), "model", &all.map(|format| (format.extension(), format)))
    }

    /// The axis that is up in such files, if they have one.
    #[cfg(feature = "scene")]
    pub fn up(self) -> Option<rastrum_scene::Up> {
        match self {
            Self::Gltf | Self::Glb => Some(rastrum_scene::Up::Y),
            Self::Stl => Some(rastrum_scene::Up::Z),
            Self::Obj | Self::Ply => None,
        }
    }

    /// The extension of such files, without the dot.
    pub fn extension(self) -> &'static str {
        match self {
            Self::Gltf => "gltf",
            Self::Glb => "glb",
            Self::Obj => "obj",
            Self::Stl => "stl",
            Self::Ply => "ply",
        }
    }
}

/// The choice that the extension of `path` names, or an error that lists them all.
pub(crate) fn by_extension<T: Copy>(path: &Path, kind: &str, choices: &[(&str, T)]) -> Result<T, Error> {
    let extension = path.extension().unwrap_or_default();
    let found = choices.iter().find(|(name, _)| extension.eq_ignore_ascii_case(name));
    found.map(|&(_, choice)| choice).ok_or_else(|| {
        let names: Vec<_> = choices.iter().map(|(name, _)| format!(".{name}")).collect();
        let names = names.join(", ");
        Cause::unsupported(format_args!("unknown {kind} format: the name must end in one of {names}"))
            .in_file(path)
    })
}
