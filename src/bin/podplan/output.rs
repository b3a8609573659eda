//! What every command shares on the way out: formats, policy flags, streams and exit statuses.

mod inert;

use std::fmt::Display;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::process::ExitCode;

use anstream::{AutoStream, ColorChoice};
use anyhow::Context;
use console::Term;
use podplan::render::{self, TextOptions};
use podplan::{Diagnostic, Input, Options, Report};
use serde::Serialize;

use self::inert::InertJson;
pub use self::inert::without_commands;

/// Longer lines are hard to read, however wide the terminal.
const WIDEST_TEXT: usize = 120;

/// The formats of a command whose answer is diagnostics.
#[derive(Clone, Copy, Eq, PartialEq, clap::ValueEnum)]
pub enum Format {
    /// For people
    Text,
    /// What the JavaScript function returns
    Json,
    /// A pull-request comment
    #[value(alias = "md")]
    Markdown,
    /// SARIF 2.1.0, for code scanning
    Sarif,
    /// Annotations for GitHub Actions
    Github,
}

/// The formats of any other command.
#[derive(Clone, Copy, Eq, PartialEq, clap::ValueEnum)]
pub enum PlainFormat {
    /// For people
    #[value(alias = "yaml")]
    Text,
    /// What the JavaScript function returns
    Json,
}

/// `-o`, with a command's formats.
#[derive(clap::Args)]
pub struct OutputArgs<F: clap::ValueEnum + Send + Sync + 'static> {
    /// The format of the answer
    #[arg(id = "output", short, long, value_name = "FORMAT", default_value = "text", ignore_case = true)]
    pub format: F,
}

#[derive(Clone, clap::Args)]
pub struct PolicyArgs {
    /// Turn a warning or note into an error; `warnings` stands for every warning
    #[arg(long, value_name = "CODE|warnings", value_delimiter = ',')]
    pub deny: Vec<String>,
    /// Silence a warning or note; `warnings` stands for every warning
    #[arg(long, value_name = "CODE|warnings", value_delimiter = ',')]
    pub allow: Vec<String>,
    /// The release of KubeBlocks: 0.7, 0.8, 0.9, 1.0, 1.1, main, or a full version such as 1.0.1
    #[arg(long, value_name = "RELEASE")]
    pub release: Option<podplan::Release>,
    /// A setting of the operator that is off by default
    #[arg(long = "feature", value_name = "NAME", value_delimiter = ',')]
    pub features: Vec<podplan::plan::Feature>,
    /// A component whose pods all vote, where its definition does not say so
    #[arg(long, value_name = "COMPONENT", value_delimiter = ',')]
    pub voters: Vec<String>,
}

impl PolicyArgs {
    /// The default options for planning, with this policy.
    pub fn options(&self) -> Options {
        let mut options = Options::default();
        options.deny.clone_from(&self.deny);
        options.allow.clone_from(&self.allow);
        options.release = self.release;
        options.features.clone_from(&self.features);
        options.voters.clone_from(&self.voters);
        options
    }
}

/// 0 if accepted, 2 for bad usage or unreadable input, and 1 for any other refusal.
pub fn exit_status<'a>(ok: bool, diagnostics: impl IntoIterator<Item = &'a Diagnostic>) -> ExitCode {
    ExitCode::from(if is_unreadable(diagnostics) { 2 } else { u8::from(!ok) })
}

fn is_unreadable<'a>(diagnostics: impl IntoIterator<Item = &'a Diagnostic>) -> bool {
    diagnostics.into_iter().any(|diagnostic| diagnostic.is_error() && diagnostic.code.is_unreadable_input())
}

/// Prints a report. As text, one about unreadable input goes to standard error.
pub fn print_report(format: Format, report: &Report, input: &Input, lists_all: bool) -> anyhow::Result<()> {
    match format {
        Format::Text if is_unreadable(report.all_diagnostics()) => {
            eprint(&render::text(report, input, text_options(&io::stderr())));
            Ok(())
        }
        Format::Text => {
            let mut options = text_options(&io::stdout());
            options.all = lists_all;
            print(&render::text(report, input, options))
        }
        Format::Json => print_json(report),
        Format::Markdown => print(&render::markdown(report)),
        Format::Sarif => print_json(&render::sarif_in(report, input)),
        Format::Github => print_commands(&render::github(report)),
    }
}

