//! `podplan snapshot`

use std::process::ExitCode;

use podplan::api::{Kind, keys};
use podplan::{Input, Release};
use serde_json::Value;

use crate::kubernetes::Connection;
use crate::live::{self, Live, Session};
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
    let read = live::run(read(&args))?;
    let (release, input) = (read.release(), read.input);
    output::eprint_diagnostics(input.diagnostics(), &input);
    let mut text = HEADING.to_owned();
    for note in input.diagnostics() {
        // Whoever is handed the file should know what it lacks.
        text += &podplan::input::to_yaml_comment(&format!("{}: {}", note.code, note.message));
    }
    let objects = input.documents().iter().map(|document| with_release(document.value.clone(), release));
    text += &podplan::redact(&Input::from_values(objects)).text;
    output::print(&text)?;
    Ok(ExitCode::SUCCESS)
}

/// Records the release in a Cluster, so that the snapshot is planned as the cluster would be.
fn with_release(mut object: Value, release: Option<Release>) -> Value {
    if let (Some(Kind::Cluster), Some(release)) = (Kind::of(&object), release) {
        object["metadata"]["annotations"][keys::RELEASE] = release.to_string().into();
    }
    object
}

async fn read(args: &Args) -> anyhow::Result<Live> {
    let session = Session::open(&args.connection).await?;
    let live = session.read_for_changes(&Input::default(), std::slice::from_ref(&args.cluster)).await?;
    let input = &live.input;
    let clusters = input.objects().clusters();
    if clusters.iter().all(|cluster| cluster.meta.name != args.cluster) {
        return Err(session.absent(
            "Cluster",
            &args.cluster,
            input.documents().iter().take(1).map(|document| &document.value),
        ));
    }
    Ok(live)
}
