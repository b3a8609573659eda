//! `podplan suggest`

use std::process::ExitCode;

use podplan::admission::as_present_state;
use podplan::diagnostic::wording::quoted;
use podplan::plan::Successor;
use podplan::{Goal, render};

use indexmap::IndexMap;

use crate::files::SourceArgs;
use crate::live::{Extras, Live};
use crate::output::{self, OutputArgs, PlainFormat};

const EXAMPLES: &str = "\
The YAML goes to standard output, and its plan to standard error.

Examples:
  podplan suggest -f state.yaml --replicas 2 --keep-leader
  podplan suggest -f state.yaml --replace shop-mysql-1 > steps.yaml
  podplan suggest -f state.yaml --cpu 2 --memory 8Gi
  podplan suggest --live --cluster shop --node worker-3 | podplan apply --yes -f -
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
    /// Write one change, even where steps would be safer
    #[arg(long)]
    one_step: bool,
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
    /// The disks of the pods that go must stay: sets the retention policy first
    #[arg(long)]
    keep_disks: bool,
    /// Replace the pods on this node, which you have to cordon first
    #[arg(long, value_name = "NAME")]
    node: Option<String>,
    /// Hand the leading role to this pod, or to one that the engine chooses
    #[arg(long, value_name = "POD")]
    switchover: Option<Option<String>>,
    /// The CPU that each pod is to request, such as 500m
    #[arg(long, value_name = "AMOUNT")]
    cpu: Option<String>,
    /// The memory that each pod is to request, such as 4Gi
    #[arg(long, value_name = "AMOUNT")]
    memory: Option<String>,
    /// The size that disks end with; name the claim template where there are several
    #[arg(long, value_name = "[NAME=]SIZE", value_delimiter = ',')]
    storage: Vec<String>,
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

fn by_name<T: Clone + PartialEq>(
    flag: &str,
    sizes: impl Iterator<Item = (String, T)>,
) -> anyhow::Result<IndexMap<String, T>> {
    let mut named = IndexMap::new();
    for (name, size) in sizes {
        if named.insert(name.clone(), size.clone()).is_some_and(|other| other != size) {
            let whose = if name.is_empty() { String::new() } else { format!(" for {}", quoted(&name)) };
            anyhow::bail!("{flag} gives two sizes{whose}");
        }
    }
    Ok(named)
}

impl Args {
    fn goal(&mut self) -> anyhow::Result<Goal> {
        let mut goal = Goal::default();
        goal.cluster.clone_from(&self.goal.cluster);
        goal.namespace = self.source.live.namespace().map(str::to_owned);
        goal.component.clone_from(&self.goal.component);
        goal.replicas = self.goal.replicas;
        goal.remove.clone_from(&self.goal.remove);
        goal.replace.clone_from(&self.goal.replace);
        goal.restore.clone_from(&self.goal.restore);
        goal.templates = by_name("--template", self.goal.template.iter().cloned())?;
        goal.shards = self.goal.shards;
        goal.keep.clone_from(&self.goal.keep);
        goal.keep_leader = self.goal.keep_leader;
        goal.keep_disks = self.goal.keep_disks;
        goal.node.clone_from(&self.goal.node);
        goal.switchover =
            self.goal.switchover.clone().map(|pod| pod.map_or(Successor::Any(true), Successor::Pod));
        goal.cpu.clone_from(&self.goal.cpu);
        goal.memory.clone_from(&self.goal.memory);
        let sizes = self.goal.storage.iter().map(|size| size.split_once('=').unwrap_or(("", size)));
        goal.storage = by_name("--storage", sizes.map(|(name, size)| (name.to_owned(), size.to_owned())))?;
        goal.one_step = self.one_step;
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
    let plans = |live: &Live| {
        let mut goal = goal.clone();
        live.inform(&mut goal.planning);
        let suggestion = podplan::suggest(&live.input, &goal);
        suggestion.steps.into_iter().map(|step| step.plan).chain(suggestion.plan).collect()
    };
    let live =
        args.source.live.extend(args.source.read_files(), goal.cluster.as_slice(), Extras::For(&plans));
    live.inform(&mut goal.planning);
    let Live { mut input, other_requests, .. } = live;
    other_requests.into_iter().for_each(|request| input.add_value(as_present_state(request)));
    let suggestion = podplan::suggest(&input, &goal);
    match args.output.format {
        PlainFormat::Json => output::print_json(&suggestion)?,
        PlainFormat::Text => {
            let options = output::text_options(&std::io::stderr());
            let mut remarks = vec![render::text_diagnostics(&suggestion.diagnostics, &input, options)];
            remarks
                .extend(suggestion.steps.iter().map(|step| render::text_plan(&step.plan, &input, options)));
            let gap = if suggestion.text.is_empty() { "" } else { "\n" };
            for remark in remarks.iter().filter(|remark| !remark.is_empty()) {
                output::eprint(&format!("{remark}{gap}"));
            }
            output::print(&suggestion.text)?;
        }
    }
    Ok(output::exit_status(suggestion.ok, &suggestion.diagnostics))
}
