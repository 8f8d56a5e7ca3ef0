//! Everything that the program prints. Names from files pass through here, so they stay text.

use std::ffi::OsString;
use std::fmt::Display;
use std::io::{self, IsTerminal};
use std::path::Path;
use std::process;

use clap::{ArgMatches, Parser};
use rastrum_io::{is_standard_stream, printable};
use rastrum_viewer::{Console, StandardStreams};

use crate::Outcome;

/// The command line, or an exit with help or a usage error.
pub fn parse_arguments<T: Parser>(arguments: Vec<OsString>) -> (T, ArgMatches) {
    let parsed = T::command()
        .try_get_matches_from(&arguments)
        .and_then(|matches| Ok((T::from_arg_matches(&matches)?, matches)));
    parsed.unwrap_or_else(|error| {
        // A usage error quotes an argument, which may be a stranger's file name from a wildcard.
        let escaped = T::try_parse_from(arguments.iter().map(|argument| printable(argument.display())));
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

/// Refuses to write a file's bytes to `output` if that is a terminal.
pub fn check_output(output: &Path) {
    if is_standard_stream(output) && io::stdout().is_terminal() {
        usage_error("standard output is a terminal: send it to a file or a pipe");
    }
}

/// How a run over `all` models ends. Each failure has been printed.
pub fn sum_up(failed: usize, all: usize) -> Outcome {
    match (failed, all) {
        (0, _) => Ok(()),
        (_, 1) => process::exit(1),
        _ => Err(format!("{failed} of {all} models failed").into()),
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
