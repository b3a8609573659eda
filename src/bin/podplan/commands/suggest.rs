//! `podplan suggest`

use std::process::ExitCode;

use podplan::admission::as_present_state;
use podplan::diagnostic::wording::quoted;
use podplan::{Goal, render};

use indexmap::IndexMap;

use crate::files::SourceArgs;
use crate::live::Live;
use crate::output::{self, OutputArgs, PlainFormat};

const EXAMPLES: &str = "\
The YAML goes to standard output, and its plan to standard error.

Examples:
  podplan suggest -f state.yaml --replicas 2 --keep-leader
  podplan suggest -f state.yaml --replace shop-mysql-1 > request.yaml
  podplan suggest --live --cluster shop --template large=2 --as patch";

#[derive(clap::Args)]
#[command(override_usage = "podplan suggest -f <FILE|DIR|->... <GOAL>... [OPTIONS]", after_help = EXAMPLES)]
#[command(mut_arg("as_user", |user| user.long("as-user").alias(None)))]
pub struct Args {
    #[command(flatten)]
    source: SourceArgs,
    /// Write a `request` (the default), or a merge `patch` of the Cluster for Git; with --live, any
    /// other value is a user to act as
    #[arg(long = "as", value_name = "request|patch|USER")]
    form_or_user: Vec<String>,
    /// The request's name, instead of a free one made from the goal
    #[arg(long)]
    name: Option<String>,
    /// The release of KubeBlocks that has to carry it out: 0.7, 0.8, 0.9, 1.0, 1.1, main, or a full version
    #[arg(long, value_name = "RELEASE")]
    release: Option<podplan::Release>,
    /// A component whose pods all vote, where its definition does not say so
    #[arg(long, value_name = "COMPONENT", value_delimiter = ',')]
    voters: Vec<String>,
    #[command(flatten)]
    output: OutputArgs<PlainFormat>,
    #[command(flatten)]
    goal: GoalArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Goal")]
struct GoalArgs {
    /// The Cluster, with --live or if the input has several
    #[arg(long, value_name = "NAME")]
    cluster: Option<String>,
    /// The component or sharding, unless there is only one or the named pods show which
    #[arg(long, value_name = "NAME")]
    component: Option<String>,
    /// The replicas to end with
    #[arg(long, value_name = "N", value_parser = count, allow_negative_numbers = true)]
    replicas: Option<i32>,
    /// Remove this pod or shard
    #[arg(long, value_name = "POD", value_delimiter = ',')]
    remove: Vec<String>,
    /// Remove this pod or shard, and add a new one in its place
    #[arg(long, value_name = "POD", value_delimiter = ',')]
    replace: Vec<String>,
    /// Bring this offline pod back
    #[arg(long, value_name = "POD", value_delimiter = ',')]
    restore: Vec<String>,
    /// The replicas that an instance template ends with; an unknown name makes a new template
    #[arg(long, value_name = "NAME=N", value_delimiter = ',', value_parser = template_size)]
    template: Vec<(String, i32)>,
    /// The shards to end with
    #[arg(long, value_name = "N", value_parser = count, allow_negative_numbers = true)]
    shards: Option<i32>,
    /// This pod or shard must stay
    #[arg(long, value_name = "POD", value_delimiter = ',')]
    keep: Vec<String>,
    /// The pod that leads must stay
    #[arg(long)]
    keep_leader: bool,
}

/// A sign is refused, because whoever types `+2` means a change.
fn count(text: &str) -> Result<i32, String> {
    let count = text.parse().ok().filter(|_| !text.starts_with(['+', '-']));
    count.ok_or_else(|| format!("give the total to end with, from 0 to {}", i32::MAX))
}

fn template_size(text: &str) -> Result<(String, i32), String> {
    let (name, size) = text.split_once('=').ok_or("write the template and its replicas, as in large=2")?;
    Ok((name.to_owned(), count(size)?))
}

impl Args {
    fn goal(&mut self) -> anyhow::Result<Goal> {
        let mut templates = IndexMap::new();
        for (name, size) in &self.goal.template {
            if templates.insert(name.clone(), *size).is_some_and(|other| other != *size) {
                anyhow::bail!("--template gives two sizes for {}", quoted(name));
            }
        }
        let mut goal = Goal::default();
        goal.cluster.clone_from(&self.goal.cluster);
        goal.namespace = self.source.live.namespace().map(str::to_owned);
        goal.component.clone_from(&self.goal.component);
        goal.replicas = self.goal.replicas;
        goal.remove.clone_from(&self.goal.remove);
        goal.replace.clone_from(&self.goal.replace);
        goal.restore.clone_from(&self.goal.restore);
        goal.templates = templates;
        goal.shards = self.goal.shards;
        goal.keep.clone_from(&self.goal.keep);
        goal.keep_leader = self.goal.keep_leader;
        goal.name.clone_from(&self.name);
        goal.release = self.release;
        goal.planning.voters.clone_from(&self.voters);
        for value in &self.form_or_user {
            match value.as_str() {
                "request" => goal.form = podplan::plan::Form::Request,
                "patch" => goal.form = podplan::plan::Form::Patch,
                user if self.source.live.enabled => {
                    self.source.live.connection.as_user = Some(user.to_owned())
                }
                other => anyhow::bail!("--as takes `request` or `patch`, not {}", quoted(other)),
            }
        }
        Ok(goal)
    }
}

pub fn run(mut args: Args) -> anyhow::Result<ExitCode> {
    let mut goal = args.goal()?;
    let Live { mut input, other_requests, installed, .. } =
        args.source.live.extend(args.source.read_files(), goal.cluster.as_slice());
    other_requests.into_iter().for_each(|request| input.add_value(as_present_state(request)));
    goal.planning.installed = installed;
    let suggestion = podplan::suggest(&input, &goal);
    match args.output.format {
        PlainFormat::Json => output::print_json(&suggestion)?,
        PlainFormat::Text => {
            let options = output::text_options(&std::io::stderr());
            let mut remarks = vec![render::text_diagnostics(&suggestion.diagnostics, &input, options)];
            remarks.extend(suggestion.plan.iter().map(|plan| render::text_plan(plan, &input, options)));
            let gap = if suggestion.text.is_empty() { "" } else { "\n" };
            for remark in remarks.iter().filter(|remark| !remark.is_empty()) {
                output::eprint(&format!("{remark}{gap}"));
            }
            output::print(&suggestion.text)?;
        }
    }
    Ok(output::exit_status(suggestion.ok, &suggestion.diagnostics))
}
