//! `podplan audit`

use std::io;
use std::process::ExitCode;

use podplan::render;

use crate::files::SourceArgs;
use crate::live::{Extras, ScopeArgs};
use crate::output::{self, Format, OutputArgs, PolicyArgs};

const USAGE: &str = "podplan audit -f <FILE|DIR|->... [OPTIONS]
       podplan audit --live [-n <NAME> | -A] [OPTIONS]";
const EXAMPLES: &str = "\
Examples:
  podplan audit --live -A                  every Cluster of the current kubectl context
  podplan audit -f export.yaml             from saved objects
  podplan audit --live -A --deny wedged    fail if a spec or a request is stuck";

#[derive(clap::Args)]
#[command(override_usage = USAGE, after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    source: SourceArgs,
    #[command(flatten)]
    scope: ScopeArgs,
    #[command(flatten)]
    output: OutputArgs<Format>,
    #[command(flatten)]
    policy: PolicyArgs,
    /// Spell every finding out below the table
    #[arg(long)]
    all: bool,
}

pub fn run(mut args: Args) -> anyhow::Result<ExitCode> {
    args.scope.widen(&mut args.source.live);
    let read = args.source.read_with(&[], Extras::ForAudit);
    let mut options = args.policy.options();
    read.inform(&mut options);
    let audit = podplan::audit(&read.input, &options);
    match args.output.format {
        Format::Text if audit.components.is_empty() && !audit.ok => {
            output::eprint_diagnostics(&audit.diagnostics, &read.input);
        }
        Format::Text => {
            let mut options = output::text_options(&io::stdout());
            options.all = args.all;
            output::print(&render::audit_text(&audit, &read.input, options))?;
        }
        Format::Json => output::print_json(&audit)?,
        Format::Markdown => output::print(&render::audit_markdown(&audit))?,
        format => {
            let diagnostics: Vec<_> = audit.all_diagnostics().cloned().collect();
            output::print_diagnostics(format, &audit, &diagnostics, &read.input, "")?;
        }
    }
    Ok(output::exit_status(audit.ok, audit.all_diagnostics()))
}
