//! Saving a scene, with the side files that its format needs.

use std::borrow::Cow;
use std::collections::HashMap;
use std::fmt::Display;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use rastrum_scene::{Image, Scene};

use crate::error::Warnings;
use crate::{Cause, Error, Format, Inputs, OutputFile, Picture, PictureFormat, Warning};

/// Writes `scene` in the format that the extension of `path` names, and says what that format cannot hold.
///
/// The files appear whole or not at all. Side files, such as an MTL or a texture, take names that are free.
///
/// # Errors
/// If `path` is one of `inputs` or cannot be written.
pub fn save(scene: &Scene, path: impl AsRef<Path>, inputs: &Inputs) -> Result<Vec<Warning>, Error> {
    let path = path.as_ref();
    let format = Format::of_path(path)?;
    let mut file = OutputFile::create(path, inputs)?;
    let mut saver =
        Saver { path, side_files: Vec::new(), numbers: HashMap::new(), warnings: Warnings::default() };
    let written = match format {
        Format::Gltf | Format::Glb => crate::gltf::write(scene, format, &mut file, &mut saver),
        Format::Obj | Format::Stl | Format::Ply => {
            super::export::export(scene, format, &mut file, &mut saver)
        }
    };
    written.and_then(|()| Ok(file.flush()?)).map_err(|cause| cause.in_file(path))?;
    saver.finish(file)
}

/// What every format needs while it saves.
pub(crate) struct Saver<'a> {
    path: &'a Path,
    side_files: Vec<(PathBuf, OutputFile)>,
    /// For each extension, the number in the name of the last side file.
    numbers: HashMap<String, usize>,
    pub warnings: Warnings,
}

impl Saver<'_> {
    pub fn warn(&mut self, message: impl Display) {
        self.warnings.add(message);
    }

    /// Writes a file that will appear beside the model, and returns its name: one that no file has, made of
    /// letters, digits, `-`, `_` and `.`.
    pub fn side_file(&mut self, extension: &str, bytes: &[u8]) -> Result<String, Cause> {
        let stem = self.path.file_stem().unwrap_or_default().to_string_lossy();
        let stem = stem.trim_start_matches('-').replace(|c: char| !c.is_alphanumeric() && c != '-', "_");
        let number = self.numbers.entry(extension.into()).or_default();
        let (name, path) = loop {
            *number += 1;
            let name = if *number == 1 {
                format!("{stem}.{extension}")
            } else {
                format!("{stem}-{number}.{extension}")
            };
            let path = self.path.with_file_name(&name);
            if path.symlink_metadata().is_err() {
                break (name, path);
            }
        };
        let mut file = OutputFile::create(&path, &Inputs::default()).map_err(std::io::Error::other)?;
        file.write_all(bytes)?;
        file.flush()?;
        self.side_files.push((path, file));
        Ok(name)
    }

    /// `image` as a file that every program reads, with its extension: "png" or "jpg".
    /// A damaged image gives a warning and `None`.
    pub fn picture_file<'i>(&mut self, image: &'i Image) -> Option<(Cow<'i, [u8]>, &'static str)> {
        let source = image.source();
        match source.file().map(|file| (file, image::guess_format(file))) {
            Some((file, Ok(image::ImageFormat::Png))) => return Some((file.into(), "png")),
            Some((file, Ok(image::ImageFormat::Jpeg))) => return Some((file.into(), "jpg")),
            _ => {}
        }
        let encoded = source.decode().map_err(Cause::Invalid).and_then(|pixels| {
            let rgba = match pixels.has_alpha {
                true => pixels.bytes,
                false => pixels.bytes.as_chunks().0.iter().flat_map(|&[r, g, b]| [r, g, b, 255]).collect(),
            };
            let mut png = Vec::new();
            Picture { size: pixels.size, rgba: &rgba }.encode(PictureFormat::Png, &mut png)?;
            Ok((png.into(), "png"))
        });
        encoded
            .map_err(|cause| self.warn(format_args!("texture \"{}\" is left out: {cause}", image.name())))
            .ok()
    }

    /// Writes `image` beside the model, and returns the file's name, unless the image is damaged.
    pub fn texture_file(&mut self, image: &Image) -> Result<Option<String>, Cause> {
        self.picture_file(image).map(|(bytes, extension)| self.side_file(extension, &bytes)).transpose()
    }

    /// Names the side files and then the model, so that it never appears without them.
    fn finish(self, model: OutputFile) -> Result<Vec<Warning>, Error> {
        let mut named = Vec::new();
        let sides = self.side_files.into_iter().try_for_each(|(path, file)| {
            file.publish(false)?;
            named.push(path);
            Ok(())
        });
        if let Err(error) = sides.and_then(|()| model.finish()) {
            for path in named {
                let _ = fs::remove_file(path);
            }
            return Err(error);
        }
        Ok(self.warnings.into_vec())
    }
}
