//! The marks by which Argo CD, Flux and Helm own an object, or leave it alone.

use serde_json::Value;

use super::meta::{annotation, items, label};

const ARGO: &str = "Argo CD";
const FLUX: &str = "Flux";
const FLUX_RECONCILE: &str = "kustomize.toolkit.fluxcd.io/reconcile";

/// The key of a mark against pruning, one of its comma-separated values, and the tool that heeds it.
/// Flux runs Helm itself, whereas Argo CD only renders with it.
const GUARDS: [(&str, &str, &str); 5] = [
    ("argocd.argoproj.io/sync-options", "Prune=false", ARGO),
    ("kustomize.toolkit.fluxcd.io/prune", "disabled", FLUX),
    (FLUX_RECONCILE, "disabled", FLUX),
    ("kustomize.toolkit.fluxcd.io/ssa", "Ignore", FLUX),
    ("helm.sh/resource-policy", "keep", FLUX),
];

fn mark<'v>(object: &'v Value, key: &str) -> Option<&'v str> {
    label(object, key).or(annotation(object, key))
}

/// The tool that keeps the object as it is in Git.
pub(super) fn tool(object: &Value) -> Option<&'static str> {
    let has = |key| mark(object, key).is_some();
    let mut writers = items(&object["metadata"]["managedFields"]).iter();
    if has("argocd.argoproj.io/tracking-id")
        || has("argocd.argoproj.io/instance")
        || writers.any(|fields| fields["manager"] == "argocd-controller")
    {
        Some(ARGO)
    } else if (has("kustomize.toolkit.fluxcd.io/name") && mark(object, FLUX_RECONCILE) != Some("disabled"))
        || has("helm.toolkit.fluxcd.io/name")
    {
        Some(FLUX)
    } else {
        None
    }
}

/// The mark, as `key: value`, that leaves the object in the cluster when its manifest goes.
pub(crate) fn prune_guard(object: &Value) -> Option<String> {
    let is_set = |(key, wanted, heeded_by): &&(&str, &str, &str)| {
        // Only Flux's own marks count as labels too, and Argo CD alone minds the case.
        let written = if key.contains("fluxcd") { mark(object, key) } else { annotation(object, key) };
        let is_wanted = |value: &str| {
            if *heeded_by == ARGO { value == *wanted } else { value.eq_ignore_ascii_case(wanted) }
        };
        tool(object).is_none_or(|tool| tool == *heeded_by)
            && written.is_some_and(|values| values.split(',').map(str::trim).any(is_wanted))
    };
    GUARDS.iter().find(is_set).map(|(key, value, _)| [key, ": ", value].concat())
}
