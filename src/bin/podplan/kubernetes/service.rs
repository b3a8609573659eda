//! What the commands that run in a pod have in common: logs and the signal to stop.

use std::io::{IsTerminal, stderr};

use podplan::render::printable;
use tracing_subscriber::EnvFilter;
use tracing_subscriber::field::MakeExt;
use tracing_subscriber::fmt::format::debug_fn;

use crate::output::without_commands;
use crate::signals;

/// The logging flags.
#[derive(Clone, Debug, clap::Args)]
pub struct Logs {
    /// How lines on standard error look
    #[arg(help_heading = "Logs")]
    #[arg(long, value_enum, value_name = "FORMAT", default_value = "json")]
    log_format: LogFormat,
    /// The least important lines to keep
    #[arg(help_heading = "Logs")]
    #[arg(long, value_name = "LEVEL", default_value = "info", value_parser = ["error", "warn", "info", "debug"])]
    log_level: String,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum LogFormat {
    /// One object a line
    Json,
    /// Words, then key=value fields
    Text,
}

impl Logs {
    /// Starts logging. The libraries' own lines would only repeat podplan's, so they are left out.
    pub fn start(&self) {
        let filter = EnvFilter::new(format!("podplan={}", self.log_level));
        let logs = tracing_subscriber::fmt().with_env_filter(filter).with_writer(stderr).with_target(false);
        match self.log_format {
            LogFormat::Json => logs.json().flatten_event(true).with_span_list(false).init(),
            LogFormat::Text => {
                let fields = debug_fn(|line, field, value| {
                    let name = if field.name() == "message" { String::new() } else { format!("{field}=") };
                    line.write_str(&without_commands(&printable(&format!("{name}{value:?}"))))
                });
                logs.with_ansi(stderr().is_terminal()).fmt_fields(fields.delimited(" ")).init();
            }
        }
    }
}

/// Starts listening for SIGTERM and SIGINT at once; the future ends at the first of them.
pub fn termination() -> std::io::Result<impl Future<Output = ()> + Send> {
    let (mut terminate, mut interrupt) = (signals::terminate()?, signals::ctrl_c()?);
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
        tracing::info!("shutting down");
    })
}
