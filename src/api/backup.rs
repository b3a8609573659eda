use serde_json::Value;

use super::keys;
use super::meta::{items, label, name_of};

/// What a restore or a deletion needs to know of a Backup.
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
    pub(crate) name: String,
    /// The component whose labels it carries, as KubeBlocks' own objects do.
    pub(crate) component: Option<String>,
    /// Whether its `deletionPolicy` is `Retain`, and whether it has the older label to that effect.
    pub(crate) is_retained: bool,
    pub(crate) is_protected: bool,
    pub(crate) is_continuous: bool,
}

impl Backup {
    /// Reads a Backup.
    pub fn read(object: &Value) -> Self {
        let status = &object["status"];
        let saved = &status["backupMethod"]["targetVolumes"];
        let mounted = items(&saved["volumeMounts"]).iter().map(|mount| &mount["name"]);
        let targets = if status["target"].is_object() { &[] } else { items(&status["targets"]) };
        let is_managed = label(object, keys::MANAGED_BY) == Some("kubeblocks");
        Self {
            name: name_of(object).to_owned(),
            component: label(object, keys::COMPONENT_NAME).filter(|_| is_managed).map(str::to_owned),
            is_continuous: label(object, keys::BACKUP_TYPE) == Some("Continuous"),
            is_retained: object["spec"]["deletionPolicy"] == "Retain",
            is_protected: label(object, keys::BACKUP_PROTECTION)
                .is_some_and(|mark| mark.eq_ignore_ascii_case("retain")),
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
