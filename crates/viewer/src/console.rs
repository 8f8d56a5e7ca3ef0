//! Where the viewer says things outside its window.

use std::io::{self, Write};
use std::path::Path;

use rastrum_capture::RenderJob;
use rastrum_io::printable;

/// Takes the viewer's messages. They quote names from files as they are.
pub trait Console: Sync {
    /// A line of results: what was picked or measured, or where a screenshot went.
    ///
    /// # Errors
    /// If it cannot be written. The window then shows why.
    fn line(&self, text: &str) -> io::Result<()>;

    /// The user asks for the `job` that draws `file` as the window shows it.
    ///
    /// # Errors
    /// As for [`Self::line`].
    fn snapshot(&self, file: &Path, job: &RenderJob) -> io::Result<()> {
        self.line(&format!("{}: {:?}, {:?}", file.display(), job.aim, job.framing))
    }

    /// Something was left out of `file`.
    fn warning(&self, file: &Path, text: &str);

    /// Something failed.
    fn error(&self, text: &str);
}

/// Results go to standard output and the rest to standard error, with control codes escaped.
#[derive(Clone, Copy, Debug)]
pub struct StandardStreams;

impl Console for StandardStreams {
    fn line(&self, text: &str) -> io::Result<()> {
        writeln!(io::stdout(), "{}", printable(text))
    }

    fn warning(&self, file: &Path, text: &str) {
        report("warning", &format!("{}: {text}", file.display()));
    }

    fn error(&self, text: &str) {
        report("error", text);
    }
}

fn report(level: &str, message: &str) {
    // One write keeps the lines of several threads apart. If it fails, there is nowhere left to say so.
    let _ = io::stderr().write_all(format!("{level}: {}\n", printable(message)).as_bytes());
}
