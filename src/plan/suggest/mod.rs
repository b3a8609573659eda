//! The planner backwards: from a goal to the change that reaches it.
//!
//! A goal first becomes an edit of the Cluster, which can say anything. Requests are then tried from
//! the smallest up, and one is taken only if its plan equals the edit's.

mod caveats;
mod goal;
mod pods;
mod requests;
mod shards;
mod target;

use serde_json::Value;

pub use goal::{Form, Goal, Suggestion};
use target::Wish;

use super::budget::Budget;
use super::context::{Context, Refusal, World, errors_in, refuse_if_any};
use super::operations::edit;
use super::operations::turn::Ahead;
use super::standing::{Change, Present, Standing, release};
use super::{Options, Plan, Report, patch};
use crate::api::{Cluster, Component, Meta, Objects, OpsRequest};
use crate::diagnostic::wording::{did_you_mean, listed, quoted};
use crate::diagnostic::{Code, Diagnostic, Policy};
use crate::input::{Input, to_yaml};
use crate::validate::schema::store;

/// Finds the smallest request, or Cluster patch, that reaches a goal and touches no other pod.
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
/// the form and the name.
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

/// The present state that a goal starts from.
struct Ground<'a> {
    input: &'a Input,
    objects: &'a Objects,
    options: &'a Options,
    present: &'a Present<'a>,
    /// As it is now, and as it is when the change starts.
    now: &'a Standing<'a>,
    start: &'a Standing<'a>,
    cluster: &'a Cluster,
    object: &'a Value,
}

impl Ground<'_> {
    /// Whether an object can be in the Cluster's namespace.
    fn is_near(&self, other: &Meta) -> bool {
        other.can_be_in(self.cluster.meta.namespace.as_deref())
    }

    /// Runs one piece of planning, with limits of its own.
    fn in_world<T>(&self, run: impl FnOnce(World) -> T) -> T {
        run(World {
            objects: self.objects,
            options: self.options,
            budget: &Budget::default(),
            neighbours: Some(self.present),
        })
    }

    fn planning<T>(&self, run: impl FnOnce(&Context) -> T) -> T {
        self.in_world(|world| run(&world.on(self.start, None)))
    }

    /// The plan of the goal's edit, unless the release would drop a field of it.
    fn plan_edit(&self, target: &Cluster, edited: &Value) -> Result<Plan, Refusal> {
        let release = release::choose(self.options, self.cluster, &[self.object, edited]);
        let dropped = store(edited, None, release.name).dropped;
        if !dropped.is_empty() {
            let message =
                format!("the goal needs {}, which KubeBlocks {} lacks", listed(&dropped), release.name);
            return Err(unreachable(message, "Scale by count, or upgrade KubeBlocks first."));
        }
        let mut plan = Plan { release, ..Plan::of_change(Change::Edit(target), self.options) };
        self.planning(|context| {
            let context = context.on_release(release);
            plan.conclude(edit::plan(&context, target, edited), context.take_doubts(), &Policy::default())
        });
        if plan.ok {
            return Ok(plan);
        }
        let errors = errors_in(&plan.diagnostics).into_iter();
        Err(errors.map(|error| Diagnostic { document: self.cluster.meta.document, ..error }).collect())
    }
}

fn write(input: &Input, goals: &[Goal], suggestion: &mut Suggestion) -> Result<(), Refusal> {
    let first = goals.first().ok_or_else(|| invalid("there is no goal".into(), "Give at least one."))?;
    first.name.as_deref().map_or(Ok(()), requests::check_name)?;
    let options = Options { release: first.release.or(first.planning.release), ..first.planning.clone() };
    let (present, changes) = Present::sort_out(input, &options);
    let now = choose_cluster(&present, first)?;
    // A request waits for those in the queue, so its goal is measured from their result.
    let world = World {
        objects: input.objects(),
        options: &options,
        budget: &Budget::default(),
        neighbours: Some(&present),
    };
    let ahead = Ahead::of(&world.on(now, None), &OpsRequest { is_scaling: true, ..OpsRequest::default() });
    let later =
        (first.form == Form::Request && !ahead.is_empty()).then(|| ahead.carry_out(world, input, now));
    let start = later.as_ref().unwrap_or(now);
    let (cluster, object) = (&*start.cluster, &*start.object);
    let ground = Ground {
        input,
        objects: input.objects(),
        options: &options,
        present: &present,
        now,
        start,
        cluster,
        object,
    };

    let mut edited = patch::manifest(object);
    let mut wishes: Vec<Wish> = Vec::new();
    for goal in goals {
        let component = choose_component(cluster, goal)?;
        if wishes.iter().any(|wish| wish.component.name == component.name) {
            return Err(invalid(
                format!("there are two goals for {}", component.title()),
                "Merge them into one.",
            ));
        }
        let is_draft = |request: &&OpsRequest| {
            request.phase.is_none()
                && ground.is_near(&request.meta)
                && request.cluster == cluster.meta.name
                && request.entry(&component.name).is_some()
        };
        let draft = input.object(
            input.objects().requests().iter().find(is_draft).and_then(|request| request.meta.document),
        );
        wishes.push(ground.planning(|context| target::edit(context, component, goal, draft, &mut edited))?);
    }
    let target = Cluster::read(&edited, None);
    let mut edit_plan = ground.plan_edit(&target, &edited)?;
    wishes.iter().try_for_each(|wish| wish.verify(&edit_plan))?;

    let patch = patch::merge_patch(&[], &edited, &edit_plan.components);
    (suggestion.form, suggestion.text) = (Form::Patch, patch.clone());
    suggestion.patch = Some(patch);
    suggestion.edited_cluster = Some(to_yaml(&edited));
    match requests::find(&ground, &wishes, (&target, &edited), &edit_plan, first) {
        Ok((request, plan)) => {
            let text = to_yaml(&request);
            if first.form == Form::Request {
                (suggestion.form, suggestion.text, edit_plan) = (Form::Request, text.clone(), plan);
            }
            suggestion.request = Some(text);
        }
        Err(reason) if first.form == Form::Request => {
            let help = "Edit the Cluster instead, in Git or with `kubectl patch cluster NAME --type merge --patch-file FILE`.";
            suggestion.diagnostics.push(Diagnostic::new(
                Code::NEEDS_CLUSTER_EDIT,
                format!("no request can do this: {reason}"),
                help,
            ));
        }
        Err(_) => {}
    }
    caveats::of_answer(&ground, &edit_plan, suggestion);
    caveats::of_changes(&ground, &changes, first, suggestion);
    suggestion.plan = Some(edit_plan);
    Ok(())
}

