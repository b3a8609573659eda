//! How a request that does not wait its turn meets those that are under way.

use super::Step;
use super::derive::{derive_target, predict};
use crate::api::{Direction, Entry, Kind, OpsRequest, Phase};
use crate::diagnostic::wording::quoted;
use crate::diagnostic::{Code, Diagnostic};
use crate::instances::Layout;
use crate::plan::context::{Context, Refusal};
use crate::plan::hazards::overlaps_running_request::overlooked;
use crate::plan::operations::turn::queue_ahead;
use crate::validate::scaling::{Target, pod_list};

#[derive(Default)]
pub(super) struct Overlap {
    pub aborts: Vec<String>,
    pub hazards: Vec<Diagnostic>,
}

enum Meeting {
    Harmless,
    Supersedes,
    Conflict(Box<Diagnostic>),
    /// A conflict between the real pods, which KubeBlocks' predicted names do not show.
    HiddenConflict(Box<Diagnostic>),
}

pub(super) fn check(context: &Context, request: &OpsRequest, steps: &[Step]) -> Result<Overlap, Refusal> {
    let mut overlap = Overlap::default();
    let is_live = |earlier: &&OpsRequest| {
        earlier.phase.is_some_and(|phase| !phase.is_terminal())
            && !context.memory.ended_requests.contains(&earlier.meta.name)
    };
    let relevant = queue_ahead(context, request)
        .iter()
        .filter(|entry| [OpsRequest::SCALING, "Start"].contains(&entry.request_type.as_str()));
    for queued in relevant {
        let Some(earlier) = context.objects.stored_request(&queued.name, context.namespace) else {
            context.lacks(
                Kind::OpsRequest,
                &format!("OpsRequest {}", quoted(&queued.name)),
                "overlap with a request under way",
                &[Code::OVERLAPS_RUNNING_REQUEST],
            );
            continue;
        };
        if is_live(&earlier)
            && (queued.request_type == "Start"
                || compare(context, steps, earlier, true, &mut overlap.hazards)?)
        {
            overlap.aborts.push(earlier.meta.name.clone());
        }
    }
    let queue = context.cluster.queue.as_deref().unwrap_or_default();
    for earlier in context
        .objects
        .requests_under_way(&context.cluster.meta.name, context.namespace)
        .into_iter()
        .filter(is_live)
    {
        if earlier.meta.name != request.meta.name
            && queue.iter().all(|queued| queued.name != earlier.meta.name)
        {
            compare(context, steps, earlier, false, &mut overlap.hazards)?;
        }
    }
    Ok(overlap)
}

/// Returns whether the earlier request is aborted. KubeBlocks sees only requests in the queue, and
/// stops reading one at its first entry for another component; what it misses becomes a hazard.
fn compare(
    context: &Context,
    steps: &[Step],
    earlier: &OpsRequest,
    mut is_seen: bool,
    hazards: &mut Vec<Diagnostic>,
) -> Result<bool, Refusal> {
    for theirs in &earlier.entries {
        let Some(step) = steps.iter().find(|step| step.component.name == theirs.component) else {
            is_seen = false;
            continue;
        };
        context.budget.spend_on(step.component)?;
        let missed = match meet(context, step, earlier, theirs) {
            Meeting::Harmless => continue,
            Meeting::Supersedes if is_seen => return Ok(true),
            Meeting::Conflict(conflict) if is_seen => return Err(vec![*conflict]),
            Meeting::Conflict(conflict) | Meeting::HiddenConflict(conflict) => *conflict,
            Meeting::Supersedes => {
                let message = format!(
                    "request {} is setting another count for {}",
                    quoted(&earlier.meta.name),
                    step.component.title()
                );
                overlooked(message, "").at(None, step.entry.path(""))
            }
        };
        let message =
            format!("{}; KubeBlocks overlooks this, so that request may never finish", missed.message);
        let hazard = overlooked(message, WAIT);
        hazards.push(hazard.at(None, missed.path).with_pods(&missed.pods));
    }
    Ok(false)
}

