//! A Cluster that does not exist yet.

use serde_json::Value;

use super::revision::{check_spec, follow_topology};
use crate::diagnostic::has_errors;
use crate::plan::assess::{Accepted, assess};
use crate::plan::context::{Context, Refusal, errors_in, refuse_if_any};
use crate::plan::effect::Transition;
use crate::plan::hazards::{Cause, Origin, field_not_in_release};
use crate::validate::schema::{certain_refusals, store};

/// The context's Cluster is the new one, and `written` its object before the API server had it.
pub(in crate::plan) fn plan(context: &Context, written: &Value) -> Result<Accepted, Refusal> {
    let cluster = context.cluster;
    let mut found: Vec<_> = cluster
        .faults
        .iter()
        .chain(cluster.components().iter().flat_map(|part| &part.faults))
        .cloned()
        .collect();
    refuse_if_any(errors_in(&found))?;
    let stored = store(written, None, context.release.name);
    refuse_if_any(if context.is_release_certain() {
        stored.refusals
    } else {
        certain_refusals(written, None)
    })?;
    follow_topology(context, &mut cluster.clone(), true)?;
    found.extend(field_not_in_release::dropped(context, &stored.dropped));
    for component in cluster.components() {
        context.budget.spend_on(component)?;
        found.extend(check_spec(context, None, component));
    }
    if has_errors(&found) {
        return Err(found);
    }
    let transitions: Vec<_> =
        cluster.components().iter().map(|component| Transition::created(component)).collect();
    let mut accepted =
        assess(context, Origin::Creation, (&transitions, &vec![Cause::Edit; transitions.len()]), None)?;
    accepted.diagnostics.extend(found);
    Ok(accepted)
}
