//! The unsent change that a goal amends, of which all stays that the goal does not concern.

use serde_json::{Value, json};

use super::{Ground, Step, requests};
use crate::api::object::{field, push, remove};
use crate::api::{Component, OpsRequest, field_at, items};
use crate::diagnostic::wording::listed;
use crate::diagnostic::{Code, Diagnostic, Severity};
use crate::plan::patch;
use crate::plan::sequence::wanted_object;
use crate::plan::standing::Change;

impl Ground<'_> {
    fn draft_object(&self) -> &Value {
        self.scene.input.object(self.scene.draft.and_then(|draft| draft.document()))
    }

    /// The draft, if it is a request of that type.
    pub fn draft_of_type(&self, kind: &str) -> Option<&Value> {
        Some(self.draft_object()).filter(|draft| draft["spec"]["type"] == kind)
    }

    /// The Cluster that the draft asks for, if there is a draft and that can be said.
    pub fn drafted_cluster(&self) -> Option<Value> {
        let draft = self.draft_object();
        if let Change::Edit(_) = self.scene.draft? {
            return Some(draft.clone());
        }
        let accepted = requests::plan_alone(self, draft).1?;
        Some(patch::manifest(&wanted_object(self.start, &accepted, draft)))
    }

    /// These entries, in the places of the draft's for the same components and beside its others.
    pub fn with_drafted_entries(&self, kind: &str, entries: Vec<Value>) -> Vec<Value> {
        if !self.scene.goal.amend {
            return entries;
        }
        let drafted = self.draft_of_type(kind).map(|draft| items(&draft["spec"][requests::list_key(kind)]));
        let mut all = drafted.unwrap_or_default().to_vec();
        for entry in entries {
            let Some(old) = all.iter_mut().find(|old| old["componentName"] == entry["componentName"]) else {
                all.push(entry);
                continue;
            };
            let backup = old["scaleOut"]["fromBackup"].clone();
            if kind == OpsRequest::SCALING {
                *old = entry;
            } else {
                entry
                    .as_object()
                    .into_iter()
                    .flatten()
                    .for_each(|(key, new)| *field(old, &[key]) = new.clone());
            }
            if !backup.is_null() && old["scaleOut"].is_object() && !is_idle(old) {
                old["scaleOut"]["fromBackup"] = backup;
            }
        }
        if !all.iter().all(is_idle) {
            all.retain(|entry| !is_idle(entry));
        }
        all
    }

    /// Names the fields of a drafted request that no step has a place for.
    pub fn dropped_from_draft(&self, steps: &[Step]) -> Option<Diagnostic> {
        let Change::Request(request) = self.scene.draft? else { return None };
        let heir = steps.iter().find(|step| step.plan.request_type.as_ref() == Some(&request.request_type));
        let list = requests::list_key(&request.request_type);
        let keys = self.draft_object()["spec"].as_object()?.keys().map(String::as_str);
        let is_its_own =
            |key: &&str| heir.is_none() && !["clusterName", "clusterRef", "type", &list].contains(key);
        let mut dropped: Vec<&str> = keys.filter(is_its_own).collect();
        let restores = request.entries.iter().any(|entry| entry.backup().is_some());
        if restores && heir.is_none_or(|heir| !heir.text.contains("fromBackup")) {
            dropped.push("fromBackup");
        }
        let message = format!("the new change has no place for the request's {}", listed(&dropped));
        let found = Diagnostic::new(Code::OBJECT_IGNORED, message, "If that matters, make two changes.");
        (!dropped.is_empty()).then(|| found.with_severity(Severity::Warning))
    }
}

fn is_idle(entry: &Value) -> bool {
    entry["scaleOut"] == json!({"replicaChanges": 0}) && entry["scaleIn"].is_null()
}

/// Gives a component of the drafted Cluster the counts and offline names that it has in `scaled`.
pub(super) fn take_counts(
    (drafted, its): (&mut Value, &Component),
    (scaled, component): (&mut Value, &Component),
    present: &Value,
) {
    let mut present = present.clone();
    let places = [(drafted, its), (scaled, component), (&mut present, component)];
    if let [Some(to), Some(from), Some(was)] = places.map(|(cluster, part)| field_at(cluster, &part.path)) {
        copy_counts(to, from, was);
    }
}

fn copy_counts(to: &mut Value, from: &Value, was: &Value) {
    let has_new_ordinals = from["ordinals"] != was["ordinals"];
    let keys = ["replicas", "shards", "offlineInstances", "offline"];
    for key in keys.into_iter().chain(has_new_ordinals.then_some("ordinals")) {
        if !from[key].is_null() {
            *field(to, &[key]) = from[key].clone();
        } else if to[key] != 1 && to[key] != json!([]) {
            // Those two are what its absence means.
            remove(to, key);
        }
    }
    if to["template"].is_object() {
        copy_counts(&mut to["template"], &from["template"], &was["template"]);
    }
    for list in ["instances", "shardTemplates"] {
        for template in items(&from[list]).iter().filter(|template| template.is_object()) {
            let place =
                |of: &Value| items(&of[list]).iter().position(|other| other["name"] == template["name"]);
            match place(to) {
                Some(index) => {
                    let was = place(was).map_or(template, |index| &was[list][index]);
                    copy_counts(&mut to[list][index], template, was);
                }
                None if template["replicas"] == 0 || list != "instances" => {}
                None => push(field(to, &[list]), template.clone()),
            }
        }
    }
}
