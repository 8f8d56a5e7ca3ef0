//! The `rastrum` program: arguments and wiring. Each subcommand is a module.

mod appearance;
mod bar;
mod bench;
mod command_line;
mod convert;
mod demos;
mod heap;
mod info;
mod install;
mod loading;
mod mesh;
mod render;
mod series;
mod shot;
mod terminal;
mod values;
mod view;

use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;

use clap::{Parser, Subcommand};
use rastrum_io::Format;

/// How a subcommand ends. An error is printed, and makes the exit status 1.
type Outcome<T = ()> = Result<T, Box<dyn std::error::Error + Send + Sync>>;

/// Shows 3D models in a window or writes pictures of them, without a GPU.
#[derive(Parser)]
#[command(name = "rastrum", version, override_usage = "rastrum <COMMAND>\n       rastrum [FILE]...")]
enum Command {
    View(view::View),
    Render(render::Render),
    Bench(bench::Bench),
    Demos(demos::Demos),
    Info(info::Summary),
    Convert(convert::Convert),
    Mesh(mesh::Generate),
    Install(install::Install),
}

/// The program's arguments, with `view` put first if there are none or they start with a model.
fn arguments() -> Vec<OsString> {
    let mut arguments: Vec<_> = std::env::args_os().collect();
    let is_command =
        |word: &OsString| word.to_str().is_some_and(|word| word == "help" || Command::has_subcommand(word));
    let is_model =
        |word: &OsString| !is_command(word) && (Format::of_input(word).is_ok() || Path::new(word).exists());
    if arguments.get(1).is_none_or(is_model) {
        arguments.insert(arguments.len().min(1), "view".into());
    }
    arguments
}

fn main() -> ExitCode {
    heap::share_under_an_address_limit();
    let (command, matches) = terminal::parse_arguments(arguments());
    let outcome = match command {
        Command::View(command) => command.run(&matches),
        Command::Render(command) => command.run(),
        Command::Bench(command) => command.run(),
        Command::Demos(command) => command.run(),
        Command::Info(command) => command.run(),
        Command::Convert(command) => command.run(),
        Command::Mesh(command) => command.run(),
        Command::Install(command) => command.run(),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            terminal::error(error);
            ExitCode::FAILURE
        }
    }
}
