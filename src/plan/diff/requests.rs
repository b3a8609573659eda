//! Which requests have run, and which the new side sends.

use serde_json::Value;

use super::{Side, Sides};
use crate::api::{Index, OpsRequest, Phase};
use crate::diagnostic::Diagnostic;
use crate::diagnostic::wording::quoted;
use crate::input::Input;
use crate::plan::fields::{holds, is_same, keys_of};
use crate::plan::hazards::unjudged_change;
use crate::plan::standing::{Change, Present, Step};

/// Adds the requests that have run to their Clusters' manifests, and returns those to plan.
pub(super) fn sort_out<'a>(
    input: &'a Input,
    sides: &Sides,
    present: &mut Present<'a>,
    remarks: &mut Vec<Diagnostic>,
) -> Vec<Step<'a>> {
    let objects = input.objects();
    let object = |request: &OpsRequest| input.object(request.meta.document);
    let mut merged = Index::<usize>::default();
    for OpsRequest { meta, .. } in
        objects.requests().iter().filter(|request| sides.of(request.meta.document) == Side::Old)
    {
        merged.add(&meta.name, meta.namespace.as_deref(), meta.document.unwrap_or_default());
    }
    let mut steps = Vec::new();
    for request in objects.requests() {
        let namespace = request.meta.namespace.as_deref();
        let position = present.find(&request.cluster, namespace);
        let stored = objects.stored_request(&request.meta.name, namespace);
        if sides.of(request.meta.document) != Side::New {
            // A Cluster that came from an API server shows what has run, and only a request's status says which did it.
            let Some(standing) = position.map(|position| &mut present.clusters[position]) else { continue };
            let has_run = match request.phase {
                Some(phase) => matches!(phase, Phase::Running | Phase::Succeed),
                None => !sides.is_live && !standing.first.is_stored && !request.cancel,
            };
            standing.manifest.requests.extend(has_run.then_some(request));
            continue;
        }
        // A sync creates a request again once its `ttlSecondsAfterSucceed` has removed it.
        let is_missing = sides.is_live && stored.is_none() && object(request)["metadata"]["name"].is_string();
        let mut earlier =
            merged.find(&request.meta.name, namespace).map(|document| input.object(Some(*document)));
        let is_sent = !is_missing && earlier.any(|earlier| asks_the_same(earlier, object(request)));
        match stored {
            Some(stored)
                if request.cancel && matches!(stored.phase, Some(Phase::Creating | Phase::Running)) =>
            {
                steps.extend((!is_sent).then_some((position, Change::Rollback(stored, request))));
            }
            Some(stored) if request.cancel || holds(&object(stored)["spec"], &object(request)["spec"]) => {}
            _ if is_sent || request.phase.is_some() => {}
            None if request.cancel && !sides.is_live => {
                let what = format!("cancelling request {}, without its status", quoted(&request.meta.name));
                let help = "A scale that is under way is rolled back, with its new pods' disks. Plan it with `--live`.";
                let unjudged = Diagnostic { help: help.into(), ..unjudged_change::of(&what) };
                remarks.push(unjudged.at(request.meta.document, "spec.cancel"));
            }
            _ => steps.push((position, Change::Request(request))),
        }
    }
    steps
}

/// Whether two manifests ask for the same. A request's time limits may be edited.
fn asks_the_same(one: &Value, other: &Value) -> bool {
    let [one, other] = [&one["spec"], &other["spec"]];
    keys_of([one, other])
        .into_iter()
        .all(|key| key.contains("Seconds") || is_same(key, &one[key], &other[key]))
}
