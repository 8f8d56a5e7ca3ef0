//! What every format needs while it saves a scene: warnings, and side files.

use std::borrow::Cow;
use std::collections::HashMap;
use std::fmt::Display;

use rastrum_math::Allowance;
use rastrum_scene::{Image, Pixels};

use crate::error::Warnings;
use crate::{Cause, Picture, PictureFormat};

/// What starts a [`receipt`].
pub(crate) const RECEIPT: &str = "rastrum wrote ";

/// Names a side file and its checksum, so that a later run can tell that it is rastrum's own to replace.
pub(crate) fn receipt(name: &str, bytes: &[u8]) -> String {
    format!("{RECEIPT}{name} {:08x}", crc32fast::hash(bytes))
}

pub(crate) struct Saver<'a> {
    /// What the names of side files start with.
    stem: String,
    is_taken: &'a dyn Fn(&str) -> bool,
    /// For each extension, the number in the name of the last side file.
    numbers: HashMap<String, usize>,
    pub side_files: Vec<(String, Vec<u8>)>,
    pub warnings: Warnings,
    pub allowance: Allowance,
    /// A lack of time or memory, after which the files must not be used.
    pub failure: Option<Cause>,
}

impl<'a> Saver<'a> {
    pub fn new(stem: &str, is_taken: &'a dyn Fn(&str) -> bool) -> Self {
        Self {
            stem: Self::stem(stem),
            is_taken,
            numbers: HashMap::new(),
            side_files: Vec::new(),
            warnings: Warnings::default(),
            allowance: Allowance::default(),
            failure: None,
        }
    }

    /// What the names of side files start with, for a model of this `stem`.
    pub fn stem(stem: &str) -> String {
        stem.trim_start_matches('-').replace(|c: char| !c.is_alphanumeric() && c != '-', "_")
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

    /// A line for each side file so far, for the model to hold: see [`receipt`].
    pub fn receipts(&self) -> impl Iterator<Item = String> {
        self.side_files.iter().map(|(name, bytes)| receipt(name, bytes))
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
        let encoded =
            Pixels::of(source, &self.allowance).map_err(Cause::from).and_then(|(pixels, mut room)| {
                room.grow(2 * pixels.bytes.len() as u64)?;
                let rgba = match pixels.has_alpha {
                    true => pixels.bytes,
                    false => {
                        pixels.bytes.as_chunks().0.iter().flat_map(|&[r, g, b]| [r, g, b, 255]).collect()
                    }
                };
                let mut png = Vec::new();
                Picture { size: pixels.size, rgba: &rgba }.encode(PictureFormat::Png, &mut png)?;
                Ok((png.into(), "png"))
            });
        self.unless_damaged(image, encoded)
    }

    /// What was made of `image`, or a warning and `None`.
    pub fn unless_damaged<T>(&mut self, image: &Image, made: Result<T, Cause>) -> Option<T> {
        let note = |cause| match cause {
            Cause::Invalid(damage) => {
                self.warn(format_args!("texture \"{}\" is left out: {damage}", image.name()))
            }
            other => self.failure = Some(other),
        };
        made.map_err(note).ok()
    }

    /// Writes `image` beside the model, and returns the file's name, unless the image is damaged.
    pub fn texture_file(&mut self, image: &Image) -> Option<String> {
        self.picture_file(image).map(|(bytes, extension)| self.side_file(extension, bytes.into()))
    }
}
