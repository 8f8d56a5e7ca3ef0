//! Saving what the window shows.

use std::path::{Path, PathBuf};

use rastrum_io::Picture;
use rastrum_window::Frame;

use crate::Outcome;

/// Writes `frame` to the first of `NAME-001.png`, `NAME-002.png` and so on that is free in the current folder.
pub fn save(frame: &mut Frame<'_>, name: &str) -> Outcome<PathBuf> {
    let rgba: Vec<[u8; 4]> = frame.pixels().iter().map(|pixel| (pixel << 8 | 0xff).to_be_bytes()).collect();
    let picture = Picture { size: frame.size(), rgba: rgba.as_flattened() };
    let stem = plain_stem(name);
    let mut number = 0;
    loop {
        number += 1;
        let path = PathBuf::from(format!("{stem}-{number:03}.png"));
        if picture.save_new(&path)? {
            return Ok(path);
        }
    }
}

/// The start of a model's file name, in characters that any file system and shell takes as they are.
fn plain_stem(name: &str) -> String {
    let stem = Path::new(name).file_stem().unwrap_or_default().to_string_lossy();
    let plain =
        |character: char| if character.is_alphanumeric() || character == '-' { character } else { '_' };
    stem.trim_start_matches('-').chars().take(50).map(plain).collect()
}
