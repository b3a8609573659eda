//! The objects outside podplan's sight that a pod needs in order to start.

use serde_json::Value;

use super::causes::Layers;
use crate::api::items;
use crate::diagnostic::Code;
use crate::diagnostic::wording::quoted;
use crate::plan::context::Context;

/// A rollout stops at the first pod that names an object which does not exist.
pub(super) fn doubt_new(context: &Context, before: Layers, after: Layers) {
    let known = named(before);
    for (kind, name) in named(after).into_iter().filter(|reference| !known.contains(reference)) {
        context.doubt_unlikely(format!("whether {kind} {} exists", quoted(name)), Code::MAY_NEVER_FINISH);
    }
}

fn named<'v>(pod: Layers<'v>) -> Vec<(&'static str, &'v str)> {
    let entries = |field| items(pod.of_workload(field)).iter().chain(items(&pod.template[field]));
    let sources = entries("env").flat_map(|variable| {
        let from = &variable["valueFrom"];
        [("Secret", &from["secretKeyRef"], "name"), ("ConfigMap", &from["configMapKeyRef"], "name")]
    });
    let mounts = entries("volumes").flat_map(|volume| {
        [("Secret", &volume["secret"], "secretName"), ("ConfigMap", &volume["configMap"], "name")]
    });
    let required = sources.chain(mounts).filter(|(_, source, _)| source["optional"] != true);
    required
        .map(|(kind, source, key)| (kind, &source[key]))
        .chain([("ServiceAccount", pod.of_workload("serviceAccountName"))])
        .filter_map(|(kind, name): (_, &Value)| Some((kind, name.as_str().filter(|name| !name.is_empty())?)))
        .collect()
}
