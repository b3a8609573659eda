//! `podplan validate`

use std::process::ExitCode;

use podplan::Severity;
use podplan::diagnostic::wording::counted;
use podplan::input::to_yaml;
use podplan::validate::schema::{Operation, Options, Release, Validation, validate};

use crate::files::SourceArgs;
use crate::output::{self, Format, OutputArgs, PolicyArgs};

const EXAMPLES: &str = "\
Examples:
  podplan validate -f cluster.yaml                   as a create
  podplan validate -f live.yaml -f edited.yaml       as an update
  podplan validate --live -f cluster.yaml            as an update of what is running
  podplan validate -f manifests/ --deny unknown-field  as strictly as kubectl";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    source: SourceArgs,
    #[command(flatten)]
    output: OutputArgs<Format>,
    /// Compare every update with the present state, not with the accepted one before it
    #[arg(long)]
    each: bool,
    /// Print the objects with their defaults filled in; findings in text then go to standard error
    #[arg(long)]
    defaults: bool,
    #[command(flatten)]
    policy: PolicyArgs,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let read = args.source.read();
    let mut options = Options::default();
    options.release = args.policy.release.or(read.installed.last().copied()).map(Release::from);
    options.each = args.each;
    options.defaults = args.defaults;
    options.deny = args.policy.deny;
    options.allow = args.policy.allow;
    options.complete = read.complete;
    let report = validate(&read.input, &options);
    if args.defaults && args.output.format == Format::Text {
        output::eprint_diagnostics(&report.diagnostics, &read.input);
        let objects = report.objects.iter().filter_map(|object| object.with_defaults.as_ref());
        output::print(&objects.map(to_yaml).collect::<Vec<_>>().join("---\n"))?;
    } else {
        output::print_diagnostics(
            args.output.format,
            &report,
            &report.diagnostics,
            &read.input,
            &summary(&report),
        )?;
    }
    Ok(output::exit_status(report.ok, &report.diagnostics))
}

/// `Checked 2 objects (1 as an update): 1 refused, 3 warnings.`
fn summary(report: &Validation) -> String {
    let updates = report.objects.iter().filter(|object| object.operation == Operation::Update).count();
    let refused = report.objects.iter().filter(|object| !object.ok).count();
    let warnings = report.diagnostics.iter().filter(|found| found.severity == Severity::Warning).count();
    let as_updates = match updates {
        0 => String::new(),
        1 => " (1 as an update)".to_owned(),
        _ => format!(" ({updates} as updates)"),
    };
    let verdict = match refused {
        0 if report.ok => "valid".to_owned(),
        0 => "the input is refused".to_owned(),
        _ => format!("{refused} refused"),
    };
    let remarks =
        if warnings == 0 { String::new() } else { format!(", {}", counted(warnings as i64, "warning")) };
    format!("Checked {}{as_updates}: {verdict}{remarks}.", counted(report.objects.len() as i64, "object"))
}