/// Prints `answer` as JSON, or its diagnostics in any other format. Text and Markdown end with
/// `summary`, unless the input was unreadable.
pub fn print_diagnostics(
    format: Format,
    answer: &impl Serialize,
    diagnostics: &[Diagnostic],
    input: &Input,
    summary: &str,
) -> anyhow::Result<()> {
    let with_summary = |text: String| format!("{text}{}{summary}\n", if text.is_empty() { "" } else { "\n" });
    match format {
        Format::Text if is_unreadable(diagnostics) => {
            eprint_diagnostics(diagnostics, input);
            Ok(())
        }
        Format::Text => {
            print(&with_summary(render::text_diagnostics(diagnostics, input, text_options(&io::stdout()))))
        }
        Format::Json => print_json(answer),
        Format::Markdown if is_unreadable(diagnostics) => print(&render::markdown_diagnostics(diagnostics)),
        Format::Markdown => print(&with_summary(render::markdown_diagnostics(diagnostics))),
        Format::Sarif => print_json(&render::sarif_diagnostics_in(diagnostics, input)),
        Format::Github => print_commands(&render::github_diagnostics(diagnostics)),
    }
}

/// Shows diagnostics on standard error, beside an answer that goes to standard output.
pub fn eprint_diagnostics(diagnostics: &[Diagnostic], input: &Input) {
    eprint(&render::text_diagnostics(diagnostics, input, text_options(&io::stderr())));
}

/// Colour and wrapping as the stream and the environment allow.
pub fn text_options<S: anstream::stream::RawStream + IsTerminal>(stream: &S) -> TextOptions {
    let mut options = TextOptions::default();
    options.color = AutoStream::choice(stream) != ColorChoice::Never;
    if IsTerminal::is_terminal(stream) {
        let size = Term::stdout().size_checked().or_else(|| Term::stderr().size_checked());
        options.width = size.map(|(_, columns)| WIDEST_TEXT.min(columns.into()));
    }
    options
}

/// Writes to standard output, without ANSI styles unless it is a terminal that wants them.
pub fn print(text: &str) -> anyhow::Result<()> {
    print_commands(&without_commands(text))
}

/// Writes text that a CI runner is meant to act on.
fn print_commands(text: &str) -> anyhow::Result<()> {
    let mut stream = anstream::stdout().lock();
    unless_closed(stream.write_all(text.as_bytes()).and_then(|()| stream.flush()))
}

/// Writes indented JSON to standard output.
pub fn print_json(answer: &impl Serialize) -> anyhow::Result<()> {
    let mut stream = InertJson(BufWriter::with_capacity(64 * 1024, io::stdout().lock()));
    let written = serde_json::to_writer_pretty(&mut stream, answer).map_err(io::Error::from);
    unless_closed(written.and_then(|()| writeln!(stream)).and_then(|()| stream.flush()))
}

/// Writes to standard error.
pub fn eprint(text: &str) {
    // With standard error closed there is no one left to tell.
    let _ = anstream::stderr().write_all(without_commands(text).as_bytes());
}

/// Writes an error to standard error. It may quote a server or a file, so its further lines are indented.
pub fn eprint_error(error: &impl Display) {
    let message = format!("{error:#}");
    let lines: Vec<_> = message.lines().map(|line| render::printable(line.trim_start())).collect();
    eprint(&format!("error: {}\n", lines.join("\n  ")));
}

/// A reader that has seen enough, such as `head`, is no failure, and the verdict stays the exit status.
fn unless_closed(written: io::Result<()>) -> anyhow::Result<()> {
    match written {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        other => other.context("cannot write to standard output"),
    }
}
