//! The planner backwards: from a goal to the change that reaches it.
//!
//! A goal first becomes an edit of the Cluster, which can say anything. Requests are then tried from
//! the smallest up, and one is taken only if its plan equals the edit's. Where that plan shows one change
//! to be unsafe, the goal is split into steps, and each is found the same way.

mod answer;
mod caveats;
mod draft;
mod goal;
mod ground;
mod node;
mod pods;
mod requests;
mod scales;
mod shards;
mod sizes;
mod steps;
mod subject;
mod switchover;
mod target;

pub use goal::{Form, Goal, Step, Successor, Suggestion};
use ground::{Ground, Scene};

use super::context::Refusal;
use super::standing::{Change, Present};
use super::{Options, Report};
use crate::diagnostic::{Code, Diagnostic, Policy};
use crate::input::{Input, to_yaml};

/// Finds the smallest request, or Cluster patch, that reaches a goal and touches no other pod.
/// Where one change is unsafe, it finds the steps.
/// It works from the present state. A request in the input lends only the fields of a new template
/// that the goal names too.
///
/// ```
/// let input = podplan::Input::from_text(
///     "{apiVersion: apps.kubeblocks.io/v1, kind: Cluster, metadata: {name: shop},
///       spec: {componentSpecs: [{name: mysql, replicas: 3}]}}",
/// );
/// let mut goal = podplan::Goal::default();
/// goal.remove.push("shop-mysql-1".into());
/// assert!(podplan::suggest(&input, &goal).text.contains("onlineInstancesToOffline"));
/// ```
pub fn suggest(input: &Input, goal: &Goal) -> Suggestion {
    suggest_all(input, std::slice::from_ref(goal))
}

/// As `suggest`, with one goal for each of several components. The first goal chooses the Cluster,
/// the form, the name and whether there may be steps.
pub fn suggest_all(input: &Input, goals: &[Goal]) -> Suggestion {
    let mut suggestion = Suggestion {
        version: Report::VERSION,
        diagnostics: input.diagnostics().to_vec(),
        ..Suggestion::default()
    };
    if input.is_readable() {
        match write(input, goals, &mut suggestion) {
            Ok(()) => suggestion.ok = true,
            Err(errors) => suggestion.diagnostics.extend(errors),
        }
    }
    Policy::default().apply(&mut suggestion.diagnostics);
    input.locate(&mut suggestion.diagnostics);
    suggestion
}

fn write(input: &Input, goals: &[Goal], suggestion: &mut Suggestion) -> Result<(), Refusal> {
    let first = goals.first().ok_or_else(|| invalid("there is no goal".into(), "Give at least one."))?;
    first.name.as_deref().map_or(Ok(()), requests::check_name)?;
    let options = Options { release: first.release.or(first.planning.release), ..first.planning.clone() };
    let (present, mut changes) = Present::sort_out(input, &options);
    let now = subject::choose_cluster(&present, first)?;
    let is_draft = |(_, change): &(_, Change)| {
        let (name, namespace) = change.cluster();
        matches!(change, Change::Request(_) | Change::Edit(_))
            && name == now.first.meta.name
            && now.first.meta.can_be_in(namespace)
    };
    let draft =
        changes.iter().position(is_draft).filter(|_| first.amend).map(|index| changes.remove(index).1);
    let stays_an_edit = matches!(draft, Some(Change::Edit(_))) && goals.iter().any(Goal::edits);
    let first = &Goal { form: if stays_an_edit { Form::Patch } else { first.form }, ..first.clone() };
    let scene = Scene { input, options: &options, present: &present, goal: first, draft };
    let start = scene.start(now, first.form);
    let ground = scene.ground(now, &start, &[]);

    let aims = subject::aims(&ground, goals)?;
    let edits: Vec<Goal> = aims.iter().filter(|aim| aim.edits()).cloned().collect();
    let whole = (!edits.is_empty()).then(|| answer::reach(&ground, &edits)).transpose()?;
    let route = steps::find(scene, now, &aims, whole.as_ref())?;
    if let Some(whole) = whole.filter(|_| route.as_ref().is_none_or(|route| route.has_shortcut)) {
        suggestion.request = whole.request.as_ref().ok().map(|(text, _)| text.clone());
        suggestion.patch = whole.patch();
        suggestion.edited_cluster = whole.edit.as_ref().map(|(edited, _)| to_yaml(edited));
        let (step, note, _) = whole.into_step(first, first.form, "Make the change".into())?;
        suggestion.plan = Some(step.plan.clone());
        if route.is_none() {
            suggestion.steps.push(step);
            suggestion.diagnostics.extend(note);
        }
    }
    if let Some(route) = route {
        suggestion.steps = route.steps;
        suggestion.diagnostics.extend(route.notes);
        if let [Step { form: Form::Request, text, plan, .. }] = &suggestion.steps[..] {
            (suggestion.request, suggestion.plan) = (Some(text.clone()), Some(plan.clone()));
        }
    }
    if let Some(last) = suggestion.steps.last() {
        suggestion.form = last.form;
        suggestion.plan.get_or_insert_with(|| last.plan.clone());
    }
    suggestion.text = steps::text(&suggestion.steps);
    node::remind(goals, suggestion);
    if !edits.is_empty() {
        suggestion.diagnostics.extend(ground.dropped_from_draft(&suggestion.steps));
    }
    caveats::of_answer(&ground, suggestion);
    caveats::of_changes(&ground, &changes, first, suggestion);
    Ok(())
}

fn invalid(message: String, help: &str) -> Refusal {
    vec![Diagnostic::new(Code::INVALID_GOAL, message, help)]
}

fn unreachable(message: String, help: &str) -> Refusal {
    vec![Diagnostic::new(Code::GOAL_UNREACHABLE, message, help)]
}
