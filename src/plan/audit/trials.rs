//! The changes that an audit tries: one replica fewer, one more, and the deletion of the Cluster.

use serde_json::json;

use super::{ComponentAudit, ScaleAudit};
use crate::api::{Component, OpsRequest};
use crate::diagnostic::{Code, Diagnostic};
use crate::plan::context::Context;
use crate::plan::effect::{Transition, workloads};
use crate::plan::operations::turn::Ahead;
use crate::plan::operations::{Stage, deletion, scaling};

/// The hazards that say something of this component. Others, such as `deletes-volumes`, come with any scale-in.
const TELLING: [Code; 5] = [
    Code::DELETES_ALL_DATA,
    Code::DELETES_LEADER,
    Code::LOSES_QUORUM,
    Code::KEEPS_UNREADY_INSTANCE,
    Code::MAY_NEVER_FINISH,
];

/// A request for one replica, in an instance template if one is named.
fn request(component: &str, side: &str, template: Option<&str>) -> OpsRequest {
    let instances = template.map(|name| json!([{"name": name, "replicaChanges": 1}]));
    let entry = json!({"componentName": component, side: {"replicaChanges": 1, "instances": instances}});
    let spec = json!({"type": OpsRequest::SCALING, "horizontalScaling": [entry]});
    OpsRequest { faults: Vec::new(), ..OpsRequest::read(&json!({"spec": spec}), None) }
}

/// The requests that a new scale would wait for.
pub(super) fn ahead_of_scales(context: &Context) -> Ahead {
    Ahead::of(context, &request("", "scaleOut", None))
}

impl ComponentAudit {
    /// `context` is of the Cluster as the requests `ahead` will leave it.
    pub(super) fn try_scales(&mut self, context: &Context, ahead: &Ahead) {
        let component = context.cluster.component(&self.name);
        let Some(component) = component.filter(|component| !component.is_stopped) else { return };
        if !ahead.is_empty() {
            ahead.doubt_missing(context);
            let message = format!("the next scale is judged as it would run after {}", ahead.names());
            let help = "Audit it again once the queue is empty.";
            self.diagnostics.push(Diagnostic::new(Code::WAITS_IN_QUEUE, message, help));
        }
        let shape = &component.spec.shape;
        if shape.replicas > 0 {
            // A bare count removes only pods outside any template.
            let last = shape.templates.iter().rfind(|template| template.replicas > 0);
            let template = last.filter(|_| shape.template_replicas() >= shape.replicas);
            let request = request(&self.name, "scaleIn", template.map(|template| &*template.name));
            let mut scale = self.try_scale(context, &request, "on the next scale-in", shape.replicas == 1);
            if shape.replicas == 1 {
                scale.take_last_pods(context, component);
            }
            self.scale_in = Some(scale);
        }
        let request = request(&self.name, "scaleOut", None);
        self.scale_out = Some(self.try_scale(context, &request, "on the next scale-out", false));
    }

    /// A scale to zero that stalls is a guard, and no fault of the component.
    fn try_scale(
        &mut self,
        context: &Context,
        request: &OpsRequest,
        when: &str,
        empties: bool,
    ) -> ScaleAudit {
        let mut scale = ScaleAudit { removes_leader: Some(false), ..ScaleAudit::default() };
        let found = match scaling::plan(context, request, Stage::Alone) {
            Ok(accepted) => {
                for plan in &accepted.components {
                    let pods =
                        if plan.after.replicas < plan.before.replicas { &plan.delete } else { &plan.create };
                    scale.pods.extend(pods.iter().map(|pod| pod.name.clone()));
                    if let Some(availability) = &plan.availability {
                        scale.removes_leader = availability.leader_interrupted;
                    }
                }
                accepted.diagnostics
            }
            Err(mut errors) => {
                scale.refusal = errors.first().map(|error| error.code);
                errors.retain(|error| scaling::is_retried(error.code));
                let stall =
                    |error: Diagnostic| Diagnostic::new(Code::MAY_NEVER_FINISH, error.message, error.help);
                errors.into_iter().map(stall).collect()
            }
        };
        for mut hazard in found.into_iter().filter(|hazard| TELLING.contains(&hazard.code)) {
            let hangs = hazard.code == Code::MAY_NEVER_FINISH;
            scale.hangs |= hangs;
            scale.removes_last_copy |= hazard.code == Code::DELETES_ALL_DATA;
            if !(hangs && (empties || self.wedged)) {
                hazard.message = [when, ", ", &hazard.message].concat();
                self.diagnostics.push(Diagnostic { document: None, ..hazard });
            }
        }
        scale
    }

    pub(super) fn try_deletion(&mut self, context: &Context) {
        let accepted = match deletion::plan(context) {
            Ok(accepted) => accepted,
            Err(errors) => {
                self.deletion.refusal = errors.first().map(|error| error.code);
                self.deletion.takes_backups =
                    (self.deletion.refusal == Some(Code::DELETION_REFUSED)).then_some(false);
                return;
            }
        };
        self.deletion.backups_deleted = accepted.backups.delete.len();
        self.deletion.backups_kept = accepted.backups.keep.len();
        let loss = accepted.diagnostics.into_iter().find(|hazard| hazard.code == Code::DELETES_BACKUPS);
        let is_known = loss.is_some() || !context.take_doubts().covers(Code::DELETES_BACKUPS);
        self.deletion.takes_backups = is_known.then_some(loss.is_some());
        if let Some(mut loss) = loss {
            loss.message.insert_str(0, "on deletion, ");
            self.diagnostics.push(Diagnostic { document: context.cluster.meta.document, ..loss });
        }
    }
}

impl ScaleAudit {
    /// Names the one pod of each workload, which a refused request has no plan to do.
    fn take_last_pods(&mut self, context: &Context, component: &Component) {
        let spec = &component.spec;
        self.removes_last_copy = !spec.claims.is_empty()
            || spec.shape.templates.iter().any(|template| !template.claims.is_empty());
        if self.refusal.is_none() {
            return;
        }
        for mut workload in workloads::of(context, Transition::kept(component, component)).unwrap_or_default()
        {
            workload.observe(context, component);
            if workload.facts.leaders().next().is_some() {
                self.removes_leader = Some(true);
            } else if workload.facts.may_hide_leader(&workload.specified) {
                self.removes_leader = self.removes_leader.filter(|removes| *removes);
            }
            self.pods.extend(workload.specified.first_names(usize::from(workload.is_named)));
        }
    }
}
