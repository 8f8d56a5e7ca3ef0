//! What went wrong, and what was left out.

use std::fmt::{self, Display};
use std::io;
use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};
use std::time::Duration;

use rastrum_math::Shortage;

use crate::{Format, Limit};

const PANICKED: &str = "it met a fault in rastrum or a decoder";

/// A failure to read or write, shown as `file: cause`.
///
/// The text quotes names from the file as they are: escape it before it reaches a web page, or with
/// [`printable`] a terminal.
#[derive(Debug, thiserror::Error)]
#[error("{}{cause}", path.as_ref().map(|path| format!("{}: ", path.display())).unwrap_or_default())]
pub struct Error {
    path: Option<PathBuf>,
    cause: Cause,
}

impl Error {
    /// The file, unless the model came from bytes.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// What went wrong.
    pub fn cause(&self) -> &Cause {
        &self.cause
    }
}

impl From<Cause> for Error {
    fn from(cause: Cause) -> Self {
        Self { path: None, cause }
    }
}

/// What went wrong with a file.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Cause {
    /// The system could not read or write it.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// It breaks the rules of its format.
    #[error("{0}")]
    Invalid(String),
    /// It may be sound, but needs something that rastrum lacks.
    #[error("{0}")]
    Unsupported(String),
    /// It is larger than [`Limits`](crate::Limits) allows.
    #[error("{found} {} is past the {limit} limit of {allowed}", limit.unit())]
    Limit {
        /// Which limit.
        limit: Limit,
        /// How much the file had asked for when it was refused.
        found: u64,
        /// How much is allowed.
        allowed: u64,
    },
    /// A file that it names is missing, or may not be read.
    #[error("\"{name}\" {problem}")]
    Reference {
        /// The name as the model spells it.
        name: String,
        /// Why it was not read.
        problem: String,
    },
    /// It does not fit its [`MemoryBudget`](rastrum_math::MemoryBudget).
    #[error(transparent)]
    Memory(#[from] Shortage),
    /// Its [`Cancel`](rastrum_math::Cancel) stopped the work.
    #[error("the work was cancelled")]
    Cancelled,
    /// The work took longer than this.
    #[error("it is past the time limit of {} s", .0.as_secs_f64())]
    Timeout(Duration),
    /// Writing it would replace a file that was read.
    #[error("the output would replace an input; choose another name")]
    ReplacesInput,
}

impl Cause {
    /// The error that this cause makes in the file at `path`.
    pub fn in_file(self, path: impl Into<PathBuf>) -> Error {
        Error { path: Some(path.into()), cause: self }
    }

    /// [`Self::Invalid`], with this message.
    pub fn invalid(message: impl Display) -> Self {
        Self::Invalid(message.to_string())
    }

    /// Whether the budget or the system had too little memory.
    pub fn is_out_of_memory(&self) -> bool {
        match self {
            Self::Io(error) => error.kind() == io::ErrorKind::OutOfMemory,
            other => matches!(other, Self::Memory(_)),
        }
    }

    /// The result of `work`, or the message of its panic: a fault in a decoder should cost only the file that it met.
    ///
    /// # Errors
    /// If `work` panics.
    pub fn of_panic<T>(work: impl FnOnce() -> T) -> Result<T, Self> {
        panic::catch_unwind(AssertUnwindSafe(work)).map_err(|panic| {
            let message =
                panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
            Self::invalid(format_args!("{PANICKED}: {}", message.unwrap_or("there is no message")))
        })
    }

    /// [`Self::Unsupported`], with this message.
    pub fn unsupported(message: impl Display) -> Self {
        Self::Unsupported(message.to_string())
    }
}

/// Something that was left out or changed, while the rest of the job was done.
///
/// Like an [`Error`], it quotes names from the file as they are.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Warning(String);

impl Display for Warning {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

/// The warnings of one job, each once, and few enough to read.
#[derive(Debug, Default)]
pub(crate) struct Warnings(Vec<Warning>);

impl Warnings {
    const MOST: usize = 100;

    pub fn add(&mut self, message: impl Display) {
        if self.0.len() < Self::MOST {
            let warning = Warning(message.to_string());
            if !self.0.contains(&warning) {
                self.0.push(warning);
            }
        } else if self.0.len() == Self::MOST {
            self.0.push(Warning("further warnings are left out".into()));
        }
    }

    /// Says that `format` cannot hold `what`, if the model has it.
    pub fn cannot_hold(&mut self, format: Format, what: &str, is_present: bool) {
        if is_present {
            self.add(format_args!("{} cannot hold {what}", format.extension().to_uppercase()));
        }
    }

    pub fn into_vec(self) -> Vec<Warning> {
        self.0
    }
}

/// `text` for a terminal or a log: control codes, line ends and marks that reorder text are escaped as in JSON,
/// which so stays valid.
pub fn printable(text: impl Display) -> String {
    let mut shown = String::new();
    for character in text.to_string().chars() {
        if character.is_control() || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}') {
            shown += &format!("\\u{:04x}", u32::from(character));
        } else {
            shown.push(character);
        }
    }
    shown
}
