//! `podplan snapshot`

use std::process::ExitCode;

use podplan::Input;

use crate::kubernetes::Connection;
use crate::live::{self, Session};
use crate::output;

const HEADING: &str =
    "# A podplan snapshot, not for applying: it leaves out every field that no plan reads.\n";

#[derive(clap::Args)]
pub struct Args {
    /// The Cluster's name
    cluster: String,
    #[command(flatten)]
    connection: Connection,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let input = live::run(read(&args))?;
    output::eprint_diagnostics(input.diagnostics(), &input);
    let mut text = HEADING.to_owned();
    for note in input.diagnostics() {
        // Whoever is handed the file should know what it lacks.
        text += &podplan::input::to_yaml_comment(&format!("{}: {}", note.code, note.message));
    }
    text += &podplan::redact(&input).text;
    output::print(&text)?;
    Ok(ExitCode::SUCCESS)
}

async fn read(args: &Args) -> anyhow::Result<Input> {
    let session = Session::open(&args.connection).await?;
    let input = session.read_for_changes(&Input::default(), std::slice::from_ref(&args.cluster)).await?.input;
    let clusters = input.objects().clusters();
    if clusters.iter().all(|cluster| cluster.meta.name != args.cluster) {
        return Err(session.absent(
            "Cluster",
            &args.cluster,
            input.documents().iter().take(1).map(|document| &document.value),
        ));
    }
    Ok(input)
}
