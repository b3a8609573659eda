//! `podplan plan`

use std::process::ExitCode;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use podplan::api::Kind;

use crate::files::SourceArgs;
use crate::live::Extras;
use crate::output::{self, Format, OutputArgs, PolicyArgs};

const USAGE: &str = "podplan plan -f <FILE|DIR|->... [OPTIONS]
       podplan plan --live --delete <CLUSTER> [OPTIONS]";
const EXAMPLES: &str = "\
Examples:
  podplan plan -f cluster.yaml -f request.yaml    a request
  podplan plan -f live.yaml -f edited.yaml        an edit of the Cluster
  podplan plan --live -f request.yaml             against the current kubectl context
  podplan plan --live --delete shop               what deleting a Cluster takes with it
  podplan plan -f manifests/ --deny warnings      fail on any hazard";

#[derive(clap::Args)]
#[command(override_usage = USAGE, after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    source: SourceArgs,
    #[command(flatten)]
    output: OutputArgs<Format>,
    /// Plan the deletion of this Cluster, after any other change
    #[arg(long, value_name = "CLUSTER")]
    delete: Vec<String>,
    /// Plan every change from the present state, not on the result of those before it
    #[arg(long)]
    each: bool,
    #[command(flatten)]
    policy: PolicyArgs,
    /// List every pod and disk in the text, instead of folding long runs
    #[arg(long)]
    all: bool,
    /// The files hold all objects of this kind, so an absent one is missing instead of unchecked
    #[arg(long, value_name = "KIND", value_delimiter = ',', value_parser = kind_parser(), hide_possible_values = true)]
    complete: Vec<Kind>,
}

fn kind_parser() -> impl TypedValueParser<Value = Kind> {
    PossibleValuesParser::new(Kind::ALL.iter().map(|kind| kind.as_str()))
        .try_map(|name| Kind::ALL.iter().copied().find(|kind| kind.as_str() == name).ok_or("not a kind"))
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let mut options = args.policy.options();
    options.each = args.each;
    let namespace = args.source.live.namespace();
    let placed = |name: &String| {
        namespace
            .filter(|_| !name.contains('/'))
            .map_or_else(|| name.clone(), |namespace| format!("{namespace}/{name}"))
    };
    options.delete = args.delete.iter().map(placed).collect();
    options.complete = args.complete;
    let read = args.source.read_with(&args.delete, Extras::For(&|live| live.plan(&options).plans));
    let report = read.plan(&options);
    output::print_report(args.output.format, &report, &read.input, args.all)?;
    Ok(output::exit_status(report.ok, report.all_diagnostics()))
}
