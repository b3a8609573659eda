//! Changes that KubeBlocks carries out. No code of podplan's would run for them, so their plans are played.

use serde_json::Value;

use super::Controller;
use super::model::Model;
use crate::api::{Cluster, OpsRequest};
use crate::diagnostic::wording::{counted, joined, quoted};
use crate::diagnostic::{Code, Diagnostic, Remedy};
use crate::plan::{ChangeKind, Counts, Plan};

/// Whether podplan's controller carries it out.
pub(super) fn is_scale(plan: &Plan) -> bool {
    plan.request_type.as_deref() == Some(OpsRequest::SCALING)
}

fn warns_of(plan: &Plan, code: Code) -> bool {
    plan.diagnostics.iter().any(|found| found.code == code)
}

/// Whether it is a scale that KubeBlocks gets wrong, or that podplan's controller refuses.
pub(super) fn depends_on_controller(plan: &Plan) -> bool {
    let codes = [Code::MAY_NEVER_FINISH, Code::PHANTOM_INSTANCE, Code::OVERLAPS_RUNNING_REQUEST];
    is_scale(plan) && codes.into_iter().any(|code| warns_of(plan, code))
}

/// Whether only KubeBlocks' request waits, for other pods than those that come and go.
pub(super) fn is_fault_of_request(found: &Diagnostic) -> bool {
    found.code == Code::MAY_NEVER_FINISH
        && matches!(found.remedy, Some(Remedy::EditCluster | Remedy::Restore))
}

/// What keeps a change from ending under that controller. What holds the pods up comes first.
pub(super) fn hang(plan: &Plan, controller: Controller) -> Option<&Diagnostic> {
    let stalls = || plan.diagnostics.iter().filter(|found| found.code == Code::MAY_NEVER_FINISH);
    // A misled request that awaits no pod ends early instead.
    let of_request = || stalls().find(|found| controller == Controller::KubeBlocks && !found.pods.is_empty());
    stalls().find(|found| !is_fault_of_request(found)).or_else(of_request).filter(|_| plan.ok)
}

/// Whether nothing is known of its effect, so that later plans do not build on it.
pub(super) fn is_unjudged(plan: &Plan) -> bool {
    plan.kind == ChangeKind::Request && plan.components.is_empty() && warns_of(plan, Code::UNJUDGED_CHANGE)
}

/// Why playing the plan on the simulated Cluster would show something false, if it would.
pub(super) fn obstacle(plan: &Plan, cluster: &Value, model: &Model) -> Option<&'static str> {
    if !plan.aborts.is_empty() {
        Some("it aborts a request that is under way")
    } else if plan.kind == ChangeKind::Request && !starts_from(plan, cluster) {
        Some("the Cluster no longer has the counts that its plan starts from")
    } else if warns_of(plan, Code::CHANGE_IN_PROGRESS) && !moves_pods_of(plan, model) {
        Some("the pods that run differ from the spec, from which a simulation starts")
    } else {
        None
    }
}

fn starts_from(plan: &Plan, cluster: &Value) -> bool {
    let Some(wanted) = &plan.wanted else { return true };
    let wanted = Cluster::read(wanted, None);
    Cluster::read(cluster, None).components().iter().all(|component| {
        let planned = plan.components.iter().find(|planned| planned.name == component.name);
        let before = planned.map(|planned| planned.before.clone());
        before.or_else(|| wanted.component(&component.name).map(Counts::from))
            == Some(Counts::from(&**component))
    })
}

fn moves_pods_of(plan: &Plan, model: &Model) -> bool {
    plan.components.iter().all(|component| {
        component.create.iter().all(|pod| !model.has_pod(&pod.name))
            && component.delete.iter().all(|pod| model.has_pod(&pod.name))
    })
}

/// What the plan does other than to pods, in sentences.
pub(super) fn side_effects(plan: &Plan) -> Vec<String> {
    let mut sentences = Vec::new();
    for component in &plan.components {
        let resized = &component.volumes.resize;
        if !resized.is_empty() {
            let claims = resized.iter().map(|claim| format!("{} to {}", claim.name, claim.to.rounded()));
            sentences.push(format!("Claims are resized: {}.", joined(claims.take(3), resized.len())));
        }
        sentences.extend(component.switchover.as_ref().map(|switchover| {
            let from = switchover.from.as_ref().unwrap_or(&component.name);
            format!("{from} switches over to {}.", switchover.to.as_deref().unwrap_or("another pod"))
        }));
    }
    sentences
}

/// The last step of a deletion.
pub(super) fn remains(plan: &Plan) -> String {
    let [deleted, kept] = [plan.totals.volumes_deleted, plan.totals.volumes_kept];
    format!("Cluster {} is gone, with {} deleted and {kept} kept.", plan.cluster, counted(deleted, "claim"))
}

/// Says that the timeline lacks a change, or the `part` of it.
pub(super) fn not_simulated(plan: &Plan, part: &str, why: &str) -> Diagnostic {
    let change = match (&plan.request, plan.kind) {
        (Some(request), ChangeKind::Rollback) => format!("the rollback of request {}", quoted(request)),
        (Some(request), _) => format!("request {}", quoted(request)),
        (None, ChangeKind::Delete) => format!("the deletion of Cluster {}", quoted(&plan.cluster)),
        (None, _) => format!("the edit of Cluster {}", quoted(&plan.cluster)),
    };
    let message = format!("the timeline leaves out {part}{change}, because {why}");
    let help = "Its plan says what is known of it: see `plans`, or run `podplan plan`.";
    Diagnostic { source: plan.source.clone(), ..Diagnostic::new(Code::NOT_SIMULATED, message, help) }
}
