//! The `podplan` command. It only moves data: every decision is the library's.

mod commands;
mod controller;
mod files;
mod kubernetes;
mod live;
mod output;
mod progress;
mod sides;
mod signals;
#[cfg(all(target_os = "linux", target_env = "gnu", target_feature = "crt-static"))]
mod static_glibc;
mod store;
mod webhook;

use std::process::ExitCode;

use clap::Parser;

/// Which pods and disks a change to a KubeBlocks database touches, and whether it will finish
#[derive(Parser)]
#[command(name = "podplan", version, after_help = EXIT_STATUS)]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
}

const EXIT_STATUS: &str = "Exit status: 0 accepted, 1 refused or denied, 2 bad usage or unreadable input.";

fn main() -> ExitCode {
    #[cfg(all(target_os = "linux", target_env = "gnu", target_feature = "crt-static"))]
    static_glibc::avoid_plugins();
    Cli::parse().command.run().unwrap_or_else(|error| {
        output::eprint_error(&error);
        ExitCode::from(2)
    })
}
