//! `podplan status`

use std::fmt::Write;
use std::process::ExitCode;

use podplan::Input;
use podplan::progress::DetailStatus;
use podplan::render::printable;
use podplan::status::{Basis, ClusterStatus, Options, RequestStatus, Status, Timestamp, status};

use crate::files::FileArgs;
use crate::live::{LiveArgs, ScopeArgs};
use crate::output::{self, Format, OutputArgs};

/// More pods than this would push the request's own line off the screen.
const LISTED_DETAILS: usize = 20;

const FORMAT_HELP: &str =
    "The format of the status; markdown, sarif and github show only what could not be worked out";

const EXAMPLES: &str = "\
Examples:
  podplan status -f snapshot.yaml         from saved objects
  podplan status --live shop              a Cluster and its requests
  podplan status --live -A                those of every namespace
  podplan status --live --watch drop-1    follow a request to its end";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES, mut_arg("output", |output| output.help(FORMAT_HELP)))]
pub struct Args {
    /// The Clusters or requests to show; all, if none is named
    #[arg(value_name = "NAME")]
    names: Vec<String>,
    #[command(flatten)]
    files: FileArgs,
    #[command(flatten)]
    output: OutputArgs<Format>,
    /// The time to judge by instead of the clock's, such as 2024-01-31T12:00:00Z
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    now: Option<Timestamp>,
    /// List every pod of a request, instead of the first few
    #[arg(long)]
    all: bool,
    /// Follow the requests until they end; exit status 0 only if all succeed
    #[arg(short, long, requires = "live", conflicts_with_all = ["paths", "output", "now", "all_namespaces"])]
    watch: bool,
    #[command(flatten)]
    live: LiveArgs,
    #[command(flatten)]
    scope: ScopeArgs,
}

fn parse_time(text: &str) -> Result<Timestamp, String> {
    text.parse().map_err(|_| "write it like 2024-01-31T12:00:00Z, with its zone".to_owned())
}

pub fn run(mut args: Args) -> anyhow::Result<ExitCode> {
    args.scope.widen(&mut args.live);
    if args.watch {
        return crate::live::watch(&args.live, &args.names);
    }
    let files =
        if args.live.enabled && args.files.paths.is_empty() { Input::default() } else { args.files.read() };
    args.live.warn_of_other_namespaces(&files);
    let read = args.live.extend_named(files, &args.names);
    let mut options = Options::default();
    options.complete = read.complete;
    options.names = args.names;
    let report = status(&read.input, args.now.unwrap_or_else(crate::kubernetes::now), &options);
    if args.output.format == Format::Text {
        output::print(&text(&report, args.all)?)?;
        output::eprint_diagnostics(&report.diagnostics, &read.input);
    } else {
        let summary = format!("Clusters: {}. Requests: {}.", report.clusters.len(), report.requests.len());
        output::print_diagnostics(args.output.format, &report, &report.diagnostics, &read.input, &summary)?;
    }
    Ok(output::exit_status(report.ok, &report.diagnostics))
}

fn text(report: &Status, lists_all: bool) -> Result<String, std::fmt::Error> {
    let clusters = report.clusters.iter().map(cluster_text);
    let requests = report.requests.iter().map(|request| request_text(request, lists_all));
    Ok(clusters.chain(requests).collect::<Result<Vec<_>, _>>()?.join("\n"))
}

fn cluster_text(cluster: &ClusterStatus) -> Result<String, std::fmt::Error> {
    let name = full_name(cluster.namespace.as_deref(), &cluster.name);
    let mut text = format!("Cluster {name}: {}\n", phase_change(&cluster.phase, &cluster.stored_phase));
    let mut rows = Vec::new();
    for (noun, parts) in [("component", &cluster.components), ("sharding", &cluster.shardings)] {
        for (name, part) in parts {
            let remark = if part.pods_ready == Some(false) { "pods not ready" } else { "" };
            rows.push([format!("{noun} {name}"), phase_name(&part.phase), remark.to_owned()]);
        }
    }
    for condition in &cluster.conditions {
        let message = cluster
            .condition_messages
            .get(&condition.kind)
            .and_then(|message| message.as_str())
            .filter(|message| !message.is_empty());
        let why = message
            .map_or_else(|| condition.reason.clone(), |message| format!("{} ({message})", condition.reason));
        rows.push([condition.kind.clone(), condition.status.clone(), why]);
    }
    write_rows(&mut text, "  ", &rows)?;
    Ok(text)
}

fn request_text(request: &RequestStatus, lists_all: bool) -> Result<String, std::fmt::Error> {
    let mut text = format!(
        "Request {} ({} of {}): {}, {}{}\n",
        full_name(request.namespace.as_deref(), &request.name),
        printable(&request.kind),
        printable(&request.cluster),
        phase_change(&request.phase, &request.stored_phase),
        printable(&request.progress),
        if request.basis == Basis::Stored { " as stored" } else { "" },
    );
    for component in &request.components {
        let line = format!("{}: {}  {}", component.name, phase_name(&component.phase), component.message);
        writeln!(text, "  {}", printable(line.trim_end()))?;
        let mut details: Vec<_> = component.progress_details.iter().collect();
        if !lists_all && details.len() > LISTED_DETAILS {
            // What needs attention must not be among those left out.
            details
                .sort_by_key(|detail| (detail.status != DetailStatus::Failed, detail.status.is_completed()));
            details.truncate(LISTED_DETAILS);
        }
        let rows: Vec<_> = details
            .iter()
            .map(|detail| {
                [detail.object_key.clone(), detail.status.as_str().to_owned(), detail.message.clone()]
            })
            .collect();
        write_rows(&mut text, "    ", &rows)?;
        if let left_out @ 1.. = component.progress_details.len() - details.len() {
            writeln!(text, "    and {left_out} more, which --all lists")?;
        }
    }
    Ok(text)
}

fn write_rows(text: &mut String, indent: &str, rows: &[[String; 3]]) -> std::fmt::Result {
    const WIDEST_COLUMN: usize = 80;
    let width =
        |column: usize| rows.iter().map(|row| row[column].len().min(WIDEST_COLUMN)).max().unwrap_or(0);
    let (first_width, second_width) = (width(0), width(1));
    for [first, second, third] in rows {
        let line = format!("{first:first_width$}  {second:second_width$}  {third}");
        writeln!(text, "{indent}{}", printable(line.trim_end()))?;
    }
    Ok(())
}

fn full_name(namespace: Option<&str>, name: &str) -> String {
    printable(&namespace.map_or_else(|| name.to_owned(), |namespace| format!("{namespace}/{name}")))
}

fn phase_name(phase: &str) -> String {
    if phase.is_empty() { "no phase yet".to_owned() } else { printable(phase) }
}

fn phase_change(phase: &str, stored: &str) -> String {
    if phase == stored || stored.is_empty() {
        phase_name(phase)
    } else {
        format!("{} (stored as {})", phase_name(phase), printable(stored))
    }
}
