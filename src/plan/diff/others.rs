//! What a diff says besides its plans: of the texts, of Clusters that stay behind, and of other objects.
//!
//! A mark against pruning counts only for the tool that manages the Cluster. Argo CD's `Delete=false` and
//! Helm's `keep` do not stop Argo CD from pruning.

use indexmap::IndexMap;
use serde_json::Value;

use super::{Side, Sides, identity};
use crate::api::{Cluster, Kind, items, name_of, prune_guard, text};
use crate::diagnostic::wording::quoted;
use crate::diagnostic::{Code, Diagnostic, Severity};
use crate::input::Input;
use crate::plan::hazards::unjudged_change;
use crate::plan::is_same;

/// The groups of the objects that stand for manifests which a controller renders.
const RENDERING_GROUPS: [&str; 3] =
    ["argoproj.io/", "helm.toolkit.fluxcd.io/", "kustomize.toolkit.fluxcd.io/"];
const MOST_REMARKS: usize = 100;

/// Takes the diagnostics out of both sides, and returns the errors and what the new side adds.
pub(super) fn on_texts(old: &mut Input, new: &mut Input) -> Vec<Diagnostic> {
    let [had, has] = [old.take_diagnostics(), new.take_diagnostics()];
    let is_empty_file = |found: &Diagnostic| found.code == Code::EMPTY_INPUT;
    let mut remarks = Vec::new();
    for (side, found) in
        had.iter().map(|found| (Side::Old, found)).chain(has.iter().map(|found| (Side::New, found)))
    {
        let is_new = || side == Side::New && had.iter().all(|earlier| earlier.message != found.message);
        // An empty side may be a command's failure, and so is worth a word if the other has Clusters.
        let [own, other] = if side == Side::Old { [&*old, &*new] } else { [&*new, &*old] };
        let is_empty_side = own.documents().is_empty() && !other.objects().clusters().is_empty();
        match found.severity {
            Severity::Warning if is_empty_file(found) => {
                let severity = if side == Side::Old { Severity::Note } else { Severity::Warning };
                remarks.extend(is_empty_side.then(|| found.clone().with_severity(severity)));
            }
            Severity::Warning if !is_new() => {}
            _ => remarks.push(found.clone()),
        }
    }
    let is_bare = |side: &Input| side.objects().clusters().is_empty() && side.objects().requests().is_empty();
    if is_bare(old) && is_bare(new) && remarks.is_empty() {
        let message = "neither side holds a KubeBlocks Cluster or an OpsRequest";
        let note = Diagnostic::new(Code::NOTHING_TO_PLAN, message, "If they should, check the paths.");
        remarks.push(note.with_severity(Severity::Note));
    }
    remarks
}

/// The note that a Cluster outlives its manifest, if a mark sees to that and its Namespace stays too.
pub(super) fn on_guard(
    input: &Input,
    sides: &Sides,
    cluster: &Cluster,
    successor: Option<String>,
) -> Option<Diagnostic> {
    let guard = prune_guard(input.object(cluster.meta.document))?;
    let namespace = |side: &std::ops::Range<usize>| {
        let mut objects = input.documents()[side.clone()].iter().map(|document| &document.value);
        objects.find(|object| {
            object["kind"] == "Namespace" && Some(name_of(object)) == cluster.meta.namespace.as_deref()
        })
    };
    if namespace(&sides.old).is_some_and(|old| prune_guard(old).is_none()) && namespace(&sides.new).is_none()
    {
        return None;
    }
    let message = format!(
        "Cluster {} leaves the manifests, but `{guard}` keeps it running{}",
        quoted(&cluster.meta.title()),
        successor.map_or_else(String::new, |name| format!(
            "; it is renamed to {}, which starts empty",
            quoted(&name)
        ))
    );
    let help = "Only the tool that the mark is for heeds it. `podplan plan --delete` shows what a deletion would take.";
    Some(Diagnostic::new(Code::CLUSTER_LEFT_BEHIND, message, help).at(cluster.meta.document, "metadata"))
}

/// Changes to objects that can act on Clusters without an edit of any.
pub(super) fn on_objects(input: &Input, sides: &Sides, remarks: &mut Vec<Diagnostic>) {
    let mut versions = IndexMap::<String, [Vec<usize>; 2]>::new();
    for (side, documents) in [&sides.old, &sides.new].into_iter().enumerate() {
        for document in documents.clone() {
            let object = input.object(Some(document));
            if is_definition(object) || is_rendered_elsewhere(object) {
                versions.entry(identity(object)).or_default()[side].push(document);
            }
        }
    }
    let changes = versions.values().filter_map(|documents| {
        let [old, new] = documents.each_ref().map(|documents| documents.first().copied());
        let [had, has] = [old, new].map(|document| input.object(document));
        let title = format!("{} {}", text(&had["kind"]), quoted(name_of(had)));
        let what = format!("{} {title}", if new.is_some() { "editing" } else { "removing" });
        // A new version on offer changes no Cluster until one asks for it.
        let only_offers_more = Kind::of(had) == Some(Kind::ComponentVersion)
            && items(&had["spec"]["releases"]).iter().all(|release| items(&has["spec"]["releases"]).contains(release));
        if old.is_none() || only_offers_more || is_same("", &had["spec"], &has["spec"]) {
            return None;
        }
        let remark = if is_definition(had) {
            let help = "It can restart the pods of every Cluster that uses it. Add a new one, and move Clusters to that.";
            Diagnostic { help: help.into(), ..unjudged_change::of(&what) }
        } else {
            let help = "If it deploys Clusters, render its manifests and compare those.";
            Diagnostic::unchecked(format!("what {what} does to the manifests that it deploys"), help)
        };
        Some(remark.at(new.or(old), "spec"))
    });
    remarks.extend(changes.take(MOST_REMARKS));
}

fn is_definition(object: &Value) -> bool {
    Kind::of(object).is_some_and(|kind| {
        kind.is_cluster_wide() && !matches!(kind, Kind::StorageClass | Kind::PersistentVolume)
    })
}

fn is_rendered_elsewhere(object: &Value) -> bool {
    ["Application", "ApplicationSet", "HelmRelease", "Kustomization"].contains(&text(&object["kind"]))
        && RENDERING_GROUPS.iter().any(|group| text(&object["apiVersion"]).starts_with(group))
}
