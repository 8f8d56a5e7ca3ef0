//! The `rastrum` program: arguments and wiring. Each subcommand is a module.

mod bench;
mod convert;
mod demos;
mod info;
mod loading;
mod mesh;
mod render;
mod shot;
mod terminal;

use std::process::ExitCode;

use clap::Parser;

/// How a subcommand ends. An error is printed, and makes the exit status 1.
type Outcome<T = ()> = Result<T, Box<dyn std::error::Error + Send + Sync>>;

/// Shows 3D models in a window or writes pictures of them, without a GPU.
#[derive(Parser)]
#[command(name = "rastrum", version)]
enum Command {
    Render(render::Render),
    Bench(bench::Bench),
    Demos(demos::Demos),
    Info(info::Summary),
    Convert(convert::Convert),
    Mesh(mesh::Generate),
}

fn main() -> ExitCode {
    let outcome = match terminal::parse_arguments() {
        Command::Render(command) => command.run(),
        Command::Bench(command) => command.run(),
        Command::Demos(command) => command.run(),
        Command::Info(command) => command.run(),
        Command::Convert(command) => command.run(),
        Command::Mesh(command) => command.run(),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            terminal::error(error);
            ExitCode::FAILURE
        }
    }
}
