//! Everything that the program prints. Names from files pass through here, so they stay text.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;
use std::{env, process};

use clap::Parser;

use crate::Outcome;

/// The command line, or an exit with help or a usage error.
pub fn parse_arguments<T: Parser>() -> T {
    T::try_parse().unwrap_or_else(|error| {
        // A usage error quotes an argument, which may be a stranger's file name from a wildcard.
        let escaped = T::try_parse_from(env::args_os().map(|argument| printable(argument.display())));
        escaped.err().unwrap_or(error).exit()
    })
}

/// Ends the program as for any wrong command line.
pub fn usage_error(message: &str) -> ! {
    error(message);
    process::exit(2)
}

/// Prints one line of results, and ends the program quietly if nobody is reading any more.
pub fn line(text: impl Display) -> Outcome {
    match writeln!(io::stdout(), "{}", printable(text)) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => process::exit(0),
        result => result.map_err(|error| format!("standard output: {error}").into()),
    }
}

/// Says on stderr what was left out of `file`.
pub fn warnings(file: &Path, warnings: impl IntoIterator<Item = impl Display>) {
    for warning in warnings {
        report("warning", format_args!("{}: {warning}", file.display()));
    }
}

/// Says on stderr what failed.
pub fn error(error: impl Display) {
    report("error", error);
}

fn report(level: &str, message: impl Display) {
    // One write keeps the lines of several threads apart. If it fails, there is nowhere left to say so.
    let _ = io::stderr().write_all(format!("{level}: {}\n", printable(message)).as_bytes());
}

/// `text` with control codes, line ends and marks that reorder text escaped as in JSON, which so stays valid.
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
