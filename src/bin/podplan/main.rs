//! The `podplan` command. It only moves data: every decision is the library's.

mod commands;
mod controller;
mod files;
mod kubernetes;
mod live;
mod output;
mod progress;
mod sides;
mod store;
mod webhook;

use std::process::ExitCode;

use clap::Parser;

/// Which pods and disks a KubeBlocks scale creates and deletes, and whether it will finish
#[derive(Parser)]
#[command(name = "podplan", version, after_help = EXIT_STATUS)]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
}

const EXIT_STATUS: &str = "Exit status: 0 accepted, 1 refused or denied, 2 bad usage or unreadable input.";

fn main() -> ExitCode {
    Cli::parse().command.run().unwrap_or_else(|error| {
        output::eprint_error(&error);
        ExitCode::from(2)
    })
}
