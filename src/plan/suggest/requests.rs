//! Writing and planning a request of any type.

use indexmap::IndexSet;
use serde_json::{Value, json};

use super::{Ground, invalid};
use crate::api::OpsRequest;
use crate::diagnostic::wording::quoted;
use crate::diagnostic::{Code, Diagnostic, Policy, Severity};
use crate::input::to_yaml;
use crate::plan::Plan;
use crate::plan::assess::Accepted;
use crate::plan::context::Refusal;
use crate::plan::operations::Request;
use crate::plan::operations::request::{self, Planned};
use crate::plan::standing::Change;

/// A request with one of these does not do what it says, or does not finish.
const DISQUALIFYING: [Code; 3] =
    [Code::MAY_NEVER_FINISH, Code::PHANTOM_INSTANCE, Code::INSTANCE_STAYS_OFFLINE];
/// KubeBlocks copies a request's name into labels.
const LONGEST_NAME: usize = 63;

pub(super) fn check_name(name: &str) -> Result<(), Refusal> {
    if name.len() <= LONGEST_NAME && crate::api::is_valid_name(name) {
        return Ok(());
    }
    Err(invalid(
        format!("{} cannot name a request", quoted(name)),
        "Use at most 63 lower-case letters, digits and dashes.",
    ))
}

/// What a request with these entries does if nothing is in its way.
pub(super) fn try_out(ground: &Ground, kind: &str, entries: Vec<Value>) -> (Plan, Option<Accepted>) {
    plan_alone(ground, &object(ground, kind, "trial", entries))
}

/// Why a request will not do. What holds the edit up too, such as a pod that cannot leave, is no reason.
pub(super) fn obstacle<'p>(plan: &'p Plan, edit: &Plan) -> Option<&'p Diagnostic> {
    let is_shared = |found: &Diagnostic| edit.diagnostics.iter().any(|other| other.message == found.message);
    plan.diagnostics
        .iter()
        .find(|found| found.is_error() || (DISQUALIFYING.contains(&found.code) && !is_shared(found)))
}

/// The YAML of a request that has been tried out, and its plan if it were sent now.
pub(super) fn write(ground: &Ground, kind: &str, action: &str, entries: Vec<Value>) -> (String, Plan) {
    let mut object = object(ground, kind, &free_name(ground, action), entries);
    if let Some(draft) = ground.draft_of_type(kind) {
        let entries = object["spec"][list_key(kind)].take();
        object = draft.clone();
        object["spec"][list_key(kind)] = entries;
    }
    let (plan, _) = plan_with(ground, &object, |request| {
        request::plan(ground.scene.world(&Default::default()), ground.scene.input, ground.now, request)
    });
    if plan.ok || ground.scene.goal.amend {
        return (to_yaml(&object), plan);
    }
    // It is the right request, though the Cluster cannot take it at this moment.
    let (mut later, _) = plan_alone(ground, &object);
    let refusal = plan.diagnostics.into_iter().take(1);
    later.diagnostics.splice(0..0, refusal.map(|error| error.with_severity(Severity::Warning)));
    (to_yaml(&object), later)
}

/// The goal's name, or one such as `shop-scale-in` that no supplied request has. Either is numbered after
/// an earlier step that has it.
fn free_name(ground: &Ground, action: &str) -> String {
    let goal = ground.scene.goal;
    let shortened = |name: &str, length: usize| {
        name.chars().take(length).collect::<String>().trim_end_matches(['-', '.']).to_owned()
    };
    let made = || format!("{}-{action}", shortened(&ground.cluster.meta.name, LONGEST_NAME - 18));
    let name = goal.name.clone().unwrap_or_else(made);
    let mut taken: IndexSet<&str> =
        ground.earlier.iter().filter_map(|step| step.plan.request.as_deref()).collect();
    for request in ground.objects.requests().iter().filter(|_| goal.name.is_none()) {
        if ground.is_near(&request.meta) && !goal.supersedes(request) {
            taken.insert(request.meta.name.as_str());
        }
    }
    let numbered = (2..).map(|number| format!("-{number}"));
    let numbered = numbered.map(|suffix| shortened(&name, LONGEST_NAME - suffix.len()) + &suffix);
    let free = std::iter::once(name.clone()).chain(numbered).find(|name| !taken.contains(name.as_str()));
    free.unwrap_or(name)
}

/// The field that holds the entries of a request of that type.
pub(super) fn list_key(kind: &str) -> String {
    let (first, rest) = kind.split_at_checked(1).unwrap_or_default();
    first.to_ascii_lowercase() + rest
}

pub(super) fn object(ground: &Ground, kind: &str, name: &str, entries: Vec<Value>) -> Value {
    let rules = ground.start.release.name.rules();
    let group = if rules.serves_old_api { "apps" } else { "operations" };
    let cluster_key = if rules.has_sides { "clusterName" } else { "clusterRef" };
    let list = list_key(kind);
    let mut request = json!({
        "apiVersion": format!("{group}.kubeblocks.io/v1alpha1"),
        "kind": "OpsRequest",
        "metadata": {"name": name},
        "spec": {cluster_key: ground.object["metadata"]["name"], "type": kind, list: entries},
    });
    if let Some(namespace) = &ground.cluster.meta.namespace {
        request["metadata"]["namespace"] = namespace.as_str().into();
    }
    request
}

pub(super) fn plan_alone(ground: &Ground, object: &Value) -> (Plan, Option<Accepted>) {
    plan_with(ground, object, |request| {
        ground.planning(|context| Planned::of(context, request::plan_alone(context, request)))
    })
}

fn plan_with<'a>(
    ground: &Ground,
    object: &Value,
    planner: impl FnOnce(Request) -> Planned<'a>,
) -> (Plan, Option<Accepted>) {
    let view = OpsRequest::read(object, None);
    let mut plan = Plan {
        release: ground.start.release,
        ..Plan::of_change(Change::Request(&view), ground.scene.options)
    };
    let Planned { outcome, doubts, .. } = planner(Request { view: &view, object });
    let accepted = plan.conclude(outcome, doubts, &Policy::default());
    (plan, accepted)
}
