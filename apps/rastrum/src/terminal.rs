//! Everything that the program prints. Names from files pass through here, so they stay text.

use std::fmt::Display;
use std::io;
use std::path::Path;
use std::{env, process};

use clap::Parser;
use rastrum_io::printable;
use rastrum_viewer::{Console, StandardStreams};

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
    match StandardStreams.line(&text.to_string()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => process::exit(0),
        result => result.map_err(|error| format!("standard output: {error}").into()),
    }
}

/// Says on stderr what was left out of `file`.
pub fn warnings(file: &Path, warnings: impl IntoIterator<Item = impl Display>) {
    for warning in warnings {
        StandardStreams.warning(file, &warning.to_string());
    }
}

/// Says on stderr what failed.
pub fn error(error: impl Display) {
    StandardStreams.error(&error.to_string());
}
