//! The marks by which Argo CD, Flux and Helm own an object, or leave it alone.

use serde_json::Value;

use super::meta::{annotation, items, label};

const ARGO_OPTIONS: &str = "argocd.argoproj.io/sync-options";
const FLUX_RECONCILE: &str = "kustomize.toolkit.fluxcd.io/reconcile";

/// What applies an object. Flux can run Helm itself, whereas Argo CD only renders with it.
#[derive(Clone, Copy, PartialEq)]
enum Owner {
    Argo,
    Flux,
    Helm,
}

/// The key of a mark against pruning, one of its comma-separated values, and who heeds it.
const GUARDS: [(&str, &str, Owner); 4] = [
    (ARGO_OPTIONS, "Prune=false", Owner::Argo),
    ("kustomize.toolkit.fluxcd.io/prune", "disabled", Owner::Flux),
    (FLUX_RECONCILE, "disabled", Owner::Flux),
    ("helm.sh/resource-policy", "keep", Owner::Helm),
];

fn mark<'v>(object: &'v Value, key: &str) -> Option<&'v str> {
    label(object, key).or(annotation(object, key))
}

fn owner(object: &Value) -> Option<Owner> {
    let has = |key| mark(object, key).is_some();
    let mut writers = items(&object["metadata"]["managedFields"]).iter();
    if has("argocd.argoproj.io/tracking-id")
        || has("argocd.argoproj.io/instance")
        || writers.any(|fields| fields["manager"] == "argocd-controller")
    {
        Some(Owner::Argo)
    } else if has("kustomize.toolkit.fluxcd.io/name") && mark(object, FLUX_RECONCILE) != Some("disabled") {
        Some(Owner::Flux)
    } else {
        has("helm.toolkit.fluxcd.io/name").then_some(Owner::Helm)
    }
}

/// The tool that keeps the object as it is in Git.
pub(super) fn tool(object: &Value) -> Option<&'static str> {
    owner(object).map(|owner| if owner == Owner::Argo { "Argo CD" } else { "Flux" })
}

fn is_marked(object: &Value, (key, wanted, heeded_by): (&str, &str, Owner)) -> bool {
    // Only Flux's own marks count as labels too, and Argo CD alone minds the case.
    let written = if heeded_by == Owner::Flux { mark(object, key) } else { annotation(object, key) };
    let is_wanted = |value: &str| {
        if heeded_by == Owner::Argo { value == wanted } else { value.eq_ignore_ascii_case(wanted) }
    };
    owner(object).is_none_or(|owner| owner == heeded_by)
        && written.is_some_and(|values| values.split(',').map(str::trim).any(is_wanted))
}

/// The mark, as `key: value`, that leaves the object in the cluster when its manifest goes.
pub(crate) fn prune_guard(object: &Value) -> Option<String> {
    GUARDS
        .into_iter()
        .find(|guard| is_marked(object, *guard))
        .map(|(key, value, _)| [key, ": ", value].concat())
}

/// Whether Argo CD syncs the object by deleting it and creating it again.
pub(crate) fn is_recreated_by_sync(object: &Value) -> bool {
    ["Force=true", "Replace=true"]
        .into_iter()
        .all(|option| is_marked(object, (ARGO_OPTIONS, option, Owner::Argo)))
}
