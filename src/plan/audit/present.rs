//! What is wrong today: a spec or a request that KubeBlocks cannot finish, and a quorum with nothing to spare.

use std::borrow::Cow;

use super::{ComponentAudit, Quorum};
use crate::api::object::is_being_deleted;
use crate::api::{Component, OpsRequest, Phase};
use crate::diagnostic::wording::{counted, quoted};
use crate::diagnostic::{Code, Diagnostic};
use crate::instances::claims;
use crate::plan::context::{Context, World};
use crate::plan::effect::{Effect, Transition, Workload, majority, workloads};
use crate::plan::operations::{Stage, deletion, request, revision, scaling};
use crate::plan::standing::Standing;

impl ComponentAudit {
    fn wedge(&mut self, why: &str, fault: Diagnostic) {
        self.wedged = true;
        let wedged = Diagnostic::new(Code::WEDGED, [why, ": ", &fault.message].concat(), fault.help);
        self.diagnostics.push(wedged.at(fault.document, fault.path).with_pods(&fault.pods));
    }

    /// A request that cannot end holds up every later one, whichever component they are for.
    pub(super) fn check_requests(&mut self, world: World, standing: &Standing) {
        let context = world.on(standing, None);
        for request in world.objects.unfinished_requests(&self.cluster, context.namespace) {
            let stall = match request.phase {
                None | Some(Phase::Pending) => request::never_starts(&context, request),
                Some(Phase::Running) if request.is_scaling && !request.cancel => {
                    stall_of(world, standing, request)
                }
                _ => None,
            };
            if let Some(stall) = stall {
                let why = format!("request {} cannot end", quoted(&request.meta.name));
                self.wedge(&why, Diagnostic { document: request.meta.document, ..stall });
            }
        }
        if is_being_deleted(context.object) {
            let refusals = deletion::plan(&context).err().into_iter().flatten();
            for refusal in refusals.filter(|refusal| refusal.code == Code::DELETION_REFUSED) {
                self.wedge("its deletion cannot end", refusal);
            }
        }
    }

    pub(super) fn check_present(&mut self, context: &Context, component: &Component) {
        let mut workloads =
            workloads::of(context, Transition::kept(component, component)).unwrap_or_default();
        workloads.iter_mut().for_each(|workload| workload.observe(context, component));
        self.check_spec(context, component, &workloads);
        if !component.is_stopped {
            self.check_quorum(component, &workloads);
        }
        if let Some(workload) =
            workloads.iter().find(|workload| workload.has_drifted).filter(|_| !self.wedged)
        {
            let (has, wants) = (workload.before.layout.len(), workload.after.layout.len());
            let message = format!(
                "{} is not as its spec says: it has {} for {wants}",
                component.title(),
                counted(has, "pod")
            );
            let help = "An earlier change is under way or stuck. `podplan status` shows where it stands.";
            self.diagnostics.push(Diagnostic::new(Code::CHANGE_IN_PROGRESS, message, help));
        }
    }

    /// Judges the present spec as a new one, and as an edit of what runs.
    fn check_spec(&mut self, context: &Context, component: &Component, workloads: &[Workload]) {
        let running = as_it_runs(context, component, workloads);
        // Only the definition can show that it does not lower the default minimum.
        let is_sure = |fault: &Diagnostic| {
            fault.code != Code::BELOW_MIN_REPLICAS || context.definition(component).is_some()
        };
        let mut faults = Vec::new();
        for before in [None, Some(&running)] {
            if faults.is_empty() {
                faults.extend(revision::check_spec(context, before, component).into_iter().filter(is_sure));
            }
        }
        if let Ok(effect) = Effect::of(context, Transition::kept(&running, component)) {
            for stall in effect.stalls {
                let fault = stall.refusal.map(|code| Diagnostic::new(code, stall.message, stall.help));
                // Which release runs decides whether a claim that is too large matters.
                faults.extend(fault.map(|fault| context.stall_of_release(fault)));
            }
        }
        for fault in faults {
            let fault = Diagnostic { document: None, ..fault };
            if fault.is_error() {
                self.wedge("KubeBlocks cannot carry out the present spec", fault);
            } else if fault.code == Code::MAY_NEVER_FINISH {
                self.diagnostics.push(fault);
            }
        }
    }

