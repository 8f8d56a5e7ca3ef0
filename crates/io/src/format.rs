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
    /// 3MF, and the projects of slicers. It needs the feature `archives`.
    ThreeMf,
}

impl Format {
    /// Every format.
    pub const ALL: [Self; 6] = [Self::Gltf, Self::Glb, Self::Obj, Self::Stl, Self::Ply, Self::ThreeMf];

    /// The format that the extension of `path` names, in any letter case.
    ///
    /// # Errors
    /// If it names none.
    pub fn of_path(path: impl AsRef<Path>) -> Result<Self, Error> {
        by_extension(path.as_ref(), "model", &Self::ALL.map(|format| (format.extension(), format)))
    }

    /// As [`Self::of_path`], for a file that is read: it may also be a `.vrm`, or have `.gz` added.
    ///
    /// # Errors
    /// If it names none.
    pub fn of_input(path: impl AsRef<Path>) -> Result<Self, Error> {
        let ends_in =
            |path: &Path, end| path.extension().is_some_and(|found| found.eq_ignore_ascii_case(end));
        let path = path.as_ref();
        let inner = if ends_in(path, "gz") { path.with_extension("") } else { path.into() };
        if ends_in(&inner, "vrm") {
            Ok(Self::Glb)
        } else {
            Self::of_path(inner).or_else(|_| Self::of_path(path))
        }
    }

    /// The axis that is up in such files, if they have one.
    #[cfg(feature = "scene")]
    pub fn up(self) -> Option<rastrum_scene::Up> {
        match self {
            Self::Gltf | Self::Glb => Some(rastrum_scene::Up::Y),
            Self::Stl | Self::ThreeMf => Some(rastrum_scene::Up::Z),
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
            Self::ThreeMf => "3mf",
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