const WAIT: &str = "Let it finish first: drop `force`, or add `enqueueOnForce: true`.";

fn meet(context: &Context, step: &Step, earlier: &OpsRequest, theirs: &Entry) -> Meeting {
    let ours = &*step.entry;
    if context.rules().serves_old_api && (ours.is_absolute() || theirs.is_absolute()) {
        return Meeting::Supersedes;
    }
    if earlier.phase == Some(Phase::Pending) {
        return Meeting::Harmless;
    }
    match (ours.shards, theirs.shards) {
        (Some(_), Some(_)) => return Meeting::Supersedes,
        (None, None) => {}
        _ => {
            let message = format!(
                "request {} is under way on {}, and one of the two changes its shards while the other changes its replicas",
                quoted(&earlier.meta.name),
                step.component.title()
            );
            return Meeting::Conflict(Box::new(
                Diagnostic::new(Code::MIXED_SHARDING_REQUESTS, message, WAIT).at(None, ours.path("")),
            ));
        }
    }
    let Some(snapshot) = earlier.snapshot(&theirs.component) else {
        context.doubt(
            format!(
                "overlap with request {} (it has no `status.lastConfiguration`)",
                quoted(&earlier.meta.name)
            ),
            &[Code::OVERLAPS_RUNNING_REQUEST],
        );
        return Meeting::Harmless;
    };
    let their_base = snapshot.restoring(step.component);
    let theirs = theirs.resolve(&step.workload, &their_base.spec.shape, their_base.sharding.is_some());
    let their_target = Target { workload: &step.workload, component: &their_base, entry: &theirs };
    let pods = before_and_after(context, &their_target)
        .and_then(|theirs| Ok((theirs, before_and_after(context, &step.target())?)));
    let (theirs, ours_pods) = match pods {
        Ok(pods) => pods,
        Err(fault) => return Meeting::Conflict(Box::new(fault.at(None, ours.path("")))),
    };
    let clash = |[their_before, their_after]: &[Layout; 2],
                 [before, after]: &[Layout; 2],
                 is_undoing: bool| {
        let arriving =
            if is_undoing { their_before.without(their_after) } else { their_after.without(their_before) };
        let pods = Some(before.without(after).shared_with(&arriving)).filter(|pods| !pods.is_empty())?;
        let doing = if is_undoing { "putting back" } else { "adding" };
        let message = format!(
            "{} would lose {}, which request {} is still {doing}",
            step.component.title(),
            pod_list(&pods),
            quoted(&earlier.meta.name)
        );
        let conflict = Diagnostic::new(Code::DELETES_IN_FLIGHT_INSTANCE, message, WAIT);
        Some(Box::new(
            conflict
                .at(None, ours.side_path(Direction::In))
                .with_pods(&pods.first_names(Diagnostic::LISTED_PODS)),
        ))
    };
    // KubeBlocks looks only at the pods that the earlier request adds, even while that is rolled back.
    let is_undoing = earlier.phase == Some(Phase::Cancelling);
    match clash(&theirs.predicted, &ours_pods.predicted, false) {
        Some(conflict) => Meeting::Conflict(conflict),
        None => clash(&theirs.real, &ours_pods.real, is_undoing)
            .map_or(Meeting::Harmless, Meeting::HiddenConflict),
    }
}

struct PodsOfEntry {
    predicted: [Layout; 2],
    real: [Layout; 2],
}

fn before_and_after(context: &Context, target: &Target) -> Result<PodsOfEntry, Box<Diagnostic>> {
    let (after, _) = derive_target(context.rules(), target, false)?;
    let assigned = context.assignment(target.workload).unwrap_or_default();
    Ok(PodsOfEntry {
        predicted: [predict(target, &target.component.spec.shape)?, predict(target, &after.spec.shape)?],
        real: [target.component, &after]
            .map(|component| Layout::real(target.workload, &component.spec, &assigned)),
    })
}
