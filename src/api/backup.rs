use serde_json::Value;

use super::meta::items;

/// What a scale-out needs to know of a Backup.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Backup {
    /// Its `status.phase`; empty if it has none.
    pub phase: String,
    /// Whether its status records the method that made it.
    pub has_method: bool,
    /// The volumes that the method saved.
    pub volumes: Vec<String>,
    /// The names in `status.targets`; empty if it has the single `status.target`.
    pub targets: Vec<String>,
}

impl Backup {
    /// Reads a Backup.
    pub fn read(object: &Value) -> Self {
        let status = &object["status"];
        let saved = &status["backupMethod"]["targetVolumes"];
        let mounted = items(&saved["volumeMounts"]).iter().map(|mount| &mount["name"]);
        let targets = if status["target"].is_object() { &[] } else { items(&status["targets"]) };
        Self {
            phase: status["phase"].as_str().unwrap_or_default().to_owned(),
            has_method: status["backupMethod"].is_object(),
            volumes: items(&saved["volumes"])
                .iter()
                .chain(mounted)
                .filter_map(Value::as_str)
                .map(str::to_owned)
                .collect(),
            targets: targets
                .iter()
                .map(|target| target["name"].as_str().unwrap_or_default().to_owned())
                .collect(),
        }
    }
}