    fn check_quorum(&mut self, component: &Component, workloads: &[Workload]) {
        let quorums = workloads.iter().filter_map(|workload| {
            let (there, ready) = workload.facts.voters_among(&workload.before.layout);
            // A member whose pod is missing keeps its seat.
            let missing = if workload.facts.votes_by_default() { workload.created.len() } else { 0 };
            let voters = there + missing;
            (voters > 0).then(|| Quorum { voters, ready, survives: ready - majority(voters) })
        });
        self.quorum = quorums.min_by_key(|quorum| quorum.survives);
        let Some(Quorum { voters, ready, survives: survives @ ..=0 }) = self.quorum else { return };
        let (code, outcome) = match survives {
            0 => (Code::NO_FAULT_TOLERANCE, "so one failure stops it"),
            _ => (Code::LOSES_QUORUM, "which is no majority"),
        };
        let message =
            format!("{} has {ready} of its {} up, {outcome}", component.title(), counted(voters, "voter"));
        let help = if ready < voters { "Get the other members back." } else { "Run at least three voters." };
        self.diagnostics.push(Diagnostic::new(code, message, help));
    }
}

/// What a running scale waits for in vain, as the plan that it had when it started shows.
fn stall_of(world: World, standing: &Standing, request: &OpsRequest) -> Option<Diagnostic> {
    let mut earlier = standing.clone();
    earlier.cluster = Cow::Owned(standing.cluster.at_snapshot(request));
    earlier.memory.is_all_settled = true;
    let context = world.on(&earlier, None);
    let accepted =
        scaling::plan(&context, request, Stage::Alone).ok().filter(|_| !request.snapshots.is_empty())?;
    let now = world.on(standing, None);
    let has_drifted = |component: &Component| {
        let workloads = workloads::of(&now, Transition::kept(component, component)).unwrap_or_default();
        workloads.iter().any(|workload| workload.has_drifted)
    };
    let plans = &accepted.components;
    let is_pending = plans.iter().filter_map(|plan| now.cluster.component(&plan.name)).any(has_drifted);
    // Once the pods are as wanted, a stall over those that had to go is over.
    let stays = |pod: &String| plans.iter().flat_map(|plan| &plan.delete).all(|gone| gone.name != *pod);
    let mut stalls = accepted.diagnostics.into_iter().filter(|hazard| hazard.code == Code::MAY_NEVER_FINISH);
    stalls.find(|stall| is_pending || stall.pods.iter().any(stays))
}

/// The component with the pods that it has yet to remove, and the sizes that its claims have.
fn as_it_runs(context: &Context, component: &Component, workloads: &[Workload]) -> Component {
    let mut running = component.clone();
    for workload in workloads.iter().filter(|workload| workload.is_named) {
        let pods = &workload.before.layout;
        if component.spec.shape.replicas == 0 {
            running.spec.shape.replicas = running.spec.shape.replicas.max(pods.len());
        }
        let own = pods.groups().iter().filter(|group| group.template.is_empty());
        for group in own.filter(|_| context.rules().enforces_claim_size) {
            for claim in claims(&component.spec, pods, group) {
                let supplied = context.objects.claims_with_stem(claim.stem(), context.namespace);
                let largest = supplied.iter().filter_map(|supplied| supplied.requested).max();
                let templates = running.spec.claims.iter_mut();
                for template in templates.filter(|template| template.name == claim.template.name) {
                    template.size = template.size.max(largest);
                }
            }
        }
    }
    running
}
