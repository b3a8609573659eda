//! `podplan simulate`

use std::fmt::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use anstyle::{AnsiColor, Style};
use podplan::render::printable;
use podplan::simulate::{Actor, Controller, SimulateOptions, Simulation, simulate};

use crate::files::{FileArgs, SourceArgs};
use crate::live::Extras;
use crate::output::{self, OutputArgs, PlainFormat, PolicyArgs};

const EXAMPLES: &str = "\
Examples:
  podplan simulate -f cluster.yaml -f request.yaml
  podplan simulate -f manifests/ --fail-pod shop-mysql-3     what if that pod never starts
  podplan simulate -f manifests/ --cancel-at 8               cancel right after step 8
  podplan simulate -f manifests/ --second urgent.yaml        another request, while the first runs";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    source: SourceArgs,
    #[command(flatten)]
    output: OutputArgs<PlainFormat>,
    /// Delete this Cluster, after any other change
    #[arg(long, value_name = "CLUSTER")]
    delete: Vec<String>,
    /// Let this new or restarted pod crash instead of becoming ready; repeat it for more
    #[arg(long, value_name = "POD", value_delimiter = ',')]
    fail_pod: Vec<String>,
    /// Let restores from a Backup fail
    #[arg(long)]
    fail_restore: bool,
    /// Cancel the oldest unfinished scale right after this step
    #[arg(long, value_name = "STEP")]
    cancel_at: Option<u32>,
    /// Submit the request in this file as soon as the first is Running
    #[arg(long, value_name = "FILE", value_hint = clap::ValueHint::FilePath)]
    second: Option<PathBuf>,
    /// Submit the second request right after this step instead
    #[arg(long, value_name = "STEP", requires = "second")]
    second_at: Option<u32>,
    /// Who carries scales out; with either, the timeline ends where a change waits for ever
    #[arg(long, value_name = "WHO")]
    controller: Option<Controller>,
    #[command(flatten)]
    policy: PolicyArgs,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let mut planning = podplan::Options::default();
    planning.delete.clone_from(&args.delete);
    let read = args.source.read_with(&args.delete, Extras::For(&|live| live.plan(&planning).plans));
    let mut options = SimulateOptions::default();
    (options.delete, options.installed) = (args.delete, read.installed);
    (options.features, options.voters) = ([args.policy.features, read.features].concat(), args.policy.voters);
    (options.fail_pods, options.fail_restore) = (args.fail_pod, args.fail_restore);
    (options.cancel_at, options.second_at) = (args.cancel_at, args.second_at);
    (options.deny, options.allow) = (args.policy.deny, args.policy.allow);
    (options.release, options.controller) = (args.policy.release, args.controller);
    let mut input = read.input;
    if let Some(path) = args.second {
        let second = FileArgs::of(vec![path]).read();
        if !second.is_readable() {
            input = second;
        } else {
            let texts: Vec<&str> = second.files().iter().map(|file| file.text.as_str()).collect();
            options.second = Some(texts.join("\n---\n"));
        }
    }
    let simulation = simulate(&input, &options);
    match args.output.format {
        PlainFormat::Json => output::print_json(&simulation)?,
        PlainFormat::Text => {
            output::print(&text(&simulation)?)?;
            output::eprint_diagnostics(&simulation.diagnostics, &input);
        }
    }
    Ok(output::exit_status(simulation.ok, &simulation.diagnostics))
}

fn text(simulation: &Simulation) -> Result<String, std::fmt::Error> {
    const INDENT: usize = 35;
    let (bold, dim, warning) = (Style::new().bold(), Style::new().dimmed(), AnsiColor::Yellow.on_default());
    let mut text = String::new();
    if !simulation.timeline.is_empty() {
        writeln!(text, "{bold}STEP   TIME  CLUSTER   WHO         WHAT{bold:#}")?;
    }
    for step in &simulation.timeline {
        let actor = match step.actor {
            Actor::User => "user",
            Actor::Controller => "controller",
            _ => "workload",
        };
        let (phase, summary) = (printable(&step.cluster_phase), printable(&step.summary));
        writeln!(text, "{:>4} {:>5}s  {phase:<9} {actor:<11} {summary}", step.step, step.time)?;
        for event in &step.events {
            let style = if event.kind == "Warning" { warning } else { dim };
            writeln!(
                text,
                "{:INDENT$}  {style}{} {}: {}{style:#}",
                "",
                event.kind,
                event.reason,
                printable(&event.message)
            )?;
        }
    }
    for (index, request) in simulation.requests.iter().enumerate() {
        let [name, phase, progress, message] =
            [&request.name, &request.phase, &request.progress, &request.message].map(|part| printable(part));
        let gap = if index == 0 { "\n" } else { "" };
        writeln!(text, "{gap}{bold}{name}: {phase}{bold:#} ({progress}) {message}")?;
    }
    Ok(text)
}
