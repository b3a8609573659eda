//! `podplan diff`

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, bail};
use podplan::plan::Sides;
use podplan::{Input, render};

use crate::live::{Live, LiveArgs};
use crate::output::{self, Format, OutputArgs, PolicyArgs};
use crate::sides;

const USAGE: &str = "podplan diff <OLD> <NEW> [OPTIONS]
       podplan diff --base <REF> [PATH]... [OPTIONS]";
const EXAMPLES: &str = "\
Examples:
  podplan diff old.yaml new.yaml                     two files or folders; one may be - for standard input
  podplan diff --base main clusters/                 the working tree against a commit
  podplan diff --base main --render 'kustomize build overlays/prod'
  podplan diff --base main --render 'helm template shop chart' --live -n prod -o markdown";

#[derive(clap::Args)]
#[command(override_usage = USAGE, after_help = EXAMPLES)]
pub struct Args {
    /// The old and the new set of manifests; with --base, the files and folders to compare
    #[arg(value_name = "PATH", value_hint = clap::ValueHint::AnyPath)]
    paths: Vec<PathBuf>,
    /// Take the old side from this Git commit, and the new one from the working tree
    #[arg(long, value_name = "REF")]
    base: Option<String>,
    /// Take each side from what this bash command prints there; repeat it for more
    #[arg(long, value_name = "COMMAND")]
    render: Vec<String>,
    #[command(flatten)]
    output: OutputArgs<Format>,
    /// Write the Markdown comment to this file as well
    #[arg(long, value_name = "FILE", value_hint = clap::ValueHint::FilePath)]
    comment: Option<PathBuf>,
    #[command(flatten)]
    policy: PolicyArgs,
    /// List every pod and disk in the text, instead of folding long runs
    #[arg(long)]
    all: bool,
    /// Folders are always read whole
    #[arg(short = 'R', long, hide = true)]
    recursive: bool,
    #[command(flatten)]
    live: LiveArgs,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let [old, new] = read(&args)?;
    let options = args.policy.options();
    let plan = |live: &Live, sides: &Sides| sides.plan(&live.input, &live.informed(&options));
    let (live, sides) = args.live.compare(old, new, &|live, sides| plan(live, sides).plans);
    let report = plan(&live, &sides);
    if let Some(path) = &args.comment {
        let written = std::fs::write(path, render::markdown(&report));
        written.with_context(|| format!("cannot write {}", path.display()))?;
    }
    output::print_report(args.output.format, &report, &live.input, args.all)?;
    Ok(output::exit_status(report.ok, report.all_diagnostics()))
}

fn read(args: &Args) -> anyhow::Result<[Input; 2]> {
    Ok(match (&args.base, &args.paths[..]) {
        (Some(base), paths) => sides::from_git(base, paths, &args.render),
        (None, [old, new]) if old == Path::new("-") && old == new => {
            bail!("only one side can be standard input")
        }
        (None, [old, new]) => [old, new].map(|path| sides::from_path(path, &args.render)),
        (None, _) => bail!("give an old and a new set of manifests, or a commit with --base\n{USAGE}"),
    })
}
