//! One change that reaches goals, in each form that can.

use serde_json::Value;

use super::subject::choose_component;
use super::{Form, Goal, Ground, Step, draft, scales, sizes, switchover, target, unreachable};
use crate::api::{Cluster, Component, OpsRequest};
use crate::diagnostic::wording::listed;
use crate::diagnostic::{Code, Diagnostic, Policy};
use crate::input::to_yaml;
use crate::plan::assess::Accepted;
use crate::plan::context::{Refusal, errors_in};
use crate::plan::operations::edit;
use crate::plan::standing::{Change, Manifest, release};
use crate::plan::{Plan, patch};
use crate::validate::schema::store;

pub(super) struct Answer {
    /// The request's YAML and its plan, or why there is none.
    pub request: Result<(String, Plan), String>,
    /// The edited Cluster and its plan.
    pub edit: Option<(Value, Plan)>,
    /// What either leads to.
    pub result: Accepted,
}

/// The change that reaches all of these goals at once.
pub(super) fn reach(ground: &Ground, goals: &[Goal]) -> Result<Answer, Refusal> {
    let mut edited = patch::manifest(ground.object);
    let (mut wishes, mut resources, mut disks) = (Vec::new(), Vec::new(), Vec::new());
    for goal in goals.iter().filter(|goal| goal.scales()) {
        let component = choose_component(ground.cluster, goal)?;
        let lender = lender(ground, component);
        wishes.push(ground.planning(|context| target::edit(context, component, goal, lender, &mut edited))?);
    }
    let drafted = ground
        .drafted_cluster()
        .map(|drafted| (Cluster::read(&drafted, None), std::mem::replace(&mut edited, drafted)));
    let (written, mut scaled) = drafted.unzip();
    for goal in goals {
        let present = choose_component(ground.cluster, goal)?;
        let component = written.as_ref().map_or(Ok(present), |written| choose_component(written, goal))?;
        if let Some(scaled) = scaled.as_mut().filter(|_| goal.scales()) {
            draft::take_counts((&mut edited, component), (scaled, present), ground.object);
            if goal.keep_disks {
                keep_retention(present, component, &mut edited)?;
            }
        }
        resources.extend(sizes::set_resources(component, goal, &mut edited)?);
        disks.extend(sizes::set_storage(component, goal, &mut edited)?);
    }
    let target = Cluster::read(&edited, None);
    let (plan, result) = plan_edit(ground, &target, &edited)?;
    wishes.iter().try_for_each(|wish| wish.verify(&plan))?;
    let request = match (wishes.is_empty(), resources.is_empty(), disks.is_empty()) {
        (_, true, true) => scales::find(ground, &wishes, (&target, &edited), &plan),
        (true, _, true) => sizes::find(ground, ("VerticalScaling", "resize"), resources, &plan),
        (true, true, _) => sizes::find(ground, ("VolumeExpansion", "expand"), disks, &plan),
        _ => Err("a request changes either counts, or CPU and memory, or disks".to_owned()),
    };
    // An amendment has to be accepted as things stand, and to do all that its draft did.
    let request = request.and_then(|(text, own)| {
        let is_whole = own.totals == plan.totals && has_type_of_draft(ground, &own);
        if !ground.scene.goal.amend || (own.ok && (is_whole || ground.scene.draft.is_none())) {
            return Ok((text, own));
        }
        let refusal = errors_in(&own.diagnostics).into_iter().next();
        Err(refusal
            .map_or_else(|| "one request does not hold all of these changes".into(), |error| error.message))
    });
    Ok(Answer { request, edit: Some((edited, plan)), result })
}

/// Whether a request has the type of the draft. A switchover changes no field, so none is lost with it.
fn has_type_of_draft(ground: &Ground, request: &Plan) -> bool {
    [request.request_type.as_deref().unwrap_or_default(), switchover::TYPE]
        .iter()
        .any(|kind| ground.draft_of_type(kind).is_some())
}

/// A drafted edit must not undo the step that has retained the disks.
fn keep_retention(present: &Component, written: &Component, edited: &mut Value) -> Result<(), Refusal> {
    for (key, is_set) in
        [("whenScaled", present.retains_when_scaled), ("whenDeleted", present.retains_when_deleted)]
    {
        if is_set {
            sizes::retain(written, edited, key)?;
        }
    }
    Ok(())
}

/// An unsent request in the input, from which new templates take their other fields.
fn lender<'a>(ground: &Ground<'a>, component: &Component) -> &'a Value {
    let is_draft = |request: &&OpsRequest| {
        request.phase.is_none()
            && ground.is_near(&request.meta)
            && request.cluster == ground.cluster.meta.name
            && request.entry(&component.name).is_some()
    };
    let found = ground.objects.requests().iter().find(is_draft);
    ground.scene.input.object(found.and_then(|request| request.meta.document))
}

/// The plan of an edit, unless the release would drop a field of it.
pub(super) fn plan_edit(
    ground: &Ground,
    target: &Cluster,
    edited: &Value,
) -> Result<(Plan, Accepted), Refusal> {
    let options = ground.scene.options;
    let release = release::choose(options, ground.cluster, &[ground.object, edited]);
    let dropped = store(edited, None, release.name).dropped;
    if !dropped.is_empty() {
        let message = format!("the goal needs {}, which KubeBlocks {} lacks", listed(&dropped), release.name);
        return Err(unreachable(message, "Scale by count, or upgrade KubeBlocks first."));
    }
    let mut plan = Plan { release, ..Plan::of_change(Change::Edit(target), options) };
    let accepted = ground.planning(|context| {
        let context = context.on_release(release);
        plan.conclude(
            edit::plan(&context, &Manifest::of(ground.cluster), target, edited),
            context.take_doubts(),
            &Policy::default(),
        )
    });
    let Some(accepted) = accepted.filter(|_| plan.ok) else {
        let errors = errors_in(&plan.diagnostics).into_iter();
        return Err(errors
            .map(|error| Diagnostic { document: ground.cluster.meta.document, ..error })
            .collect());
    };
    Ok((plan, accepted))
}

impl Answer {
    pub fn patch(&self) -> Option<String> {
        self.edit.as_ref().map(|(edited, plan)| patch::merge_patch(&[], edited, &plan.components))
    }

    /// The step in that form, or else in the other; a note if a request was wanted; and what it leads to.
    pub fn into_step(
        self,
        goal: &Goal,
        form: Form,
        title: String,
    ) -> Result<(Step, Option<Diagnostic>, Accepted), Refusal> {
        let text =
            if goal.amend { self.edit.as_ref().map(|(edited, _)| to_yaml(edited)) } else { self.patch() };
        let as_patch = text.zip(self.edit.map(|(_, plan)| plan));
        let (form, (text, plan), reason) = match (self.request, as_patch) {
            (_, Some(patch)) if form == Form::Patch => (Form::Patch, patch, None),
            (Ok(request), _) => (Form::Request, request, None),
            (Err(reason), Some(patch)) => (Form::Patch, patch, Some(reason)),
            (Err(reason), None) => return Err(unreachable(reason, "Split it into steps, and plan each.")),
        };
        let help = "Edit the Cluster instead, in Git or with `kubectl patch cluster NAME --type merge --patch-file FILE`.";
        let note = reason.map(|reason| {
            Diagnostic::new(Code::NEEDS_CLUSTER_EDIT, format!("no request can do this: {reason}"), help)
        });
        Ok((Step { title, form, text, plan }, note, self.result))
    }
}
