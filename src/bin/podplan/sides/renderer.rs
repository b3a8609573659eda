//! Runs the user's command for one side.

use std::io::{Read, Seek};
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::Context;
use podplan::diagnostic::wording::quoted;
use podplan::{Code, Diagnostic};

use crate::files::FileReader;

/// How much of a failing command's message is shown, from its end.
const LONGEST_MESSAGE: i64 = 2_000;

/// `place` ends the phrase "the command …", and names the output.
pub fn run_all(reader: &mut FileReader, commands: &[String], folder: &Path, place: &str) {
    for (index, command) in commands.iter().enumerate() {
        let number = if commands.len() > 1 { format!(" {}", index + 1) } else { String::new() };
        if let Err(error) = run(reader, command, folder, &format!("<rendered{number} {place}>")) {
            let message = format!("{} failed {place}: {error:#}", quoted(command));
            let help = "Run it there yourself. With `--base` it runs in a copy, which lacks the files that Git ignores.";
            // What it printed before it failed would only add faults that are none.
            *reader = FileReader::default();
            return reader.add_diagnostic(Diagnostic::new(Code::RENDER_FAILED, message, help));
        }
    }
}

fn run(reader: &mut FileReader, command: &str, folder: &Path, name: &str) -> anyhow::Result<()> {
    anyhow::ensure!(folder.is_dir(), "there is no such folder");
    let mut messages = tempfile::tempfile()?;
    let mut bash = Command::new("bash");
    // Without these options, a pipeline or a loop would hide a failure, and its Clusters would read as deleted.
    bash.args(["-e", "-o", "pipefail", "-c", "--", command]).current_dir(folder);
    bash.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(messages.try_clone()?);
    let mut child = bash.spawn().context("cannot start bash")?;
    child.stdout.take().into_iter().for_each(|output| reader.add_stream(name, output, 0));
    let status = child.wait()?;
    if status.success() || reader.is_full() {
        return Ok(());
    }
    let (length, mut tail) = (i64::try_from(messages.stream_position()?)?, Vec::new());
    messages.seek_relative(-length.min(LONGEST_MESSAGE))?;
    messages.read_to_end(&mut tail)?;
    let message = String::from_utf8_lossy(&tail).split_whitespace().collect::<Vec<_>>().join(" ");
    anyhow::bail!("{} ({status})", if message.is_empty() { "it gave no message" } else { &message })
}
