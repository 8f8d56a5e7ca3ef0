//! The `rastrum` program: arguments and wiring. Each subcommand is a module.

mod appearance;
mod bar;
mod bench;
mod convert;
mod demos;
mod heap;
mod info;
mod loading;
mod mesh;
mod render;
mod shot;
mod terminal;
mod values;
mod view;

use std::process::ExitCode;

use clap::Parser;

/// How a subcommand ends. An error is printed, and makes the exit status 1.
type Outcome<T = ()> = Result<T, Box<dyn std::error::Error + Send + Sync>>;

/// Shows 3D models in a window or writes pictures of them, without a GPU.
#[derive(Parser)]
#[command(name = "rastrum", version)]
enum Command {
    View(view::View),
    Render(render::Render),
    Bench(bench::Bench),
    Demos(demos::Demos),
    Info(info::Summary),
    Convert(convert::Convert),
    Mesh(mesh::Generate),
}

fn main() -> ExitCode {
    heap::share_under_an_address_limit();
    let is_bare = std::env::args_os().len() <= 1;
    let command = if is_bare { Command::View(view::View::default()) } else { terminal::parse_arguments() };
    let outcome = match command {
        Command::View(command) => command.run(),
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