fn invalid(message: String, help: &str) -> Refusal {
    vec![Diagnostic::new(Code::INVALID_GOAL, message, help)]
}

fn unreachable(message: String, help: &str) -> Refusal {
    vec![Diagnostic::new(Code::GOAL_UNREACHABLE, message, help)]
}

fn choose_cluster<'p, 'a>(present: &'p Present<'a>, goal: &Goal) -> Result<&'p Standing<'a>, Refusal> {
    let all = || present.clusters.iter().map(|standing| standing.first);
    let is_asked_for = |standing: &&Standing| {
        let meta = &standing.first.meta;
        goal.cluster.as_ref().is_none_or(|name| *name == meta.name)
            && meta.can_be_in(goal.namespace.as_deref())
    };
    let mut candidates: Vec<&Standing> = present.clusters.iter().filter(is_asked_for).collect();
    let title = |cluster: &Cluster| match &cluster.meta.namespace {
        Some(namespace) => [namespace, "/", &cluster.meta.name].concat(),
        None => cluster.meta.name.clone(),
    };
    let titles = || listed(&all().map(title).collect::<Vec<_>>());
    if candidates.is_empty() {
        let mut message = "the input has no Cluster".to_owned();
        for (words, name) in [(" ", &goal.cluster), (" in namespace ", &goal.namespace)] {
            if let Some(name) = name {
                message.extend([words, &quoted(name)]);
            }
        }
        let wanted = goal.cluster.as_deref().unwrap_or_default();
        let names: Vec<&str> =
            all().map(|cluster| &*cluster.meta.name).filter(|name| *name != wanted).collect();
        let help = format!(
            "{}Give the Cluster as it is now; the input has {}.",
            did_you_mean(wanted, &names),
            titles()
        );
        return Err(vec![Diagnostic::new(Code::CLUSTER_NOT_FOUND, message, help)]);
    }
    if candidates.len() > 1 {
        candidates.retain(|standing| match &goal.component {
            Some(component) => standing.first.component(component).is_some(),
            None => owner_of_names(standing.first, goal).is_some(),
        });
    }
    match candidates[..] {
        [standing] => Ok(standing),
        _ => Err(invalid(
            format!("the input has several Clusters: {}", titles()),
            "Say which, with `--cluster` and if need be `--namespace`.",
        )),
    }
}

/// The component whose pods' names start like the first name in the goal.
fn owner_of_names<'c>(cluster: &'c Cluster, goal: &Goal) -> Option<&'c Component> {
    let name = goal.remove.iter().chain(&goal.replace).chain(&goal.restore).chain(&goal.keep).next()?;
    let owns = |component: &&Component| name.starts_with(&(cluster.workload_name(&component.name) + "-"));
    cluster
        .components()
        .iter()
        .map(|component| &**component)
        .filter(owns)
        .max_by_key(|component| component.name.len())
}

fn choose_component<'c>(cluster: &'c Cluster, goal: &Goal) -> Result<&'c Component, Refusal> {
    let all = || cluster.components().iter().map(|component| &**component);
    let names: Vec<&str> = all().map(|component| component.name.as_str()).collect();
    let title = quoted(&cluster.meta.name);
    let component = if let Some(name) = &goal.component {
        cluster.component(name).ok_or_else(|| {
            let message = format!("Cluster {title} has no component or sharding {}", quoted(name));
            vec![Diagnostic::new(
                Code::UNKNOWN_COMPONENT,
                message,
                format!("{}It has {}.", did_you_mean(name, &names), listed(&names)),
            )]
        })?
    } else {
        let fitting: Vec<_> = all()
            .filter(|component| goal.shards.is_none() || names.len() == 1 || component.sharding.is_some())
            .collect();
        owner_of_names(cluster, goal).or(fitting.first().copied().filter(|_| fitting.len() == 1)).ok_or_else(
            || {
                invalid(
                    format!("the goal names no component, and Cluster {title} has {}", listed(&names)),
                    "Say which, with `--component`.",
                )
            },
        )?
    };
    refuse_if_any(errors_in(&component.faults))?;
    Ok(component)
}
