//! What every format needs while it saves a scene: warnings, and side files.

use std::borrow::Cow;
use std::collections::HashMap;
use std::fmt::Display;

use rastrum_scene::Image;

use crate::error::Warnings;
use crate::{Cause, Picture, PictureFormat};

pub(crate) struct Saver<'a> {
    /// What the names of side files start with.
    stem: String,
    is_taken: &'a dyn Fn(&str) -> bool,
    /// For each extension, the number in the name of the last side file.
    numbers: HashMap<String, usize>,
    pub side_files: Vec<(String, Vec<u8>)>,
    pub warnings: Warnings,
}

impl<'a> Saver<'a> {
    pub fn new(stem: &str, is_taken: &'a dyn Fn(&str) -> bool) -> Self {
        let stem = stem.trim_start_matches('-').replace(|c: char| !c.is_alphanumeric() && c != '-', "_");
        Self {
            stem,
            is_taken,
            numbers: HashMap::new(),
            side_files: Vec::new(),
            warnings: Warnings::default(),
        }
    }

    pub fn warn(&mut self, message: impl Display) {
        self.warnings.add(message);
    }

    /// Adds a file that goes beside the model, and returns its name: one that is not taken, made of letters,
    /// digits, `-`, `_` and `.`.
    pub fn side_file(&mut self, extension: &str, bytes: Vec<u8>) -> String {
        let (stem, number) = (&self.stem, self.numbers.entry(extension.into()).or_default());
        loop {
            *number += 1;
            let name = if *number == 1 {
                format!("{stem}.{extension}")
            } else {
                format!("{stem}-{number}.{extension}")
            };
            if !(self.is_taken)(&name) {
                self.side_files.push((name.clone(), bytes));
                return name;
            }
        }
    }

    /// `image` as a file that every program reads, with its extension: "png" or "jpg".
    /// A damaged image gives a warning and `None`.
    pub fn picture_file<'i>(&mut self, image: &'i Image) -> Option<(Cow<'i, [u8]>, &'static str)> {
        let source = image.source();
        match source.file().map(|file| (file, PictureFormat::of_content(file))) {
            Some((file, Some(PictureFormat::Png))) => return Some((file.into(), "png")),
            Some((file, Some(PictureFormat::Jpeg))) => return Some((file.into(), "jpg")),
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
    pub fn texture_file(&mut self, image: &Image) -> Option<String> {
        self.picture_file(image).map(|(bytes, extension)| self.side_file(extension, bytes.into()))
    }
}
