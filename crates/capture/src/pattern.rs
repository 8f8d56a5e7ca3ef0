//! Output paths with blanks to fill in.

use std::ffi::{OsStr, OsString};
use std::path::{self, Path, PathBuf};

use rastrum_io::{Cause, Error, is_standard_stream};

/// An output path in which these words stand for what differs from one output to the next:
///
/// | Word | For `cars/jeep.glb` |
/// |---|---|
/// | `{stem}` | `jeep` |
/// | `{ext}` | `glb` |
/// | `{parent}` | `cars` |
/// | `{path}` | `cars/jeep.glb`, if it was found in the folder above `cars` |
/// | `{view}` | `front`, `top` and so on |
/// | `{frame}` | `000`, `001` and so on |
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OutputPattern(Vec<Piece>);

#[derive(Clone, Debug, PartialEq, Eq)]
enum Piece {
    Text(OsString),
    /// What has been filled in.
    Name(OsString),
    Stem,
    Extension,
    Parent,
    Path,
    View,
    Frame,
}

const WORDS: [(&str, Piece); 6] = [
    ("{stem}", Piece::Stem),
    ("{ext}", Piece::Extension),
    ("{parent}", Piece::Parent),
    ("{path}", Piece::Path),
    ("{view}", Piece::View),
    ("{frame}", Piece::Frame),
];

impl OutputPattern {
    /// Finds the words in `path`. A path that is not Unicode is plain text.
    pub fn new(path: impl AsRef<Path>) -> Self {
        let path = path.as_ref();
        let Some(mut rest) = path.to_str() else { return Self(vec![Piece::Text(path.into())]) };
        let first_word = |text: &str| {
            let found =
                WORDS.into_iter().filter_map(|(word, piece)| Some((text.find(word)?, word.len(), piece)));
            found.min_by_key(|&(start, ..)| start)
        };
        let mut pieces = Vec::new();
        while let Some((start, len, piece)) = first_word(rest) {
            pieces.extend([Piece::Text(rest[..start].into()), piece]);
            rest = &rest[start + len..];
        }
        pieces.push(Piece::Text(rest.into()));
        Self(pieces)
    }

    /// `path` as it is, whatever words it has.
    pub fn literal(path: impl Into<PathBuf>) -> Self {
        Self(vec![Piece::Name(path.into().into())])
    }

    /// Refuses what is far more likely a slip than part of a new name.
    pub(crate) fn check(&self) -> Result<(), Cause> {
        let texts = self
            .0
            .iter()
            .filter_map(|piece| if let Piece::Text(text) = piece { text.to_str() } else { None });
        // What is there already is meant as it is.
        let exists = |text: &str, end: usize| {
            Path::new(&text[..text[end..].find(['/', '\\']).map_or(text.len(), |slash| end + slash)]).is_dir()
        };
        for text in texts {
            for (start, opening) in text.match_indices(['{', '%']).filter(|&(start, _)| !exists(text, start))
            {
                let rest = &text[start + 1..];
                let word = rest.split(['}', ':', '.', '/']).next().unwrap_or_default();
                if opening == "{"
                    && word.chars().all(|letter| letter.is_ascii_alphabetic() || "_ ".contains(letter))
                {
                    let (slip, words) =
                        (rest.split_inclusive('}').next().unwrap_or_default(), WORDS.map(|(word, _)| word));
                    return Err(Cause::invalid(format_args!(
                        "{{{slip} is none of the words {}",
                        words.join(", ")
                    )));
                }
                let after_width = rest.trim_start_matches(|digit: char| digit.is_ascii_digit());
                if opening == "%"
                    && (after_width.starts_with("d.")
                        || (rest.starts_with('0') && after_width.starts_with("d_")))
                {
                    return Err(Cause::invalid("pictures are numbered by {frame}, not by %d"));
                }
            }
        }
        match self.0.first() {
            Some(Piece::Text(text)) if Path::new(text).starts_with("~") && !Path::new("~").exists() => {
                Err(Cause::invalid("the shell has not put the home folder in place of ~; write $HOME"))
            }
            _ => Ok(()),
        }
    }

    /// Whether it has `{frame}`.
    pub fn numbers_frames(&self) -> bool {
        self.0.contains(&Piece::Frame)
    }

    /// Whether it has `{view}`.
    pub fn names_views(&self) -> bool {
        self.0.contains(&Piece::View)
    }

    /// The pattern with `{view}` filled in.
    pub(crate) fn for_view(&self, name: &str) -> Self {
        let fill =
            |piece: &Piece| if *piece == Piece::View { Piece::Name(name.into()) } else { piece.clone() };
        Self(self.0.iter().map(fill).collect())
    }

    /// Whether it has any of the other words.
    pub(crate) fn names_models(&self) -> bool {
        self.0
            .iter()
            .any(|piece| matches!(piece, Piece::Stem | Piece::Extension | Piece::Parent | Piece::Path))
    }

    /// The pattern with the names of `model` filled in, as plain text.
    ///
    /// # Errors
    /// If a name is `.` or `..`, which would lead to another folder.
    pub fn for_model(&self, model: &Path) -> Result<Self, Error> {
        self.for_model_below(model, model.file_name().unwrap_or_default().as_ref())
    }

    /// The same, with `below` for `{path}`.
    pub(crate) fn for_model_below(&self, model: &Path, below: &Path) -> Result<Self, Error> {
        let whole = path::absolute(model).unwrap_or_else(|_| model.into());
        let folder = whole.parent().unwrap_or(&whole);
        let folder_name = || {
            folder
                .file_name()
                .map(OsString::from)
                .or_else(|| Some(folder.canonicalize().ok()?.file_name()?.into()))
        };
        let filled = self.0.iter().map(|piece| {
            let name = match piece {
                Piece::Stem | Piece::Path if is_standard_stream(model) => Some("stdin".into()),
                Piece::Stem if model.extension().is_some_and(|end| end.eq_ignore_ascii_case("gz")) => {
                    model.with_extension("").file_stem().map(OsString::from)
                }
                Piece::Stem => model.file_stem().map(OsString::from),
                Piece::Path => Some(below.into()),
                Piece::Extension => model.extension().map(OsString::from),
                Piece::Parent => folder_name(),
                other => return Ok(other.clone()),
            };
            // An empty name at the start would turn the slash after it into the root.
            match name.filter(|name| !name.is_empty()).unwrap_or_else(|| "_".into()) {
                name if name == "." || name == ".." => {
                    Err(Cause::invalid("its name cannot be part of an output's").in_file(model))
                }
                name => Ok(Piece::Name(name)),
            }
        });
        Ok(Self(filled.collect::<Result<_, _>>()?))
    }

    /// The path for one of `frames`. Words for a model's names stay as they are, if they were not filled in.
    pub fn path(&self, frame: usize, frames: usize) -> PathBuf {
        let number = numbered(frame, frames);
        let pieces = self.0.iter().map(|piece| match piece {
            Piece::Text(text) | Piece::Name(text) => text,
            Piece::Frame => OsStr::new(&number),
            other => OsStr::new(WORDS.iter().find(|(_, piece)| piece == other).map_or("", |(word, _)| word)),
        });
        pieces.collect::<OsString>().into()
    }
}

/// `frame` with enough zeros that the names of all `frames` sort in order.
pub(crate) fn numbered(frame: usize, frames: usize) -> String {
    format!("{frame:0width$}", width = frames.saturating_sub(1).to_string().len().max(3))
}
