//! `podplan snapshot`

use std::process::ExitCode;

use clap::ValueEnum;
use podplan::Input;
use podplan::api::{Kind, keys};
use serde_json::Value;

use crate::kubernetes::Connection;
use crate::live::{self, Extras, Live, Session};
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
    let (findings, input) = (findings(&read), read.input);
    output::eprint_diagnostics(input.diagnostics(), &input);
    let mut text = HEADING.to_owned();
    for note in input.diagnostics() {
        // Whoever is handed the file should know what it lacks.
        text += &podplan::input::to_yaml_comment(&format!("{}: {}", note.code, note.message));
    }
    let objects = input.documents().iter().map(|document| annotated(document.value.clone(), &findings));
    text += &podplan::redact(&Input::from_values(objects)).text;
    output::print(&text)?;
    Ok(ExitCode::SUCCESS)
}

/// What `--live` tells the planner beside the objects, as annotations.
fn findings(live: &Live) -> [(&'static str, String); 3] {
    let features = live.features.iter().filter_map(ValueEnum::to_possible_value);
    let features: Vec<_> = features.map(|feature| feature.get_name().to_owned()).collect();
    let has = |kind| live.objects(kind).next().is_some();
    // ComponentVersions are looked for only on behalf of a definition.
    let listed = [Kind::Pod, Kind::PersistentVolumeClaim, Kind::Backup, Kind::StorageClass]
        .into_iter()
        .chain(has(Kind::ComponentDefinition).then_some(Kind::ComponentVersion));
    let absent: Vec<_> =
        listed.filter(|kind| live.complete.contains(kind) && !has(*kind)).map(Kind::as_str).collect();
    [
        (keys::RELEASE, live.release().map(|release| release.to_string()).unwrap_or_default()),
        (keys::FEATURES, features.join(",")),
        (keys::ABSENT, absent.join(",")),
    ]
}

fn annotated(mut object: Value, findings: &[(&str, String)]) -> Value {
    if Kind::of(&object) == Some(Kind::Cluster) {
        for (key, value) in findings.iter().filter(|(_, value)| !value.is_empty()) {
            object["metadata"]["annotations"][key] = value.as_str().into();
        }
    }
    object
}

async fn read(args: &Args) -> anyhow::Result<Live> {
    let session = Session::open(&args.connection).await?;
    let live =
        session.read_for_changes(&Input::default(), std::slice::from_ref(&args.cluster), Extras::All).await?;
    let input = &live.input;
    let name = args.cluster.split_once('/').map_or(&*args.cluster, |(_, name)| name);
    if input.objects().clusters().iter().all(|cluster| cluster.meta.name != name) {
        return Err(session.absent(
            "Cluster",
            &args.cluster,
            input.documents().iter().take(1).map(|document| &document.value),
        ));
    }
    Ok(live)
}
